package outline

// unfold takes in the panel of an accordion or a tab, which is about to get its box. The line before
// it is its title, and no mere control, if a button or a heading holds it.
func (r *reader) unfold(marks Mark) Mark {
	if len(r.Lines) > 0 {
		box := &r.Boxes[r.Lines[len(r.Lines)-1].Box]
		if box.To == r.lineEnd && box.first == int32(len(r.Lines))-1 && r.Boxes[r.box].within&isControl == 0 && box.within&(isControl|isHeading|isDefinitions) != 0 {
			box.marks, box.within = box.marks&^isControl|isFoldTitle, box.within&^isControl|isFoldTitle
		}
	}
	return marks&^isUnseen | isFold
}

// followsControl reports whether the last line was a control, after which a panel may be closed by a style sheet alone.
func (r *reader) followsControl() bool {
	return len(r.Lines) > 0 && r.Boxes[r.Lines[len(r.Lines)-1].Box].within&^r.Boxes[r.box].within&isControl != 0
}

// keepFolds keeps the accordions and tabs that stand in the content, with their titles. A panel of
// links is a menu.
func (p *Page) keepFolds() {
	region, declared := p.region()
	if !declared {
		p.expect()
		if region = p.core(90); region.within&isFold != 0 {
			region = &p.Boxes[region.Parent]
		}
	}
	var done int32
	for id := range p.Boxes {
		box := &p.Boxes[id]
		if box.marks&isFold == 0 || box.first < max(done, region.first) || box.end > region.end || box.within&^region.within&apart != 0 {
			continue
		}
		done = box.end
		if sum := p.sum(box); sum.linked > sum.size/2 {
			continue
		}
		kept := false
		for i := box.first; i < box.end; i++ {
			l := &p.Lines[i]
			l.Kept = l.Kept || p.Boxes[l.Box].within&^box.within&apart == 0 && p.Scores[i] > hopeless
			kept = kept || l.Kept
		}
		if title := &p.Lines[max(box.first-1, 0)]; kept && p.Boxes[title.Box].marks&isFoldTitle != 0 {
			title.Kept = true
		}
	}
}
