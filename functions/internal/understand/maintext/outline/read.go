package outline

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// reader walks a tree once.
type reader struct {
	*Page
	tree    *dom.Tree
	lexicon *Lexicon
	keepAll bool

	box int32
	// These say where the text of the last link, and so on, ends.
	lineEnd, linkEnd, anchorEnd, skipEnd, stressEnd, codeEnd int32
	images                                                   int32
	// figures is filled when it is first needed.
	figures []figure
	// shape is that of the element being described.
	shape uint32
}

// Read outlines a tree. It leaves out navigation, footers and cookie banners, unless they are all there is.
func (p *Page) Read(tree *dom.Tree, lexicon *Lexicon) {
	lines := min(strings.Count(tree.Text, "\n"), len(tree.Nodes)/2)
	p.Lines, p.Boxes = slices.Grow(p.Lines[:0], lines), slices.Grow(p.Boxes[:0], lines)
	for _, keepAll := range [...]bool{false, true} {
		p.Text, p.Lines, p.Cuts, p.Uses = tree.Text, p.Lines[:0], p.Cuts[:0], p.Uses[:0]
		p.skipped = 0
		p.Boxes = append(p.Boxes[:0], Box{Span: Span{0, int32(len(tree.Text))}})
		r := reader{Page: p, tree: tree, lexicon: lexicon, keepAll: keepAll}
		if r.walk(); len(p.Lines) > 0 {
			p.clearWrappers()
			return
		}
	}
}

func (r *reader) walk() {
	nodes := r.tree.Nodes
	for id := dom.ID(1); int(id) < len(nodes); {
		n := &nodes[id]
		switch {
		case n.From == n.To:
			if n.Tag == dom.Img || n.Tag == dom.Picture || n.End > id+1 && nodes[id+1].Tag == dom.Img {
				r.images++
			}
			id = n.End
		case n.Tag == dom.Text:
			r.text(n)
			id++
		case r.element(id, n):
			id++
		default:
			id = n.End
		}
	}
	r.closeBoxes(int32(len(r.Text)))
	r.Boxes[0].end = int32(len(r.Lines))
}

// closeBoxes ends the boxes whose text ends by the given place.
func (r *reader) closeBoxes(at int32) {
	for r.box != 0 && r.Boxes[r.box].To <= at {
		r.Boxes[r.box].end = int32(len(r.Lines))
		r.box = r.Boxes[r.box].Parent
	}
}

func (r *reader) text(n *dom.Node) {
	if n.From >= r.lineEnd {
		end := n.To
		if i := strings.IndexByte(r.Text[end:], '\n'); i >= 0 {
			end += int32(i)
		} else {
			end = int32(len(r.Text))
		}
		r.closeBoxes(n.From)
		if isBlank(r.Text[n.From:end]) && !r.keepAll {
			return
		}
		r.addLine(Span{n.From, end})
	}
	line := &r.Lines[len(r.Lines)-1]
	line.coded = line.coded || n.From < r.codeEnd
	if n.From >= max(r.linkEnd, r.stressEnd) {
		return
	}
	size, _ := measure(r.Text[n.From:n.To])
	if n.From < r.linkEnd {
		line.linked += size
	}
	if n.From < r.anchorEnd {
		line.anchored += size
	}
	if n.From < r.stressEnd {
		line.stressed += size
	}
}

// isBlank reports whether a line has only the spaces that authors use to leave a gap.
func isBlank(line string) bool {
	return line[0] >= 0x80 && len(line) < 32 && strings.Trim(line, " \u00a0\u200b\u3000\ufeff") == ""
}

// A line is known by this many of its first words, within this many bytes.
const leadWords, leadBytes = 4, 64

// titledBox returns the outermost box that the next line opens, if that line is a lesser heading, or else 0.
func (r *reader) titledBox() (id int32) {
	if r.Boxes[r.box].within&(isHeading|isH1) != isHeading {
		return 0
	}
	for at := r.box; at != 0 && int(r.Boxes[at].first) == len(r.Lines); at = r.Boxes[at].Parent {
		id = at
	}
	return id
}

func (r *reader) addLine(s Span) {
	line := Line{Span: s, Box: r.box, images: r.images, skips: s.From < r.skipEnd}
	line.size, line.separators = measure(r.Text[s.From:s.To])
	lead, place := r.Text[s.From:min(s.To, s.From+leadBytes)], leading
	titled := r.titledBox()
	for n, i := 0, 0; n < leadWords; n++ {
		var w Word
		if w, i = nextWord(lead, i); w == 0 {
			break
		}
		if r.Record {
			r.Uses = append(r.Uses, Use{w | place, int32(len(r.Lines))})
		}
		line.Weight += r.lexicon.find(w | place).weight
		place = inText
		if titled != 0 {
			if r.Record {
				r.Uses = append(r.Uses, Use{w | inTitle, titled})
			}
			r.Boxes[titled].Weight += r.lexicon.find(w | inTitle).weight
		}
	}
	r.Lines = append(r.Lines, line)
	r.Boxes[r.box].children++
	r.lineEnd, r.images = s.To, 0
}
