package discover_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/controlplane/internal/learn/discover"
	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/number"
	"github.com/trawl/trawl/shared/workflow"
)

// sites returns a set's open sites, or with TRAWL_SWEEP=held the others.
func sites[T any](set string, truth map[string]T) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(truth)), func(name string) bool { return learntest.HeldBack(set, name) != learntest.SweepsHeld() })
}

// show logs what was found, for a person to read. Of the sites that are held back it says nothing.
func show(t *testing.T, name, summary string, doc *workflow.Document, columns []draft.Column, items []field.Match) {
	t.Helper()
	if learntest.SweepsHeld() {
		return
	}
	text := name + " " + summary
	for _, c := range columns {
		f, _ := json.Marshal(c.Field)
		text += fmt.Sprintf("\n%s %.90s = %.60s", c.Name, strings.NewReplacer(`"`, "", `\u003e`, ">", "selector", "").Replace(string(f)), strings.Join(strings.Fields(fmt.Sprint(doc.Values(c.Field, items...)[len(items)/2])), " "))
	}
	t.Log(text)
}

// rowsOf returns the items in which some field matches, since a step leaves the others out.
func rowsOf(doc *workflow.Document, list draft.List) []field.Match {
	return slices.DeleteFunc(doc.Find(list.Items, doc.Whole()), func(item field.Match) bool {
		return !slices.ContainsFunc(list.Columns, func(c draft.Column) bool { return len(doc.Find(c.Field, item)) > 0 })
	})
}

func plain(value any) string {
	return strings.ToLower(strings.Join(strings.Fields(fmt.Sprint(value)), ""))
}

// A list is the labelled one if it has about as many rows, and most of the values of a labelled column.
func TestTheListsOfRealPagesAreFound(t *testing.T) {
	truth := learntest.Truth[struct{ Rows []map[string]string }](t, "lists")
	var right, columns, wanted float64
	for _, name := range sites("lists", truth) {
		rows, doc := truth[name].Rows, learntest.Open(t, "http://site.test/list/", learntest.Saved(t, "lists", name))
		list, ok := discover.List(doc)
		var items []field.Match
		if ok {
			items = rowsOf(doc, list)
		}
		got := map[string]bool{}
		for _, c := range list.Columns {
			for _, value := range doc.Values(c.Field, items...) {
				got[plain(value)] = true
			}
		}
		found := 0
		for column := range rows[0] {
			hits := 0
			for _, row := range rows {
				want := row[column]
				if link, ok := doc.Link(want); ok && column == "link" {
					want = link.String()
				}
				if got[plain(want)] {
					hits++
				}
			}
			if 10*hits >= 8*len(rows) {
				found++
			}
		}
		same := found > 0 && 10*len(items) >= 8*len(rows) && 8*len(items) <= 10*len(rows)
		if columns, wanted = columns+float64(found), wanted+float64(len(rows[0])); same {
			right++
		}
		show(t, name, fmt.Sprintf("right=%v rows %d/%d columns %d/%d %s%s key=%s", same, len(items), len(rows), found, len(rows[0]), list.Items.Selector, list.Items.XPath, list.Key), doc, list.Columns, items)
	}
	t.Logf("TOTAL %v of %d lists, %v of %v columns", right, len(sites("lists", truth)), columns, wanted)
	assert.GreaterOrEqual(t, right/float64(len(sites("lists", truth))), 0.8)
	assert.GreaterOrEqual(t, columns/wanted, 0.7)
}

func TestListsAreToldFromOtherPages(t *testing.T) {
	if !learntest.Sweeps() {
		t.Skip("set TRAWL_SWEEP to read some hundreds of pages")
	}
	truth := learntest.Truth[struct {
		URL  string
		Type string `json:"page_type"`
	}](t, "pagetypes")
	seen, listed := map[string]int{}, map[string]int{}
	for _, name := range sites("pagetypes", truth) {
		kind := truth[name].Type
		if seen[kind] == 25 {
			continue
		}
		seen[kind]++
		doc := learntest.Open(t, truth[name].URL, learntest.Saved(t, "pagetypes", name))
		if list, ok := discover.List(doc); ok {
			listed[kind]++
			items := rowsOf(doc, list)
			show(t, name, fmt.Sprintf("%s LIST %d %s%s link=%v", kind, len(items), list.Items.Selector, list.Items.XPath, list.Link != nil), doc, list.Columns, items)
		} else if kind == "product" || kind == "article" {
			show(t, name, kind+" ONE", doc, discover.Details([]*workflow.Document{doc}, nil), []field.Match{doc.Whole()})
		} else {
			show(t, name, kind+" ONE", doc, nil, nil)
		}
	}
	t.Logf("TOTAL lists %v of %v", listed, seen)
	assert.LessOrEqual(t, listed["article"]+listed["product"], 7)
	assert.GreaterOrEqual(t, listed["collection"]+listed["listing"], 42)
}

func TestAProductPageGivesItsPrice(t *testing.T) {
	if !learntest.Sweeps() {
		t.Skip("set TRAWL_SWEEP to read some dozens of pages")
	}
	truth := learntest.Truth[struct {
		URL   string
		Price []string
	}](t, "products")
	var priced, right, wrong, listed int
	for _, name := range sites("products", truth) {
		doc := learntest.Open(t, truth[name].URL, learntest.Saved(t, "products", name))
		if list, ok := discover.List(doc); ok {
			listed++
			show(t, name, "LIST "+list.Items.Selector, doc, nil, nil)
		}
		if len(truth[name].Price) == 0 {
			continue
		}
		priced++
		for _, c := range discover.Details([]*workflow.Document{doc}, nil) {
			if c.Name != "price" {
				continue
			}
			got := number.Float(fmt.Sprint(doc.Values(c.Field, doc.Whole())[0]))
			if slices.ContainsFunc(truth[name].Price, func(want string) bool { return number.Float(want) == got }) {
				right++
			} else {
				wrong++
				show(t, name, fmt.Sprint(truth[name].Price), doc, []draft.Column{c}, []field.Match{doc.Whole()})
			}
		}
	}
	t.Logf("TOTAL of %d prices %d right and %d wrong; %d of %d pages taken for lists", priced, right, wrong, listed, len(sites("products", truth)))
	assert.GreaterOrEqual(t, 10*right, 7*priced)
	assert.LessOrEqual(t, 10*listed, len(sites("products", truth)))
}
