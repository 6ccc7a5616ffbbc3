package labelled

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/insight"
)

// Answer is what was made of a page.
type Answer struct {
	*Page
	Text    string
	Class   insight.Class
	Product insight.Product
}

var word = regexp.MustCompile(`[\pL\pN_]+`)

// overlap counts the runs of n words that two texts have, and that they share.
func overlap(want, got string, n int) (wanted, given, shared float64) {
	runs := func(text string) (all []string) {
		words := word.FindAllString(text, -1)
		for i := 0; len(words) > 0 && i < max(len(words)-n+1, 1); i++ {
			all = append(all, strings.Join(words[i:min(i+n, len(words))], " "))
		}
		return all
	}
	left := map[string]int{}
	for _, run := range runs(want) {
		left[run]++
		wanted++
	}
	for _, run := range runs(got) {
		if given++; left[run] > 0 {
			left[run]--
			shared++
		}
	}
	return wanted, given, shared
}

// mean is a running average.
type mean struct{ sum, n float64 }

// add counts part/whole, unless there is no whole.
func (m *mean) add(part, whole float64) {
	if whole > 0 {
		m.sum, m.n = m.sum+part/whole, m.n+1
	}
}

func (m *mean) value() float64 { return m.sum / cmp.Or(m.n, 1) }

// ArticleF1 is the score of Articles: the F1 of mean precision and mean recall, over runs of four words.
func ArticleF1(answers []Answer) float64 {
	var precision, recall mean
	for _, a := range answers {
		wanted, given, shared := overlap(a.ArticleBody, a.Text, 4)
		precision.add(shared, given)
		recall.add(shared, wanted)
	}
	return 2 * precision.value() * recall.value() / cmp.Or(precision.value()+recall.value(), 1)
}

// TextF1 is the score of PageTypes: the mean of each page's F1 over words.
func TextF1(answers []Answer) float64 {
	var f1 mean
	for _, a := range answers {
		if wanted, given, shared := overlap(strings.ToLower(a.MainContent), strings.ToLower(a.Text), 1); wanted > 0 {
			f1.add(2*shared, wanted+given)
		}
	}
	return f1.value()
}

// ClassAccuracy is over PageTypes, whose "article" is news or a blog.
func ClassAccuracy(answers []Answer) float64 {
	accepted := map[string][]insight.Class{"article": {insight.ClassNews, insight.ClassBlog}, "product": {insight.ClassProduct}}
	right := 0.0
	for _, a := range answers {
		if classes, listed := accepted[a.PageType]; slices.Contains(classes, a.Class) || !listed && a.Class == insight.ClassOther {
			right++
		}
	}
	return right / float64(max(len(answers), 1))
}

// PriceF1 is over Products, and compares prices as numbers.
func PriceF1(answers []Answer) float64 {
	number := func(decimal string) string {
		if value, ok := new(big.Rat).SetString(decimal); ok {
			return value.RatString()
		}
		return decimal
	}
	return valueF1(answers, number, func(a Answer) ([]string, string) { return a.Price, a.Product.Price })
}

// SKUF1 is over Products.
func SKUF1(answers []Answer) float64 {
	return valueF1(answers, strings.Clone, func(a Answer) ([]string, string) { return a.SKU, a.Product.SKU })
}

// AvailabilityF1 is over Products. An empty answer is a miss.
func AvailabilityF1(answers []Answer) float64 {
	return valueF1(answers, strings.Clone, func(a Answer) ([]string, string) { return a.Availability, a.Product.Availability })
}

func valueF1(answers []Answer, normal func(string) string, values func(Answer) (want []string, got string)) float64 {
	var right, cases float64
	for _, a := range answers {
		want, got := values(a)
		if slices.ContainsFunc(want, func(value string) bool { return got != "" && normal(value) == normal(got) }) {
			right++
		}
		cases += float64(min(len(want), 1) + min(len(got), 1))
	}
	return 2 * right / cmp.Or(cases, 1)
}
