package outline

import "github.com/trawl/trawl/shared/insight"

// chooseOther widens the choice on a page that is no story. The model favours prose, and the
// terse lines and links of a manual or an index are content too.
func (p *Page) chooseOther(class insight.Class) {
	if class == insight.ClassOther {
		p.keepFrom(p.bestThreshold())
	}
	p.keepPeers()
	for i := range p.Lines {
		l := &p.Lines[i]
		l.Kept = l.Kept && (p.Boxes[l.Box].within&furniture == 0 || p.isSure(i))
	}
	p.keepIfMissed(smallPage)
	region, declared := p.region()
	if !declared {
		p.expect()
		region = p.core(90)
	}
	all, kept := p.tally(region)
	if declared && kept.size > 0 {
		p.dropFurnitureAround(region)
	}
	// A shop's main part is full of other products, so there the model is left to choose.
	unheeded := declared && class != insight.ClassProduct && kept.size < all.size/3*2
	if unheeded || all.technical > all.size/8 || kept.linked > kept.size/2 {
		p.keepReference(region)
	}
	if p.isSparse() {
		p.keepUnlinked()
	}
}

// trimOther narrows the choice again on a page of a shop, a firm or a forum. A manual keeps all its words.
func (p *Page) trimOther(class insight.Class) {
	_, kept := p.tally(&p.Boxes[0])
	if kept.technical > kept.size/8 || p.isSparse() {
		return
	}
	p.dropCopies()
	if class == insight.ClassProduct && kept.size-kept.linked > minStory {
		p.dropCards()
	}
}

// keepIfMissed keeps the page's main part if less than the given size is kept, and that is little of it.
func (p *Page) keepIfMissed(size int32) {
	region, _ := p.region()
	all, _ := p.tally(region)
	if _, kept := p.tally(&p.Boxes[0]); kept.size < min(all.size/8, size) {
		p.keepReference(region)
	}
}

func (p *Page) dropFurnitureAround(region *Box) {
	for i := range p.Lines {
		if l := &p.Lines[i]; !region.holds(l) && p.isFurniture(l, region) {
			l.Kept = false
		}
	}
}

// keepReference keeps all of a box but its controls, comments and menus.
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

// isSparse reports whether a page has too few links to be set among a site's menus and teasers.
// Links in a list of definitions do not count: that is how books set out their contents.
func (p *Page) isSparse() bool {
	const fewLinks = 16
	links := p.skipped / label
	for i := range p.Lines {
		l := &p.Lines[i]
		links += int32(flag(l.linked-l.anchored > l.size/2 && p.Boxes[l.Box].within&isDefinitions == 0))
	}
	return links <= fewLinks
}

// keepUnlinked keeps all text but links, and of side bars only the notes that stand among the prose.
func (p *Page) keepUnlinked() {
	whole := p.totals[len(p.Lines)].prose
	for i := range p.Lines {
		l := &p.Lines[i]
		marks, before := p.Boxes[l.Box].within, p.totals[i].prose
		among := marks&isRow == 0 && (l.linked == 0 && before > 0 && before < whole || l.prose() > label)
		if (l.linked <= l.size/2 || marks&isDefinitions != 0) && marks&(apart&^(namedMenu|isAside)) == 0 && (among || marks&furniture == 0) {
			l.Kept = true
		}
	}
}
