package nextpage

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/tree"
	"github.com/trawl/trawl/shared/weburl"
)

// pageNumber matches a number as a pager shows it: "2", "[2]", "| 2 |", "Pages: 2".
var pageNumber = regexp.MustCompile(`^(?:\pL{1,10}[\s\pZ]*[:\s\pZ])?[^\pL\pN]*(\d{1,6})[^\pL\pN]*$`)

// westernDigits rewrites Arabic, Persian, Devanagari and full-width digits.
func westernDigits(c rune) rune {
	for _, zero := range [...]rune{'٠', '۰', '०', '０'} {
		if c >= zero && c <= zero+9 {
			return '0' + c - zero
		}
	}
	return c
}

type numeral struct {
	value int
	text  *html.Node
	setting
}

// run is the numbers that a page shows one after another, with no words between them.
type run []numeral

func (r *run) add(text *html.Node, s setting, page weburl.URL) {
	words := strings.TrimSpace(text.Data)
	if len(words) <= 32 && strings.ContainsFunc(words, unicode.IsDigit) && s.foreign <= 0 {
		if match := pageNumber.FindStringSubmatch(strings.Map(westernDigits, words)); match != nil {
			value, _ := strconv.Atoi(match[1])
			*r = append(*r, numeral{value, text, s})
			return
		}
	}
	// Words for screen readers stand between a pager's numbers.
	if s.pager <= 0 && strings.ContainsFunc(words, unicode.IsLetter) {
		r.end(page)
	}
}

// end marks the number after the current one. A calendar or a table has many numbers that are no links,
// so outside a pager there may be only two: one for each of two pagers, or a total.
func (r *run) end(page weburl.URL) {
	all := *r
	if *r = all[:0]; len(all) < 2 {
		return
	}
	var current []int
	for i, n := range all {
		if c := n.control; c == nil || n.current > 0 || c.url == page || c.Node.Data == "a" && tree.Attr(c.Node, "href") == "#" && c.Clues == 0 {
			current = append(current, i)
		}
	}
	for _, i := range current {
		if i+1 == len(all) {
			break
		}
		at, after := all[i], all[i+1]
		c := after.control
		if c == nil || c == at.control || after.value != at.value+1 || after.current > 0 || len(current) > 2 && (after.pager <= 0 || at.control != nil && at.current <= 0) {
			continue
		}
		// A pager shows the page before as well, unless this is the first.
		if after.pager > 0 || at.value <= 1 || i > 0 && all[i-1].value == at.value-1 {
			c.Clues, c.Current = c.Clues|Number, at.text.Parent
		}
	}
}
