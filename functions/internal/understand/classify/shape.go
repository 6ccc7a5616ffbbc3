package classify

import (
	"sync"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// counted lists the elements whose number is a signal, with a usual number of each.
var counted = []struct {
	name  string
	tag   dom.Tag
	usual int
}{
	{"h1", dom.H1, 2}, {"h2", dom.H2, 6}, {"h3", dom.H3, 8}, {"pre", dom.Pre, 2}, {"code", dom.Code, 8}, {"dt", dom.Dt, 6},
	{"tr", dom.Tr, 20}, {"li", dom.Li, 50}, {"img", dom.Img, 20}, {"time", dom.Time, 3}, {"article", dom.Article, 3},
	{"section", dom.Section, 6}, {"select", dom.Select, 2}, {"input", dom.Input, 15}, {"button", dom.Button, 15},
	{"blockquote", dom.Blockquote, 3}, {"figure", dom.Figure, 4}, {"strong", dom.Strong, 15},
}

var cueNames = sync.OnceValue(func() (names [cueCount]struct{ near, few string }) {
	for c, entry := range cues {
		names[c].near, names[c].few = "near "+entry.name, "few "+entry.name
	}
	return names
})

// noteShape turns the survey into signals.
func (s *sheet) noteShape(tree *dom.Tree) {
	for _, element := range counted {
		s.amount(element.name+" count", int(s.tags[element.tag]), element.usual)
	}
	names := cueNames()
	for c := noCue + 1; c < cueCount; c++ {
		s.amount(cues[c].name, s.cues[c], 4)
		s.flag(Shape, names[c].near, s.nearCues[c] > 0)
		s.flag(Shape, names[c].few, 0 < s.cues[c] && s.cues[c] <= 3)
	}
	s.flag(Shape, "one offer", s.hasOneOffer())
	s.flag(Shape, "price list", s.nearCues[cuePrice] > 6)
	s.flag(Shape, "many prices", s.cues[cuePrice] > 20)
	s.flag(Shape, "long read", s.prose > 5000 && s.cues[cuePrice] < 10 && 5*s.linked < s.text)
	s.flag(Shape, "no headline", !s.hasHeadline)
	s.amount("page text", len(tree.Text), 10000)
	s.amount("prose", s.prose, 4000)
	s.amount("running text", s.running, 4000)
	s.amount("paragraphs", s.paragraphs, 12)
	s.amount("near prose", s.nearProse, 1200)
	s.amount("paragraph size", s.prose/max(1, s.paragraphs), 200)
	s.amount("cards", s.cards, 10)
	s.amount("teasers", s.teasers, 6)
	s.share("prose share", 2*min(1, float64(s.prose)/float64(s.text+1)))
	s.share("link share", 2*float64(s.linked)/float64(s.text+1))
}

// hasOneOffer reports whether a price stands by the headline, with a way to buy that is not one of many.
func (s *survey) hasOneOffer() bool {
	return 0 < s.nearCues[cuePrice] && s.nearCues[cuePrice] <= 4 && 0 < s.cues[cueBuy] && s.nearCues[cueBuy] <= 2 && s.nearCues[cueSort] == 0
}
