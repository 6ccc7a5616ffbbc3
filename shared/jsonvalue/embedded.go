package jsonvalue

import (
	"errors"
	"strings"
)

// Embedded returns the JSON value in a script's or an attribute's text. That is the whole text, or
// else the first object or list that it starts with or assigns, or else the first that it passes to
// a function. An empty object, with which scripts make a namespace, counts last.
//
// The value may be spelled as in JavaScript. No code is run: a member that is computed is null.
// A value that is cut short is an error. Time is linear in the text's size.
func Embedded(text string) (any, error) {
	if value, err := Parse([]byte(text)); err == nil {
		return value, nil
	}
	s := script{text: strings.TrimPrefix(text, "\ufeff")}
	var passed, empty any
	for before := "="; s.skipBlank(); {
		isValue := s.peek() == '{' || s.peek() == '[' || s.has(jsonParse)
		if !isValue || before != "=" && (before != "(" && before != "," || passed != nil) {
			before = s.token(before)
			continue
		}
		value, err := s.literal(0)
		object, isObject := value.(map[string]any)
		switch {
		case errors.Is(err, errCode):
		case err != nil:
			return nil, err
		case before != "=":
			passed = value
		case isObject && len(object) == 0:
			empty = value
		default:
			return value, nil
		}
		before = ")"
	}
	switch {
	case passed != nil:
		return passed, nil
	case empty != nil:
		return empty, nil
	}
	return nil, errors.New("the text holds no JSON object or list")
}

// script is a place in JavaScript's text.
type script struct {
	text string
	at   int
}

// peek returns 0 at the end.
func (s *script) peek() byte {
	if s.at < len(s.text) {
		return s.text[s.at]
	}
	return 0
}

func (s *script) has(prefix string) bool { return strings.HasPrefix(s.text[s.at:], prefix) }

func (s *script) take(prefix string) bool {
	ok := s.has(prefix)
	if ok {
		s.at += len(prefix)
	}
	return ok
}

// skipBlank passes white space, comments and the wrappers of old pages, and reports whether text is left.
func (s *script) skipBlank() bool {
	for s.at < len(s.text) {
		end := ""
		switch {
		case s.peek() <= ' ':
			s.at++
		case s.take("\u00a0"), s.take("<!--"), s.take("<![CDATA["), s.take("//<![CDATA["), s.take("// <![CDATA["):
		case s.take("//"):
			end = "\n"
		case s.take("/*"):
			end = "*/"
		default:
			return true
		}
		_, rest, _ := strings.Cut(s.text[s.at:], end)
		s.at = len(s.text) - len(rest)
	}
	return false
}

// token passes one token and returns it. The one before tells a regular expression from a division.
func (s *script) token(before string) string {
	from := s.at
	switch c := s.peek(); {
	case isQuote(c):
		s.skipQuoted()
	case c == '/' && (before == "return" || len(before) == 1 && strings.ContainsAny(before, "=(,:[!&|?;{")):
		s.skipPattern()
	case s.take("==="), s.take("!=="), s.take("=="), s.take("!="):
	case s.word() == "":
		s.at++
	}
	return s.text[from:s.at]
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// word passes a name or a number.
func (s *script) word() string {
	from := s.at
	for c := s.peek(); c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '$' || c >= 0x80; c = s.peek() {
		s.at++
	}
	return s.text[from:s.at]
}

// skipQuoted passes a string, and reports whether it has an end.
func (s *script) skipQuoted() bool {
	quote := s.peek()
	for s.at++; s.at < len(s.text); s.at++ {
		switch s.peek() {
		case '\\':
			s.at++
		case quote:
			s.at++
			return true
		}
	}
	s.at = len(s.text)
	return false
}

func (s *script) skipPattern() {
	inClass := false
	for s.at++; s.at < len(s.text) && s.peek() != '\n'; s.at++ {
		switch c := s.peek(); {
		case c == '\\':
			s.at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			s.at++
			return
		}
	}
	s.at = min(s.at, len(s.text))
}
