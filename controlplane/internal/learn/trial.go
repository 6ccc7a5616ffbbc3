package learn

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/spot"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// row is a record's metadata.
type row map[string]any

func (r row) inOrder(names []string) json.RawMessage {
	members := make([]string, len(names))
	for i, name := range names {
		members[i] = draft.JSON(name) + ":" + draft.JSON(r[name])
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

// has reports whether the row has an example's values in the named columns.
func (r row) has(example draft.Example, names []string) bool {
	return !slices.ContainsFunc(example, func(c draft.Cell) bool {
		return c.Value != nil && slices.Contains(names, c.Name) && !spot.Same(c, r[c.Name])
	})
}

// trial is what a config gives on one page of its first step, and on those of the second that have been fetched.
type trial struct {
	rows      []row
	itemCount int64
	// next is the task for the list's next page, or nil.
	next       *workflow.Task
	needsClick bool
}

// try runs the plan with the code that a job runs.
func (p *plan) try(pages *pages, pg *page) (t trial, _ error) {
	job, err := p.job(config.Options{})
	if err != nil {
		return t, err
	}
	program, err := workflow.Compile(job, nil)
	if err != nil {
		return t, err
	}
	start, err := program.Start()
	if err != nil {
		return t, err
	}
	yield, err := program.Read(start[0], pg.Answer)
	if err != nil {
		return t, err
	}
	t.itemCount, t.needsClick = yield.ItemCount, yield.NeedsClick
	items := yield.Items
	for _, task := range yield.Tasks {
		if task.Next {
			t.next = &task
		} else if own := pages.at(task.URL); own != nil {
			items = append(items, itemsOn(program, task, own)...)
		}
	}
	for _, item := range items {
		value, err := jsonvalue.Parse([]byte(item.Metadata))
		if err != nil {
			return t, err
		}
		values, _ := value.(map[string]any)
		t.rows = append(t.rows, values)
	}
	return t, nil
}

func itemsOn(program *workflow.Program, task workflow.Task, pg *page) []workflow.Item {
	if pg.doc != nil {
		if yield, err := program.Read(task, pg.Answer); err == nil {
			return yield.Items
		}
	}
	yield, _ := program.Missed(task, 0)
	return yield.Items
}

// item is a row of a list, and where it leads. link is the zero URL if it leads nowhere.
type item struct {
	row
	link weburl.URL
}

// itemsOf returns every row that a list step gives on a page, whatever its key.
func itemsOf(pages *pages, s step, pg *page) ([]item, error) {
	link := "link"
	for slices.Contains(namesOf(s.columns), link) {
		link += "_"
	}
	if s.key, s.pagination = "", nil; s.link != nil {
		s.columns = append(slices.Clip(s.columns), column(link, *s.link))
	}
	seen, err := (&plan{seed: pages.seed, steps: []step{s}}).try(pages, pg)
	items := make([]item, len(seen.rows))
	for i, r := range seen.rows {
		if ref, ok := r[link].(string); ok {
			items[i].link, _ = pg.doc.Link(ref)
		}
		delete(r, link)
		items[i].row = r
	}
	return items, err
}

// settle runs a lesson on its first page, and checks its pager on the second, which it returns if it has the list's items.
func (l *lesson) settle(ctx context.Context, pages *pages, first *page) (second *page, err error) {
	list := &l.steps[0]
	if list.kind == config.StepCrawl {
		if err = l.tryGuesses(ctx, pages, first); err != nil {
			return nil, err
		} else if second, err = l.checkPager(ctx, pages, first); err != nil {
			return nil, err
		}
		l.checkKey(pages, first, second)
	}
	if l.seen, err = l.try(pages, first); err != nil {
		return nil, doesNotRun(err)
	}
	return second, nil
}

func (l *lesson) checkPager(ctx context.Context, pages *pages, first *page) (*page, error) {
	list := &l.steps[0]
	if list.pagination == nil {
		return nil, nil
	}
	seen, err := l.try(pages, first)
	switch {
	case err != nil:
		list.pagination = nil
		l.doubt("The pager is left out, since the config does not run with it: %v", err)
		return nil, nil
	case seen.needsClick && pages.method == config.MethodAuto:
		list.method = config.MethodAuto
		fallthrough
	case seen.needsClick, seen.next != nil && seen.next.Click:
		l.doubt("The next page is reached by a click in a browser, which was not tried.")
		return nil, nil
	case seen.next == nil:
		return nil, nil
	case seen.next.URL.Site() != first.Answer.URL.Site():
		list.pagination = nil
		l.doubt("The pager is left out, since it leads to another site: %s", seen.next.URL)
		return nil, nil
	}
	if l.next.IsZero() && seen.next.URL != first.Answer.URL { // a form may be sent to the page itself
		l.next = seen.next.URL
	}
	if pages.got[keyOf(*seen.next)] == nil {
		if err := pages.fetch(ctx, *list, []workflow.Task{*seen.next}); err != nil {
			return nil, err
		}
	}
	second := pages.got[keyOf(*seen.next)]
	if second.Reason == outcome.HTTPStatus(http.StatusForbidden) { // it may need the first page's cookies
		again := *seen.next
		again.After = &first.Task
		if err := pages.fetch(ctx, *list, []workflow.Task{again}); err != nil {
			return nil, err
		}
	}
	absent := second.Reason == outcome.EndOfList || second.Reason.Gone()
	if second.doc == nil && (!l.unsureOfNext || !absent) {
		l.doubt("The pager could not be checked, since %s failed: %s", seen.next.URL, second.Failure)
		return nil, nil
	}
	var after []item
	before, _ := itemsOf(pages, *list, first)
	if second.doc != nil {
		after, _ = itemsOf(pages, *list, second) // a page that the step cannot read has none
	}
	switch {
	case len(after) == 0 && l.unsureOfNext:
		list.pagination, l.next = nil, weburl.URL{}
		l.doubt("The link to %s is not taken for a pager, since it leads to none of the list's items.", seen.next.URL)
		return nil, nil
	case len(after) == 0:
		l.doubt("The next page, %s, has none of the list's items: the list may end there, or the pager may be another's.", seen.next.URL)
		return nil, nil
	case slices.EqualFunc(before, after, func(a, b item) bool { return draft.JSON(a.row) == draft.JSON(b.row) }):
		l.doubt("The next page, %s, has the same items as the first, so the list will end there.", seen.next.URL)
	}
	return second, nil
}

// checkKey drops a key that two different rows share, since a run would keep only one of them.
func (l *lesson) checkKey(pages *pages, fetched ...*page) {
	list, rows := &l.steps[0], map[string]string{}
	for _, pg := range fetched {
		if pg == nil || list.key == "" || len(l.steps) > 1 {
			return
		}
		items, _ := itemsOf(pages, *list, pg) // the run that follows reports it
		for _, it := range items {
			key, whole := draft.JSON(it.row[list.key]), draft.JSON(it.row)
			if other, taken := rows[key]; taken && other != whole && it.row[list.key] != nil {
				l.doubt("There is no key_field, since %q repeats; so an item that changes will look like a new one.", list.key)
				list.key = ""
				return
			}
			rows[key] = whole
		}
	}
}

// unmark puts plain text in the columns of Markdown. Only a function can write that, so a trial leaves their HTML there.
func (p *plan) unmark(rows []row) {
	plain := func(value any) any {
		if markup, ok := value.(string); ok {
			if root, err := html.Parse(strings.NewReader(markup)); err == nil {
				return field.VisibleText(root, false)
			}
		}
		return value
	}
	for _, s := range p.steps {
		for _, c := range s.columns {
			for _, r := range rows[:min(len(rows), maxRows)] {
				if c.Field.As == config.AsMarkdown {
					r[c.Name] = jsonvalue.MapLeaves(r[c.Name], plain)
				}
			}
		}
	}
}
