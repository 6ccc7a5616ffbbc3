package workflow

import (
	"bytes"
	"cmp"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// echo is an ENV value that a site is sent, and so may send back.
type echo struct {
	name    string
	pattern *regexp.Regexp
}

func (s *secrets) seekEcho(name string) {
	if value := s.values[name]; len(value) >= distinctive {
		s.echoes = append(s.echoes, echo{name, regexp.MustCompile(spellings(value))})
		slices.SortStableFunc(s.echoes, func(a, b echo) int { return cmp.Compare(len(s.values[b.name]), len(s.values[a.name])) })
	}
}

// replace swaps each echo in text for the mark that is given for it.
func (e echo) replace(text string, mark func(found string) string) string {
	if !e.pattern.MatchString(text) {
		return text
	}
	return outsidePlaceholders(text, func(plain string) string { return e.pattern.ReplaceAllStringFunc(plain, mark) })
}

// Mask takes out of a page's text the ENV values that its site was sent.
func (p *Program) Mask(text string) string {
	for _, e := range p.secrets.echoes {
		text = e.replace(text, func(string) string { return placeholder(e.name) })
	}
	return text
}

// Echoes reports whether a text holds an ENV value that its site was sent. It asks for the text only
// if there is such a value.
func (p *Program) Echoes(text func() string) bool {
	return slices.ContainsFunc(p.secrets.echoes, func(e echo) bool { return e.pattern.MatchString(text()) })
}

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
	case html.UnescapeString(found) == value:
		return "html"
	case plain != value && strings.Count(found, "%") == strings.Count(value, "%"):
		return "json"
	}
	return "url"
}

// ConcealBody takes echoed ENV values out of a body that will be archived, and returns their names.
func (p *Program) ConcealBody(body []byte) (_ []byte, names []string) {
	var found []echo
	for _, e := range p.secrets.echoes {
		if e.pattern.Match(body) {
			found = append(found, e)
		}
	}
	if found == nil {
		return body, nil
	}
	// A placeholder that the site wrote must not come back as a secret.
	text := strings.ReplaceAll(string(body), placeholderStart, "%7E"+placeholderStart[1:])
	for _, e := range found {
		text = e.replace(text, func(found string) string { return markIn(e.name, escapingOf(found, p.secrets.values[e.name])) })
		names = append(names, e.name)
	}
	return []byte(text), names
}

// RevealBody undoes ConcealBody, so that an archived body gives the links and cursors that it first gave.
func (p *Program) RevealBody(body []byte, names []string) []byte {
	for _, name := range names {
		value, ok := p.secrets.values[name]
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
