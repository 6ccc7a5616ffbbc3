package outline

// scratch is what is worked out on the way from an outline to a choice.
type scratch struct {
	// Rows and Scores have one for each line. A score is the log odds that the line is content.
	Rows   []Row
	Scores []int32

	// totals[i] sums the lines before line i.
	totals []total
	views  []view
	kept   []int32
	// best is the box with the most prose directly in it.
	best int32
	// head is the line of the page's own heading.
	head int32
}

// total counts bytes: all, those in links, those of prose, and those that the model expects to be content.
type total struct{ size, linked, prose, expected int32 }

// view is what a box tells of the lines in it.
type view struct {
	// path sums the weights of the box and all that holds it, and worst is the lowest of them.
	path, worst int32
	depth       int32
	// prose is that of its own lines, and half of that of the boxes in it.
	prose int32
	// twins counts the siblings that have the shape of the one before, and repeats is the most along its path.
	twins, repeats int32
	lastShape      uint32
	// major is the nearest box, itself included, with a good part of the page's prose.
	major int32
	// group describes it as a container.
	group uint64
}

// sized returns a slice of n zero values, in the memory of s if it can.
func sized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/4)
	}
	clear(s[:n])
	return s[:n]
}

// sum adds up the lines of a box.
func (p *Page) sum(b *Box) total {
	from, to := &p.totals[b.first], &p.totals[b.end]
	return total{to.size - from.size, to.linked - from.linked, to.prose - from.prose, to.expected - from.expected}
}

// container returns the nearest box around a line that holds other lines too.
func (p *Page) container(l *Line) int32 {
	if box := &p.Boxes[l.Box]; box.end-box.first == 1 {
		return box.Parent
	}
	return l.Box
}

// label is as many bytes as a line can have and be no prose at all.
const label = 40

func (l *Line) prose() int32 { return min(max(l.size-l.linked-label, 0), 2000) }

// survey fills totals, views and best.
func (p *Page) survey() {
	p.totals, p.views = sized(p.totals, len(p.Lines)+1), sized(p.views, len(p.Boxes))
	for i := range p.Lines {
		l, t := &p.Lines[i], p.totals[i]
		prose := l.prose()
		if p.Boxes[l.Box].within&(furniture|namedComment) != 0 {
			prose /= 4
		}
		p.totals[i+1] = total{size: t.size + l.size, linked: t.linked + l.linked, prose: t.prose + prose}
		p.views[p.container(l)].prose += prose
	}
	p.best = 0
	for id := int32(len(p.Boxes)) - 1; id > 0; id-- {
		box, v := &p.Boxes[id], &p.views[id]
		parent := &p.views[box.Parent]
		parent.prose += v.prose / 2
		if parent.lastShape == box.shape {
			parent.twins++
		}
		if parent.lastShape = box.shape; p.best == 0 || v.prose > p.views[p.best].prose {
			p.best = id
		}
	}
	if p.views[0].prose > p.views[p.best].prose {
		p.best = 0
	}
	whole := p.totals[len(p.Lines)]
	for id := range p.Boxes {
		box, v := &p.Boxes[id], &p.views[id]
		parent, lines := p.views[box.Parent], box.end-box.first
		v.path, v.worst, v.depth = parent.path+box.Weight, min(parent.worst, box.Weight), parent.depth+1
		v.repeats, v.major = parent.repeats, parent.major
		if lines < 2 && id > 0 {
			continue
		}
		sum := p.sum(box)
		if v.repeats = max(v.repeats, parent.twins); sum.prose > whole.prose/3 {
			v.major, v.repeats = int32(id), parent.twins
		}
		v.group = pack(share(sum.prose, whole.prose), share(sum.linked, sum.size), amount(sum.size/max(lines, 1)), amount(lines),
			odds(box.Weight), share(v.twins, box.children), amount(sum.prose), share(v.prose, p.views[p.best].prose))
	}
}
