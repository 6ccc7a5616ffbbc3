package page

import (
	"bytes"

	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/functions/internal/markup"
)

// hiding follows the outermost open element that has the hidden attribute. Where broken markup
// leaves its end in doubt, it ends early: showing too much costs less than losing the page's rest.
type hiding struct {
	root atom.Atom
	name string
	// inside counts by name the open elements from root down. It is nil while nothing is hidden.
	inside map[string]int
}

func (h *hiding) active() bool { return h.inside != nil }

// open takes note of the current start tag, and reports whether its element is hidden.
func (h *hiding) open(tag atom.Atom, scan *markup.Scanner) bool {
	if h.active() && h.impliesEnd(tag) {
		h.inside = nil
	}
	switch {
	case !h.active() && !isHidden(tag, scan):
		return false
	case isVoid(tag):
		return true
	case !h.active():
		*h = hiding{root: tag, name: string(scan.Name()), inside: map[string]int{}}
	}
	h.inside[string(scan.Name())]++
	return true
}

// close takes note of an end tag, and reports whether its element was hidden.
func (h *hiding) close(tag atom.Atom, name []byte) bool {
	if !h.active() || isVoid(tag) {
		return h.active()
	}
	if h.inside[string(name)] == 0 { // the end of an element around the root
		h.inside = nil
		return false
	}
	if h.inside[string(name)]--; h.inside[h.name] == 0 {
		h.inside = nil
	}
	return true
}

// impliesEnd reports whether a start tag ends a root whose own end tag is optional.
func (h *hiding) impliesEnd(tag atom.Atom) bool {
	section := tag == atom.Thead || tag == atom.Tbody || tag == atom.Tfoot
	switch h.root {
	case atom.P:
		return gapAround(tag) == lineGap && tag != atom.Br
	case atom.Li:
		return tag == atom.Li && h.inside["ul"]+h.inside["ol"]+h.inside["menu"] == 0
	case atom.Dt, atom.Dd:
		return (tag == atom.Dt || tag == atom.Dd) && h.inside["dl"] == 0
	case atom.Option, atom.Optgroup, atom.A:
		return tag == h.root || tag == atom.Optgroup
	case atom.Td, atom.Th, atom.Caption, atom.Colgroup:
		return (section || tag == atom.Tr || tag == atom.Td || tag == atom.Th) && h.inside["table"] == 0
	case atom.Tr:
		return (section || tag == atom.Tr) && h.inside["table"] == 0
	case atom.Thead, atom.Tbody, atom.Tfoot:
		return section && h.inside["table"] == 0
	default:
		return false
	}
}

func isHidden(tag atom.Atom, scan *markup.Scanner) bool {
	// A whole page is hidden only until it has loaded.
	if tag == atom.Html || tag == atom.Head || tag == atom.Body || !mentionsHidden(scan.Raw()) {
		return false
	}
	_, hidden := scan.Attr("hidden")
	// An until-found section is merely folded, like <details>. React streams a page's content in
	// hidden parts named S:0, S:1 and so on, which its script then moves into place.
	id, _ := scan.Attr("id")
	return hidden && !scan.AttrIs("hidden", "until-found") && !bytes.HasPrefix(id, []byte("S:"))
}

// mentionsHidden spares most tags from having their attributes parsed.
func mentionsHidden(tag []byte) bool {
	const word = "hidden"
	for i := range len(tag) - len(word) {
		if tag[i]|0x20 == word[0] && tag[i+1]|0x20 == word[1] && bytes.EqualFold(tag[i:i+len(word)], []byte(word)) {
			return true
		}
	}
	return false
}

func isVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr, atom.Img, atom.Input,
		atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	default:
		return false
	}
}
