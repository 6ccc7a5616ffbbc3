package obtain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

// browserSource gets a page in a tab, which it owns.
type browserSource struct {
	*target
	keptTab
	// used is set once a browser makes the requests.
	used bool
}

// keptTab is an open tab, and the response that it shows.
type keptTab struct {
	tab   render.Tab
	shown *read.Body
}

// get leaves the tab open only if the list goes on by a click.
func (s *browserSource) get(ctx context.Context) (*read.Body, error) {
	if s.batch.Browser == nil {
		return nil, EscalateError{outcome.Rendered}
	}
	u := s.Task.URL
	host, err := s.batch.Host(ctx, u)
	if err != nil {
		return nil, err
	}
	if wait := time.Until(host.NoBrowserUntil); wait > 0 {
		return nil, taskerr.Fail(outcome.BrowserCrashed, fmt.Sprintf("the pages of %s keep crashing the browser, so none is rendered for another %s", u.Host(), wait.Round(time.Second)))
	}
	s.used = true
	before := s.shown
	body, err := s.chain.Render(ctx, func(ctx context.Context, pilot *polite.Pilot) (*read.Body, error) {
		pilot.Last, before = before, nil // a second try, after signing in anew, begins with a load
		return (&browsing{browserSource: s, Pilot: pilot}).run(ctx)
	})
	lost, _ := errors.AsType[*render.Error](err)
	s.batch.Learn(u.Host(), func(news *frontier.HostNews) {
		if err == nil {
			news.Rendered, news.Crashes = true, 0
		} else if lost != nil && lost.Loss == render.Crashed {
			news.Crashes++
		}
	})
	if err != nil || !slices.ContainsFunc(body.Parsed.Yield.Tasks, func(next workflow.Task) bool { return next.Click }) {
		s.close()
	}
	return body, err
}

func (s *browserSource) close() {
	if s.tab != nil {
		s.tab.Close()
		s.keptTab = keptTab{}
	}
}

// KeepTab returns nil, or what keeps the task's tab for the next page of its list, if the commit adds
// that page to the batch. Otherwise whoever gets that page clicks their way to it.
func (t *Task) KeepTab(found []frontier.Link) func(joined []frontier.Task) {
	i, shown := slices.IndexFunc(found, func(link frontier.Link) bool { return link.Keep }), t.browser.shown
	if i < 0 || shown == nil {
		return nil
	}
	batch, next := t.target.batch, found[i]
	kept := keptTab{t.browser.tab, &read.Body{URL: shown.URL, Status: shown.Status, Header: shown.Header.Clone(), At: shown.At}}
	t.browser.keptTab = keptTab{}
	return func(joined []frontier.Task) {
		for _, task := range joined {
			if task.Step == next.Step && task.URL == next.URL && bytes.Equal(task.Input, next.Input) {
				batch.keptTabs.Store(task.ID, kept)
				return
			}
		}
		kept.tab.Close()
	}
}
