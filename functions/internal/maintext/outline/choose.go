package outline

import (
	"github.com/trawl/trawl/shared/insight"
	"os"
	"slices"
	"strings"
)

func on(s string) bool { return !strings.Contains(off, s) }

var off = os.Getenv("OFF")

func SetOff(s string) { off = s }

// smallPage is the most text that a page can have and be too small to weigh its parts against each other.
const smallPage = 1000

// threshold is the score from which a line is content.
var Threshold int32 = -ScoreUnit / 4

// Choose sets Kept on the lines that are content, going by Scores and then by structure.
// It keeps at least one line if there are any.
func (p *Page) Choose(class insight.Class) {
	news := class == insight.ClassNews
	for i := range p.Lines {
		l := &p.Lines[i]
		l.Kept = p.Scores[i] >= Threshold
		if news {
			l.Kept = p.Scores[i] >= NewsThreshold && !(on("teaser") && p.isTeaser(l))
		}
	}
	if on("comm") && (news || class == insight.ClassBlog) {
		p.dropComments()
	}
	region, declared := p.region()
	all, kept := p.tally(region)
	if _, anywhere := p.tally(&p.Boxes[0]); on("index") && anywhere.size < all.size/8 && anywhere.size < smallPage {
		p.keepReference(region)
	}
	if declared && on("out") && kept.size > 0 {
		p.dropFurnitureAround(region)
	}
	if !declared {
		region = p.core(90)
		all, kept = p.tally(region)
	}
	if !news && (on("ref") && all.technical > all.size/8 || on("links") && kept.linked > kept.size/2 || on("noprose") && declared && all.linked > all.size/3 && p.sum(region).prose < all.size/10) {
		p.keepReference(region)
	}
	if on("gaps") {
		p.fillGaps()
	}
	if on("fig") {
		p.keepFigures()
	}
	if on("whole") {
		p.keepWhole()
	}
	if on("head") {
		p.keepHeadings()
	}
	if !p.keepsAny() {
		p.keepAllButFurniture(&p.Boxes[0])
	}
}

func (p *Page) keepsAny() bool {
	return slices.ContainsFunc(p.Lines, func(l Line) bool { return l.Kept })
}

var NewsThreshold int32 = 48

// dropComments drops the discussion that follows a story.
func (p *Page) dropComments() {
	var story int32
	for i := range p.Lines {
		switch l := &p.Lines[i]; {
		case !l.Kept:
		case p.Boxes[l.Box].within&isDiscussion == 0:
			story += l.prose()
		case story > minStory:
			l.Kept = false
		}
	}
}

const minStory = 200

// isTeaser reports whether a line in a news story is the headline of another.
func (p *Page) isTeaser(l *Line) bool {
	return l.linked-l.anchored > l.size()/3*2 && p.Boxes[l.Box].within&(isQuote|isRow) == 0 && !l.coded
}

// region returns the box that the page declares to be its main part, or else the document.
func (p *Page) region() (region *Box, declared bool) {
	for id := range p.Boxes {
		if box := &p.Boxes[id]; box.marks&isMain != 0 && box.end > box.first {
			return box, true
		}
	}
	return &p.Boxes[0], false
}

// tally counts the bytes of lines: all, those in links, those with code or definitions, and those of comments.
type tally struct{ size, linked, technical, discussion int32 }

func (t *tally) add(l *Line, marks Mark) {
	t.size, t.linked = t.size+l.size(), t.linked+l.linked
	if l.coded || marks&isDefinitions != 0 {
		t.technical += l.size()
	}
	if marks&namedComment != 0 {
		t.discussion += l.size()
	}
}

// tally counts a box's lines other than furniture, and those of them that are kept.
func (p *Page) tally(box *Box) (all, kept tally) {
	for i := box.first; i < box.end; i++ {
		if l := &p.Lines[i]; l.Kept || !p.isFurniture(l, box) {
			marks := p.Boxes[l.Box].within &^ box.within
			if all.add(l, marks); l.Kept {
				kept.add(l, marks)
			}
		}
	}
	return all, kept
}

func (p *Page) dropFurnitureAround(region *Box) {
	for i := range p.Lines {
		if l := &p.Lines[i]; (l.From < region.From || l.From >= region.To) && p.isFurniture(l, region) {
			l.Kept = false
		}
	}
}

// keepReference keeps the whole of a manual's page or an index, whose terse lines and links are
// as much content as its prose.
func (p *Page) keepReference(box *Box) {
	for i := box.first; i < box.end; i++ {
		l := &p.Lines[i]
		switch marks := p.Boxes[l.Box].within &^ box.within; {
		case l.Kept, marks&(isControl|isUnseen|isNav|isForm) != 0:
		case marks&(namedComment|namedExtra) != 0:
			l.Kept = marks&isDefinitions != 0
		default:
			l.Kept = !p.isFurniture(l, box) || l.coded || l.prose() > label // a note in a side bar
		}
	}
}

// isFurniture reports whether a line lies in furniture within the given box.
func (p *Page) isFurniture(l *Line, box *Box) bool {
	marks := p.Boxes[l.Box].within &^ box.within
	return marks&furniture != 0 || marks&isHeader != 0 && marks&(isMain|isArticle) == 0 && l.linked > l.size()/2
}

// keepAllButFurniture keeps a box's lines, and its furniture too if it has nothing else.
func (p *Page) keepAllButFurniture(box *Box) {
	lines, found := p.Lines[box.first:box.end], false
	for i := range lines {
		lines[i].Kept = !p.isFurniture(&lines[i], box)
		found = found || lines[i].Kept
	}
	for i := range lines {
		lines[i].Kept = lines[i].Kept || !found
	}
}
