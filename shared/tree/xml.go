package tree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// XMLNamespace is the Namespace of every element that XML makes.
const XMLNamespace = "xml"

// maxDepth is also the HTML parser's limit.
const maxDepth = 512

var (
	// The decoder would refuse a declaration's version 1.1, and the encoding that the text once had.
	declaration = regexp.MustCompile(`^[\s\x{FEFF}]*<\?xml\s[^>]*>`)
	// controlReference matches references to the characters that XML forbids, which feeds have all the same.
	controlReference = regexp.MustCompile(`&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?i:[0-8bcef]|1[\da-f]));`)
)

// XML builds the tree of UTF-8 text. Names keep their case and prefix, and CDATA is text.
// It bears with what feeds get wrong: HTML's entities, a bare &, control characters and unclosed HTML
// inside an element. Text that is cut short is an error.
func XML(text []byte) (*html.Node, error) {
	text = bytes.Map(allowed, text[len(declaration.Find(text)):])
	if controlReference.Match(text) {
		text = controlReference.ReplaceAll(text, nil)
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var err error
	if decoder.Entity, err = entities(text); err != nil {
		return nil, err
	}
	b := builder{root: &html.Node{Type: html.DocumentNode}}
	b.open = b.root
	for {
		token, err := decoder.RawToken()
		switch {
		case errors.Is(err, io.EOF):
			return b.finish()
		case err != nil && strings.Contains(err.Error(), "unexpected EOF"):
			return nil, errors.New("the XML is cut short")
		case err != nil:
			return nil, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if b.start(t); b.depth > maxDepth {
				return nil, fmt.Errorf("the XML is nested more than %d elements deep", maxDepth)
			}
		case xml.EndElement:
			b.end(written(t.Name))
		case xml.CharData:
			b.text = append(b.text, t...)
		}
	}
}

func allowed(c rune) rune {
	if c < ' ' && c != '\t' && c != '\n' && c != '\r' || c == 0xFFFE || c == 0xFFFF {
		return -1
	}
	return c
}

func written(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

type builder struct {
	root, open *html.Node
	depth      int
	// text gathers the characters and CDATA since the last tag, which make one node.
	text []byte
}

func (b *builder) flush() {
	if len(b.text) > 0 && b.open != b.root {
		b.open.AppendChild(&html.Node{Type: html.TextNode, Data: string(b.text)})
	}
	b.text = b.text[:0]
}

func (b *builder) start(tag xml.StartElement) {
	b.flush()
	element := &html.Node{Type: html.ElementNode, Namespace: XMLNamespace, Data: written(tag.Name)}
	for _, a := range tag.Attr {
		element.Attr = append(element.Attr, html.Attribute{Key: written(a.Name), Val: a.Value})
	}
	b.open.AppendChild(element)
	b.open = element
	b.depth++
}

// end closes the nearest open element of that name, if there is one, with all that is open inside it.
func (b *builder) end(name string) {
	for n, depth := b.open, b.depth; n != b.root; n, depth = n.Parent, depth-1 {
		if strings.EqualFold(n.Data, name) {
			b.flush()
			b.open, b.depth = n.Parent, depth-1
			return
		}
	}
}

func (b *builder) finish() (*html.Node, error) {
	switch {
	case b.open != b.root:
		return nil, fmt.Errorf("the XML is cut short: <%.40s> is never closed", b.open.Data)
	case b.root.FirstChild == nil:
		return nil, errors.New("the XML has no element")
	}
	return b.root, nil
}
