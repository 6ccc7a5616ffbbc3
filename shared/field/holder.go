package field

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/tree"
)

// holder returns the element within a match that has the value of a field with a type, or else the match.
func (f *Field) holder(element *html.Node) *html.Node {
	switch {
	case f.As == "" || f.As == config.AsMarkdown || f.Attribute != "" || tree.InXML(element):
	case element.DataAtom == atom.Select:
		return cmp.Or(firstWith(element, "selected"), element)
	case isDate(f.As) && f.isFigure() && f.Format == "":
		return cmp.Or(f.stampIn(element), element)
	}
	return element
}

var (
	isoStamp = regexp.MustCompile(`^\d{4}-\d\d-\d\d([T ]\d)?`)
	// dayless matches what HTML lets a datetime attribute be besides a day: a year, a month, a time or a duration.
	dayless = regexp.MustCompile(`^(?:|\d{4}(?:-W?\d\d)?|\d\d-\d\d|\d\d?:[\d:.]+|PT?\d.*)$`)
	clock   = regexp.MustCompile(`(?i)\d[:h]\d\d|\d ?[ap]\.?m\b`)
)

// trustsStamp reports whether an element's datetime attribute says no less than its text may.
func (f *Field) trustsStamp(element *html.Node) bool {
	stamp, _ := Attribute(element, "datetime")
	if m := isoStamp.FindStringSubmatch(stamp); m != nil && m[1] == "" && f.As == config.AsDateTime {
		return !clock.MatchString(VisibleText(element, false))
	}
	return !dayless.MatchString(stamp)
}

// stampIn returns the first element whose datetime attribute says all that the field wants. It is nil
// if there are digits outside such elements, since those may be another date, or this one's time.
func (f *Field) stampIn(element *html.Node) (first *html.Node) {
	var hasOtherDigits func(n *html.Node) bool
	hasOtherDigits = func(n *html.Node) bool {
		if n.Type != html.ElementNode {
			return n.Type == html.TextNode && strings.ContainsFunc(n.Data, unicode.IsDigit)
		} else if IsUnseen(n.DataAtom) || isHidden(n) {
			return false
		}
		stamp, _ := Attribute(n, "datetime")
		isEdit := n.DataAtom == atom.Ins || n.DataAtom == atom.Del // theirs is the time of the edit
		if m := isoStamp.FindStringSubmatch(stamp); m != nil && !isEdit && (m[1] != "" || f.As == config.AsDate) {
			first = cmp.Or(first, n)
			return false
		}
		for child := range n.ChildNodes() {
			if hasOtherDigits(child) {
				return true
			}
		}
		return false
	}
	if hasOtherDigits(element) {
		return nil
	}
	return first
}
