package learn

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trawl/trawl/controlplane/internal/learn/data"
	"github.com/trawl/trawl/controlplane/internal/learn/discover"
	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

// thinPage is the most characters of main text on a page that seems to be still waiting for its content.
const thinPage = 300

// explore learns a page with no examples. Finding nothing is no error.
func explore(ctx context.Context, pages *pages, first *page) (*lesson, error) {
	l := findRows(pages, first)
	if l == nil && first.isHTML() {
		_, text := first.Answer.Plain()
		if rendered, err := pages.render(ctx, utf8.RuneCountInString(text) < thinPage, first); err != nil {
			return nil, err
		} else if rendered {
			l = findRows(pages, first)
		}
	}
	if l == nil {
		return explorePage(pages, first), nil
	}
	if err := l.exploreDetails(ctx, pages, first); err != nil {
		return nil, err
	}
	_, err := l.settle(ctx, pages, first)
	return l, err
}

// findRows returns the first way of reading a page that gives rows when it is run, or nil.
func findRows(pages *pages, pg *page) *lesson {
	runs := func(l *lesson) bool {
		items, err := itemsOf(pages, l.steps[0], pg)
		return err == nil && len(items) > 0
	}
	if pg.isHTML() {
		if list, ok := discover.List(pg.doc); ok {
			if l := listLesson(pages.seed, pg, list); runs(l) {
				return l
			}
		}
	}
	if found, _, ok := data.Learn(pg.doc, nil); ok {
		if l := dataLesson(pages.seed, pg, found); runs(l) {
			if l.next.IsZero() && pg.isHTML() {
				l.next = nextOf(pg)
			}
			return l
		}
	}
	return nil
}

// explorePage learns a page that has no list.
func explorePage(pages *pages, pg *page) *lesson {
	s := bareStep(pg.method)
	if pg.isHTML() {
		s.columns = discover.Details([]*workflow.Document{pg.doc}, nil)
	}
	l := pageLesson(pages.seed, pg, s)
	var err error
	if l.seen, err = l.try(pages, pg); err != nil || len(s.columns) == 0 || len(l.seen.rows) == 0 {
		l.steps = nil
		l.doubt("No list and no fields were found on the page. Give a row of it as an example, or learn from a page that lists items.")
		return l
	}
	l.doubt("No list was found, so the config reads one page like this as one row. If it has a list, give a row of it as an example.")
	return l
}

// exploreDetails adds a second step if the items' own pages say more, and no row would be lost by it.
// Data has its fields already, so its links are not followed.
func (l *lesson) exploreDetails(ctx context.Context, pages *pages, first *page) error {
	list, site := &l.steps[0], first.Answer.URL.Site()
	if list.link == nil || list.response != nil || !first.isHTML() {
		return nil
	}
	list.showLink()
	items, err := itemsOf(pages, *list, first)
	if err != nil {
		return err
	}
	linkless, repeated := lostByLinks(items)
	if linkless+repeated > 0 || slices.ContainsFunc(items, func(it item) bool { return it.link.Site() != site }) {
		l.doubt("The items' own pages are not read, since not every item has one of its own on this site. To read them, give an example with a value from one.")
		return nil
	}
	linked, err := pages.get(ctx, addSampleLinks(nil, items, site)...)
	if err != nil {
		return err
	}
	var docs []*workflow.Document
	for _, pg := range linked {
		// Links that all lead to one page, such as the home page, are dead too.
		if pg.isHTML() && !slices.ContainsFunc(append(linked[:len(linked):len(linked)], first), pg.endsAs) {
			docs = append(docs, pg.doc)
		}
	}
	if len(docs) == 0 {
		l.doubt("The items' own pages are not read, since none that was tried is a page of its own. %s", linked[0].trouble())
		return nil
	}
	s := bareStep(methodFor(linked))
	s.columns = slices.DeleteFunc(discover.Details(docs, list.columns), func(c draft.Column) bool {
		return slices.Contains(namesOf(list.columns), c.Name) || slices.Contains(config.URLFields, c.Name)
	})
	if len(s.columns) > 0 {
		l.addDetails(s, items)
		l.dropTeasers(pages, first)
	}
	return nil
}

// dropTeasers leaves out a list's text if the content of each item's own page starts with it.
func (l *lesson) dropTeasers(pages *pages, first *page) {
	seen, _ := l.try(pages, first) // the run that follows reports it
	l.unmark(seen.rows)
	list := &l.steps[0]
	list.columns = slices.DeleteFunc(list.columns, func(c draft.Column) bool {
		return len(seen.rows) > 1 && slices.Contains([]string{"description", "summary", "text"}, c.Name) && !slices.ContainsFunc(seen.rows, func(r row) bool {
			teaser, _ := r[c.Name].(string)
			content, _ := r["content"].(string)
			return teaser == "" || !strings.HasPrefix(content, teaser)
		})
	})
}

func (p *page) endsAs(other *page) bool {
	return p != other && other.doc != nil && p.Answer.URL.Canonical() == other.Answer.URL.Canonical()
}

// trouble says why a page is of no use, or nothing.
func (p *page) trouble() string {
	if p.Failure == "" {
		return ""
	}
	return p.Task.URL.String() + " failed: " + p.Failure
}

// showLink makes the items' link a column, unless one has it or its name.
func (s *step) showLink() {
	if !slices.ContainsFunc(s.columns, s.isLink) && !slices.Contains(namesOf(s.columns), "url") {
		s.columns = append(s.columns, column("url", *s.link))
	}
}
