package dom

// linkReach is how many nodes may lie between a heading, its link and its text.
const linkReach = 4

// maxTitle is in bytes.
const maxTitle = 300

// HeadingLink returns the link that is all of a heading or is around it, or Root.
func (t *Tree) HeadingLink(heading ID) ID {
	h := &t.Nodes[heading]
	if t.Nodes[h.Parent].Tag == A {
		return h.Parent
	}
	for id := heading + 1; id < min(h.End, heading+1+linkReach); id++ {
		if n := &t.Nodes[id]; n.Tag == A && n.From == h.From && n.To == h.To {
			return id
		}
	}
	return Root
}

// Titles knows the titles of the pages that a page lists. Its zero value is ready, for one tree.
type Titles struct{ known map[titleLink]bool }

type titleLink struct{ href, text string }

// Has reports whether a node is within a heading that is a link, or repeats one in a link to the same
// place, as "Continue reading" does.
func (ts *Titles) Has(t *Tree, id ID) bool {
	text, link := t.Visible(id), Root
	for range linkReach {
		if id = t.Nodes[id].Parent; t.Nodes[id].Tag.Level() > 0 {
			return t.HeadingLink(id) != Root
		} else if t.Nodes[id].Tag == A {
			link = id
		}
	}
	if link == Root {
		return false
	}
	if ts.known == nil {
		ts.known = map[titleLink]bool{}
		for heading := range ID(len(t.Nodes)) {
			if n := &t.Nodes[heading]; n.Tag.Level() > 0 && n.To-n.From <= maxTitle {
				if a := t.HeadingLink(heading); a != Root {
					ts.known[titleLink{t.Attr(a, "href"), t.Visible(heading)}] = true
				}
			}
		}
	}
	return ts.known[titleLink{t.Attr(link, "href"), text}]
}
