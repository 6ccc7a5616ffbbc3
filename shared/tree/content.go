package tree

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// InXML reports whether n is an element of an XML document.
func InXML(n *html.Node) bool { return n.Type == html.ElementNode && n.Namespace == XMLNamespace }

// markup matches a tag or an entity.
var markup = regexp.MustCompile(`</[a-zA-Z][a-zA-Z\d]*>|<(?i:p|br|hr|li|div)/?>|<[a-zA-Z][a-zA-Z\d]*\s+[\w-]+=[^<>]*>|<br />|&(?:[a-zA-Z]+|#\d+|#x[\da-fA-F]+);`)

// HoldsHTML reports whether an XML element's content is HTML: by its type, as in Atom, or by the
// tags in its text, as in an RSS description.
func HoldsHTML(n *html.Node) bool {
	if !InXML(n) {
		return false
	}
	switch Attr(n, "type") {
	case "html", "xhtml", "text/html":
		return true
	case "text":
		return false
	}
	return isLeaf(n) && n.FirstChild != nil && markup.MatchString(n.FirstChild.Data)
}

func isLeaf(n *html.Node) bool {
	return n.FirstChild == nil || n.FirstChild == n.LastChild && n.FirstChild.Type == html.TextNode
}

// InnerHTML returns an XML element's content as markup: the HTML that its text is, or else its nodes written out.
// html.Render cannot write XML, in which a link or a source has content.
func InnerHTML(n *html.Node) string {
	if n.FirstChild != nil && isLeaf(n) && HoldsHTML(n) && Attr(n, "type") != "xhtml" {
		return n.FirstChild.Data
	}
	var out strings.Builder
	writeChildren(&out, n)
	return out.String()
}

func writeChildren(out *strings.Builder, parent *html.Node) {
	for n := range parent.ChildNodes() {
		if n.Type == html.TextNode {
			out.WriteString(html.EscapeString(n.Data))
			continue
		}
		out.WriteString("<" + n.Data)
		for _, a := range n.Attr {
			out.WriteString(" " + a.Key + `="` + html.EscapeString(a.Val) + `"`)
		}
		if n.Data == "br" && n.FirstChild == nil { // HTML would read its end tag as a second one
			out.WriteString("/>")
			continue
		}
		out.WriteString(">")
		writeChildren(out, n)
		out.WriteString("</" + n.Data + ">")
	}
}

// Content parses an XML element's content as HTML, and returns the body that holds it.
func Content(n *html.Node) (*html.Node, error) {
	text := InnerHTML(n)
	if at, ok := firstBareRow([]byte(text)); ok {
		text = text[:at] + "<table>" + text[at:]
	}
	root, err := HTML([]byte("<body>"+text), false)
	if err != nil {
		return nil, err
	}
	return root.FirstChild.FirstChild.NextSibling, nil // after the head
}
