package ledger

// A document that cannot be stored does not fail its page. This file accounts for it all the same.

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/outcome"
)

// lostDocuments returns the documents of a record that failed, its screenshot among them. One that
// robots.txt forbids was skipped.
func lostDocuments(list, screenshot string) (lost []Document) {
	for _, text := range []string{list, "[" + screenshot + "]"} {
		if strings.Contains(text, `"reason"`) {
			var documents []Document
			_ = json.Unmarshal([]byte(text), &documents) // it was marshalled from the same type
			lost = append(lost, documents...)
		}
	}
	return slices.DeleteFunc(lost, func(d Document) bool { return d.state() != outcome.Failed })
}

func (d Document) state() outcome.State {
	switch d.Reason {
	case "":
		return outcome.Stored
	case outcome.RobotsDisallowed, outcome.NotArchived:
		return outcome.Skipped
	}
	return outcome.Failed
}

// logLostDocuments reports whether a task's items had any.
func (ol *outcomeLog) logLostDocuments(t *task, items []records.Item) (lost bool) {
	for _, item := range items {
		for _, d := range lostDocuments(item.Documents, item.Screenshot) {
			ol.log.taskf(t, levelError, "Failed the document %s of %s: %s", d.URL, t.URL, d.Detail)
			lost = true
		}
	}
	return lost
}

// sumUpLostDocuments warns once, as a job completes, of all the documents that it lacks.
func (f *finisher) sumUpLostDocuments(ctx context.Context) error {
	var (
		d, first Document
		lost     int
		advice   string
	)
	rows, _ := f.tx.Query(ctx, `SELECT url, reason, detail FROM documents WHERE job = $1 AND reason <> ''`, f.job.Num)
	_, err := pgx.ForEachRow(rows, []any{&d.URL, &d.Reason, &d.Detail}, func() error {
		if d.state() == outcome.Failed {
			first, lost = d, lost+1
			if d.Reason != outcome.TooLarge {
				advice = ". A retry of the job fetches them again"
			}
		}
		return nil
	})
	if lost > 0 {
		f.log.warnf("Documents that could not be stored: %d, such as %s (%s)%s", lost, first.URL, first.Detail, advice)
	}
	return err
}
