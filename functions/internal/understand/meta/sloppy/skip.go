package sloppy

import "strings"

// byteAt returns 0 past the end.
func (p *parser) byteAt(i int) byte {
	if i < len(p.in) {
		return p.in[i]
	}
	return 0
}

func (p *parser) peek() byte { return p.byteAt(p.at) }

func (p *parser) spaceEnd(i int) int {
	for i < len(p.in) && p.in[i] <= ' ' {
		i++
	}
	return i
}

// wordEnd returns the end of a name that has no quotes.
func (p *parser) wordEnd(i int) int {
	for c := p.byteAt(i); c|0x20-'a' < 26 || c-'0' < 10 || c == '@' || c == '_' || c == '$' || c == '-'; c = p.byteAt(i) {
		i++
	}
	return i
}

// skipBlank passes white space and comments.
func (p *parser) skipBlank() {
	for {
		p.at = p.spaceEnd(p.at)
		if c := p.peek(); c != '/' && c != '<' && c != 0xC2 {
			return
		}
		switch rest := p.in[p.at:]; {
		case strings.HasPrefix(rest, "\u00a0"):
			p.at += len("\u00a0")
		case strings.HasPrefix(rest, "//<![CDATA["), strings.HasPrefix(rest, "// <![CDATA["):
			p.skipPast("CDATA[") // a minifier may have joined the next line to this one
		case strings.HasPrefix(rest, "//"):
			p.skipPast("\n")
		case strings.HasPrefix(rest, "/*"):
			p.skipPast("*/")
		case strings.HasPrefix(rest, "<!--") && len(p.out) > 0: // outside any value it is a wrapper
			p.skipPast("-->")
		default:
			return
		}
	}
}

func (p *parser) skipPast(end string) {
	_, rest, _ := strings.Cut(p.in[p.at:], end)
	p.at = len(p.in) - len(rest)
}

// atComment reports whether a comment begins here, in a bare value that may also be a URL.
func (p *parser) atComment(from int) bool {
	next := p.byteAt(p.at + 1)
	return p.peek() == '/' && p.at > from && (next == '*' || next == '/' && p.in[p.at-1] != ':')
}

// skipNested passes an object or a list with no recursion.
func (p *parser) skipNested() {
	for depth, quoted := 0, false; p.at < len(p.in); {
		c := p.in[p.at]
		p.at++
		switch {
		case c == '\\':
			p.at = min(p.at+1, len(p.in))
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return
			}
		}
	}
}

// endsMember reports whether what follows a quote, at i, shows that it ends a member's value.
func (p *parser) endsMember(i int) bool {
	if i = p.spaceEnd(i); p.byteAt(i) != ',' {
		return p.closes(i) || p.startsMember(i)
	}
	for p.byteAt(i) == ',' {
		i = p.spaceEnd(i + 1)
	}
	return p.startsMember(i) || p.closes(i)
}

// endsElement is endsMember for a string in a list.
func (p *parser) endsElement(i int) bool {
	next := p.spaceEnd(i)
	return p.byteAt(next) == ',' || p.closes(next) || next > i && p.byteAt(next) == '"'
}

// closes reports whether the text, an object or a list ends at i, or a comment begins.
func (p *parser) closes(i int) bool {
	switch c, next := p.byteAt(i), p.byteAt(i+1); c {
	case '}', ']':
		return strings.IndexByte("\x00,}]{[;/<-)\"", p.byteAt(p.spaceEnd(i+1))) >= 0
	case '/':
		return next == '/' || next == '*'
	case '<':
		return next == '!'
	}
	return i >= len(p.in)
}

// startsMember reports whether a name and a colon are at i, or a name that the text's end cuts off.
func (p *parser) startsMember(i int) bool {
	quote := p.byteAt(i)
	if quote != '"' && quote != '\'' {
		end := p.spaceEnd(p.wordEnd(i))
		first := p.byteAt(p.spaceEnd(end + 1))
		return end > i && p.byteAt(end) == ':' && strings.IndexByte(`"'{[-0123456789tfnTFN`, first) >= 0 && p.in[p.lastBefore(i)] == ','
	}
	for i++; i < len(p.in) && p.in[i] != quote; i++ {
		if p.in[i] == '\\' {
			i++
		}
	}
	i = p.spaceEnd(i + 1)
	return p.byteAt(i) == ':' || i >= len(p.in) && !strings.ContainsAny(p.in[p.lastBefore(len(p.in)):], "}]>;")
}

// lastBefore returns the place of the last byte before i that is not blank.
func (p *parser) lastBefore(i int) int {
	i--
	for i > 0 && p.in[i] <= ' ' {
		i--
	}
	return i
}
