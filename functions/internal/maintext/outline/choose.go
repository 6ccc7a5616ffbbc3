package outline

const smallPage = 1000

type scratch struct{}

// Choose sets Kept on the lines that are content.
func (p *Page) Choose() {
	found := false
	for i := range p.Lines {
		l := &p.Lines[i]
		l.Kept = p.Boxes[l.Box].within&furniture == 0 && (len(p.Text) < smallPage || l.linked < l.size()/2)
		found = found || l.Kept
	}
	for i := range p.Lines {
		p.Lines[i].Kept = p.Lines[i].Kept || !found
	}
}
