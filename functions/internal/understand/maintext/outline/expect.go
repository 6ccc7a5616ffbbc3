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
