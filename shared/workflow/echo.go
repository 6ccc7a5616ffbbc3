package workflow

import (
	"bytes"
	"cmp"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// echo is a secret that a site may send back.
type echo struct {
	name, value string
	reach       reach
	// granted is set if the site gave it, so that another process may not know it.
	granted bool

	// anchor is a part of the value that no escaping alters, which is quicker to seek than pattern.
	anchor  string
	pattern func() *regexp.Regexp
	// squeezed is empty if the value is not sought where markup splits it.
	squeezed string
}

var unescaped = regexp.MustCompile(`[\w.-]+`)

func newEcho(name, value string, r reach) *echo {
	e := &echo{name: name, value: value, reach: r, pattern: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(spellings(value)) })}
	for _, run := range unescaped.FindAllString(value, -1) {
		if len(run) > len(e.anchor) {
			e.anchor = run
		}
	}
	// The cells of a table would spell a short number by chance.
	if r == anywhere || r > afterLabel && !isNumber(value) {
		e.squeezed = strings.Join(strings.FieldsFunc(value, isBlank), "")
	}
	return e
}

// replace swaps each echo in text for the mark that is given for it.
func (e *echo) replace(text string, mark func(found string) string) string {
	if !strings.Contains(text, e.anchor) {
		return text
	}
	return outsidePlaceholders(text, func(plain string) string {
		var out strings.Builder
		done := 0
		for _, at := range e.pattern().FindAllStringIndex(plain, -1) {
			if e.reach.covers(e.value, plain, at[0], at[1]) {
				out.WriteString(plain[done:at[0]] + mark(plain[at[0]:at[1]]))
				done = at[1]
			}
		}
		return out.String() + plain[done:]
	})
}

// replaceSplit is replace for an echo with tags, references or line breaks in it.
func (e *echo) replaceSplit(text, mark string) string {
	return outsidePlaceholders(text, func(plain string) string {
		return replaceSplit(plain, e.squeezed, mark, func(from, to int) bool {
			return e.reach == anywhere || strings.ContainsAny(plain[from:to], "<&") && e.reach.covers(e.value, plain, from, to)
		})
	})
}

// echoes is in order of falling length, so that a secret is found before one that it contains.
type echoes []*echo

func (all echoes) with(e *echo) echoes {
	all = append(slices.Clone(all), e)
	slices.SortStableFunc(all, func(a, b *echo) int { return cmp.Compare(len(b.value), len(a.value)) })
	return all
}

// replace swaps each echo in text for its mark. found is empty for one that was split.
func (all echoes) replace(text string, mark func(e *echo, found string) string) string {
	if len(all) == 0 {
		return text
	}
	for _, e := range all {
		text = e.replace(text, func(found string) string { return mark(e, found) })
	}
	squeezed := squeeze(text)
	for _, e := range all {
		if e.squeezed != "" && strings.Contains(squeezed, e.squeezed) {
			text = e.replaceSplit(text, mark(e, ""))
		}
	}
	return text
}

// Mask takes out of a page's text or markup the secrets that its site was sent, or gave.
func (s *secrets) Mask(text string) string {
	return s.known().inText.replace(text, func(e *echo, _ string) string { return placeholder(e.name) })
}

// MaskBody is Mask for a body in UTF-8, and reports whether that changed it.
func (s *secrets) MaskBody(body []byte) ([]byte, bool) {
	if !s.HasSecrets() {
		return body, false
	}
	if masked := s.Mask(string(body)); masked != string(body) {
		return []byte(masked), true
	}
	return body, false
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// MaskJSON is Mask for each string in a JSON text.
func (s *secrets) MaskJSON(text string) string {
	if !s.HasSecrets() {
		return text
	}
	return jsonString.ReplaceAllStringFunc(text, func(quoted string) string {
		var plain string
		_ = json.Unmarshal([]byte(quoted), &plain) // it is a string of valid JSON
		if masked := s.Mask(plain); masked != plain {
			return jsonOf(masked)
		}
		return quoted
	})
}

// HasSecrets reports whether there is anything that Mask could find.
func (s *secrets) HasSecrets() bool { return len(s.known().inText) > 0 }

// markIn is the placeholder for a value in an archived body, where it is escaped in the given way.
func markIn(name, escaping string) string {
	if escaping == "" {
		return placeholder(name)
	}
	return placeholder(name + "." + escaping)
}

// escapingOf names the way in which a value was escaped to give found.
func escapingOf(found, value string) string {
	switch plain, _ := url.QueryUnescape(found); {
	case found == value:
		return ""
	case found == "" || html.UnescapeString(found) == value:
		return "html"
	case plain != value && strings.Count(found, "%") == strings.Count(value, "%"):
		return "json"
	}
	return "url"
}

// ConcealBody takes echoed secrets out of a body that will be archived, and returns their names.
func (s *secrets) ConcealBody(body []byte) (_ []byte, names []string) {
	if !s.HasSecrets() {
		return body, nil
	}
	// A placeholder that the site wrote must not come back as a secret.
	harmless := strings.ReplaceAll(string(body), placeholderStart, "%7E"+placeholderStart[1:])
	text := s.known().inText.replace(harmless, func(e *echo, found string) string {
		if !slices.Contains(names, e.name) {
			names = append(names, e.name)
		}
		return markIn(e.name, escapingOf(found, e.value))
	})
	if text == harmless {
		return body, nil
	}
	return []byte(text), names
}

// RevealBody undoes ConcealBody, so that an archived body gives the links and cursors that it first gave.
func (s *secrets) RevealBody(body []byte, names []string) []byte {
	for _, name := range names {
		value, ok := s.echoed(name)
		if !ok {
			continue
		}
		quoted := jsonOf(value)
		for escaping, escaped := range map[string]string{
			"": value, "url": escape(value), "html": html.EscapeString(value), "json": quoted[1 : len(quoted)-1],
		} {
			body = bytes.ReplaceAll(body, []byte(markIn(name, escaping)), []byte(escaped))
		}
	}
	return body
}
