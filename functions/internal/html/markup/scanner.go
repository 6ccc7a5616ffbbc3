// Package markup steps through the tags and text of what has no tree: a sitemap, or a page whose
// charset is not yet known. It wraps the tokenizer of x/net/html so that any input takes
// linear time and naming a tag allocates nothing.
package markup

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The tokenizer clears a table of attribute names at every tag, and the table never shrinks. One
// huge tag would slow all that follow it, so the tokenizer is replaced after a tag of this size.
const hugeTag = 4 << 10

// Scanner reads one document. What it returns is valid until the next call of Next.
type Scanner struct {
	doc        []byte
	tokens     *html.Tokenizer
	start, end int
	name       []byte
	attrs      []attr
	attrsRead  bool
	rawText    bool // the next token is the unparsed content of an element such as <script>
	cdata      bool
	bloated    bool
}

type attr struct{ name, value []byte }

// NewScanner returns a scanner of doc, which it never changes.
func NewScanner(doc []byte) *Scanner {
	return &Scanner{doc: doc, tokens: html.NewTokenizer(bytes.NewReader(doc))}
}

// Next moves to the next token and returns its type, html.ErrorToken at the end.
func (s *Scanner) Next() html.TokenType {
	if s.bloated && !s.mayOpenRawText() {
		s.tokens, s.bloated = html.NewTokenizer(bytes.NewReader(s.doc[s.end:])), false
		s.tokens.AllowCDATA(s.cdata)
	}
	kind := s.tokens.Next()
	s.start, s.end = s.end, s.end+len(s.tokens.Raw())
	s.name, s.attrs, s.attrsRead = s.name[:0], s.attrs[:0], false
	s.rawText = kind == html.StartTagToken || kind == html.SelfClosingTagToken
	if s.rawText {
		s.readName(s.Raw()[len("<"):])
		s.bloated = s.bloated || s.end-s.start > hugeTag
	} else if kind == html.EndTagToken {
		s.readName(s.Raw()[len("</"):])
	}
	return kind
}

func (s *Scanner) readName(tag []byte) {
	for _, c := range tag {
		if c == '>' || c == '/' || isSpace(c) {
			return
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		s.name = append(s.name, c)
	}
}

func (s *Scanner) mayOpenRawText() bool {
	switch atom.Lookup(s.name) {
	case atom.Iframe, atom.Noembed, atom.Noframes, atom.Noscript, atom.Plaintext,
		atom.Script, atom.Style, atom.Textarea, atom.Title, atom.Xmp:
		return s.rawText
	default:
		return false
	}
}

// Name returns the current tag's name in lower case.
func (s *Scanner) Name() []byte { return s.name }

// Attr returns the decoded value of the current tag's attribute, whose name is in lower case.
func (s *Scanner) Attr(name string) (value []byte, ok bool) {
	for more := !s.attrsRead; more; {
		var a attr
		a.name, a.value, more = s.tokens.TagAttr()
		s.attrs = append(s.attrs, a)
	}
	s.attrsRead = true
	for _, a := range s.attrs {
		if string(a.name) == name {
			return a.value, true
		}
	}
	return nil, false
}

// AttrIs reports whether the attribute has the value want, in any case.
func (s *Scanner) AttrIs(name, want string) bool {
	value, _ := s.Attr(name)
	return bytes.EqualFold(value, []byte(want))
}

// Text returns the current text with HTML's character references decoded. Call it once a token.
func (s *Scanner) Text() []byte { return s.tokens.Text() }

// Raw returns the current token as the document has it.
func (s *Scanner) Raw() []byte { return s.doc[s.start:s.end] }

// Offset returns where the current token starts.
func (s *Scanner) Offset() int { return s.start }

// ParseContent reads the content of the element just opened as markup, even where HTML would
// take it for raw text, as it does in <title> and <noscript>.
func (s *Scanner) ParseContent() {
	s.tokens.NextIsNotRawText()
	s.rawText = false
}

// AllowCDATA sets whether a CDATA section is text, as in XML, or a comment, as in HTML.
func (s *Scanner) AllowCDATA(allow bool) {
	s.cdata = allow
	s.tokens.AllowCDATA(allow)
}

// Space lists HTML's white space.
const Space = " \t\n\f\r"

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' }
