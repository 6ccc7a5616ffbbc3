package workflow

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

// distinctive is the length from which a secret is sought everywhere. A shorter one, such as "10"
// or "en", would be found in every URL, and is sought only where the config puts it.
const distinctive = 6

const placeholderStart = "~ENV."

// placeholder stands for an ENV value in whatever is stored. No URL encoding alters it, and it
// stays the same when the value is rotated.
func placeholder(name string) string { return placeholderStart + escape(name) + "~" }

// secrets swaps a job's ENV values and their placeholders.
type secrets struct {
	values map[string]string
	// sought is in order of falling length, so that a secret is found before one that it contains.
	sought []sought
	// echoes, in the same order, are those that are also sought in what a site answers.
	echoes []echo
	// credentials finds those that are not in ENV: written in the config, or derived, as Basic is.
	credentials []*regexp.Regexp

	toURL, toText, toHarmless *strings.Replacer
}

type sought struct {
	// pattern has two groups, for the context before and after the value.
	pattern *regexp.Regexp
	name    string
}

func newSecrets(values map[string]string) *secrets {
	var toURL, toText, toHarmless []string
	for name, value := range values {
		mark := placeholder(name)
		toURL = append(toURL, mark, escape(value))
		toText = append(toText, mark, value)
		toHarmless = append(toHarmless, mark, "%7E"+mark[1:])
	}
	return &secrets{
		values: values,
		toURL:  strings.NewReplacer(toURL...), toText: strings.NewReplacer(toText...), toHarmless: strings.NewReplacer(toHarmless...),
	}
}

// seek starts to hide an ENV value. samples are URLs of the config, with placeholders.
func (s *secrets) seek(name string, samples []string) {
	value := s.values[name]
	add := func(before, after string) {
		s.sought = append(s.sought, sought{regexp.MustCompile("(" + before + ")" + spellings(value) + "(" + after + ")"), name})
	}
	switch {
	case len(value) >= distinctive:
		add("", "")
	case value != "":
		lead := regexp.MustCompile(`(?:[?&][^?&]*|/[^/?]*/[^/?]*|/)$`)
		for _, sample := range samples {
			if before, _, found := strings.Cut(sample, placeholder(name)); found {
				context := regexp.QuoteMeta(lead.FindString(before))
				if placeAfter(before) == inQuery {
					context = "[?&]" + regexp.QuoteMeta(before[strings.LastIndexAny(before, "?&#")+1:])
				}
				add(context, `$|[^\w%]`)
			}
		}
	}
	slices.SortStableFunc(s.sought, func(a, b sought) int { return cmp.Compare(len(s.values[b.name]), len(s.values[a.name])) })
}

func (s *secrets) seekCredential(value string) {
	if len(value) >= distinctive {
		s.credentials = append(s.credentials, regexp.MustCompile(spellings(value)))
	}
}

// spellings returns a pattern for a value however a URL, a JSON string or HTML may have escaped it.
func spellings(value string) string {
	var pattern strings.Builder
	for _, r := range value {
		char := string(r)
		if escape(char) == char && r != '~' {
			pattern.WriteString(regexp.QuoteMeta(char))
			continue
		}
		pattern.WriteString(`(?:(?i:`)
		for _, b := range []byte(char) {
			fmt.Fprintf(&pattern, "%%(?:25)?%02X", b)
		}
		fmt.Fprintf(&pattern, `|\\u%04x|&#0*%[1]d;|&#x0*%[1]x;`, r)
		if name, ok := map[rune]string{'&': "amp", '"': "quot", '<': "lt", '>': "gt"}[r]; ok {
			pattern.WriteString("|&" + name + ";")
		}
		pattern.WriteString(`)|\\?` + regexp.QuoteMeta(char))
		if r == ' ' {
			pattern.WriteString(`|\+`)
		}
		pattern.WriteString(")")
	}
	return pattern.String()
}

// hide puts placeholders in the place of ENV values. It leaves alone the placeholders that are there.
func (s *secrets) hide(text string) string {
	for _, secret := range s.sought {
		if secret.pattern.MatchString(text) {
			text = outsidePlaceholders(text, func(plain string) string {
				return secret.pattern.ReplaceAllString(plain, "${1}"+placeholder(secret.name)+"${2}")
			})
		}
	}
	return text
}

var anyPlaceholder = regexp.MustCompile(regexp.QuoteMeta(placeholderStart) + `[\w.%-]+~`)

func outsidePlaceholders(text string, change func(string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range anyPlaceholder.FindAllStringIndex(text, -1) {
		out.WriteString(change(text[done:at[0]]) + text[at[0]:at[1]])
		done = at[1]
	}
	return out.String() + change(text[done:])
}

// disarm spoils the placeholders in text that a site wrote, which must not choose where a secret goes.
func (s *secrets) disarm(text string) string {
	if !strings.Contains(text, placeholderStart) {
		return text
	}
	return s.toHarmless.Replace(text)
}

// store makes a site's text fit to be kept with a task, and restore undoes that.
func (s *secrets) store(text string) string {
	if isAbsolute(text) {
		return s.hideInURL(s.disarm(text))
	}
	return s.hide(s.disarm(text))
}

func (s *secrets) restore(text string) string {
	switch {
	case !strings.Contains(text, placeholderStart):
		return text
	case isAbsolute(text):
		return s.toURL.Replace(text)
	}
	return s.toText.Replace(text)
}

// hideInURL hides what follows the host of an absolute URL.
func (s *secrets) hideInURL(address string) string {
	host := strings.Index(address, "://") + len("://")
	end := strings.IndexAny(address[host:], "/?")
	if end < 0 {
		return address
	}
	return address[:host+end] + s.hide(address[host+end:])
}

// afterOrigin returns all of a URL that may hold a secret.
func afterOrigin(u weburl.URL) string { return u.String()[len(u.Origin()):] }

// Reveal puts the secrets back in a URL that is about to be requested, if its origin is Configured.
// An origin that is only signed in at gets those of its sign-in URL.
func (p *Program) Reveal(u weburl.URL) weburl.URL {
	if !strings.Contains(afterOrigin(u), placeholderStart) {
		return u
	}
	fill := p.secrets.toURL
	if !p.Configured(u) {
		fill = strings.NewReplacer(p.signIns[u.Origin()]...)
	}
	revealed, err := weburl.Parse(u.Origin() + fill.Replace(afterOrigin(u)))
	if err != nil {
		return u
	}
	return revealed
}

// Conceal takes the secrets out of a URL that will be stored or shown.
func (p *Program) Conceal(u weburl.URL) weburl.URL {
	target := p.secrets.hide(afterOrigin(u))
	if target == afterOrigin(u) {
		return u
	}
	whole := u.Origin() + target
	concealed, _ := weburl.Parse(whole[:min(len(whole), weburl.MaxLength)]) // only its length could be refused
	return concealed
}

// Scrub takes secrets and credentials out of an error, a log line or a header.
func (p *Program) Scrub(text string) string {
	text = p.secrets.hide(text)
	for _, credential := range p.secrets.credentials {
		text = credential.ReplaceAllLiteralString(text, "[hidden]")
	}
	return text
}
