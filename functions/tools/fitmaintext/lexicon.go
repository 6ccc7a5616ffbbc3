package main

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/trawl/trawl/functions/internal/understand/maintext/outline"
)

// lexicon has the weight of each word, in outline.WeightUnit.
type lexicon map[outline.Word]int32

// vocabulary numbers the words that are met on many pages and in every fold, so that none is one site's.
func vocabulary(train []*sample) map[outline.Word]int {
	const minPages = 6
	type spread struct {
		pages, last int
		folds       uint
	}
	met, folds := map[outline.Word]spread{}, uint(0)
	for i, s := range train {
		folds |= 1 << s.labelled.Fold
		for _, use := range s.Uses {
			if m := met[use.Word]; m.last != i+1 {
				met[use.Word] = spread{m.pages + 1, i + 1, m.folds | 1<<s.labelled.Fold}
			}
		}
	}
	numbers := map[outline.Word]int{}
	for word, m := range met {
		if m.folds == folds && m.pages >= minPages*bits.OnesCount(folds)/2 {
			numbers[word] = len(numbers)
		}
	}
	return numbers
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// fitLexicon fits a logistic model in which a line's odds are the sum of the weights of its words and
// of those of the boxes around it, and of a bias for its size.
func fitLexicon(train []*sample) lexicon {
	const epochs, rate, damping = 6, 0.15, 0.01
	numbers := vocabulary(train)
	const sizes = 33
	weights, squares := make([]float64, len(numbers)+sizes), make([]float64, len(numbers)+sizes)
	slopes := make([]float64, len(weights))
	known := make([][]int32, len(train)) // the number of each use's word, or -1
	for i, s := range train {
		for _, use := range s.Uses {
			number, ok := numbers[use.Word]
			if !ok {
				number = -1
			}
			known[i] = append(known[i], int32(number))
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range epochs {
		for _, pick := range random.Perm(len(train)) {
			s := train[pick]
			boxes, lines := make([]float64, len(s.Boxes)), make([]float64, len(s.Lines))
			// each visits the uses of known words, with the sum that each is a part of.
			each := func(visit func(number int, sum *float64)) {
				for i, use := range s.Uses {
					if number := int(known[pick][i]); number >= 0 && use.Word.InText() {
						visit(number, &lines[use.At])
					} else if number >= 0 {
						visit(number, &boxes[use.At])
					}
				}
				for i, l := range s.Lines {
					visit(len(numbers)+bits.Len32(uint32(l.To-l.From)), &lines[i])
				}
			}
			each(func(number int, sum *float64) { *sum += weights[number] })
			for i := 1; i < len(boxes); i++ {
				boxes[i] += boxes[s.Boxes[i].Parent]
			}
			// From here on the sums are replaced by the loss's slopes.
			for i, l := range s.Lines {
				lines[i] = float64(s.stakes[i]) * (logistic(lines[i]+boxes[l.Box]) - float64(s.labels[i]))
			}
			clear(boxes)
			for i, l := range s.Lines {
				boxes[l.Box] += lines[i]
			}
			for i := len(boxes) - 1; i > 0; i-- {
				boxes[s.Boxes[i].Parent] += boxes[i]
			}
			each(func(number int, slope *float64) { slopes[number] += *slope })
			for number, slope := range slopes {
				if slope != 0 {
					squares[number] += slope * slope
					weights[number] -= rate * slope / (math.Sqrt(squares[number]) + damping)
				}
			}
			clear(slopes)
		}
	}
	fitted := lexicon{}
	for word, number := range numbers {
		if weight := int32(math.Round(weights[number] * outline.WeightUnit)); max(weight, -weight) >= 3 {
			fitted[word] = weight
		}
	}
	return fitted
}

// weigh does with the recorded words what Read does with a lexicon, and describes the lines.
func (s *sample) weigh(l lexicon) {
	for _, use := range s.Uses {
		if !use.Word.InText() {
			s.Boxes[use.At].Weight += l[use.Word]
		} else if !s.foreign {
			s.Lines[use.At].Weight += l[use.Word]
		}
	}
	s.Describe(s.title, s.description)
}
