package mend_test

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/heal/mend"
	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/fit"
	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/controlplane/internal/learn/list"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
)

var redesigns = map[string][]string{
	"lists":   {"rows", "rename", "wrap", "cards", "reorder", "remove", "labels pager rows", "rename wrap rows", "cards rename pager rows", "reorder remove rename labels"},
	"details": {"", "rename", "wrap cards", "remove", "rename wrap labels", "rename cards remove"},
}

// TestRedesignedSitesAreHealed takes every sixteenth open site with one seed. TRAWL_SWEEP may be "open" or "held" for all
// of those sites, and TRAWL_SEEDS the number of seeds. Only open sites are named.
func TestRedesignedSitesAreHealed(t *testing.T) {
	t.Parallel()
	sweep := os.Getenv("TRAWL_SWEEP")
	seeds, _ := strconv.Atoi(os.Getenv("TRAWL_SEEDS"))
	var mu sync.Mutex
	parts := map[string]*score{"lists": {}, "details": {}}
	t.Run("sites", func(t *testing.T) {
		for set, learn := range map[string]func(*testing.T, string, []map[string]any) (subject, bool){"lists": listSubject, "details": detailSubject} {
			truth := learntest.Truth[struct{ Rows []map[string]any }](t, set)
			for i, name := range slices.Sorted(maps.Keys(truth)) {
				if learntest.HeldBack(set, name) != (sweep == "held") || sweep == "" && i%16 != 0 {
					continue
				}
				t.Run(fmt.Sprint(set, i), func(t *testing.T) {
					t.Parallel()
					s, ok := learn(t, name, truth[name].Rows)
					for seed := 0; ok && seed < max(seeds, 1); seed++ {
						// The learned config and a positional one take turns.
						text := s.config()
						if (i+seed)%2 == 1 {
							if brittle, ok := s.positional(t); ok {
								text = brittle
							}
						}
						rows := crawl(t, text, s.pages)
						for _, kinds := range redesigns[set] {
							d := redesign{seed: uint64(crc32.ChecksumIEEE(fmt.Append(nil, name, kinds, seed))), kinds: strings.Fields(kinds)}
							outcome, fault := s.try(t, text, rows, d)
							if fault != "" && sweep == "open" {
								t.Logf("%s, %s, seed %d: %s", name, kinds, seed, fault)
							}
							mu.Lock()
							parts[set].add(outcome)
							mu.Unlock()
						}
					}
				})
			}
		}
	})
	all := *parts["lists"]
	if all.add(*parts["details"]); all == (score{}) {
		t.Skip("no site was scored")
	}
	t.Logf("lists: %v\ndetails: %v", parts["lists"], parts["details"])
	t.Logf("in all: %v", all)
	assert.GreaterOrEqual(t, float64(all.healed)/float64(all.broken), 0.9)
	assert.LessOrEqual(t, float64(all.wrong)/float64(all.proposals), 0.01)
	assert.Zero(t, all.alarms)
}

type score struct{ broken, healed, proposals, wrong, unbroken, alarms, removed, reported int }

func (s *score) add(o score) {
	*s = score{s.broken + o.broken, s.healed + o.healed, s.proposals + o.proposals, s.wrong + o.wrong,
		s.unbroken + o.unbroken, s.alarms + o.alarms, s.removed + o.removed, s.reported + o.reported}
}

func (s score) String() string {
	return fmt.Sprintf("%d of %d broken configs healed (%.1f%%), %d of %d proposals wrong (%.1f%%), %d false alarms in %d, %d of %d removed fields reported",
		s.healed, s.broken, 100*float64(s.healed)/float64(s.broken), s.wrong, s.proposals, 100*float64(s.wrong)/float64(s.proposals),
		s.alarms, s.unbroken, s.reported, s.removed)
}

// subject is a site before its redesign, and what was learned from it. Details have no items.
type subject struct {
	pages       pages
	items       config.Field
	own, shared map[string]config.Field
}

const listURL = origin + "/list/"

func example(row map[string]any) (e draft.Example) {
	for _, name := range slices.Sorted(maps.Keys(row)) {
		e = append(e, draft.Cell{Name: name, Value: row[name], Typed: true})
	}
	return e
}

// listSubject learns from two rows, and deals the page's first items onto two pages.
func listSubject(t *testing.T, name string, rows []map[string]any) (subject, bool) {
	text := learntest.Saved(t, "lists", name)
	l, _, ok := list.FromExamples(learntest.Open(t, listURL, text), []draft.Example{example(rows[0]), example(rows[len(rows)/2])})
	if !ok {
		return subject{}, false
	}
	s := subject{pages: pages{}, items: l.Items, own: map[string]config.Field{}, shared: map[string]config.Field{}}
	for _, c := range l.Columns {
		map[bool]map[string]config.Field{false: s.own, true: s.shared}[c.Shared][c.Name] = c.Field
	}
	for page, url := range []string{listURL, listURL + "?page=2"} {
		at := s.layout(t, text)
		at.items = slices.DeleteFunc(at.items, func(item *html.Node) bool { // a row of headers stays on both
			return is(item, "tr") && !slices.ContainsFunc(children(item), func(cell *html.Node) bool { return is(cell, "td") })
		})
		for _, n := range elements(at.root) { // its own pager leads to pages that were not saved
			if is(n, "a", "link") && (attribute(n, "rel") == "next" || strings.Contains(attribute(n, "href"), "page=")) && !at.holdsData(n) {
				n.Parent.RemoveChild(n)
			}
		}
		size := min((len(at.items)+1)/2, 20)
		if size < 4 {
			s.pages[url] = render(at.root)
			break
		}
		for i, item := range at.items {
			if i/size != page {
				item.Parent.RemoveChild(item)
			}
		}
		if page == 0 {
			box, current, next := element("div"), element("b"), element("a", "class", "onward", "href", listURL+"?page=2")
			current.AppendChild(&html.Node{Type: html.TextNode, Data: "1"})
			next.AppendChild(&html.Node{Type: html.TextNode, Data: "Next"})
			box.AppendChild(current)
			box.AppendChild(next)
			after := at.items[0].Parent
			for is(after, "tr", "tbody", "thead") {
				after = after.Parent
			}
			after.Parent.InsertBefore(box, after.NextSibling)
		}
		s.pages[url] = render(at.root)
	}
	return s, len(crawl(t, s.config(), s.pages)) > 0
}

// detailSubject learns from a site's two pages.
func detailSubject(t *testing.T, name string, rows []map[string]any) (subject, bool) {
	s, cases := subject{pages: pages{}, own: map[string]config.Field{}}, map[string][]fit.Case{}
	for i, row := range rows {
		url := fmt.Sprint(origin, "/item/", i+1)
		s.pages[url] = render(learntest.Open(t, url, learntest.Saved(t, "details", fmt.Sprint(name, "-", i+1))).Root)
		doc := learntest.Open(t, url, s.pages[url])
		for _, cell := range example(row) {
			cases[cell.Name] = append(cases[cell.Name], fit.Case{Doc: doc, Want: cell, Row: example(row)})
		}
	}
	for name, some := range cases {
		if column, ok := fit.Column(some, nil); ok {
			s.own[name] = column.Field
		}
	}
	return s, len(s.own) > 0
}

func (s subject) isList() bool { return s.items.Selector+s.items.XPath != "" }

func (s subject) config() string {
	step := config.Step{Name: "rows", Type: config.StepScrape, Selectors: s.own}
	whole := map[string]any{"steps": []*config.Step{&step}}
	if s.isList() {
		step.Type, step.Selectors, whole["base_url"] = config.StepCrawl, s.shared, listURL
		step.Config.Extraction = &config.Extraction{ItemSelector: s.items.Selector, ItemXPath: s.items.XPath, Fields: s.own}
		step.Config.Pagination = &config.Pagination{Type: "next_button", Selector: "a.onward"}
	} else {
		whole["urls"] = slices.Sorted(maps.Keys(s.pages))
	}
	text, _ := json.Marshal(whole)
	return string(text)
}

// positional returns a config that counts its way to each field of a list, if one gives the same rows.
func (s subject) positional(t *testing.T) (string, bool) {
	if !s.isList() {
		return "", false
	}
	at, brittle := s.layout(t, s.pages[listURL]), s
	brittle.own = maps.Clone(s.own)
	for name, f := range s.own {
		if nodes := at.fields[name]; len(nodes) > 0 && within(nodes[0], at.items[0]) && nodes[0] != at.items[0] {
			var path []string
			for n := nodes[0]; n != at.items[0]; n = n.Parent {
				path = slices.Insert(path, 0, fmt.Sprintf("*[%d]", 1+slices.Index(children(n.Parent), n)))
			}
			f.Selector, f.Label, f.XPath = "", "", "./"+strings.Join(path, "/")
			brittle.own[name] = f
		}
	}
	return brittle.config(), slices.Equal(lines(crawl(t, brittle.config(), s.pages), ""), lines(crawl(t, s.config(), s.pages), ""))
}

func (s subject) layout(t *testing.T, text string) layout {
	doc := learntest.Open(t, listURL, text)
	l, scopes := layout{root: doc.Root, fields: map[string][]*html.Node{}}, []field.Match{doc.Whole()}
	if s.isList() {
		scopes = doc.Find(s.items, doc.Whole())
		for _, item := range scopes {
			l.items = append(l.items, item.Node)
		}
	}
	find := func(fields map[string]config.Field, scopes ...field.Match) {
		for name, f := range fields {
			for _, scope := range scopes {
				found := doc.Find(f, scope)
				if !f.IsArray() {
					found = found[:min(len(found), 1)]
				}
				for _, m := range found {
					if m.Node != nil {
						l.fields[name] = append(l.fields[name], m.Node)
					}
				}
			}
		}
	}
	find(s.own, scopes...)
	find(s.shared, doc.Whole())
	return l
}

// try redesigns the site, heals the config, and crawls with what comes of it. The right rows are those from before.
func (s subject) try(t *testing.T, text string, right []mend.Row, d redesign) (o score, fault string) {
	remembered := right
	if d.has("rows") {
		s, remembered, right = s.aged(t, text, right, d)
	}
	layouts, now := map[string]layout{}, pages{}
	for url, page := range s.pages {
		layouts[url] = s.layout(t, page)
	}
	if d.has("remove") {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.own)), func(name string) bool {
			return len(s.own) < 2 || slices.ContainsFunc(slices.Collect(maps.Values(layouts)), func(l layout) bool { return !l.standsAlone(name) })
		})
		if len(names) > 0 {
			d.removed = names[d.pick("field", len(names))]
		}
	}
	for url, l := range layouts {
		now[url] = d.apply(l)
	}
	result, _ := heal(t, text, remembered, now)
	// A page may have a removed value a second time, and to read it there is not wrong.
	isRight := func(rows []mend.Row) bool {
		return slices.Equal(lines(rows, d.removed), lines(right, d.removed)) && wrongValue(rows, right) == ""
	}
	got := crawl(t, text, now)
	broken := !isRight(got)
	if result.State == mend.Proposed {
		got, o.proposals = crawl(t, result.Config, now), 1
		if fault = wrongValue(got, right); fault != "" {
			o.wrong, fault = 1, "WRONG "+fault
		}
	}
	if d.removed != "" && !slices.ContainsFunc(got, func(row mend.Row) bool { return plain(row.Values[d.removed]) != "" }) {
		o.removed = 1
		if slices.Contains(result.Dropped, d.removed) {
			o.reported = 1
		}
	}
	switch {
	case broken && isRight(got):
		o.broken, o.healed = 1, 1
	case broken:
		o.broken, fault = 1, fault+" not healed"
	case d.removed != "":
	case result.State != mend.Healthy:
		o.unbroken, o.alarms, fault = 1, 1, fault+" false alarm"
	default:
		o.unbroken = 1
	}
	if fault != "" {
		fault = fmt.Sprintf("%s (%d of %d rows, removed %q): %.170s %.300s", fault, len(got), len(right), d.removed, result.Message, fmt.Sprint(result.Changes))
	}
	require.Equal(t, result.State == mend.Proposed, result.Config != "")
	return o, fault
}

// aged returns the site as it is today, the rows of an earlier run, and today's. Each run lacks another quarter of
// the rows, so some on today's pages are new, and some remembered ones are gone.
func (s subject) aged(t *testing.T, text string, all []mend.Row, d redesign) (today subject, remembered, right []mend.Row) {
	without := func(quarter int) pages {
		site := pages{}
		for url, page := range s.pages {
			l := s.layout(t, page)
			for i, item := range slices.DeleteFunc(l.items, func(item *html.Node) bool { return !l.holdsData(item) }) {
				if i%4 == quarter%4 {
					item.Parent.RemoveChild(item)
				}
			}
			site[url] = render(l.root)
		}
		return site
	}
	today, gone := s, d.pick("rows", 4)
	today.pages = without(gone)
	remembered, right = crawl(t, text, without(gone+1+d.pick("new", 3))), crawl(t, text, today.pages)
	if len(right) == 0 || wrongValue(slices.Concat(remembered, right), all) != "" { // the rows lean on their neighbours
		return s, slices.DeleteFunc(slices.Clone(all), func(mend.Row) bool { gone++; return gone%4 == 0 }), all
	}
	return today, remembered, right
}

func plain(value any) string {
	if all, ok := value.([]any); ok {
		var text string
		for _, one := range all {
			text += plain(one)
		}
		return text
	} else if value == nil {
		return ""
	}
	return strings.Join(strings.Fields(fmt.Sprint(value)), "")
}

func lines(rows []mend.Row, without string) (all []string) {
	for _, row := range rows {
		var line string
		for _, name := range slices.Sorted(maps.Keys(row.Values)) {
			if name != without {
				line += plain(row.Values[name]) + "|"
			}
		}
		if strings.Trim(line, "|") != "" {
			all = append(all, line)
		}
	}
	slices.Sort(all)
	return all
}

// wrongValue describes a row that has values which no right row has together, or is "".
func wrongValue(rows, right []mend.Row) string {
	for _, row := range rows {
		if !slices.ContainsFunc(right, func(want mend.Row) bool {
			for name, value := range row.Values {
				if got := plain(value); got != "" && got != plain(want.Values[name]) {
					return false
				}
			}
			return true
		}) {
			return fmt.Sprintf("%.200s", fmt.Sprint(row.Values))
		}
	}
	return ""
}
