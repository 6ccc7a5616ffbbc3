package outline

const (
	// minStory is the least prose that is taken for a story.
	minStory = 200
	// certain is the score that outweighs a name or a tag that sets the line apart.
	certain = 3 * ScoreUnit
)

// chooseStory narrows the choice to a news story or a post. Comments and teasers go first, so
// that they are not taken for its heart however long they are.
func (p *Page) chooseStory() {
	var story int32
	for i := range p.Lines {
		l := &p.Lines[i]
		comment := p.Boxes[l.Box].within&isDiscussion != 0
		if comment && story > minStory || p.isTeaser(l) {
			l.Kept, p.Scores[i] = false, min(p.Scores[i], hopeless)
		} else if l.Kept && !comment {
			story += l.prose()
		}
	}
	p.expect()
	heart := p.core(60)
	for i := range p.Lines {
		l := &p.Lines[i]
		box := &p.Boxes[l.Box]
		switch marks := box.within &^ heart.within; {
		case marks&isCaption != 0, marks&(namedExtra|isAside|isForm|isUnseen|isControl) != 0 && marks&isQuote == 0 && p.Scores[i] < certain:
			l.Kept = false
		case box.within&isBody != 0 && box.marks&isParagraph != 0 && marks&apart == 0 && l.prose() > label:
			l.Kept = p.Scores[i] > hopeless // the page itself says that this is the story
		case !heart.holds(l):
			l.Kept = p.isSure(i)
		}
	}
	p.keepIfMissed(minStory)
}

// isTeaser reports whether a line in a story is the headline of another, or the start of one in a list.
func (p *Page) isTeaser(l *Line) bool {
	linked, marks := l.linked-l.anchored, p.Boxes[l.Box].within
	if l.coded || marks&(isQuote|isRow) != 0 {
		return false
	}
	return linked > l.size*2/3 || linked > l.size/8 && marks&isItem != 0 && ending(p.text(l)) == cutShort
}
