package record

// A better reading of a page is no change of it. So a page that was last read by another release, or
// with other content selectors, is compared with what today's reader makes of its archived response.

import (
	"context"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/shared/version"
	"github.com/trawl/trawl/shared/workflow"
)

// reader tells this way of reading from others. It is never 0.
func (r *Recorder) reader() int64 {
	return int64(xxh3.HashString(version.Number+read.JSONText(r.Plan.Config.Content)) | 1)
}

// MustReread reports whether a reading's items cannot be compared with their last records as those stand.
func (r *Recorder) MustReread(body *read.Body, reading *read.Reading) bool {
	return len(reading.Items) > 0 && !body.Replayed() && !body.Kind.IsFile && r.Task.Prior != nil && r.Task.Prior.Reader != r.reader()
}

// Reread marks those of the records made of a body's items that the prior response gives too.
func (r *Recorder) Reread(ctx context.Context, prior, body *read.Body, items []workflow.Item, made []frontier.Item) {
	prior.At = r.Task.Prior.FetchedAt
	before, carried := r.sightings(prior), r.Program.Carried(r.StepTask())
	var unmarked map[string]records.Sighting
	if body.Rendered != "" && r.Task.Prior.Reader == 0 { // that archive has no frames, and hides nothing
		plain := *body
		plain.IgnoreMarks, plain.Source = true, prior.Source
		plain.Parsed = r.Parse(ctx, &plain)
		unmarked = r.sightings(&plain)
		plain.Release()
	}
	for i, item := range items {
		last, known := before[item.Key]
		if plain, ok := unmarked[item.Key]; known && (r.sighting(body, item).SameAs(last) || ok && plain.SameAs(last)) {
			fields := slices.Collect(maps.Keys(gjson.Parse(item.Metadata).Map()))
			made[i].Reread = &records.Reread{Response: r.Task.Prior.ID, Fields: slices.DeleteFunc(fields, carried)}
		}
	}
}

// sightings returns a parsed body's items by their keys, or none if it cannot be read.
func (r *Recorder) sightings(body *read.Body) map[string]records.Sighting {
	found := map[string]records.Sighting{}
	if reading, err := r.Read(body); err == nil && body.Parsed.Err == nil {
		for _, item := range reading.Items {
			found[item.Key] = r.sighting(body, item)
		}
	}
	return found
}

func (r *Recorder) sighting(body *read.Body, item workflow.Item) records.Sighting {
	understood, _ := r.Insight(body, item)
	return records.Sighting{
		Item: &frontier.Item{Title: item.Title, Content: item.Content, Metadata: item.Metadata, Insight: read.JSONText(understood)}, FetchedAt: body.At,
	}
}
