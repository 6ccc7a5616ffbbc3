package outline

import (
	"slices"

	"github.com/trawl/trawl/shared/insight"
)

// smallPage is the most text that a page can have and be too small to weigh its parts against each other.
const smallPage = 1000

// Choose sets Kept on the lines that are content, going by Scores and then by structure.
// It keeps at least one line if there are any.
func (p *Page) Choose(class insight.Class) {
	p.keepFrom(evenThreshold)
	story := isStory(class) && !p.isIndex()
	if story {
		p.chooseStory()
	} else {
		p.chooseOther(class)
	}
	p.fillGaps()
	p.keepQuotes()
	p.keepFigures()
	p.keepWhole()
	p.keepFolds()
	if !story {
		p.trimOther(class)
		p.keepTitles()
	}
	p.keepHeadings()
	if !p.keepsAny() {
		p.keepAllButFurniture(&p.Boxes[0])
	}
	p.dropSkipLinks()
}

func (p *Page) keepFrom(threshold int32) {
	for i := range p.Lines {
		p.Lines[i].Kept = p.Scores[i] >= threshold
	}
}

func isStory(class insight.Class) bool {
	return class == insight.ClassNews || class == insight.ClassBlog
}

// isIndex reports whether what is kept is a list of links, though it may be dated and signed as a story is.
func (p *Page) isIndex() bool {
	_, kept := p.tally(&p.Boxes[0])
	return kept.linked > kept.size/5*4 || kept.linked > kept.size/2 && kept.prose < minStory
}

// isSure reports whether a line scores well enough to be content in an unlikely place. A long
// paragraph needs only even odds.
func (p *Page) isSure(line int) bool {
	return p.Scores[line] >= ScoreUnit || p.Scores[line] >= 0 && p.Lines[line].prose() > minStory
}

func (p *Page) keepsAny() bool {
	return slices.ContainsFunc(p.Lines, func(l Line) bool { return l.Kept })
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

// tally counts the bytes of lines: all, those in links, those of prose, those with code or definitions, and those of comments.
type tally struct{ size, linked, prose, technical, discussion int32 }

func (t *tally) add(l *Line, marks Mark) {
	t.size, t.linked, t.prose = t.size+l.size, t.linked+l.linked, t.prose+l.prose()
	if l.coded || marks&isDefinitions != 0 {
		t.technical += l.size
	}
	if marks&namedComment != 0 {
		t.discussion += l.size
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

// isFurniture reports whether a line lies in furniture within the given box.
func (p *Page) isFurniture(l *Line, box *Box) bool {
	marks := p.Boxes[l.Box].within &^ box.within
	return marks&furniture != 0 || marks&isHeader != 0 && marks&(isMain|isArticle) == 0 && l.linked > l.size/2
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
