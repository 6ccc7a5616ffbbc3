package main

import (
	"math"
	"math/rand/v2"

	"github.com/trawl/trawl/functions/internal/understand/maintext/outline"
)

const (
	// trees is the size of the forest. Extraction takes longer with each.
	trees = 200
	// rate shrinks each tree, and ridge the leaves that few pages reach.
	rate, ridge = 0.1, 2.0
	// A question may be about one in this many features.
	featureOdds = 5
	// Each tree sees one in this many pages, as the lines of one page are too alike to count apart.
	pageOdds = 2
)

// slight is the pull below which lines are sampled, and not all looked at.
const slight = 0.004

// pull has the first two derivatives of the loss.
type pull struct{ slope, curve float64 }

func (p *pull) add(q pull) { p.slope, p.curve = p.slope+q.slope, p.curve+q.curve }

func (p pull) gain() float64 { return p.slope * p.slope / (p.curve + ridge) }

// example is a line that the next tree is grown on.
type example struct {
	pull
	row  *outline.Row
	leaf int
}

// boost grows trees, each to mend the scores so far.
func boost(train []*sample) outline.Forest {
	scores := make([][]int32, len(train))
	for i, s := range train {
		scores[i] = make([]int32, len(s.Rows))
	}
	// added counts the trees that each page's scores have taken in.
	added := make([]int, len(train))
	random := rand.New(rand.NewPCG(1, 2))
	var forest outline.Forest
	var examples []example
	for range trees {
		examples = examples[:0]
		for at, s := range train {
			if random.IntN(pageOdds) != 0 {
				continue
			}
			forest[added[at]:].Add(scores[at], s.Rows)
			added[at] = len(forest)
			for i, score := range scores[at] {
				p, stake := logistic(float64(score)/outline.ScoreUnit), float64(s.stakes[i])
				slope, curve := stake*(float64(s.labels[i])-p), stake*p*(1-p)
				if chance := min((math.Abs(slope)+curve)/slight, 1); random.Float64() < chance {
					examples = append(examples, example{pull: pull{slope / chance, curve / chance}, row: &s.Rows[i]})
				}
			}
		}
		forest = append(forest, grow(examples, random))
	}
	return forest
}

func grow(examples []example, random *rand.Rand) (tree outline.Tree) {
	const features = outline.Groups * 8
	columns := make([]uint8, features*len(examples))
	column := func(feature int) []uint8 { return columns[feature*len(examples):][:len(examples)] }
	for i, e := range examples {
		for feature := range features {
			columns[feature*len(examples)+i] = e.row.Feature(feature)
		}
	}
	for q := range outline.Depth {
		best := -1.0
		for _, feature := range random.Perm(features)[:features/featureOdds] {
			if atLeast, gain := split(examples, column(feature), 1<<q); gain > best {
				best, tree.Features[q], tree.AtLeast[q] = gain, uint8(feature), atLeast
			}
		}
		for i := range examples {
			if e := &examples[i]; e.row.Feature(int(tree.Features[q])) >= tree.AtLeast[q] {
				e.leaf |= 1 << q
			}
		}
	}
	var leaves [len(tree.Leaves)]pull
	for _, e := range examples {
		leaves[e.leaf].add(e.pull)
	}
	for i, leaf := range leaves {
		tree.Leaves[i] = int8(max(min(math.Round(rate*outline.ScoreUnit*leaf.slope/(leaf.curve+ridge)), 127), -127))
	}
	return tree
}

// split finds the value of a feature at which to divide all the leaves.
func split(examples []example, column []uint8, leaves int) (atLeast uint8, best float64) {
	var byValue [1 << (outline.Depth - 1)][128]pull
	for i := range examples {
		e := &examples[i]
		byValue[e.leaf][column[i]].add(e.pull)
	}
	var gains [128]float64
	for leaf := range leaves {
		var all, below pull
		for _, p := range &byValue[leaf] {
			all.add(p)
		}
		gain := all.gain()
		for value, p := range &byValue[leaf] {
			if gains[value] += gain; p != (pull{}) {
				below.add(p)
				gain = below.gain() + pull{all.slope - below.slope, all.curve - below.curve}.gain()
			}
		}
	}
	for value, gain := range gains {
		if gain > best {
			atLeast, best = uint8(value), gain
		}
	}
	return atLeast, best
}
