package jsonvalue

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

const (
	jsonParse = "JSON.parse("
	maxDepth  = 512
)

var (
	errCode     = errors.New("code, and no literal")
	errCutShort = errors.New("the JSON in the text is cut short")

	decimal = regexp.MustCompile(`^(?:\+|(-))?(0|[1-9]\d*)?(?:\.(\d*))?([eE][+-]?\d+)?`)
	escape  = regexp.MustCompile(`(?s)(?:\\u[\da-fA-F]{4})+|\\u\{[\da-fA-F]{1,6}\}|\\x[\da-fA-F]{2}|\\\r\n|\\.`)
)

// literal reads one of JavaScript's literals. For anything else it returns errCode.
func (s *script) literal(depth int) (any, error) {
	switch {
	case depth > maxDepth:
		return nil, fmt.Errorf("the JSON in the text is nested more than %d deep", maxDepth)
	case s.take("{"):
		return s.object(depth)
	case s.take("["):
		return s.list(depth)
	case isQuote(s.peek()):
		return s.quoted()
	case s.take(jsonParse):
		return s.parsed()
	case s.take("true"), s.take("!0"):
		return true, nil
	case s.take("false"), s.take("!1"):
		return false, nil
	case s.take("null"):
		return nil, nil
	case s.peek() == '/':
		s.skipPattern()
		return nil, errCode
	}
	match := decimal.FindStringSubmatch(s.text[s.at:])
	sign, whole, fraction, exponent := match[1], match[2], match[3], match[4]
	if whole+fraction == "" {
		return nil, errCode
	}
	s.at += len(match[0])
	if whole == "" {
		whole = "0"
	}
	return json.Number(sign + strings.TrimSuffix(whole+"."+fraction, ".") + exponent), nil
}

// parsed reads what follows jsonParse.
func (s *script) parsed() (any, error) {
	var text string
	err := errCode
	if s.skipBlank(); isQuote(s.peek()) {
		text, err = s.quoted()
	}
	if s.skipBlank(); err == nil && s.take(")") {
		return Parse([]byte(text))
	}
	if errors.Is(err, errCutShort) {
		return nil, err
	}
	for s.skipCode(); s.take(","); {
		s.skipCode()
	}
	s.take(")")
	return nil, errCode
}

func (s *script) object(depth int) (any, error) {
	object := map[string]any{}
	for s.skipBlank() {
		if s.take("}") {
			return object, nil
		}
		key := s.word()
		if key == "" && isQuote(s.peek()) {
			key, _ = s.quoted() // if it has no end, nor has the object
		}
		s.skipBlank()
		named := s.take(":")
		if !named && (s.peek() == ']' || s.peek() == ')') {
			return nil, errCode
		}
		if !named { // a method, a spread or a variable
			s.skipCode()
			if s.peek() == '}' && len(object) == 0 {
				return nil, errCode
			}
			s.take(",")
			continue
		}
		value, err := s.member(depth, '}')
		if err != nil {
			return nil, err
		}
		object[key] = value
	}
	return nil, errCutShort
}

func (s *script) list(depth int) (any, error) {
	list := []any{}
	for s.skipBlank() {
		if s.take("]") {
			return list, nil
		}
		value, err := s.member(depth, ']')
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	return nil, errCutShort
}

// member reads a value in an object or a list, and the comma after it.
func (s *script) member(depth int, closer byte) (any, error) {
	s.skipBlank()
	opener := s.peek()
	value, err := s.literal(depth + 1)
	if errors.Is(err, errCode) && opener == '{' {
		s.take("}")
	} else if err != nil && !errors.Is(err, errCode) {
		return nil, err
	}
	if s.skipBlank(); s.peek() != ',' && s.peek() != closer {
		if err == nil && (s.peek() == '"' || s.peek() == '\'' || s.peek() == '{') {
			return nil, fmt.Errorf("the JSON in the text lacks a comma at %s", position([]byte(s.text), int64(s.at)))
		}
		value = nil
		s.skipCode()
	}
	switch {
	case s.take(","), s.peek() == closer:
		return value, nil
	case s.at == len(s.text):
		return nil, errCutShort
	}
	return nil, fmt.Errorf("the JSON in the text has a stray bracket at %s", position([]byte(s.text), int64(s.at)))
}

// skipCode passes an expression, up to the comma or the bracket that ends it.
func (s *script) skipCode() {
	for depth, before := 0, ")"; s.skipBlank(); before = s.token(before) {
		switch c := s.peek(); c {
		case '{', '[', '(':
			depth++
		case '}', ']', ')', ',':
			if depth == 0 {
				return
			}
			if c != ',' {
				depth--
			}
		}
	}
}

func (s *script) quoted() (string, error) {
	from := s.at
	if !s.skipQuoted() {
		return "", errCutShort
	}
	text := s.text[from+1 : s.at-1]
	if strings.Contains(text, `\`) {
		text = escape.ReplaceAllStringFunc(text, unescape)
	}
	return text, nil
}

// unescape returns what a match of escape stands for.
func unescape(match string) string {
	switch i := strings.IndexByte("bfnrtv0", match[1]); {
	case i >= 0:
		return "\b\f\n\r\t\v\x00"[i : i+1]
	case match[1] == '\n' || match[1] == '\r':
		return ""
	case len(match) == 2 || match[1] != 'u' && match[1] != 'x':
		return match[1:]
	case match[1] == 'x' || match[2] == '{':
		c, _ := strconv.ParseInt(strings.Trim(match[2:], "{}"), 16, 32) // the pattern let only digits by
		return string(rune(c))
	}
	var units []uint16
	for digits := range strings.SplitSeq(match[2:], `\u`) {
		unit, _ := strconv.ParseUint(digits, 16, 16)
		units = append(units, uint16(unit))
	}
	return string(utf16.Decode(units))
}
