package workflow

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/template"
)

// scope fills in texts for one task. It keeps the first fault, so that a request can be built
// without a check at every string.
type scope struct {
	secrets *secrets
	input   *input
	// reveal gives ENV values themselves, and not their placeholders.
	reveal bool

	usedSecret bool
	err        error
}

func (s *scope) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

func (s *scope) lookup(ref template.Ref) any {
	switch {
	case ref.Source == template.Env && s.reveal:
		s.usedSecret = true
		return s.secrets.values[ref.Key]
	case ref.Source == template.Env:
		return placeholder(ref.Key)
	case ref.Source == template.Pagination:
		value, ok := s.input.Page.variable(ref.Key)
		if !ok {
			s.fail("%s is not known; there are current_page, offset, limit and cursor", ref)
		}
		return value
	}
	value, ok := s.input.Refs[ref.String()]
	if !ok {
		s.fail("%s is not set: the page before gave no such value", ref)
	}
	return value
}

func (s *scope) part(p part) any {
	if p.ref.Source != "" {
		return s.lookup(p.ref)
	}
	return s.value(p.value)
}

// value fills in a compiled JSON value.
func (s *scope) value(value any) any {
	return jsonvalue.MapLeaves(value, func(leaf any) any {
		t, ok := leaf.(text)
		switch {
		case !ok:
			return leaf
		case len(t) == 1 && t[0].ref.Source != "":
			return s.lookup(t[0].ref)
		}
		return s.text(t)
	})
}

func (s *scope) text(t text) string {
	var out strings.Builder
	for _, p := range t {
		out.WriteString(textOf(s.part(p)))
	}
	return out.String()
}

// isNull reports whether a text is nothing but a null, as a cursor is on the first page.
func (s *scope) isNull(t text) bool {
	return len(t) == 1 && s.part(t[0]) == nil
}

// line fills in a header's value, in which a line break would start another header.
func (s *scope) line(t text) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s.text(t)))
}

// cookie fills in a cookie's value, in which a semicolon would start another cookie.
func (s *scope) cookie(t text) string { return strings.ReplaceAll(s.line(t), ";", "%3B") }

// address fills in a URL, escaping each value for the part of the URL where it lands.
func (s *scope) address(t text) string {
	var out string
	for i, p := range t {
		place := placeAfter(out)
		if p.ref.Source == template.Env && place <= inHost {
			// A task must say where it goes, so this much of its URL cannot be hidden.
			out += strings.TrimSpace(s.secrets.values[p.ref.Key])
			continue
		}
		value := s.part(p)
		piece := textOf(value)
		if isLate(p.ref) {
			piece = s.secrets.disarm(piece)
		}
		switch {
		case p.written:
			out += piece
		case place == inQuery && value == nil && strings.HasSuffix(out, "=") && endsParam(t[i+1:]):
			out += nullMark
		case place == inQuery:
			out += escape(piece)
		case isLate(p.ref) && (piece == "" || piece == "." || piece == ".."):
			s.fail("%s is %q, which cannot be part of a URL's path", p.ref, piece)
		case place == atStart, place == inHost && strings.HasPrefix(piece, "/"):
			out += piece
		case place == inHost:
			out += strings.ReplaceAll(escape(piece), "%3A", ":")
		default:
			out += escape(piece)
		}
	}
	if before, rawQuery, _ := strings.Cut(out, "?"); strings.Contains(rawQuery, nullMark) {
		out = splitQuery(rawQuery).without(func(param string) bool { return strings.HasSuffix(param, nullMark) }).after(before)
	}
	return out
}

// nullMark ends a parameter that has no value and is to be left out.
const nullMark = "\x00"

func endsParam(rest text) bool {
	return len(rest) == 0 || rest[0].written && strings.HasPrefix(textOf(rest[0].value), "&")
}

// place is a part of a URL.
type place int

const (
	atStart place = iota
	inHost
	inPath
	inQuery
)

func placeAfter(start string) place {
	_, rest, absolute := strings.Cut(start, "://")
	switch {
	case start == "":
		return atStart
	case strings.ContainsAny(start, "?#"):
		return inQuery
	case absolute && !strings.Contains(rest, "/"):
		return inHost
	}
	return inPath
}
