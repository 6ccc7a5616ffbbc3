package outline

const kindBits = 8

// kindOf is alike for lines of one shape, in containers of one shape. They tend to be all content or none.
func (p *Page) kindOf(l *Line) uint8 {
	return uint8((p.Boxes[l.Box].shape*31 + p.Boxes[p.container(l)].shape + uint32(p.views[l.Box].depth)<<20) * 0x9e3779b1 >> (32 - kindBits))
}

// sectionEnd returns the first heading after a line, or else the number of lines.
func (p *Page) sectionEnd(line int32) int32 {
	for line++; int(line) < len(p.Lines) && p.Boxes[p.Lines[line].Box].marks&isHeading == 0; {
		line++
	}
	return line
}

// describePeers fills the groups of Rows that set a line among those of its kind, its section and its page.
func (p *Page) describePeers() {
	var kinds [1 << kindBits]struct{ lines, size, linked, weight int32 }
	for i := range p.Lines {
		l := &p.Lines[i]
		l.kind = p.kindOf(l)
		k := &kinds[l.kind]
		k.lines, k.size, k.linked, k.weight = k.lines+1, k.size+l.size, k.linked+l.linked, k.weight+l.Weight
	}
	region, _ := p.region()
	whole, main := p.totals[len(p.Lines)], p.sum(region)
	page := pack(share(whole.linked, whole.size), share(main.linked, main.size), amount(main.prose), share(main.prose, main.size), 0, 0, 0, 0)
	var end int32
	for first := int32(0); int(first) < len(p.Lines); first = end {
		end = p.sectionEnd(first)
		var weight int32
		for i := first; i < end; i++ {
			weight += p.Lines[i].Weight
		}
		from, to := &p.totals[first], &p.totals[end]
		section := pack(0, 0, 0, 0, 0, amount(to.size-from.size), share(to.linked-from.linked, to.size-from.size), odds(2*weight/(end-first+1)))
		for i := first; i < end; i++ {
			l := &p.Lines[i]
			k, marks := &kinds[l.kind], p.Boxes[l.Box].within
			p.Rows[i][14] = page | pack(0, 0, 0, 0, flag(region.holds(l)), flag(marks&(isFold|isFoldTitle) != 0),
				flag(marks&^region.within&furniture != 0), flag(marks&isDiscussion != 0))
			p.Rows[i][15] = section | pack(amount(k.lines), amount(k.size/k.lines), share(k.linked, k.size), odds(2*k.weight/(k.lines+1)),
				share(k.size, whole.size), 0, 0, 0)
		}
	}
}

// keepPeers keeps the rest of a kind of line of which most is kept, such as a thread's shorter posts.
func (p *Page) keepPeers() {
	var kinds [1 << kindBits]struct{ size, kept, lines int32 }
	for i := range p.Lines {
		l := &p.Lines[i]
		k, kept := &kinds[l.kind], int32(flag(l.Kept))
		k.size, k.kept, k.lines = k.size+l.size, k.kept+kept*l.size, k.lines+kept
	}
	for i := range p.Lines {
		l := &p.Lines[i]
		k := &kinds[l.kind]
		l.Kept = l.Kept || k.lines >= 2 && k.kept > k.size/2 && p.Scores[i] > -2*ScoreUnit
	}
}
