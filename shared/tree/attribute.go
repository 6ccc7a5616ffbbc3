package tree

import "golang.org/x/net/html"

// Attr returns the value of an element's attribute, or "" if it has none. In HTML, names are in lower case.
func Attr(n *html.Node, name string) string {
	value, _ := LookupAttr(n, name)
	return value
}

// HasAttr reports whether an element has an attribute, even an empty one.
func HasAttr(n *html.Node, name string) bool {
	_, found := LookupAttr(n, name)
	return found
}

// LookupAttr is Attr and HasAttr at once.
func LookupAttr(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}
