package ledger

import (
	"cmp"
	"context"
	"strings"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// store closes a task that reached a page. In a spider the page is stored only if no other URL
// has led to it: the task of its final URL keeps the record's number, whoever got there first.
func (c *change) store(t *task, r *Result) {
	final := c.finalTask(t, r.FinalURL)
	if r.Detour && final != t {
		c.statements.Queue(`UPDATE tasks SET detour = true WHERE id = $1`, t.ID)
	}
	if final.Record != 0 {
		detail := storedByRedirect
		if final != t {
			detail = "it redirects to " + final.URL + ", which is already stored"
		}
		t.Record = final.Record
		c.setState(t, outcome.Duplicate, outcome.SameFinalURL, detail)
		return
	}
	detail := r.Detail
	if !r.FinalURL.IsZero() {
		detail = strings.TrimPrefix(detail+"; it redirects to "+r.FinalURL.String(), "; ")
	}
	c.setState(t, outcome.Stored, cmp.Or(r.Reason, outcome.Fetched), detail)
	c.reap(t, final.Key, r)
	final.Record = t.Record
	// A retry starts again from a page that lacks a document, and a re-extraction from a submitted one.
	if !c.logLostDocuments(t, r.Items) && !t.submitted() {
		t.Input = nil
	}
	c.touch(final)
	if c.plan.Config.Final(t.Step) {
		c.job.Pages++
	}
}

// finalTask returns the task that stands for the page on which t ended, and adds one if need be.
func (c *change) finalTask(t *task, finalURL weburl.URL) *task {
	key := c.pageKey(t, finalURL)
	final := c.byKey[key]
	if final == t {
		return t
	}
	if final == nil {
		final = c.add(&task{Key: key, Kind: KindPage, URL: finalURL.String(), Host: finalURL.Host()})
	}
	if final.State == "" || final.State == outcome.Refused {
		final.ParentURL, final.Depth = t.URL, t.Depth // a link that was refused is no path to it
		c.setState(final, outcome.Alias, outcome.Fetched, "it was reached by a redirect from "+t.URL)
	}
	t.Target = final.ID
	c.shorten(final, t.Depth, t.URL)
	return final
}

// pageKey returns what the page on which t ended is known by. Only a spider goes by the final URL.
func (c *change) pageKey(t *task, finalURL weburl.URL) key {
	if finalURL.IsZero() || c.plan.Scope == nil {
		return t.Key
	}
	return keyOf(KindPage, finalURL.Canonical())
}

// Recorded reports whether a spider has already stored the page at u.
func (l *Ledger) Recorded(ctx context.Context, plan *Plan, u weburl.URL) (recorded bool, err error) {
	err = l.db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM tasks WHERE job = $1 AND key = $2 AND record <> 0)`,
		plan.Num, keyOf(KindPage, u.Canonical())).Scan(&recorded)
	return recorded, err
}
