package outline

import "math"

// evenThreshold is the score from which a line of a story or a product's page is content. It is below
// even odds, as losing text is worse than keeping too much.
const evenThreshold = -ScoreUnit / 4

// bestThreshold returns the score from which to keep lines so that the expected F1 is highest. The
// less sure the model is of a page, the lower it lies.
func (p *Page) bestThreshold() int32 {
	const steps, step = 32, ScoreUnit / 8
	var bands [steps + 1]struct{ size, expected float64 }
	var whole float64
	for i := range p.Lines {
		size := float64(p.Lines[i].size)
		expected := size / (1 + math.Exp(-float64(p.Scores[i])/ScoreUnit))
		band := &bands[min(max((step-1-p.Scores[i])/step, 0), steps)]
		band.size, band.expected, whole = band.size+size, band.expected+expected, whole+expected
	}
	var size, expected, best float64
	var threshold int32
	for i, band := range bands[:steps] {
		size, expected = size+band.size, expected+band.expected
		if f1 := expected / (size + whole); f1 > best {
			best, threshold = f1, -int32(i)*step
		}
	}
	return min(threshold-step, evenThreshold)
}
