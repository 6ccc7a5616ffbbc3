package spot

// This file finds where in a longer text a value stands.

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/date"
	"github.com/trawl/trawl/shared/number"
)

// maxCuts is the most places in one text for which regexes are written.
const maxCuts = 3

// cut is the part of a text that gives a value, by one of some types.
type cut struct {
	from, to int
	types    []config.Field
	cost     float64
	kind     kind
}

type kind int

const (
	ofText kind = iota
	ofNumber
	ofDate
	ofLink
)

func cutsOf(s source, w want) (cuts []cut) {
	switch {
	case w.layout != "":
		cuts = dateCuts(s.text, w)
	case w.number != nil:
		cuts = numberCuts(s.text, w)
	case w.isLink && s.attribute != "":
		for _, at := range quoted.FindAllStringIndex(s.text, 8) {
			if linkKey(s.text[at[0]+1:at[1]-1]) == linkKey(w.text) {
				cuts = append(cuts, cut{from: at[0] + 1, to: at[1] - 1, types: []config.Field{{As: config.AsURL}}, kind: ofLink})
			}
		}
	}
	if w.isText && len(cuts) == 0 {
		cuts = textCuts(s.text, w)
	}
	cuts = slices.DeleteFunc(cuts, func(c cut) bool { return c.to-c.from == len(s.text) })
	return cuts[:min(len(cuts), maxCuts)]
}

func textCuts(text string, w want) (cuts []cut) {
	if !strings.Contains(Fold(text), w.folded) {
		return nil
	}
	var starts, ends []int // of the character that each folded byte is from
	folded := string(appendFolded(nil, text, func(from, to, at int) {
		for len(starts) < at {
			starts, ends = append(starts, starts[len(starts)-1]), append(ends, ends[len(ends)-1])
		}
		starts, ends = append(starts, from), append(ends, to)
	}))
	for at := 0; len(cuts) < 4*maxCuts; at++ {
		i := strings.Index(folded[at:], w.folded)
		if i < 0 {
			break
		}
		at += i
		c := cut{from: starts[min(at, len(starts)-1)], to: ends[min(at+len(w.folded), len(ends))-1], types: []config.Field{{}}}
		for _, edge := range []int{c.from, c.to} {
			c.cost += edgeCost(text, edge)
		}
		cuts = append(cuts, c)
	}
	slices.SortStableFunc(cuts, func(a, b cut) int { return int(10 * (a.cost - b.cost)) })
	return cuts
}

// edgeCost is higher where a cut parts a word, or a code such as 2024-15.
func edgeCost(text string, at int) float64 {
	before, after := text[:at], text[at:]
	switch {
	case before == "" || after == "":
		return 0
	case joined(lastRune(before), firstRune(after)):
		return 2
	case isWordy(lastRune(strings.TrimRight(before, "-/._"))) && isWordy(firstRune(strings.TrimLeft(after, "-/._"))):
		return 1
	}
	return 0
}

func numberCuts(text string, w want) (cuts []cut) {
	key := figureKey(digitsOf(w.text))
	for amount := range number.Amounts(text) {
		if figureKey(digitsOf(amount.Number)) != key {
			continue
		}
		c := cut{from: amount.From, to: amount.To, kind: ofNumber}
		if w.number.Sign() < 0 && strings.HasSuffix(text[:c.from], "-") {
			c.from--
		}
		c.types, c.cost = typesFor(w, text[c.from:c.to]), edgeCost(text, c.from)+edgeCost(text, c.to)
		cuts = append(cuts, c)
	}
	return cuts
}

// packedDates are the ways to write a date with no separators, as in a file's name.
var packedDates = []struct{ layout, format string }{
	{"20060102", "%Y%m%d"}, {"01022006", "%m%d%Y"}, {"02012006", "%d%m%Y"}, {"010206", "%m%d%y"}, {"060102", "%y%m%d"}, {"020106", "%d%m%y"},
}

// dateCuts tries a few words around each number that may be the year, and keeps the fewest that are the date.
func dateCuts(text string, w want) (cuts []cut) {
	const reach = 4
	day, year := w.moment.Format("2006-01-02"), w.moment.Format("2006")
	for _, packed := range packedDates {
		if at := strings.Index(text, w.moment.Format(packed.layout)); at >= 0 {
			to := at + len(packed.layout)
			cuts = append(cuts, cut{from: at, to: to, types: dateTypes(w, text[at:to]), cost: 1})
			break
		}
	}
	if !strings.Contains(text, year[2:]) {
		return cuts
	}
	words := wordsOf(text)
	for i, word := range words {
		if digits := text[word[0]:word[1]]; digits != year && digits != year[2:] || len(cuts) >= maxCuts {
			continue
		}
		for size := 2; size <= 2*reach+1; size++ {
			first, last := i-size/2-1, i // the year comes last, or else first
			if size%2 == 1 {
				first, last = i, i+size/2+1
			}
			if first < 0 || last >= len(words) || !isDay(text[words[first][0]:words[last][1]], day, w) {
				continue
			}
			c := cut{from: words[first][0], to: words[last][1], kind: ofDate}
			if c.types = dateTypes(w, text[c.from:c.to]); c.types[0].As == config.AsDateTime {
				c.to, c.kind = len(text), ofText
			}
			cuts = append(cuts, c)
			break
		}
	}
	return cuts
}

func isDay(text, day string, w want) bool {
	return slices.ContainsFunc(dateTypes(w, text), func(as config.Field) bool {
		got, _ := date.NewReader(date.Settings{Format: as.Format}, nil, nil).Date(text)
		return got == day
	})
}
