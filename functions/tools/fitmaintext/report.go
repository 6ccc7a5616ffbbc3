package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/trawl/trawl/functions/tools/labelled"
)

// report prints the samples' scores, by each set's published method.
func report(samples []*sample) {
	var articles, mixed []labelled.Answer
	byType := map[string][]labelled.Answer{}
	for _, s := range samples {
		if !s.Settle(s.class) {
			s.Choose(s.class)
		}
		answer := labelled.Answer{Page: &s.labelled}
		answer.Text, _ = s.Write(s.tree)
		if s.set == labelled.Articles {
			articles = append(articles, answer)
		} else {
			mixed, byType[answer.PageType] = append(mixed, answer), append(byType[answer.PageType], answer)
		}
	}
	fmt.Printf("cross-validated: article F1 %.3f, mixed text F1 %.3f\n", labelled.ArticleF1(articles), labelled.TextF1(mixed))
	for _, pageType := range slices.Sorted(maps.Keys(byType)) {
		fmt.Printf("  %-14s %.3f\n", pageType, labelled.TextF1(byType[pageType]))
	}
}
