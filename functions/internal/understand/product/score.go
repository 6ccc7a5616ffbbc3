package product

import "strings"

// score is positive for an amount that may be the price. The words that describe it begin at lastEnd or later.
func (r *reader) score(e *excerpt, a amount, lastEnd int) int {
	id := e.nodeAt(a.at)
	p := r.placeOf(id)
	if p&(elsewhere|linked|unseen|notPrice) != 0 || a.sign == "" && p&priced == 0 {
		return 0
	}
	before, after, lineSize := e.around(a, lastEnd)
	isLabelled := hasAnyWord(before, priceLabels)
	if isOtherAmount(before, after) || lineSize > 120 && p&priced == 0 && !isLabelled {
		return 0
	}
	distance := int(r.tree.Nodes[id].From - r.tree.Nodes[r.anchor].From)
	if distance < 0 {
		distance = 300 - 3*distance
	}
	score := 1500 - distance
	for _, clue := range [...]struct {
		holds  bool
		weight int
	}{
		{p&priced != 0, 2000},
		{isLabelled, 500},
		{p&priced != 0 && p&current != 0, 200},
		{p&regular != 0 || hasAnyWord(before, regularLabels), -400},
		{a.sign == "", -600},
		{lineSize > 60, -500},
	} {
		if clue.holds {
			score += clue.weight
		}
	}
	return score
}

// around returns the words before and after an amount. A short line above it is its label if it has no other.
func (e *excerpt) around(a amount, lastEnd int) (before, after string, lineSize int) {
	const reach = 40
	head, tail := e.text[max(0, a.from-200):a.from], e.text[a.to:min(len(e.text), a.to+200)]
	start := a.from - len(head) + strings.LastIndexByte(head, '\n') + 1
	tail, _, _ = strings.Cut(tail, "\n")
	if before = e.text[max(start, lastEnd, a.from-reach):a.from]; a.from == start && start > lastEnd+1 {
		above := head[:len(head)-1]
		above = above[strings.LastIndexByte(above, '\n')+1:]
		if len(above) < start-lastEnd && len(above) <= reach && (strings.HasSuffix(above, ":") || !strings.Contains(above, " ")) {
			before = above
		}
	}
	// A bar or an exclamation mark ends what was said of something else.
	before = before[strings.LastIndexAny(before, "|!")+1:]
	return folded(before), folded(trimGapLeft(tail[:min(len(tail), reach)])), a.to - start + len(tail)
}

func isOtherAmount(before, after string) bool {
	if strings.HasSuffix(before, "-") && !strings.HasSuffix(before, " -") {
		return true
	}
	before = strings.TrimSpace(before)
	if strings.HasSuffix(before, "+") || strings.HasSuffix(before, "=") || before == "x" || strings.HasSuffix(before, " x") ||
		hasAnyWord(before, otherAmountBefore) && !hasAnyWord(before, addToBasket) {
		return true
	}
	for _, per := range [...]string{"/", "per ", "pro ", "par ", "por ", "a ", "al ", "im ", "le "} {
		if unit, ok := strings.CutPrefix(after, per); ok && startsWithAny(strings.TrimLeft(unit, " 0123456789"), units) {
			return true
		}
	}
	return startsWithAny(after, otherAmountAfter)
}
