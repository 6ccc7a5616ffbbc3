package product

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/number"
)

// nearScore is the score of an amount whose element is named a price, 1,000 bytes after the name.
const nearScore = 2500

// closeAfter is how many bytes of text may part a name from a price that plainly goes with it.
const closeAfter = 400

// judge scores an amount by its place and by the words that describe it, which begin at lastEnd or later.
func (f *priceFinder) judge(c *candidate, e *excerpt, lastEnd int) {
	id := e.nodeAt(c.At)
	p := f.placeOf(id)
	if c.isAside = p&aside != 0; c.isAside || c.Sign == "" && p&(priced|former) == 0 {
		return
	}
	before, after, lineSize := e.around(c.Amount, lastEnd)
	c.isFormer = p&former != 0 || isCalledFormer(before, after)
	c.isUsual = p&regular != 0 || hasAnyWord(before, regularLabels)
	c.isBid = hasAnyWord(before, currentBids) || startsWithAny(strings.TrimLeft(after, " [(0123456789"), bids) && number.FirstAmount(after).Decimal("") != ""
	isLabelled := hasAnyWord(before, priceLabels)
	if c.isFormer || p&notPrice != 0 || isOtherAmount(before, after) || lineSize > 120 && p&priced == 0 && !isLabelled {
		return
	}
	distance := int(f.tree.Nodes[id].From - f.tree.Nodes[f.anchor].From)
	if f.isAtButton {
		distance = -distance
	}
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
		{c.isUsual, -400},
		{c.Sign == "", -600},
		{lineSize > 60, -500},
		{c.isBid, 2500},
	} {
		if clue.holds {
			score += clue.weight
		}
	}
	c.score, c.isPriced = max(score, 0), p&priced != 0
	c.isClose = c.Sign != "" && lineSize <= 60 && id > f.anchor && f.tree.Nodes[id].From-f.tree.Nodes[f.anchor].To <= closeAfter
	c.isPlain = c.Sign != "" && (p&priced != 0 || isLabelled || lineSize == c.To-c.From) && lineSize <= 60 && f.isWithName(id)
}

// isWithName reports whether a node is close after the name, with no other heading between them.
func (f *priceFinder) isWithName(id dom.ID) bool {
	name := &f.tree.Nodes[f.anchor]
	if f.anchor == dom.Root || id < f.anchor || f.tree.Nodes[id].From-name.To > closeAfter {
		return false
	}
	return !slices.ContainsFunc(f.tree.Nodes[min(name.End, id):id], func(n dom.Node) bool { return n.Tag.Level() > 0 && n.From < n.To && n.End <= id })
}

// isCalledFormer reads the words around an amount. A label after it is its own only if it ends the line.
func isCalledFormer(before, after string) bool {
	if slices.Contains(formerLabels, strings.Trim(after, " ()*.")) {
		return true
	}
	// In "was cheap, now $5" the later label counts.
	for _, label := range currentLabels {
		if at := indexWord(before, label); at >= 0 {
			before = before[at+len(label):]
		}
	}
	return hasAnyWord(before, formerLabels)
}

// around returns the words before and after an amount. A short line above it is its label if it has no other.
func (e *excerpt) around(a number.Amount, lastEnd int) (before, after string, lineSize int) {
	const reach = 40
	head, tail := e.text[max(0, a.From-200):a.From], e.text[a.To:min(len(e.text), a.To+200)]
	start := a.From - len(head) + strings.LastIndexByte(head, '\n') + 1
	tail, _, _ = strings.Cut(tail, "\n")
	if before = e.text[max(start, lastEnd, a.From-reach):a.From]; a.From == start && start > lastEnd+1 {
		above := head[:len(head)-1]
		above = above[strings.LastIndexByte(above, '\n')+1:]
		if len(above) < start-lastEnd && len(above) <= reach && (strings.HasSuffix(above, ":") || !strings.Contains(above, " ") || isPriceLabel(folded(above))) {
			before = above
		}
	}
	// A bar or an exclamation mark ends what was said of something else.
	before = before[strings.LastIndexAny(before, "|!")+1:]
	return folded(before), folded(trimGapLeft(tail[:min(len(tail), reach)])), a.To - start + len(tail)
}

// isPriceLabel reports whether a line is no more than the name of a kind of price.
func isPriceLabel(line string) bool {
	return strings.Count(line, " ") <= 2 && countDigits(line) == 0 && (hasAnyWord(line, priceLabels) || slices.Contains(formerLabels, line))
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
