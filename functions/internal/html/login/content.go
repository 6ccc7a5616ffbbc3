package login

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

const (
	// A login page with no name has a logo or two, and a few links for help.
	maxImages = 2
	maxLinks  = 3
	// maxTalk is the longest run of text that is taken for part of signing in. A paragraph may mention an account.
	maxTalk = 160
)

// content is what a page has beside its login box, its corners and its talk of signing in.
type content struct {
	// heading is the first h1, or else an h2 that comes before all else. It may be in the box.
	heading     string
	mainHeading bool
	// size counts the bytes of its text, apart from that heading.
	size          int
	links, images int
	// tells is set by a paragraph or a digit, since a price may be all that a short page has to say.
	tells bool
}

func (c content) isEmpty() bool {
	return c.size <= maxUnnamed && c.links <= maxLinks && c.images <= maxImages && !c.tells && !hasDigit(c.heading)
}

// readContent stops once there is more than any login page has. box is dom.Root if there is none.
func readContent(tree *dom.Tree, box dom.ID) (c content) {
	for id := dom.ID(1); int(id) < len(tree.Nodes) && c.size <= maxNamed; id++ {
		n, inBox := &tree.Nodes[id], box != dom.Root && tree.Holds(box, id)
		switch {
		case n.Hidden, n.Tag == dom.Select, n.Tag == dom.Label, n.Tag == dom.Button, isCorner(tree, id):
			id = n.End - 1
		case n.Tag == dom.H1 && !c.mainHeading, n.Tag == dom.H2 && c.heading == "" && c.size == 0:
			c.heading, c.mainHeading = tree.Line(id), n.Tag == dom.H1
			id = n.End - 1
		case inBox:
		case n.Tag == dom.Img:
			c.images++
		case n.Tag == dom.A && !isTalk(tree.Visible(id)):
			c.links++
		case n.Tag == dom.Text && !isTalk(tree.Visible(id)):
			c.size += len(tree.Visible(id))
			c.tells = c.tells || tree.Nodes[n.Parent].Tag == dom.P || hasDigit(tree.Visible(id))
		}
	}
	return c
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func isTalk(text string) bool { return len(text) <= maxTalk && loginTalk.MatchString(text) }
