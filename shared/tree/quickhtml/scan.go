package quickhtml

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/charref"
)

// scanner cuts a page into tokens.
type scanner struct {
	rest   string
	gaveUp bool

	// These are the current token's. data is a tag's name, a decoded text or comment, or a whole doctype.
	kind        html.TokenType
	data        string
	tag         atom.Atom
	attrs       []html.Attribute
	selfClosing bool
}

// The classes of a byte within a tag.
const (
	space = 1 << iota
	slash
	equals
	closer
	capital
)

var classes = func() (of [256]uint8) {
	for _, c := range whitespace {
		of[c] = space
	}
	for c := 'A'; c <= 'Z'; c++ {
		of[c] = capital
	}
	of['/'], of['='], of['>'] = slash, equals, closer
	return of
}()

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func (s *scanner) giveUp() { s.gaveUp = true }

// scan moves to the next token, of which there must be one.
func (s *scanner) scan() {
	switch text := s.rest; {
	case !startsMarkup(text):
		end := textEnd(text)
		s.kind, s.data, s.rest = html.TextToken, charref.InText(text[:end]), text[end:]
	case isLetter(text[1]):
		s.scanTag(html.StartTagToken, text[len("<"):])
	case text[1] != '/':
		s.scanDeclaration()
	case len(text) > 2 && isLetter(text[2]):
		s.scanTag(html.EndTagToken, text[len("</"):])
	default:
		s.giveUp()
	}
}

func startsMarkup(text string) bool {
	return len(text) > 1 && text[0] == '<' && (isLetter(text[1]) || text[1] == '/' || text[1] == '!' || text[1] == '?')
}

func textEnd(text string) int {
	for end := 1; ; end++ {
		next := strings.IndexByte(text[end:], '<')
		if next < 0 {
			return len(text)
		} else if end += next; startsMarkup(text[end:]) {
			return end
		}
	}
}

// scanDeclaration reads a comment, a doctype, or what else starts with "<!" or "<?" and counts as a comment.
func (s *scanner) scanDeclaration() {
	var ended bool
	text := s.rest
	if comment, ok := strings.CutPrefix(text, "<!--"); ok {
		s.data, s.rest, ended = strings.Cut(comment, "-->")
		// Each of these ends it sooner.
		ended = ended && !strings.HasPrefix(comment, ">") && !strings.HasPrefix(comment, "->") && !strings.Contains(s.data, "--!")
	} else {
		s.data, s.rest, ended = strings.Cut(strings.TrimPrefix(text[1:], "!"), ">")
	}
	switch {
	case !ended:
		s.giveUp()
	case hasPrefixFold(text, "<!doctype"):
		s.kind, s.data = html.DoctypeToken, text[:len(text)-len(s.rest)]
	default:
		s.kind, s.data = html.CommentToken, charref.InText(s.data)
	}
}

// scanTag reads a tag from its name on.
func (s *scanner) scanTag(kind html.TokenType, text string) {
	name, at := nameAt(text, 0, space|slash|closer)
	s.kind, s.data, s.tag, s.attrs = kind, name, atom.Lookup([]byte(name)), s.attrs[:0]
	for valueEnd := 0; ; {
		if at = skip(text, at, space|slash); at == len(text) || len(s.attrs) == maxAttrs {
			s.giveUp()
			return
		} else if text[at] == '>' {
			s.selfClosing, s.rest = text[at-1] == '/' && at != valueEnd, text[at+1:]
			return
		}
		var key, value string
		key, at = nameAt(text, at, space|slash|closer|equals)
		if at = skip(text, at, space); at < len(text) && text[at] == '=' {
			value, at = valueAt(text, skip(text, at+1, space))
		}
		if !hasAttr(s.attrs, key) {
			s.attrs, valueEnd = append(s.attrs, html.Attribute{Key: key, Val: charref.InAttribute(value)}), at
		}
	}
}

func hasAttr(attrs []html.Attribute, key string) bool {
	return slices.ContainsFunc(attrs, func(a html.Attribute) bool { return a.Key == key })
}

func skip(text string, at int, class uint8) int {
	for at < len(text) && classes[text[at]]&class != 0 {
		at++
	}
	return at
}

// nameAt returns a name in lower case, and where it ends. Its first byte may be any.
func nameAt(text string, from int, enders uint8) (name string, end int) {
	seen := classes[text[from]]
	for end = from + 1; end < len(text) && classes[text[end]]&enders == 0; end++ {
		seen |= classes[text[end]]
	}
	if seen&capital == 0 {
		return text[from:end], end
	}
	lower := []byte(text[from:end])
	for i, c := range lower {
		if classes[c] == capital {
			lower[i] |= 0x20
		}
	}
	return atom.String(lower), end
}

func valueAt(text string, from int) (value string, end int) {
	if from < len(text) && (text[from] == '"' || text[from] == '\'') {
		size := strings.IndexByte(text[from+1:], text[from])
		if size < 0 {
			return "", len(text)
		}
		return text[from+1 : from+1+size], from + size + 2
	}
	for end = from; end < len(text) && classes[text[end]]&(space|closer) == 0; {
		end++
	}
	return text[from:end], end
}

// rawText returns all that lies before the current tag's end tag, and moves past that.
func (s *scanner) rawText() string {
	end := indexTag(s.rest, "</", s.data)
	if end < 0 {
		s.giveUp()
		return ""
	}
	text := s.rest[:end]
	// A script that is opened in a script's comment takes the next end tag for its own.
	if s.tag == atom.Script {
		if at := strings.Index(text, "<!--"); at >= 0 && indexTag(text[at:], "<", "script") >= 0 {
			s.giveUp()
		}
	}
	s.scanTag(html.EndTagToken, s.rest[end+len("</"):])
	return text
}

// indexTag returns where text first has a tag of a name, after "<" or "</", or else -1.
func indexTag(text, opener, name string) int {
	for at := 0; ; {
		next := strings.Index(text[at:], opener)
		if next < 0 {
			return -1
		}
		at += next + len(opener)
		if end := at + len(name); end < len(text) && classes[text[end]]&(space|slash|closer) != 0 && hasPrefixFold(text[at:], name) {
			return at - len(opener)
		}
	}
}
