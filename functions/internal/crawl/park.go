package crawl

import (
	"bytes"
	"slices"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/runner"
	"github.com/trawl/trawl/functions/render"
)

// parked is a tab that is one click from a task's page.
type parked struct {
	tab   render.Tab
	shown *polite.Reply
}

// park keeps the task's tab for the next page of its list, if the commit adds that page to the
// batch. Otherwise whoever gets that page clicks their way to it.
func (t *pageTask) park(done *runner.Done) {
	i := slices.IndexFunc(done.Found, func(link frontier.Link) bool { return link.Keep })
	if i < 0 || t.shown == nil {
		return
	}
	w, next, kept := t.worker, done.Found[i], parked{t.tab, &polite.Reply{URL: t.shown.URL, Status: t.shown.Status, Header: t.shown.Header.Clone(), At: t.shown.At}}
	t.tab = nil
	done.Settled = func(joined []frontier.Task) {
		for _, task := range joined {
			if task.Step == next.Step && task.URL == next.URL && bytes.Equal(task.Input, next.Input) {
				w.parked.Store(task.ID, kept)
				return
			}
		}
		kept.tab.Close()
	}
}

// unpark takes the tab that was kept for the task, if there is one.
func (t *pageTask) unpark() {
	if kept, ok := t.parked.LoadAndDelete(t.task.ID); ok {
		t.tab, t.shown = kept.(parked).tab, kept.(parked).shown
	}
}
