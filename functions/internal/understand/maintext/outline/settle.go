package outline

import "github.com/trawl/trawl/shared/insight"

// Settle chooses the lines of a page that needs no model, and reports whether this is one: a plain
// page, or one of a manual that declares its main part.
func (p *Page) Settle(class insight.Class) bool {
	if p.isPlain() {
		p.choosePlain(class)
		p.dropSkipLinks()
		return true
	}
	region, declared := p.region()
	if !declared || isStory(class) {
		return false
	}
	all, _ := p.tally(region)
	if whole, _ := p.tally(&p.Boxes[0]); all.technical <= all.size/4 || all.size <= whole.size/2 || all.discussion > all.size/16 {
		return false
	}
	p.keepReference(region)
	p.dropSkipLinks()
	return p.keepsAny()
}

// isPlain reports whether a page is small, or has no names to set one part above another.
func (p *Page) isPlain() bool {
	var size, bare int32
	for i := range p.Lines {
		l := &p.Lines[i]
		size += l.size
		if p.Boxes[l.Box].within&(named|furniture) == 0 {
			bare += l.size
		}
	}
	return size <= smallPage || bare > size/10*9
}
