package learn

// This file asks an API which of the guesses at its pager is right.

import (
	"context"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// tryGuesses keeps the first guess that gives other items. If none does, the list has no pager.
func (l *lesson) tryGuesses(ctx context.Context, pages *pages, first *page) error {
	list := &l.steps[0]
	if len(list.guesses) == 0 || list.pagination == nil {
		return nil
	} else if l.next.IsZero() {
		l.doubt("The list has no second page to try, so %q is only a guess at the parameter that asks for one.", parameterOf(*list.pagination))
		return nil
	}
	var tried []string
	for _, guess := range list.guesses {
		list.pagination = &guess
		next, err := l.turnPage(ctx, pages, first)
		if err != nil {
			return err
		}
		if list.unnumbered && guess.Type == "page_based" && !next.stayed {
			// Where pages count from 0, a run that began with 1 would lose the first.
			fromZero := guess
			fromZero.StartPage, list.pagination = new(0), &fromZero
			if one, err := l.turnPage(ctx, pages, first); err != nil || one.moved {
				l.next = one.url
				return err
			}
			list.pagination = &guess
		}
		if next.moved {
			l.next = next.url
			return nil
		}
		tried = append(tried, parameterOf(guess))
	}
	list.pagination, l.next = nil, weburl.URL{}
	l.doubt("Only the first page is read. The answer says that there is more, but none of these parameters gave it: %s. "+
		"Learn from a URL that has the right one, or add a pagination.", strings.Join(tried, ", "))
	return nil
}

func parameterOf(p config.Pagination) string { return p.PageParam + p.OffsetParam + p.CursorParam }

// turn is what came of asking for a list's second page.
type turn struct {
	url weburl.URL
	// moved is set if most of its items are new, and stayed if they are not. With no items, neither is.
	moved, stayed bool
}

func (l *lesson) turnPage(ctx context.Context, pages *pages, first *page) (turn, error) {
	list := l.steps[0]
	seen, _ := l.try(pages, first) // a pager that does not run leads nowhere
	if seen.next == nil {
		return turn{}, nil
	}
	if pages.got[keyOf(*seen.next)] == nil {
		if err := pages.fetch(ctx, list, []workflow.Task{*seen.next}); err != nil {
			return turn{}, err
		}
	}
	t, second := turn{url: seen.next.URL}, pages.got[keyOf(*seen.next)]
	if second.doc == nil {
		return t, nil
	}
	before, _ := itemsOf(pages, list, first)
	after, _ := itemsOf(pages, list, second) // a page that the step cannot read has none
	identity := func(it item) string {
		if list.key != "" {
			return draft.JSON(it.row[list.key])
		}
		return draft.JSON(it.row)
	}
	known, repeated := map[string]bool{}, 0
	for _, it := range before {
		known[identity(it)] = true
	}
	for _, it := range after {
		if known[identity(it)] {
			repeated++
		}
	}
	t.moved = 2*repeated < len(after)
	t.stayed = !t.moved && len(after) > 0
	return t, nil
}
