package field

// This file knows where XML, and feeds above all, keep links and HTML.

import (
	"iter"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/tree"
)

// XMLBase is the attribute that gives the base of the links in an element. This package needs it to be absolute.
const XMLBase = "xml:base"

func baseOf(element *html.Node) string {
	for n := element; n != nil; n = n.Parent {
		if base, ok := Attribute(n, XMLBase); ok {
			return base
		}
	}
	return ""
}

// resolve leaves ref as it is if there is no base.
func resolve(base, ref string) string {
	from, err := url.Parse(base)
	if ref = strings.TrimSpace(ref); err != nil || base == "" {
		return ref
	}
	if to, err := url.Parse(ref); err == nil && !to.IsAbs() {
		return from.ResolveReference(to).String()
	}
	return ref
}

// Rebase resolves an element's href and src.
func Rebase(element *html.Node, base string) {
	for i, a := range element.Attr {
		if a.Key == "href" || a.Key == "src" {
			element.Attr[i].Val = resolve(base, a.Val)
		}
	}
}

// xmlLink returns the link that an XML element is: by an attribute as in Atom, or by its text as in RSS.
// Of an item it returns that of its link element.
func xmlLink(element *html.Node) (string, bool) {
	for _, name := range []string{"href", "xlink:href", "url", "rdf:resource"} {
		if ref, ok := Attribute(element, name); ok {
			return resolve(baseOf(element), ref), true
		}
	}
	if holdsOnlyXMLText(element) {
		text := writtenText(element)
		if strings.Contains(text, "<") && tree.HoldsHTML(element) {
			return Href(heldHTML(element))
		}
		isLink := text != "" && isLinkElement(element) || strings.ContainsAny(text, "/?.") && !strings.ContainsAny(text, " \n")
		return resolve(baseOf(element), text), isLink
	}
	var links []Match
	for child := range element.ChildNodes() {
		if isLinkElement(child) {
			links = append(links, Match{Node: child})
		}
	}
	if links = ownLinks(links); len(links) > 0 {
		return xmlLink(links[0].Node)
	}
	return "", false
}

func isLinkElement(n *html.Node) bool {
	return tree.InXML(n) && (n.Data == "link" || n.Data == "loc" || strings.HasSuffix(n.Data, ":link"))
}

// ownLinks drops the links of an Atom entry that lead to its comments, its files and the like, if
// one of the matches leads to the entry's own page.
func ownLinks(matches []Match) []Match {
	isOther := func(m Match) bool {
		if m.Node == nil || !isLinkElement(m.Node) {
			return false
		}
		rel, _ := Attribute(m.Node, "rel")
		return rel != "" && rel != "alternate"
	}
	if !slices.ContainsFunc(matches, isOther) {
		return matches
	}
	if own := slices.DeleteFunc(slices.Clone(matches), isOther); len(own) > 0 {
		return own
	}
	return matches
}

// heldHTML returns the body of the HTML that an XML element holds, with its links under any xml:base resolved.
func heldHTML(element *html.Node) *html.Node {
	body, err := tree.Content(element)
	if err != nil { // it is nested too deep, so it stays text
		body = &html.Node{Type: html.ElementNode, Data: "body"}
		body.AppendChild(&html.Node{Type: html.TextNode, Data: writtenText(element)})
	}
	if base := baseOf(element); base != "" {
		for n := range body.Descendants() {
			Rebase(n, base)
		}
	}
	return body
}

// readsAsHTML reports whether an XML element's text is that of the HTML in it. It is where the feed
// says so, and in a record's main text; elsewhere what looks like a tag may be none.
func readsAsHTML(element *html.Node, isMainText bool) bool {
	kind, _ := Attribute(element, "type")
	return (isMainText || kind != "") && tree.HoldsHTML(element)
}

// xmlNamed returns what a label names in XML: an item's children, its attribute, or else elements further down.
func xmlNamed(item *html.Node, name string) []Match {
	root := item
	if item.Type == html.DocumentNode {
		for child := range item.ChildNodes() {
			if child.Type == html.ElementNode {
				root = child
			}
		}
	}
	if !tree.InXML(root) {
		return nil
	}
	named := func(nodes iter.Seq[*html.Node]) (found []Match) {
		for n := range nodes {
			if tree.InXML(n) && strings.EqualFold(n.Data, name) {
				found = append(found, Match{Node: n})
			}
		}
		return found
	}
	if children := named(root.ChildNodes()); children != nil {
		return children
	} else if value, ok := Attribute(root, name); ok {
		return []Match{{Value: value, attribute: strings.ToLower(name)}}
	}
	return named(root.Descendants())
}
