package spot

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/number"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// maxModels is how many cases shapes are made from, and maxShapes how many are returned.
	maxModels = 3
	maxShapes = 24
)

// Case is a value that is wanted from an element.
type Case struct {
	Doc  *workflow.Document
	Node *html.Node
	Want draft.Cell
}

// option is a shape that may give a value.
type option struct {
	shape config.Field
	cost  float64
}

func byCost(a, b option) int { return cmp.Compare(a.cost, b.cost) }

func keyOf(f config.Field) string {
	return strings.Join([]string{f.Attribute, f.Regex, f.As, f.Format, f.Locale}, "\x00")
}

// Shapes returns the shapes that give each case its value, the most general first.
func Shapes(cases []Case) (shapes []config.Field) {
	var options []option
	wants := make([]want, len(cases))
	for i, c := range cases {
		if wants[i] = wantOf(c.Want); c.Node == nil {
			return nil
		}
	}
	for i := range min(len(cases), maxModels) {
		i = i * len(cases) / min(len(cases), maxModels)
		for _, from := range sourcesOf(cases[i].Node) {
			options = append(append(options, from.whole(wants[i])...), from.cut(wants[i])...)
		}
	}
	slices.SortStableFunc(options, byCost)
	seen := map[string]bool{}
	for _, o := range options {
		if key := keyOf(o.shape); !seen[key] && len(shapes) < maxShapes {
			if seen[key] = true; givesAll(o.shape, cases, wants) {
				shapes = append(shapes, o.shape)
			}
		}
	}
	if len(cases) > 1 && len(shapes) == 0 {
		if either, ok := eitherOf(cases, wants); ok && givesAll(either, cases, wants) {
			shapes = append(shapes, either)
		}
	}
	return shapes
}

// givesAll reads a page's cases together, as a step would.
func givesAll(shape config.Field, cases []Case, wants []want) bool {
	for from, to := 0, 0; from < len(cases); from = to {
		var items []field.Match
		for ; to < len(cases) && cases[to].Doc == cases[from].Doc; to++ {
			items = append(items, field.Match{Node: cases[to].Node})
		}
		for i, got := range cases[from].Doc.Values(shape, items...) {
			if !wants[from+i].is(got) {
				return false
			}
		}
	}
	return true
}

// trials remembers which shape gave one value from a text, since a list repeats its texts. A cost below 0 is for none.
type trials map[source]option

// best returns the cheapest shape that gives a value from an element.
func (t trials) best(doc *workflow.Document, n *html.Node, w want, onlyAttributes bool) (best option, found bool) {
	for _, from := range sourcesOf(n) {
		if onlyAttributes && from.attribute == "" {
			continue
		}
		o, known := t[from]
		if !known || from.text == "" {
			gives := func(o option) bool { return w.is(doc.Values(o.shape, field.Match{Node: n})[0]) }
			options := from.whole(w)
			i := slices.IndexFunc(options, gives)
			if i < 0 {
				options = from.cut(w)
				i = slices.IndexFunc(options, gives)
			}
			if o = (option{cost: -1}); i >= 0 {
				o = options[i]
			}
			t[from] = o
		}
		if o.cost >= 0 && (!found || o.cost < best.cost) {
			best, found = o, true
		}
	}
	return best, found
}

// source is an element's text, or one of its attributes.
type source struct{ attribute, text string }

func sourcesOf(n *html.Node) []source {
	all := []source{{"", field.VisibleText(n, false)}}
	for _, a := range n.Attr {
		if holdsValue(n, a) {
			all = append(all, source{a.Key, strings.TrimSpace(a.Val)})
		}
	}
	return all
}

// cost is lowest where pages put a value on purpose.
func (s source) cost(w want) float64 {
	switch s.attribute {
	case "":
		return 0
	case "href", "src":
		if w.isLink {
			return 0
		}
		return 2
	case "content", "datetime":
		return 0.3
	case "id", "onclick", "action", "srcset":
		return 2
	}
	return 1
}

// whole returns the shapes that may give a value with no regex, the cheapest first.
func (s source) whole(w want) (options []option) {
	add := func(cost float64, shape config.Field) {
		shape.Attribute = s.attribute
		options = append(options, option{shape, cost + s.cost(w)})
	}
	if len(s.text) > len(w.text)+2*maxText {
		return nil
	}
	linking := s.attribute == "href" || s.attribute == "src"
	if !linking || w.truth != nil {
		// A type takes the first value among any words, which is less sure the more there are.
		around := min(float64(max(len(s.text)-len(w.text)-12, 0))/40, 1.5)
		for i, shape := range typesFor(w, s.text) {
			add(around+float64(i)/100, shape)
		}
	}
	switch same := w.isText && Fold(s.text) == w.folded; {
	case linking && w.isLink:
		add(0, config.Field{})
	case w.isLink && (s.attribute != "" || same) && (strings.HasPrefix(w.text, "/") || strings.Contains(w.text, "://") || !same) && strings.Contains(foldLink(s.text), linkKey(w.text)):
		add(0.1, config.Field{As: config.AsURL})
		if same {
			add(0.2, config.Field{})
		}
	case same && s.text == w.text:
		add(0.1, config.Field{})
	case same:
		add(0.2, config.Field{})
	}
	slices.SortStableFunc(options, byCost)
	return options
}

// cut returns the shapes that may give a value with a regex, the cheapest first.
func (s source) cut(w want) (options []option) {
	if len(s.text) > len(w.text)+2*maxText {
		return nil
	}
	for _, c := range cutsOf(s, w) {
		around := min(float64(len(s.text)-(c.to-c.from))/100, 1.5)
		for _, p := range patternsFor(s.text, c) {
			for i, shape := range c.types {
				shape.Attribute, shape.Regex = s.attribute, p.regex
				options = append(options, option{shape, 2 + s.cost(w) + around + c.cost + p.cost + float64(i)/2})
			}
		}
	}
	slices.SortStableFunc(options, byCost)
	return options
}

// numericDate matches a date whose order is not plain to see.
var numericDate = regexp.MustCompile(`(?:^|[^\d/.-])(\d\d?)([/.-])(\d\d?)[/.-](\d{4}|\d\d)\b`)

// typesFor returns the conversions that may make a value of a text, the likeliest first.
func typesFor(w want, text string) (types []config.Field) {
	switch {
	case w.layout != "":
		return dateTypes(w, text)
	case w.truth != nil:
		return []config.Field{{As: config.AsBoolean}}
	case w.isCurrency() && text != w.text:
		return []config.Field{{As: config.AsCurrency}}
	case w.number == nil:
		return nil
	}
	kinds := []string{config.AsNumber, config.AsPrice}
	if amount := number.FirstAmount(text); amount.Sign != "" {
		kinds = []string{config.AsPrice, config.AsNumber}
	} else if !strings.Contains(w.text, ".") && digitsOf(amount.Number) == digitsOf(w.text) {
		kinds = []string{config.AsInteger, config.AsNumber}
	}
	locales := []string{""}
	if strings.ContainsAny(text, ".,") {
		locales = append(locales, "en", "de")
	}
	for _, as := range kinds {
		for _, locale := range locales {
			types = append(types, config.Field{As: as, Locale: locale})
		}
	}
	return types
}

// dateTypes puts first the order of day and month that the example shows, since another page may not show it.
func dateTypes(w want, text string) (types []config.Field) {
	as := config.AsDateTime
	if w.layout == time.DateOnly {
		as = config.AsDate
	}
	if m := numericDate.FindStringSubmatch(text); m != nil {
		year := map[int]string{2: "%y", 4: "%Y"}[len(m[4])]
		is := func(part, layout string) bool {
			return strings.TrimLeft(part, "0") == strings.TrimLeft(w.moment.Format(layout), "0")
		}
		add := func(parts ...string) { types = append(types, config.Field{As: as, Format: strings.Join(parts, m[2])}) }
		monthFirst, dayFirst := is(m[1], "1") && is(m[3], "2"), is(m[1], "2") && is(m[3], "1")
		if monthFirst && dayFirst || dayFirst && m[2] == "." { // it shows nothing, or nothing new
			types = append(types, config.Field{As: as})
		}
		if monthFirst {
			add("%m", "%d", year)
		}
		if dayFirst {
			add("%d", "%m", year)
		}
		if is(m[1], "06") && is(m[3], "1") && is(m[4], "2") {
			add("%y", "%m", "%d")
		}
	}
	types = append(types, config.Field{As: as})
	for _, packed := range packedDates {
		if as == config.AsDate && strings.Contains(text, w.moment.Format(packed.layout)) {
			return append(types, config.Field{As: as, Format: packed.format})
		}
	}
	return types
}
