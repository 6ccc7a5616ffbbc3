package sloppy

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// plain marks the bytes that are copied into a string with no further look.
var plain = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\'' && c != '\\'
	}
	return table
}()

// quoted writes a string, which ends at the first of its quotes that ends accepts. It reports
// false if the text ends first, since half of a price or a URL would be a wrong one.
func (p *parser) quoted(ends func(after int) bool) bool {
	quote := p.in[p.at]
	p.out = append(p.out, '"')
	for p.at++; p.at < len(p.in); {
		run := p.in[p.at:]
		n := 0
		for n < len(run) && plain[run[n]] {
			n++
		}
		p.out, p.at = append(p.out, run[:n]...), p.at+n
		switch {
		case n == len(run):
		case run[n] == quote && ends(p.at+1):
			p.out, p.at = append(p.out, '"'), p.at+1
			return true
		case run[n] == '\\':
			p.escape()
		default:
			c, size := utf8.DecodeRuneInString(run[n:])
			p.out, p.at = appendRune(p.out, c), p.at+size
		}
	}
	return false
}

// escape writes what a backslash stands for, which is itself if it begins no known escape.
func (p *parser) escape() {
	c, size := '\\', 1
	switch next := p.byteAt(p.at + 1); {
	case strings.IndexByte("bfnrt", next) >= 0:
		c, size = rune("\b\f\n\r\t"[strings.IndexByte("bfnrt", next)]), 2
	case strings.IndexByte(`"\/'&-!$_.`, next) >= 0:
		c, size = rune(next), 2
	case next == 'x' && p.hex(p.at+2, 2) >= 0:
		c, size = p.hex(p.at+2, 2), 4
	case next == 'u' && p.hex(p.at+2, 4) >= 0:
		if c, size = p.hex(p.at+2, 4), 6; utf16.IsSurrogate(c) && strings.HasPrefix(p.in[p.at+6:], `\u`) {
			if pair := utf16.DecodeRune(c, p.hex(p.at+8, 4)); pair != utf8.RuneError {
				c, size = pair, 12
			}
		}
	}
	p.out, p.at = appendRune(p.out, c), p.at+size
}

// hex returns the number that n digits at i spell, or -1.
func (p *parser) hex(i, n int) rune {
	if i+n <= len(p.in) {
		if c, err := strconv.ParseUint(p.in[i:i+n], 16, 16); err == nil {
			return rune(c)
		}
	}
	return -1
}

func (p *parser) text(s string) { p.out = AppendString(p.out, s) }

// AppendString appends s as a JSON string on one line, without its NULs.
func AppendString(out []byte, s string) []byte {
	out = append(out, '"')
	for _, c := range s {
		if c < utf8.RuneSelf && plain[c] {
			out = append(out, byte(c))
		} else {
			out = appendRune(out, c)
		}
	}
	return append(out, '"')
}

func appendRune(out []byte, c rune) []byte {
	const hex = "0123456789abcdef"
	switch {
	case c == 0:
		return out
	case c == '"' || c == '\\':
		return append(out, '\\', byte(c))
	case c == '\n':
		return append(out, `\n`...)
	case c < ' ' || c == '\u0085' || c == '\u2028' || c == '\u2029': // some readers end a line at these
		return append(out, '\\', 'u', hex[c>>12], hex[c>>8&15], hex[c>>4&15], hex[c&15])
	}
	return utf8.AppendRune(out, c) // a lone surrogate becomes U+FFFD
}
