package main

import (
	"math"
	"math/rand/v2"

	"github.com/trawl/trawl/functions/internal/understand/maintext/outline"
)

const (
	// rate shrinks each tree, and ridge the leaves that few pages reach.
	rate, ridge = 0.2, 2.0
	// A question may be about one in this many features.
	featureOdds = 3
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

// boost grows trees on the first groups of features, each to mend the scores so far.
func boost(train []*sample, groups, trees int) outline.Forest {
	var rows []outline.Row
	var scores []int32
	var labels, stakes []float32
	for _, s := range train {
		rows, scores = append(rows, s.Rows...), append(scores, s.Scores...)
		labels, stakes = append(labels, s.labels...), append(stakes, s.stakes...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var forest outline.Forest
	var examples []example
	for range trees {
		examples = examples[:0]
		for i := range rows {
			p, stake := logistic(float64(scores[i])/outline.ScoreUnit), float64(stakes[i])
			slope, curve := stake*(float64(labels[i])-p), stake*p*(1-p)
			if chance := min((math.Abs(slope)+curve)/slight, 1); random.Float64() < chance {
				examples = append(examples, example{pull: pull{slope / chance, curve / chance}, row: &rows[i]})
			}
		}
		forest = append(forest, grow(examples, groups*8, random))
		forest[len(forest)-1:].Add(scores, rows)
	}
	return forest
}

func grow(examples []example, features int, random *rand.Rand) (tree outline.Tree) {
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
