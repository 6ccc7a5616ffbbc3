package selector

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"golang.org/x/net/html"
)

const maxXPathLength = 10_000

// XPath is a compiled XPath 1.0 expression. The zero XPath selects the node that it is applied to.
//
// It is evaluated here, since antchfx/xpath 1.4.1 loses the context node after a position, as in
// concat(p/b[1], i), ignores text after a valid start, and takes quadratic time on //tr/td[1].
type XPath struct {
	source string
	term   *term
}

// Found is one result of an XPath.
type Found struct {
	// Node is an element or the document, and nil for any other result.
	Node *html.Node
	// Attribute is the name of the attribute, if one was selected.
	Attribute string
	// Value is the string of an attribute, a text node or a comment, or the string, json.Number or bool that was computed.
	Value any
}

// CheckXPath says what is wrong with an XPath, if anything.
func CheckXPath(s string) error {
	_, err := CompileXPath(s)
	return err
}

// CompileXPath compiles an expression. An empty one gives the zero XPath.
func CompileXPath(s string) (XPath, error) {
	if s = strings.TrimSpace(s); s == "" {
		return XPath{}, nil
	} else if len(s) > maxXPathLength {
		return XPath{}, fmt.Errorf("the XPath is longer than %d bytes", maxXPathLength)
	}
	t, err := parseXPath(s)
	if err != nil {
		return XPath{}, fmt.Errorf("%q is not an XPath: %w", s, err)
	}
	return XPath{s, &t}, nil
}

// Evaluate returns the nodes that an XPath selects with scope as its context node, in document
// order, or the one value that it computes. NaN and infinity are no result.
func (s *Search) Evaluate(x XPath, scope *html.Node) []Found {
	if !s.begin(x.source) {
		return nil
	} else if x.term == nil {
		return []Found{{Node: scope}}
	}
	var found []Found
	switch value := x.term.eval(focus{s, item{node: scope}, 1, 1}).(type) {
	case []item:
		found = make([]Found, len(value))
		for i, it := range value {
			s.step()
			found[i] = it.found()
		}
	case float64:
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			found = []Found{{Value: json.Number(formatNumber(value))}}
		}
	default:
		found = []Found{{Value: value}}
	}
	if s.err != nil || len(found) == 0 {
		return nil
	}
	return found
}

// item is a node as XPath sees it: an html.Node, or one of its attributes.
type item struct {
	node *html.Node
	// attribute counts from 1, and is 0 for the node itself.
	attribute int
}

func (it item) found() Found {
	switch {
	case it.attribute > 0:
		return Found{Attribute: it.name(), Value: it.node.Attr[it.attribute-1].Val}
	case it.node.Type == html.ElementNode || it.node.Type == html.DocumentNode:
		return Found{Node: it.node}
	}
	return Found{Value: it.node.Data}
}

func (it item) name() string {
	if it.attribute > 0 {
		return attributeName(it.node.Attr[it.attribute-1])
	} else if it.node.Type == html.ElementNode {
		return it.node.Data
	}
	return ""
}

// stringValue is all the text in a node.
func (s *Search) stringValue(it item) string {
	found := it.found()
	if text, ok := found.Value.(string); ok {
		return text
	}
	var text strings.Builder
	for n := range found.Node.Descendants() {
		if !s.step() {
			break
		} else if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return text.String()
}

func (s *Search) compareItems(a, b item) int {
	if a.node == b.node {
		return a.attribute - b.attribute
	}
	return s.extent(a.node).first - s.extent(b.node).first
}
