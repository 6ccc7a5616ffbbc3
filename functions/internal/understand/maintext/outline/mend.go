package outline

import "strings"

// apart is what sets a line apart from the content around it.
const apart = furniture | isCaption | isForm | namedExtra | namedComment

// hopeless is the score at which a place in a list no longer saves a line.
const hopeless = -3 * ScoreUnit

// fillGaps keeps what lies between two kept lines, if it is plain text beside them or is code, a table
// or a list of definitions. A line such as "Price: 12" says too little to be chosen for itself.
func (p *Page) fillGaps() {
	last := -1
	for i := range p.Lines {
		if !p.Lines[i].Kept {
			continue
		}
		if last >= 0 && last+1 < i {
			before, after := &p.Lines[last], &p.Lines[i]
			around := p.Boxes[before.Box].within & p.Boxes[after.Box].within
			for j := last + 1; j < i; j++ {
				l := &p.Lines[j]
				marks, container := p.Boxes[l.Box].within&^around, p.container(l)
				switch {
				case marks&apart != 0:
				case marks&(isCode|isTable|isDefinitions) != 0 && p.Scores[j] > hopeless, marks&isCode != 0:
					l.Kept = true
				case l.linked <= l.size/2 && p.Scores[j] > -ScoreUnit:
					l.Kept = container == p.container(before) || container == p.container(after)
				}
			}
		}
		last = i
	}
}

// keepFigures keeps a plain line with a number in it that follows a kept one of its own shape.
func (p *Page) keepFigures() {
	for i := 1; i < len(p.Lines); i++ {
		l, before := &p.Lines[i], &p.Lines[i-1]
		if box := &p.Boxes[l.Box]; !l.Kept && before.Kept && l.linked == 0 && box.marks&apart == 0 &&
			box.shape == p.Boxes[before.Box].shape && p.container(l) == p.container(before) {
			l.Kept = strings.ContainsAny(p.text(l), "0123456789")
		}
	}
}

// keepWhole keeps all of a list, a table or a row of which a good part is kept.
func (p *Page) keepWhole() {
	// kept[i] counts the bytes kept before line i.
	p.kept = sized(p.kept, len(p.Lines)+1)
	for i := range p.Lines {
		p.kept[i+1] = p.kept[i] + p.Lines[i].size*int32(flag(p.Lines[i].Kept))
	}
	var done int32
	for id := range p.Boxes {
		box := &p.Boxes[id]
		if box.marks&(isList|isTable|isRow|isDefinitions) == 0 || box.first < done {
			continue
		}
		size := p.sum(box).size
		if p.kept[box.end]-p.kept[box.first] <= size/2 && box.marks&(isRow|isTable) == 0 || p.kept[box.end]-p.kept[box.first] <= size/3 || p.isLayout(id) {
			continue
		}
		for i := box.first; i < box.end; i++ {
			l := &p.Lines[i]
			marks := p.Boxes[l.Box].within
			l.Kept = l.Kept || marks&^box.within&apart == 0 && (p.Scores[i] > hopeless || marks&(isRow|isDefinitions) != 0)
		}
		done = box.end
	}
}

// keepQuotes keeps the rest of a quotation, such as its source, once a line of it is kept.
func (p *Page) keepQuotes() {
	for i := 1; i < len(p.Lines); i++ {
		l, before := &p.Lines[i], &p.Lines[i-1]
		quote := &p.Boxes[p.container(l)]
		l.Kept = l.Kept || before.Kept && quote.marks&isQuote != 0 && quote.holds(before) && p.Boxes[l.Box].within&^quote.within&apart == 0
	}
}

// maxItemLines is how many lines the items of a list or the rows of a table have, on average, at most.
const maxItemLines = 4

// isLayout reports whether a list or a table arranges parts of the page, such as posts, and not data.
func (p *Page) isLayout(id int) bool {
	box := &p.Boxes[id]
	if box.marks&(isCell|isItem) != 0 && box.end-box.first > maxItemLines {
		return true
	}
	if box.first <= p.head && p.head < box.end && p.Boxes[p.Lines[p.head].Box].within&isH1 != 0 {
		return true
	}
	items := box.children
	if next := id + 1; box.marks&isTable != 0 {
		// The rows may be within a head and a body.
		for n := 0; n < 64 && next < len(p.Boxes) && p.Boxes[next].first < box.end; n, next = n+1, next+1 {
			if p.Boxes[next].Parent == int32(id) && p.Boxes[next].marks&isRow == 0 {
				items += p.Boxes[next].children - 1
			}
		}
	}
	return box.marks&isDefinitions == 0 && box.end-box.first > items*maxItemLines
}

// keepHeadings keeps the heading of kept text, other than the page's first.
func (p *Page) keepHeadings() {
	for i := len(p.Lines) - 2; i > 0; i-- {
		l := &p.Lines[i]
		marks, next := p.Boxes[l.Box].within, p.Boxes[p.Lines[i+1].Box].within
		if marks&isHeading != 0 && p.Lines[i+1].Kept && p.kept[i] > 0 && marks&^next&apart == 0 && l.linked == l.anchored {
			l.Kept = true
		}
	}
}

// keepTitles keeps the headline of a page that is no story, and the headings of its kept parts even if
// they are links or a date comes between, as on an index of posts.
func (p *Page) keepTitles() {
	if !p.keepsAny() {
		return
	}
	const reach = 3
	region, _ := p.region()
	for i := range int32(len(p.Lines)) {
		l := &p.Lines[i]
		marks := p.Boxes[l.Box].within
		if l.Kept || marks&isHeading == 0 || marks&^region.within&furniture != 0 {
			continue
		}
		l.Kept = i == p.head && l.linked == l.anchored
		part := &p.Boxes[p.container(l)]
		if part.marks&isHeader != 0 {
			part = &p.Boxes[part.Parent]
		}
		for j := i + 1; j < min(i+1+reach, part.end) && p.Boxes[p.Lines[j].Box].within&isHeading == 0; j++ {
			l.Kept = l.Kept || p.Lines[j].Kept && marks&^p.Boxes[p.Lines[j].Box].within&apart == 0
		}
	}
}
