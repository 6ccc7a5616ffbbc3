package obstacle

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// plainLetters holds the letters from à to ÿ without their accents.
const plainLetters = "aaaaaaaceeeeiiiidnooooo ouuuuyty"

// fold reduces text to lower-case words without accents, each with a space on either side. A number
// that could be an age limit becomes "#", and a currency's sign "$".
func fold(text string) string {
	return string(appendFolded(append(make([]byte, 0, len(text)+2), ' '), text))
}

// appendFolded adds the words of text to what is already folded.
func appendFolded(out []byte, text string) []byte {
	for _, r := range text {
		if 'a' <= r && r <= 'z' {
			out = append(out, byte(r))
			continue
		}
		if r == ' ' {
			out = endWord(out)
			continue
		}
		switch r = unicode.ToLower(r); {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			out = append(out, byte(r))
		case r == '$', r == '£', r == '€', r == '¥':
			out = append(endWord(out), "$ "...)
		case r == '©':
			out = append(endWord(out), "copyright "...)
		case r < utf8.RuneSelf, r == '÷', !unicode.IsLetter(r) && !unicode.IsMark(r):
			out = endWord(out)
		case 'à' <= r && r <= 'ÿ':
			out = append(out, plainLetters[r-'à'])
		case 'ぁ' <= r && r <= '鿿': // Japanese and Chinese have no spaces, so each character is a word
			out = append(utf8.AppendRune(endWord(out), r), ' ')
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return endWord(out)
}

func endWord(out []byte) []byte {
	n := len(out)
	if out[n-1] == ' ' {
		return out
	}
	if n >= 3 && out[n-3] == ' ' {
		if a, b := out[n-2], out[n-1]; a == '1' && '6' <= b && b <= '9' || a == '2' && '0' <= b && b <= '5' {
			out = append(out[:n-2], '#')
		}
	}
	return append(out, ' ')
}

// phrases are folded, and match whole words of folded text. They are filed by their opening, so that
// a search costs one look for each word however many phrases there are.
type phrases [256][]phrase

// phrase keeps its first eight bytes as a number, by which most are ruled out. mask covers as many as it has.
type phrase struct {
	head, mask uint64
	text       string
}

// headOf returns the first eight bytes of text, with zeros for any that it lacks.
func headOf(text string) uint64 {
	if len(text) >= 8 {
		return binary.LittleEndian.Uint64([]byte(text[:8]))
	}
	var head [8]byte
	copy(head[:], text)
	return binary.LittleEndian.Uint64(head[:])
}

// opening hashes the two bytes after the space that folded text starts with.
func opening(text string) byte { return text[1]*31 + text[2] }

// list reads phrases separated by "|". A closing "*" lets the last word go on.
func list(lines ...string) *phrases {
	var all phrases
	for _, line := range lines {
		for words := range strings.SplitSeq(line, "|") {
			folded := fold(words)
			if strings.HasSuffix(words, "*") {
				folded = strings.TrimSuffix(folded, " ")
			}
			all[opening(folded)] = append(all[opening(folded)], phrase{headOf(folded), 1<<(8*len(folded)) - 1, folded})
		}
	}
	return &all
}

// union returns several lists as one, which takes one search.
func union(lists ...*phrases) *phrases {
	var all phrases
	for _, list := range lists {
		for i := range list {
			all[i] = append(all[i], list[i]...)
		}
	}
	return &all
}

func (p *phrases) like(text string) []phrase {
	if len(text) < len(" a ") {
		return nil
	}
	return p[opening(text)]
}

func (p *phrases) in(text string) bool {
	for i := range len(text) {
		if text[i] == ' ' && p.starts(text[i:]) {
			return true
		}
	}
	return false
}

func (p *phrases) starts(text string) bool {
	head, like := headOf(text), p.like(text)
	for i := range like {
		if head&like[i].mask == like[i].head && strings.HasPrefix(text, like[i].text) {
			return true
		}
	}
	return false
}

func (p *phrases) is(text string) bool {
	return slices.ContainsFunc(p.like(text), func(like phrase) bool { return like.text == text })
}

// mentions reports whether any of parts is in s, even inside a word.
func mentions(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
