package data

// This file finds the path and the shape that give a column its values.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/spot"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/workflow"
)

const maxCandidates = 40

// Case is a JSON value, such as an item or a whole answer, and what a column must give it.
type Case struct {
	Doc  *workflow.Document
	Item any
	Want draft.Cell
}

// Column returns the best field that gives the cases their values, but for at most some misses. Of those that
// do, it prefers one that finds something in the other items.
func Column(cases []Case, others []any, misses int) (draft.Column, bool) {
	best, ok := bestFit(cases, others, misses)
	if !ok {
		return draft.Column{}, false
	}
	return best.column(cases[0].Want.Name), true
}

// candidate is a field that gives some case its value.
type candidate struct {
	leaf  leaf
	field config.Field
	cost  float64
	// hits counts the values that it gives. rival is the path of another that is as good, and differs on other items.
	hits   int
	others []any
	rival  string
}

func (c *candidate) column(name string) draft.Column {
	column := draft.Column{Name: name, Field: c.field}
	switch {
	case c.hits == 0:
		column.Doubt = fmt.Sprintf("No example has a value for %q, so it was found by its name alone.", name)
	case c.rival != "":
		column.Doubt = fmt.Sprintf("%q is read from %s, but %s fits the examples too; one more example would settle it.", name, c.leaf.path, c.rival)
	}
	return column
}

func (c *candidate) worth() float64 { return float64(min(c.hits, 1)) }

// isNamed reports whether keys alone lead to it, and no position in a list.
func (c *candidate) isNamed() bool { return !c.leaf.path.has(nth) && !c.leaf.path.has(every) }

func bestFit(cases []Case, others []any, misses int) (*candidate, bool) {
	filled := slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return !field.IsFilled(c.Want.Value) })
	if len(cases) == 0 {
		return nil, false
	} else if len(filled) == 0 {
		return byName(cases[0], others)
	}
	var all, fitting []*candidate
	for _, c := range few.Spread(filled, 3) {
		for _, found := range c.candidates(leavesOf([]any{c.Item}, true), true) {
			if !slices.ContainsFunc(all, func(known *candidate) bool { return reflect.DeepEqual(known.field, found.field) }) {
				all = append(all, found)
			}
		}
	}
	for _, c := range all {
		if missed := c.try(cases, others); missed <= misses && 2*c.hits > len(filled) {
			c.cost += 10 * float64(missed)
			fitting = append(fitting, c)
		}
	}
	if len(fitting) == 0 {
		return nil, false
	}
	slices.SortStableFunc(fitting, func(a, b *candidate) int { return cmp.Compare(a.cost, b.cost) })
	best := fitting[0]
	for _, c := range fitting[1:] {
		if best.rival == "" && c.cost < best.cost+0.5 && c.field.Selector != best.field.Selector && !reflect.DeepEqual(c.others, best.others) {
			best.rival = c.leaf.path.String()
		}
	}
	return best, true
}

// try reads the cases of one document together with the other items, which may show how dates and numbers are written.
func (c *candidate) try(cases []Case, others []any) (missed int) {
	for first := true; len(cases) > 0; first = false {
		var items []any
		for len(items) < len(cases) && cases[len(items)].Doc == cases[0].Doc {
			items = append(items, cases[len(items)].Item)
		}
		n := len(items)
		if first {
			items = append(items, others...)
		}
		values := read(cases[0].Doc, c.field, items)
		for i, one := range cases[:n] {
			switch wants := field.IsFilled(one.Want.Value); {
			case wants && spot.Same(one.Want, values[i]):
				c.hits++
			case wants || field.IsFilled(values[i]):
				missed++
			}
		}
		if cases = cases[n:]; first {
			c.others = values[n:]
		}
	}
	for _, value := range c.others {
		if !field.IsFilled(value) {
			c.cost += 1 / float64(len(c.others))
		}
	}
	return missed
}

// byName is for a column to which no example gives a value.
func byName(c Case, others []any) (*candidate, bool) {
	for _, l := range leavesOf(append([]any{c.Item}, others...), false) {
		f := l.field(c.Doc)
		if likeness(c.Want.Name, l.path) >= 1 && !field.IsFilled(read(c.Doc, f, []any{c.Item})[0]) {
			return &candidate{leaf: l, field: f}, true
		}
	}
	return nil, false
}

// likeness is 1 if a path is called as a column is, and less if it is so in part.
func likeness(name string, p path) float64 {
	name = plain(name)
	whole := plain(strings.Join(p.words(), ""))
	switch last := p.word(0); {
	case name == "" || last == "":
		return 0
	case name == last || name == whole || name == p.word(1)+last:
		return 1
	case strings.Contains(whole, name) || len(last) > 2 && strings.Contains(name, last):
		return 0.6
	}
	return 0
}

// candidates returns the fields that may give the case its value, the best first. Unless
// all is set it stops at one, and takes a value within a longer text as found.
func (c Case) candidates(leaves []leaf, all bool) (found []*candidate) {
	wants, wantsList := c.Want.Value.([]any)
	want := c.Want
	if wantsList && len(wants) > 0 {
		want.Value = wants[0]
	}
	for _, l := range leaves {
		if l.many != wantsList || len(found) >= maxCandidates || len(found) > 0 && !all {
			continue
		}
		for _, shape := range c.shapes(l, want, all) {
			f := l.field(c.Doc)
			shape.Selector, shape.Label, shape.Type = f.Selector, f.Label, f.Type
			cost := 0.1*float64(len(l.path)) + shapeCost(shape) - 3*likeness(c.Want.Name, l.path)
			if l.path.has(nth) && l.path[0].kind != nth {
				cost++
			}
			found = append(found, &candidate{leaf: l, field: shape, cost: cost})
		}
	}
	return found
}

func shapeCost(f config.Field) (cost float64) {
	if f.Regex+f.Expr != "" {
		cost += 4
	}
	if f.Format+f.Locale+f.Attribute != "" {
		cost += 0.6
	}
	return cost
}

var (
	isoDate   = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
	priceName = regexp.MustCompile(`(?i)price|cost|amount|fare|salary`)
)

// shapes returns the shapes that turn the first value of a leaf into what is wanted.
func (c Case) shapes(l leaf, want draft.Cell, inFull bool) (shapes []config.Field) {
	value := l.values[0]
	text, wantText := textOf(value), textOf(want.Value)
	if text == "" || wantText == "" {
		return nil
	}
	for _, shape := range likelyShapes(c.Doc, value, want) {
		if spot.Same(want, read(c.Doc, shape, []any{value})[0]) {
			return []config.Field{shape}
		}
	}
	if shape, ok := linkFrom(text, wantText); ok {
		return []config.Field{shape}
	}
	if _, isText := value.(string); !isText || len(text) > 5000 || !isWithin(text, wantText) {
		return nil
	} else if !inFull {
		return []config.Field{{}}
	}
	return shapesInText(c.Doc, text, want)
}

// likelyShapes returns those with no regex that are worth a try, the best first.
func likelyShapes(doc *workflow.Document, value any, want draft.Cell) (shapes []config.Field) {
	text, wantText := textOf(value), textOf(want.Value)
	_, isText := value.(string)
	_, wantsText := want.Value.(string)
	isFigure := len(text) < 100 && strings.ContainsAny(text, "0123456789")
	if wantsNumber := isNumeral(wantText) && (!wantsText || !want.Typed); wantsNumber && isText && isFigure && sharesDigits(text, wantText) {
		as := config.AsNumber // and not integer, since other items may have a fraction
		if priceName.MatchString(want.Name) || strings.ContainsAny(text, "$€£¥₹") {
			as = config.AsPrice
		}
		// Digits that are text in JSON, and not asked for as a number, are an id.
		if !wantsText || text != wantText || as == config.AsPrice || doc.Table != nil || strings.Contains(text, ".") {
			shapes = append(shapes, config.Field{As: as})
		}
	}
	switch {
	case isoDate.MatchString(wantText) && isFigure && mayBeInYear(text, wantText[:4]):
		as := config.AsDateTime
		if len(wantText) == len("2006-01-02") {
			as = config.AsDate
		}
		shapes = append(shapes, config.Field{As: as}, config.Field{As: as, Format: "%d/%m/%Y"}, config.Field{As: as, Format: "%m/%d/%Y"})
	case (wantText == "true" || wantText == "false") && len(text) < 30 && value != true && value != false:
		shapes = append(shapes, config.Field{As: config.AsBoolean})
	case strings.HasPrefix(wantText, "http") && strings.HasSuffix(wantText, strings.TrimLeft(text, "./")):
		shapes = append(shapes, config.Field{As: config.AsURL})
	case isText && strings.ContainsAny(text, "<&") && markup.MatchString(text):
		shapes = append(shapes, config.Field{Attribute: "text"})
	}
	if wantsText && want.Typed && !isText && text == wantText {
		return append(shapes, config.Field{As: config.AsText})
	} else if spot.Same(want, value) {
		return append(shapes, config.Field{})
	}
	return shapes
}

func isNumeral(text string) bool {
	return text != "" && strings.ContainsRune("-0123456789", rune(text[0])) && json.Valid([]byte(text))
}

func mayBeInYear(text, year string) bool {
	return epoch.MatchString(text) || len(text) >= 6 && strings.Contains(text, year[2:]) && len(digitsOf(text)) <= 30
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

func sharesDigits(text, number string) bool {
	return strings.Contains(digitsOf(text), strings.Trim(digitsOf(number), "0"))
}

// isWithin reports whether a text may hold a value, with no letter or digit to either side.
func isWithin(text, want string) bool {
	if isNumeral(want) && len(want) > 3 {
		return sharesDigits(text, want)
	} else if isoDate.MatchString(want) {
		return strings.Contains(text, want[:4]) && len(text) > len(want)
	}
	before, after, found := strings.Cut(strings.ToLower(text), strings.ToLower(want))
	return found && (before == "" || plain(before[len(before)-1:]) == "") && (after == "" || plain(after[:1]) == "")
}

var slug = regexp.MustCompile(`^[\w.~/-]+$`)

// linkFrom returns the shape that builds a link around an id or a slug.
func linkFrom(id, link string) (config.Field, bool) {
	at := strings.LastIndex(link, id)
	if !strings.HasPrefix(link, "http") || strings.Contains(link, "$") || at < 0 || strings.Count(link[:at]+id[:1], "/") < 3 || !slug.MatchString(id) {
		return config.Field{}, false
	}
	before, after := link[:at], link[at+len(id):]
	if !strings.ContainsAny(before[len(before)-1:]+id[:1], "/=-_") || after != "" && !strings.ContainsAny(after[:1], "/.?&") {
		return config.Field{}, false
	}
	expr := strconv.Quote(before) + " + string(value)"
	if after != "" {
		expr += " + " + strconv.Quote(after)
	}
	return config.Field{Expr: expr}, true
}

// shapesInText asks package spot how it would cut a value out of an element that has this text.
func shapesInText(doc *workflow.Document, text string, want draft.Cell) []config.Field {
	page, err := workflow.Open(workflow.Answer{
		URL: doc.URL, Text: []byte("<p>" + html.EscapeString(text)), Language: doc.Language, Markdown: doc.Markdown, Stop: doc.Stop,
	})
	if err != nil {
		return nil
	}
	shapes := spot.Shapes([]spot.Case{{Doc: page, Node: page.Find(config.Field{Selector: "p"}, page.Whole())[0].Node, Want: want}})
	return shapes[:min(len(shapes), 4)]
}
