package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/labelled"
)

// overlap counts the runs of n words in the truth, in the text, and in both.
func overlap(truth, text string, n int) (want, got, both float64) {
	left := map[[4]string]int{}
	for side, all := range [][]string{words(truth), words(text)} {
		for i := 0; i+n <= len(all); i++ {
			var run [4]string
			copy(run[:], all[i:i+n])
			if side == 0 {
				left[run]++
				want++
				continue
			}
			if got++; left[run] > 0 {
				left[run]--
				both++
			}
		}
	}
	return want, got, both
}

type mean struct{ sum, count float64 }

func (m mean) with(x float64) mean { return mean{m.sum + x, m.count + 1} }
func (m mean) value() float64      { return m.sum / m.count }

// report prints the scores by each set's published method.
func report(samples []*sample) {
	var precision, recall, mixed mean
	byKind := map[string]mean{}
	for _, s := range samples {
		if !s.Settle() {
			s.Choose(s.class)
		}
		text, _ := s.Write()
		if s.kind == labelled.Articles {
			want, got, both := overlap(s.truth, text, 4)
			precision, recall = precision.with(both/max(got, 1)), recall.with(both/max(want, 1))
			continue
		}
		want, got, both := overlap(strings.ToLower(s.truth), strings.ToLower(text), 1)
		f1 := 2 * both / max(want+got, 1)
		mixed, byKind[s.kind] = mixed.with(f1), byKind[s.kind].with(f1)
	}
	p, r := precision.value(), recall.value()
	fmt.Printf("article F1 %.4f (precision %.3f, recall %.3f), mixed text F1 %.4f:", 2*p*r/(p+r), p, r, mixed.value())
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		fmt.Printf(" %s %.3f", kind, byKind[kind].value())
	}
	fmt.Println()
}
