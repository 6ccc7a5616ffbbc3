package outline

import (
	"slices"
	"sort"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// misleading are the marks that mean nothing on a box that wraps the content: it is named for what
// stands beside it, as in "has-sidebar", or is one great form, or is hidden until a script has run.
const misleading = namedMenu | namedExtra | isForm | isUnseen | isControl | isAside | isHeader

// figure is where one ends, and by how much the text up to there is longer than its measure.
type figure struct{ end, excess int32 }

// isMostOfPage reports whether an element is large and has over half of the text, both as measure has them.
func (r *reader) isMostOfPage(n *dom.Node) bool {
	if raw := int(n.To - n.From); raw <= smallPage/2 || raw <= len(r.Text)/3 {
		return false
	}
	if r.figures == nil {
		r.figures = []figure{{}}
		for i, excess := 0, 0; i < len(r.Text); i++ {
			if isDigit(r.Text[i]) {
				end := figureEnd(r.Text, i)
				excess, i = excess+end-i-figureSize, end
				r.figures = append(r.figures, figure{int32(end), int32(excess)})
			}
		}
	}
	upTo := func(at int32) int32 {
		return at - r.figures[sort.Search(len(r.figures), func(i int) bool { return r.figures[i].end > at })-1].excess
	}
	size := upTo(n.To) - upTo(n.From)
	return size > smallPage && size > upTo(int32(len(r.Text)))/2
}

// clearWrappers takes the misleading marks from the boxes that hold the page's first heading and
// much of its prose. Menus can be so large that the walk did not know them for wrappers.
func (p *Page) clearWrappers() {
	head := slices.IndexFunc(p.Lines, func(l Line) bool { return p.Boxes[l.Box].within&isH1 != 0 })
	if head < 0 || p.Boxes[p.Lines[head].Box].within&misleading == 0 {
		return
	}
	prose := func(box *Box) (sum int32) {
		for i := box.first; i < box.end; i++ {
			sum += p.Lines[i].prose()
		}
		return sum
	}
	least, id := max(prose(&p.Boxes[0])/4, minStory), p.Lines[head].Box
	for id != 0 && (p.Boxes[id].marks&misleading == 0 || prose(&p.Boxes[id]) < least) {
		id = p.Boxes[id].Parent
	}
	if id == 0 {
		return
	}
	for ; id != 0; id = p.Boxes[id].Parent {
		p.Boxes[id].marks &^= misleading
	}
	for i := range p.Boxes[1:] {
		box := &p.Boxes[i+1]
		box.within &^= misleading &^ (box.marks | p.Boxes[box.Parent].within)
	}
}
