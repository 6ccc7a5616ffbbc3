package outline

// chance turns a score into a likelihood from 0 to 127, along a curve like the logistic one.
func chance(score int32) int32 {
	x := float32(score) / ScoreUnit
	x *= 1 + max(x, -x)/2
	return int32(63.5 + 63.5*x/(2+max(x, -x)))
}

// expect fills totals with how much content Scores promise.
func (p *Page) expect() {
	for i := range p.Lines {
		p.totals[i+1].expected = p.totals[i].expected + int32(int64(p.Lines[i].size)*int64(chance(p.Scores[i]))>>7)
	}
}

// AddContext fills the last groups of Rows with what Scores say of each line's surroundings.
func (p *Page) AddContext() {
	p.expect()
	// Lines of one shape, in containers of one shape, tend to be all content or none.
	var kinds [1 << 8]struct{ size, expected int32 }
	kindOf := func(l *Line) uint32 {
		return (p.Boxes[l.Box].shape*31 + p.Boxes[p.container(l)].shape + uint32(p.views[l.Box].depth)<<20) * 0x9e3779b1 >> 24
	}
	for i := range p.Lines {
		l := &p.Lines[i]
		expected := p.totals[i+1].expected - p.totals[i].expected
		kind := &kinds[kindOf(l)]
		kind.size, kind.expected = kind.size+l.size, kind.expected+expected
	}
	count := int32(len(p.Lines))
	whole, core := p.totals[count], p.core(70)
	coreSum := p.sum(core)
	// density is the share of content expected in a range of lines.
	density := func(first, end int32) uint8 {
		from, to := &p.totals[max(first, 0)], &p.totals[min(end, count)]
		return share(to.expected-from.expected, to.size-from.size)
	}
	score := func(i int32) uint8 {
		if i < 0 || i >= count {
			return 0
		}
		return odds(p.Scores[i] / 4)
	}
	for i := range count {
		l, row := &p.Lines[i], &p.Rows[i]
		inner := &p.Boxes[p.container(l)]
		outer := &p.Boxes[inner.Parent]
		a, b, c, kind := p.sum(inner), p.sum(outer), p.sum(&p.Boxes[outer.Parent]), kinds[kindOf(l)]
		row[FirstGroups] = pack(score(i), score(i-1), score(i+1), min(score(i-1), score(i+1)),
			density(i-3, i), density(i+1, i+4), density(i-12, i), density(i+1, i+13))
		row[FirstGroups+1] = pack(share(a.expected, a.size), share(b.expected, b.size), share(c.expected, c.size),
			share(a.expected, whole.expected), share(b.expected, whole.expected), share(c.expected, whole.expected),
			share(kind.expected, kind.size), share(kind.expected, whole.expected))
		row[FirstGroups+2] = pack(share(p.totals[i].expected, whole.expected), amount(whole.expected-p.totals[i+1].expected),
			amount(p.totals[i].expected), offset(min(i-core.first, 0)+max(i+1-core.end, 0)), flag(core.first <= i && i < core.end),
			share(coreSum.expected, coreSum.size), amount(whole.expected), share(whole.expected, whole.size))
	}
}

// core returns the innermost box of several lines that holds this percentage of the expected content.
func (p *Page) core(percent int32) *Box {
	core, most := &p.Boxes[0], p.totals[len(p.Lines)].expected/100*percent
	for id := range p.Boxes {
		if box := &p.Boxes[id]; box.end-box.first > 1 && p.totals[box.end].expected-p.totals[box.first].expected > most {
			core = box
		}
	}
	return core
}
