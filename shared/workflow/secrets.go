package workflow

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/trawl/trawl/shared/weburl"
)

const placeholderStart = "~ENV."

// placeholder stands for an ENV value in whatever is stored. No URL encoding alters it, and it
// stays the same when the value is rotated.
func placeholder(name string) string { return placeholderStart + escape(name) + "~" }

// secrets swaps a job's secrets and their placeholders.
type secrets struct {
	// values holds the ENV values.
	values map[string]string
	// placed finds those that are too common to be sought anywhere but where the config puts them.
	placed []placed
	// proxyPassword is nil if there is none to hide.
	proxyPassword *echo
	signsIn       bool

	changing sync.Mutex
	current  atomic.Pointer[known]
}

// known is what is hidden at one time. It is replaced, never changed, when signing in gives more.
type known struct {
	// inURLs is sought in URLs and messages, and inText in whatever a site answers. granted holds those
	// that signing in gave, oldest first.
	inURLs, inText, granted echoes
	// linked and echoed give the values of the placeholders in URLs and in archived bodies.
	linked, echoed map[string]string
}

type placed struct {
	// pattern has two groups, for the context before and after the value.
	pattern *regexp.Regexp
	name    string
}

func newSecrets(values map[string]string) *secrets {
	s := &secrets{values: values}
	s.current.Store(&known{linked: maps.Clone(values), echoed: maps.Clone(values)})
	return s
}

func (s *secrets) known() *known { return s.current.Load() }

func (s *secrets) change(apply func(*known)) {
	s.changing.Lock()
	defer s.changing.Unlock()
	next := *s.known()
	next.linked, next.echoed = maps.Clone(next.linked), maps.Clone(next.echoed)
	apply(&next)
	s.current.Store(&next)
}

var lastSegments = regexp.MustCompile(`(?:[?&][^?&]*|/[^/?]*/[^/?]*|/)$`)

// watchInPlace starts to hide an ENV value where samples, which are URLs of the config, have it.
func (s *secrets) watchInPlace(name string, samples []string) {
	for _, sample := range samples {
		if before, _, found := strings.Cut(sample, placeholder(name)); found && s.values[name] != "" {
			context := regexp.QuoteMeta(lastSegments.FindString(before))
			if placeAfter(before) == inQuery {
				context = "[?&]" + regexp.QuoteMeta(before[strings.LastIndexAny(before, "?&#")+1:])
			}
			s.placed = append(s.placed, placed{regexp.MustCompile("(" + context + ")" + spellings(s.values[name]) + `($|[^\w%])`), name})
		}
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
		switch r {
		case ' ':
			pattern.WriteString(`|\+`)
		case '\n':
			pattern.WriteString(`|\\n`)
		}
		pattern.WriteString(")")
	}
	return pattern.String()
}

// hide puts placeholders in the place of secrets, in a URL or a message. It leaves alone the
// placeholders that are there. What signing in gave is hidden only if granted is set.
func (s *secrets) hide(text string, granted bool) string {
	for _, e := range s.known().inURLs {
		if granted || !e.granted {
			text = e.replace(text, func(string) string { return placeholder(e.name) })
		}
	}
	for _, secret := range s.placed {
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

// fill passes each placeholder that has a value through write.
func (s *secrets) fill(text string, write func(value string) string) string {
	if !strings.Contains(text, placeholderStart) {
		return text
	}
	return anyPlaceholder.ReplaceAllStringFunc(text, func(mark string) string {
		if value, ok := s.known().linked[mark[len(placeholderStart):len(mark)-1]]; ok {
			return write(value)
		}
		return mark
	})
}

// disarm spoils the placeholders in text that a site wrote, which must not choose where a secret goes.
func (s *secrets) disarm(text string) string {
	if len(s.known().linked) == 0 && !strings.Contains(text, placeholderStart+grantedPrefix) {
		return text
	}
	return strings.ReplaceAll(text, placeholderStart, "%7E"+placeholderStart[1:])
}

// store makes a site's text fit to be kept with a task, and restore undoes that in any process.
func (s *secrets) store(text string) string {
	if isAbsolute(text) {
		return s.hideInURL(s.disarm(text), false)
	}
	return s.hide(s.disarm(text), false)
}

func (s *secrets) restore(text string) string {
	if isAbsolute(text) {
		return s.fill(text, escape)
	}
	return s.fill(text, func(value string) string { return value })
}

// hideInURL hides what follows the host of an absolute URL.
func (s *secrets) hideInURL(address string, granted bool) string {
	host := strings.Index(address, "://") + len("://")
	end := strings.IndexAny(address[host:], "/?")
	if end < 0 {
		return address
	}
	return address[:host+end] + s.hide(address[host+end:], granted)
}

// afterOrigin returns all of a URL that may hold a secret.
func afterOrigin(u weburl.URL) string { return u.String()[len(u.Origin()):] }

// Reveal puts the secrets back in a URL that is about to be requested, if its origin is Configured.
// An origin that is only signed in at gets those of its sign-in URL.
func (p *Program) Reveal(u weburl.URL) weburl.URL {
	if !strings.Contains(afterOrigin(u), placeholderStart) {
		return u
	}
	target := p.fill(afterOrigin(u), escape)
	if !p.Configured(u) {
		target = strings.NewReplacer(p.signIns[u.Origin()]...).Replace(afterOrigin(u))
	}
	revealed, err := weburl.Parse(u.Origin() + target)
	if err != nil {
		return u
	}
	return revealed
}

// Conceal takes the secrets out of a URL that will be stored or shown.
func (s *secrets) Conceal(u weburl.URL) weburl.URL {
	target := s.hide(afterOrigin(u), true)
	if target == afterOrigin(u) {
		return u
	}
	whole := u.Origin() + target
	concealed, _ := weburl.Parse(whole[:min(len(whole), weburl.MaxLength)]) // only its length could be refused
	return concealed
}

// Scrub takes secrets and credentials out of an error, a log line or a header.
func (s *secrets) Scrub(text string) string {
	text = s.Mask(s.hide(text, true))
	if e := s.proxyPassword; e != nil {
		text = e.replace(text, func(string) string { return "[hidden]" })
	}
	return text
}

// HoldsHidden reports whether a URL holds a secret, or the placeholder of one.
func (s *secrets) HoldsHidden(u weburl.URL) bool {
	return strings.Contains(afterOrigin(u), placeholderStart) || s.Scrub(afterOrigin(u)) != afterOrigin(u)
}

// HoldsConfigured reports whether text holds one of the config's own secrets, which are never stored.
func (s *secrets) HoldsConfigured(text string) bool {
	configured := slices.DeleteFunc(slices.Clone(s.known().inText), func(e *echo) bool { return e.granted })
	return configured.replace(s.hide(text, false), func(*echo, string) string { return "" }) != text
}

// Adopt is Conceal for a URL that a site wrote, which must not choose where a secret goes: a
// placeholder that is already in it is spoiled. Resolve such a URL against a revealed base.
func (s *secrets) Adopt(u weburl.URL) weburl.URL {
	if harmless := s.disarm(afterOrigin(u)); harmless != afterOrigin(u) {
		whole := u.Origin() + harmless
		u, _ = weburl.Parse(whole[:min(len(whole), weburl.MaxLength)]) // only its length could be refused
	}
	return s.Conceal(u)
}
