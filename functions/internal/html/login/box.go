package login

import (
	"regexp"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// maxTextFields allows for a company, a user and a code. A form with more is for signing up, or for editing.
const maxTextFields = 3

var (
	userField = regexp.MustCompile(`(?i)user|login|identifier|^e-?mail`)
	// cornerName matches the id, class or role of what frames every page of a site, or is laid over it.
	cornerName = regexp.MustCompile(`(?i)(?:^|[\s_-])(?:header|masthead|topbar|navbar|nav|navigation|menu|sidebar|widget|footer|corner|banner|complementary|contentinfo|dropdown|modal|dialog|popup)(?:$|\s)`)
	// layoutName matches the name of what wraps a whole page, and only says that it has such a corner.
	layoutName = regexp.MustCompile(`(?i)(?:^|[\s_-])(?:has|with|no|without|layout)[_-]`)
	unshown    = regexp.MustCompile(`(?i)display:\s*none|visibility:\s*hidden`)
)

// box is the part of a page that asks who one is.
type box struct {
	// element is its form, or else what holds its field.
	element dom.ID
	// hasPassword is unset where only the user's name is asked for at first.
	hasPassword bool
	inCorner    bool
}

// findBox returns the likeliest of a page's login boxes.
func findBox(tree *dom.Tree) (best box, found bool) {
	// Each form is looked at once, and only a few, so that time stays linear in the page's size.
	const maxForms = 16
	for id, forms := dom.ID(1), 0; int(id) < len(tree.Nodes) && forms < maxForms; id++ {
		if n := &tree.Nodes[id]; n.Tag != dom.Input || n.Hidden {
			continue
		}
		kind := inputType(tree, id)
		if kind != "password" && (found || !isTyped(kind) || !userField.MatchString(tree.Attr(id, "name"))) {
			continue
		}
		forms++
		element := holderOf(tree, id)
		passwords, texts := countFields(tree, element)
		if passwords == 1 && texts <= maxTextFields || passwords == 0 && texts == 1 {
			b := box{element: element, hasPassword: passwords == 1, inCorner: inCorner(tree, element)}
			if b.hasPassword && !b.inCorner {
				return b, true
			} else if !best.hasPassword {
				best, found = b, true
			}
		}
		id = tree.Nodes[element].End - 1
	}
	return best, found
}

// holderOf returns a field's form. One that has none is taken with its neighbours, unless those are the whole page.
func holderOf(tree *dom.Tree, field dom.ID) dom.ID {
	for id := field; id != dom.Root; id = tree.Nodes[id].Parent {
		if tree.Nodes[id].Tag == dom.Form && len(tree.Visible(id)) <= maxFormText {
			return id
		}
	}
	if parent := tree.Nodes[field].Parent; parent != dom.Root && len(tree.Visible(parent)) <= maxUnnamed {
		return parent
	}
	return field
}

// maxFormText tells a login form from one that wraps a whole page, as ASP.NET's does.
const maxFormText = 400

func countFields(tree *dom.Tree, element dom.ID) (passwords, texts int) {
	for id := element; id < tree.Nodes[element].End; id++ {
		switch n := &tree.Nodes[id]; {
		case n.Hidden:
		case n.Tag == dom.Textarea:
			texts += maxTextFields + 1
		case n.Tag != dom.Input:
		case inputType(tree, id) == "password":
			passwords++
		case isTyped(inputType(tree, id)):
			texts++
		}
	}
	return passwords, texts
}

func inputType(tree *dom.Tree, id dom.ID) string { return strings.ToLower(tree.Attr(id, "type")) }

func isTyped(kind string) bool {
	return kind == "" || kind == "text" || kind == "email" || kind == "tel" || kind == "number"
}

func inCorner(tree *dom.Tree, id dom.ID) bool {
	for ; id != dom.Root; id = tree.Nodes[id].Parent {
		if isCorner(tree, id) {
			return true
		}
	}
	return false
}

// isCorner reports whether an element is apart from the page's own content.
func isCorner(tree *dom.Tree, id dom.ID) bool {
	switch n := &tree.Nodes[id]; n.Tag {
	case dom.Nav, dom.Aside, dom.Footer, dom.Dialog:
		return true
	case dom.Header:
		parent := tree.Nodes[n.Parent].Tag
		return parent != dom.Main && parent != dom.Article
	case dom.Div, dom.Section, dom.Form, dom.Ul, dom.Td:
		names := tree.Attr(id, "id") + " " + tree.Attr(id, "class") + " " + tree.Attr(id, "role")
		return unshown.MatchString(tree.Attr(id, "style")) || cornerName.MatchString(names) && !layoutName.MatchString(names)
	default:
		return false
	}
}
