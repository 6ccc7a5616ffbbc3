package outline

// Describe fills Rows, and clears Scores. A change here calls for a new fit.
func (p *Page) Describe(title, description string) {
	p.survey()
	p.Rows, p.Scores = sized(p.Rows, len(p.Lines)), sized(p.Scores, len(p.Lines))
	if len(p.Lines) == 0 {
		return
	}
	var (
		count    = int32(len(p.Lines))
		whole    = p.totals[count]
		best     = &p.Boxes[p.best]
		headline = p.headline(title)
		overall  = p.overall(headline)
		copies   [1 << signBits]uint8
		met      [1 << signBits]bool
		heading  int32
		// comments counts the lines of comments since the headline.
		comments int32
	)
	p.head = headline
	for i := range p.Lines {
		l := &p.Lines[i]
		l.opening = openingOf(p.text(l), l.size)
		if n := &copies[l.opening.sign]; *n < 127 {
			*n++
		}
	}
	for i := range count {
		l, row := &p.Lines[i], &p.Rows[i]
		before, after := &p.Lines[max(i-1, 0)], &p.Lines[min(i+1, count-1)]
		box, v, text, size := &p.Boxes[l.Box], &p.views[l.Box], p.text(l), l.size
		if box.marks&isHeading != 0 {
			heading = i
		}
		if i > headline && box.within&namedComment != 0 {
			comments++
		}
		inner := p.container(l)
		outer := p.Boxes[inner].Parent
		sign, prose := l.opening.sign, p.totals[i].prose

		row[0] = pack(amount(size), share(l.linked, size), flag(l.anchored > size/2), share(l.stressed, size),
			p.stops(l), l.opening.figures, l.opening.capitals, ending(text))
		row[1] = pack(odds(l.Weight), odds(box.Weight), odds(v.path/2), odds(v.worst),
			odds((v.path+l.Weight)/2), odds((v.path-p.views[p.best].path)/2), odds(v.path-p.views[v.major].path), amount(l.images))
		row[2] = pack(copies[sign], flag(met[sign]), flag(alike(text, title)), flag(alike(text, description)),
			share(prose, whole.prose), share(i, count), offset(i-headline), offset((prose-p.totals[headline].prose)/16))
		row[3] = pack(offset(min(i-best.first, 0)+max(i+1-best.end, 0)), offset(v.depth-p.views[p.best].depth),
			amount(v.depth-p.views[v.major].depth), amount(v.repeats),
			amount(i-heading), odds(p.Lines[heading].Weight), amount(i-p.Boxes[inner].first), amount(p.Boxes[inner].end-1-i))
		row[4] = pack(amount(before.size), share(before.linked, before.size), odds(before.Weight), amount(after.images),
			amount(after.size), share(after.linked, after.size), odds(after.Weight),
			flag(p.Boxes[before.Box].shape == box.shape)+flag(p.Boxes[after.Box].shape == box.shape))
		row[5], row[6], row[7] = p.views[inner].group, p.views[outer].group, p.views[v.major].group
		row[8], row[9], row[10] = spread(box.within), spread(box.within>>8), spread(box.within>>16)
		row[11] = pack(flag(box.within&namedMenu != 0), flag(box.within&namedExtra != 0), flag(box.marks&named != 0), flag(inner == l.Box),
			flag(p.Boxes[outer].first <= headline && headline < p.Boxes[outer].end),
			flag(p.Boxes[v.major].first <= headline && headline < p.Boxes[v.major].end),
			share(p.sum(&p.Boxes[p.Boxes[outer].Parent]).prose, whole.prose), flag(box.within&furniture != 0))
		row[12] = overall
		row[13] = pack(share(min(l.linked, before.linked), size), share(min(l.linked, after.linked), size), flag(l.images > 0 && box.marks&isHeading == 0),
			flag(l.coded), amount(comments), odds(p.Lines[p.Boxes[inner].first].Weight), odds(p.Lines[max(p.Boxes[inner].first-1, 0)].Weight),
			amount(size-l.linked))
		met[sign] = true
	}
	p.describePeers()
}

func (p *Page) text(l *Line) string { return p.Text[l.From:l.To] }

// headline returns the line that most looks like the page's own heading, or 0.
func (p *Page) headline(title string) (line int32) {
	var best uint8
	for i := range p.Lines {
		l := &p.Lines[i]
		if marks := p.Boxes[l.Box].within; marks&isHeading != 0 {
			if rank := 2*flag(marks&isH1 != 0) + 2*flag(alike(p.text(l), title)) + flag(l.linked == 0); rank > max(best, 1) {
				line, best = int32(i), rank
			}
		}
	}
	return line
}

// overall is the group of features that all lines of a page share.
func (p *Page) overall(headline int32) uint64 {
	var comments, headings int32
	var marks Mark
	for i := range p.Lines {
		l := &p.Lines[i]
		within := p.Boxes[l.Box].within
		marks, headings = marks|within, headings+int32(flag(within&isHeading != 0))
		if within&namedComment != 0 {
			comments += l.size
		}
	}
	whole, best := p.totals[len(p.Lines)], p.sum(&p.Boxes[p.best])
	return pack(amount(whole.prose), share(p.views[p.best].prose, whole.prose), amount(p.views[p.best].prose), share(comments, whole.size),
		flag(marks&isMain != 0), amount(best.size/max(p.Boxes[p.best].end-p.Boxes[p.best].first, 1)),
		amount(whole.prose/(headings+1)), amount(p.Lines[headline].size))
}

// alike reports whether two texts start in the same way.
func alike(text, other string) bool {
	n := min(len(text), len(other), 30)
	return n >= min(len(other)/2+1, 12) && text[0] == other[0] && text[:n] == other[:n]
}
