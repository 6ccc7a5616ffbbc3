package pointing

// This file has the edits of what a row is, and of which pages are read.

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/discover"
	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/list"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/controlplane/internal/learn/naming"
	"github.com/trawl/trawl/controlplane/internal/learn/pager"
	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/controlplane/internal/website/rewrite"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

// restart leaves one step of a type, which asks for its page as before and reads nothing yet.
func (e *editor) restart(kind string) {
	e.value.remove("steps", "1")
	e.value.set("steps.0", "type", kind)
	for _, key := range []string{pageFields, "output", "where"} {
		e.value.remove("steps.0", key)
	}
	e.value.remove(inStep(0, "config"), "extraction")
	e.value.remove(inStep(0, "config"), "pagination")
	e.columns, e.items = nil, nil
}

// setRows makes a list of which two picks are the same value in two rows.
func (e *editor) setRows(ctx context.Context) error {
	first, a, b := e.pages[0], e.picks[len(e.picks)-2], e.latest()
	if a.doc != first.doc || b.doc != first.doc {
		return refuse("Choose the rows on the first page.")
	}
	by, ok := itemsAround(first.doc, a.node, b.node)
	if !ok {
		return refuse("Those two are not in rows of one list. Pick a value in one row, then the same value in another.")
	}
	e.restart(config.StepCrawl)
	if e.items = find(first.doc, by, first.doc.Root); by.XPath != "" {
		e.value.set(inStep(0, "config.extraction"), "item_xpath", draft.Literal(by.XPath))
	} else {
		e.value.set(inStep(0, "config.extraction"), "item_selector", draft.Literal(by.Selector))
	}
	if found, ok := pager.Find(first.doc, e.items); ok && !found.Unsure {
		e.value.set(inStep(0, "config"), "pagination", found.Pagination)
	}
	e.picks = []pick{e.pickOf(first, a.node)}
	return e.add(ctx)
}

// itemsAround returns what finds the items of a list that has two elements in two of its rows.
func itemsAround(doc *workflow.Document, a, b *html.Node) (config.Field, bool) {
	if elem.Holds(a, b) || elem.Holds(b, a) {
		return config.Field{}, false
	}
	// Each row is at most the largest element that holds one of the two and not the other.
	rows := []*html.Node{a, b}
	for i, other := range []*html.Node{b, a} {
		for !elem.Holds(rows[i].Parent, other) {
			rows[i] = rows[i].Parent
		}
	}
	examples := []draft.Example{{{Name: "value", Value: elem.Text(a), Typed: true}}, {{Name: "value", Value: elem.Text(b), Typed: true}}}
	if learned, _, ok := list.FromExamples(doc, examples); ok {
		items := elem.Set(find(doc, learned.Items, doc.Root))
		isIn := func(n, row *html.Node) bool {
			return elem.Within(n, func(item *html.Node) bool { return items[item] && elem.Holds(row, item) })
		}
		if isIn(a, rows[0]) && isIn(b, rows[1]) {
			return learned.Items, true
		}
	}
	if found := locate.Items(doc, rows); len(found) > 0 && rows[0].Data == rows[1].Data {
		return found[0].Field, true
	}
	return config.Field{}, false
}

// oneRow reads the first page as one row, with the fields that are found on it.
func (e *editor) oneRow(context.Context) error {
	if e.pages[0].view == nil {
		return refuse("Only a page of HTML can be read as one row.")
	}
	e.restart(config.StepScrape)
	for _, c := range discover.Details([]*workflow.Document{e.pages[0].doc}, nil) {
		e.write(column{c.Name, c.Field, 0, pageFields})
	}
	return nil
}

// openItems adds a step for the pages that a pick links to, or else those of the list's link column.
func (e *editor) openItems(context.Context) error {
	listing := e.job.Steps[0]
	link, hasLink := e.link()
	switch {
	case e.opensItems() || !listing.ListsItems():
		return refuse("Only a list whose items are not opened yet can have them opened.")
	case len(e.picks) > 0:
		p := e.latest()
		if p.node = elem.Closest(p.node, "a"); p.holder != itemFields || !elem.Holds(cmp.Or(p.beside, p.root), p.node) {
			return refuse("That is not a link in one of the rows.")
		} else if err := e.addURL(p, "url", "item_url"); err != nil {
			return err
		}
		link.name, e.Column = e.Column, ""
	case !hasLink:
		return refuse("No column has the items' links. Pick one's link.")
	}
	var step object
	step.set("", "name", naming.Taken{listing.Name: true}.Claim("detail"))
	step.set("", "type", config.StepScrape)
	if listing.Method == config.MethodBrowser || listing.Method == config.MethodAuto {
		step.set("", "method", config.MethodAuto)
	}
	step.set("", "input_from", listing.Name)
	step.set("", "optional", true)
	e.value.set("steps", "1", json.RawMessage(step))
	e.value.remove(inStep(0, "output"), "key_field") // an item is now known by its page
	e.follow(link.name)
	return nil
}

// follow makes the second step ask for the address in one of the list's columns.
func (e *editor) follow(name string) {
	if before, _ := e.link(); slices.Contains(config.URLFields, name) && (before.name == name || !slices.Contains(config.URLFields, before.name)) {
		e.value.remove(inStep(1, "config"), "url")
	} else {
		e.value.set(inStep(1, "config"), "url", "${input."+name+"}")
	}
}

func (e *editor) closeItems(context.Context) error {
	if !e.opensItems() {
		return refuse("The items' pages are not opened.")
	}
	e.value.remove("steps", "1")
	e.value.remove(inStep(0, "output"), "metadata_fields")
	// Items that each have a page of their own are still known by it.
	if link, ok := e.link(); ok && int64(len(e.pages)-1) == e.pages[0].yield.ItemCount {
		e.value.set(inStep(0, "output"), "key_field", link.name)
	}
	return nil
}

// setPager follows the link that was picked, if that leads to more of the list.
func (e *editor) setPager(ctx context.Context) error {
	p := e.latest()
	control := elem.Closest(p.node, "a", "button", "input")
	if p.step != 0 || e.items == nil || control == nil {
		return refuse("Pick the link or the button that leads to the list's next page.")
	}
	found, ok := pager.At(p.doc, control)
	switch {
	case !ok:
		return refuse("No selector tells that link from the others.")
	case !found.Next.IsZero() && found.Next.Site() != p.doc.URL.Site():
		return refuse("That link leads to another site.")
	case found.Doubt != "":
		e.warnings = append(e.warnings, "Check the pager: "+found.Doubt+".")
	}
	found.Pagination.Selector = draft.Literal(found.Pagination.Selector)
	e.value.set(inStep(0, "config"), "pagination", found.Pagination)
	paged, err := openSheet(ctx, e.site, rewrite.Into(e.text, string(e.value)), nil)
	if err != nil || paged.next == nil || paged.next.Click {
		return err
	}
	second := &page{Result: sample.Result{Task: *paged.next}}
	if err := paged.fetch(ctx, impatient(paged.job, furtherTime), second); err != nil {
		return err
	} else if second.doc == nil {
		e.warnings = append(e.warnings, "The pager could not be checked, since the next page failed: "+second.Failure)
	} else if second.yield.ItemCount == 0 {
		return refuse("That link leads to %s, which has none of the list's rows.", second.Task.URL)
	}
	return nil
}

func (e *editor) dropPager(context.Context) error {
	e.value.remove(inStep(0, "config"), "pagination")
	return nil
}
