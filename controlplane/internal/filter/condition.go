package filter

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// operator is the set of outcomes of a comparison that satisfy it, or contains.
type operator byte

const (
	less operator = 1 << iota
	equal
	greater
	contains
	unequal = less | greater
)

// The longer spellings come first.
var operators = []struct {
	spelled string
	operator
}{
	{"!=", unequal}, {"<>", unequal}, {"=~", contains}, {"~=", contains}, {"=>", greater | equal}, {"=<", less | equal},
	{"<=", less | equal}, {">=", greater | equal}, {"==", equal}, {"=", equal}, {"<", less}, {">", greater}, {"~", contains},
}

func cutOperator(spelled string) (name string, op operator, literal string, ok bool) {
	if i := strings.IndexAny(spelled, "!<>=~"); i >= 0 {
		for _, o := range operators {
			if rest, ok := strings.CutPrefix(spelled[i:], o.spelled); ok {
				return strings.TrimSpace(spelled[:i]), o.operator, strings.TrimSpace(rest), true
			}
		}
	}
	return "", 0, "", false
}

// condition holds for a cell if it does for any of its values.
type condition struct {
	field int
	op    operator
	null  bool
	// literals has the value to compare with, as each kind that it may be of.
	literals [object + 1]value
	// folded is memory for one text after another, so a condition serves one goroutine.
	folded []byte
}

var examples = map[kind]string{
	boolean: "true or false",
	number:  "a number, such as 10 or 9.95",
	instant: "a date or a time, such as 2025-01-31 or 2025-01-31T12:00:00Z",
}

// newCondition's error goes on from the name of the field.
func newCondition(of kind, op operator, literal string) (condition, error) {
	c := condition{op: op, null: literal == "null"}
	kinds := []kind{of}
	if of == anyKind {
		kinds = []kind{boolean, number, text}
	}
	if n := len(literal); n >= 2 && (literal[0] == '"' || literal[0] == '\'') && literal[n-1] == literal[0] {
		if literal = literal[1 : n-1]; of == anyKind {
			kinds = []kind{text}
		}
	}
	switch {
	case literal == "":
		return c, errors.New("is compared with nothing; give a value, or null to ask for an empty one")
	case c.null && op != equal && op != unequal:
		return c, errors.New(`can be compared with null only by = and !=; for the word, write "null" in quotes`)
	case c.null:
		return c, nil
	case of == object:
		return c, errors.New("is an object; compare it with null, or name one of its members after a dot")
	case op == contains && of != text && of != anyKind:
		return c, fmt.Errorf("is %s, and ~ looks only in text", examples[of])
	case op == contains:
		c.literals[text] = appendFolded(nil, []byte(literal))
		return c, nil
	}
	for _, k := range kinds {
		if v, ok := appendAs(nil, literal, k); ok {
			c.literals[k] = v
		} else if k == of {
			return c, fmt.Errorf("takes %s, and %.80q is not", examples[of], literal)
		}
	}
	return c, nil
}

func (c *condition) holds(values cell) bool {
	if c.null {
		return (len(values) == 0) == (c.op == equal)
	}
	for len(values) > 0 {
		var v value
		if v, values = values.cut(); c.holdsFor(v) {
			return true
		}
	}
	return false
}

func (c *condition) holdsFor(v value) bool {
	literal := c.literals[v.kind()]
	switch {
	case literal == nil:
		return c.op == unequal
	case c.op == contains:
		c.folded = appendFolded(c.folded[:0], v[1:])
		return bytes.Contains(c.folded, literal)
	}
	return c.op&(less<<(bytes.Compare(v, literal)+1)) != 0
}

// appendFolded appends s with no case.
func appendFolded(b, s []byte) []byte {
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c >= utf8.RuneSelf {
			r, size := utf8.DecodeRune(s[i:])
			b = utf8.AppendRune(b, unicode.ToLower(unicode.ToUpper(r)))
			i += size - 1
			continue
		} else if c-'A' < 26 {
			c += 'a' - 'A'
		}
		b = append(b, c)
	}
	return b
}
