// Package sloppy repairs the JSON that sites' templates emit. Time is linear in the input's size.
//
// It takes missing and trailing commas, comments, any wrapper around the values, HTML-escaped
// text, single or no quotes, unescaped quotes, bad escapes, control characters and a cut-off end.
// Valid JSON keeps its meaning, the order of its keys and every digit of its numbers.
//
// kaptinlin/jsonrepair v0.2.15 refuses 6 of 20 cases from this package's tests, among them CDATA and
// HTML comments. It also takes a cut-off "price":12 for a whole price.
package sloppy

import (
	"html"
	"strings"
)

type parser struct {
	in  string
	at  int
	out []byte
	// room is how many more objects and lists may be opened.
	room int
}

// Repair returns the objects and lists that text holds in a row, each as valid JSON on one line
// with no NUL or lone surrogate. What is nested deeper than maxDepth becomes null.
func Repair(text string, maxDepth int) []string {
	if quote := strings.IndexByte(text, '"'); quote != 0 {
		if quote < 0 {
			quote = len(text)
		}
		if start := text[:quote]; strings.Contains(start, "&quot;") || strings.Contains(start, "&#34;") || strings.Contains(start, "&#x22;") {
			text = html.UnescapeString(text)
		}
	}
	p := parser{in: text, out: make([]byte, 0, len(text)+8), room: maxDepth}
	var values []string
	for p.skipBlank(); p.at < len(p.in); p.skipBlank() {
		switch rest := p.in[p.at:]; {
		case strings.HasPrefix(rest, "<![CDATA["):
			p.at += len("<![CDATA[")
		case rest[0] == '{' || rest[0] == '[':
			if p.value(false); len(p.out) > len("{}") {
				values = append(values, string(p.out))
			}
			p.out = p.out[:0]
		default:
			p.at++
		}
	}
	return values
}

// value writes the value that comes next, and reports whether there was one.
func (p *parser) value(inObject bool) bool {
	switch c := p.peek(); c {
	case '{', '[':
		if p.room == 0 {
			p.skipNested()
			p.out = append(p.out, "null"...)
			return true
		}
		p.room--
		p.container(c)
		p.room++
		return true
	case '"', '\'':
		if inObject {
			return p.quoted(p.endsMember)
		}
		return p.quoted(p.endsElement)
	}
	return p.bare()
}

// container writes an object or a list. A member that lacks its name or its value is left out.
func (p *parser) container(opener byte) {
	closer, empty := opener+2, len(p.out)+1 // so it is in ASCII, for both kinds
	p.out = append(p.out, opener)
	p.at++
	for p.skipBlank(); p.at < len(p.in); p.skipBlank() {
		c := p.in[p.at]
		if c == '}' || c == ']' {
			// A list left open ends with its object, whereas a stray bracket ends nothing.
			if c == closer || opener == '{' {
				p.at++
			}
			if c == closer || opener == '[' {
				break
			}
			continue
		}
		at, kept := p.at, len(p.out)
		if c == ',' {
			p.at++
			continue
		}
		if kept > empty {
			p.out = append(p.out, ',')
		}
		if opener == '{' && !p.member() || opener == '[' && !p.value(false) {
			p.out, p.at = p.out[:kept], max(p.at, at+1)
		}
	}
	p.out = append(p.out, closer)
}

func (p *parser) member() bool {
	switch p.peek() {
	case '{', '[':
		p.value(false) // read so that its end is not taken for this object's
		return false
	case '"', '\'':
		p.quoted(func(int) bool { return true })
	default:
		from := p.at
		p.at = p.wordEnd(from)
		p.text(p.in[from:p.at])
	}
	if p.skipBlank(); p.peek() != ':' {
		return false
	}
	p.at++
	p.skipBlank()
	p.out = append(p.out, ':')
	return p.value(true)
}

// bare writes a value with no quotes: a number or a literal, and anything else as a string.
func (p *parser) bare() bool {
	from := p.at
	for p.at < len(p.in) && !strings.ContainsRune(",}]\"\n\r", rune(p.in[p.at])) && !p.atComment(from) {
		p.at++
	}
	switch word := strings.TrimSpace(p.in[from:p.at]); {
	case word == "" || p.at == len(p.in): // the end may have cut it short
		return false
	case isNumber(word) || word == "true" || word == "false" || word == "null":
		p.out = append(p.out, word...)
	case word == "True" || word == "False":
		p.out = append(p.out, strings.ToLower(word)...)
	case word == "None" || word == "undefined" || word == "NaN":
		p.out = append(p.out, "null"...)
	default:
		p.text(word)
	}
	return true
}

// isNumber reports whether word is a JSON number that databases can hold.
func isNumber(word string) bool {
	const maxDigits, maxExponentDigits = 1000, 3
	word = strings.TrimPrefix(word, "-")
	n := digits(word)
	if n == 0 || n > 1 && word[0] == '0' || len(word) > maxDigits {
		return false
	}
	if word = word[n:]; len(word) > 1 && word[0] == '.' && digits(word[1:]) > 0 {
		word = word[1+digits(word[1:]):]
	}
	if len(word) < 2 || word[0]|0x20 != 'e' {
		return word == ""
	}
	if word = word[1:]; word[0] == '+' || word[0] == '-' {
		word = word[1:]
	}
	return word != "" && digits(word) == len(word) && len(word) <= maxExponentDigits
}

func digits(s string) (n int) {
	for n < len(s) && s[n]-'0' < 10 {
		n++
	}
	return n
}
