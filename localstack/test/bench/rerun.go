package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
)

// rerunSite has small pages, beside which whatever is kept for each of them weighs most.
const rerunSite = "/usr/share/doc/postgresql-doc-15/html"

// unchangedRerun crawls a site twice into one data folder, and weighs what the second run adds.
func unchangedRerun(ctx context.Context, w io.Writer, o options) error {
	if _, err := os.Stat(rerunSite); err != nil {
		return fmt.Errorf("%s is missing; run: %s", rerunSite, installHint)
	}
	site := &unvalidated{files: http.FileServer(http.Dir(rerunSite))}
	server := httptest.NewServer(site)
	defer server.Close()

	return inNewFolder(func(f folder) (err error) {
		var runs [2]result
		for i := range runs {
			if runs[i], err = embedded(o.trawl, unlimited...)(ctx, f, server.URL); err != nil {
				return err
			}
			if sent := int(site.sent.Swap(0)); runs[i].records != runs[0].records || sent < runs[0].records {
				return fmt.Errorf("run %d wrote %d records of %d responses; the first wrote %d", i+1, runs[i].records, sent, runs[0].records)
			}
		}
		first, added := runs[0], runs[1]
		added.archive, added.database = added.archive-first.archive, added.database-first.database
		t := newTable(w, "", "pages", costHeads)
		t.row("first run", first.records, first.costs())
		t.row("the rerun adds", added.records, added.costs())
		t.note("archive bytes that an unchanged rerun adds: %.1f%%", 100*float64(added.archive)/float64(first.archive))
		return t.flush()
	})
}

// unvalidated serves files with no ETag or Last-Modified, so that each request gets a whole body.
type unvalidated struct {
	files http.Handler
	sent  atomic.Int64
}

func (u *unvalidated) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	file := httptest.NewRecorder()
	u.files.ServeHTTP(file, r)
	if file.Code == http.StatusOK {
		u.sent.Add(1)
	}
	for _, name := range []string{"Content-Type", "Location"} {
		w.Header()[name] = file.Header()[name]
	}
	w.WriteHeader(file.Code)
	_, _ = file.Body.WriteTo(w)
}
