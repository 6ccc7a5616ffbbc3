package sink

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/controlplane/internal/export"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/pgtable"
)

// OfWebsite describes a website's keyed export, and must come before its records are read. A run is
// believed or not when it ends, so what one that has yet to end has added or changed is held back.
func (s *Service) OfWebsite(ctx context.Context, site website.Website, layout *exportformat.Layout) (export.Keyed, error) {
	var (
		job   uuid.UUID
		ended = map[uuid.UUID]bool{}
	)
	rows, _ := s.DB.Query(ctx, `SELECT id FROM jobs WHERE website_id = $1 AND completed_at IS NOT NULL`, site.ID)
	_, err := pgx.ForEachRow(rows, []any{&job}, func() error { ended[job] = true; return nil })
	return export.Keyed{
		Head: pgtable.Head{Website: site.ID.String(), Whole: true, Open: layout.Rest},
		Held: func(r records.Record) bool { return !ended[r.JobID] && r.Change != string(outcome.ChangeUnchanged) },
	}, err
}

// OfJob describes a job's keyed export. It is whole only if the job has read all that it came to, and
// is no website's, whose other runs may have other rows.
func (s *Service) OfJob(job frontier.Job, frozen *config.Job, layout *exportformat.Layout) export.Keyed {
	keyed := export.Keyed{Head: pgtable.Head{Open: layout.Rest && frozen.Columns().Open}}
	if job.WebsiteID != nil {
		keyed.Head.Website = job.WebsiteID.String()
	} else {
		keyed.Head.Source = sourceOf(job, frozen)
	}
	if job.Status != outcome.StatusCompleted || job.Incomplete || job.Mode == config.ModeRetry {
		return keyed
	}
	// A config that was just edited has no earlier run to be held against, so an empty run may have misread the site.
	keyed.Head.Whole = keyed.Head.Source != "" && job.LastRecord > 0 && !slices.ContainsFunc(job.Tally, func(line outcome.Count) bool {
		return line.N > 0 && line.State == outcome.Failed && !line.Reason.Gone()
	})
	keyed.Gone = func(ctx context.Context, each func(uuid.UUID, time.Time) error) error {
		return s.Records.EachGoneKey(ctx, job.Num, func(key uuid.UUID) error { return each(key, *job.CompletedAt) })
	}
	return keyed
}

// sourceOf names where a job starts. Unlike its series, that outlasts a change of selectors. It is empty if it is not known.
func sourceOf(job frontier.Job, frozen *config.Job) string {
	var starts []string
	if frozen.Spider != nil {
		starts = slices.Clone(frozen.Spider.SeedURLs)
	}
	for _, step := range frozen.Steps {
		if step.InputFrom == "" && step.Config.URL != "" {
			starts = append(starts, step.Config.URL)
		}
	}
	if len(starts) == 0 && cmp.Or(frozen.SeedURL, frozen.BaseURL) == "" || frozen.Type() == config.TypeURLList {
		if job.Series == nil {
			return ""
		}
		return job.Series.String()
	}
	from, _ := json.Marshal([]any{starts, frozen.SeedURL, frozen.BaseURL, frozen.Variables, frozen.JobVariables}) // they were read from JSON
	return uuid.NewSHA1(job.TenantID, from).String()
}

// export writes the keyed export of a website's rows, with those that have gone. Their past is
// slow to read, and only a table that is being filled needs it.
func (s *Service) export(ctx context.Context, tenant, id uuid.UUID, withPast bool, w io.Writer) error {
	site, err := s.Websites.Get(ctx, tenant, id)
	if err != nil {
		return err
	}
	declared := site.Columns()
	layout := exportformat.Choice{Rows: true}.Layout(declared, "", new(fault.List))
	layout.Rest = declared.Open
	rows, source := records.WebsiteRows{Website: id, IncludeGone: true}, export.Source{Line: s.Line, Layout: &layout}
	if source.Keyed, err = s.OfWebsite(ctx, site, &layout); err != nil {
		return err
	}
	// What is held back must not add or widen a column either.
	source.Metadata = func(ctx context.Context, each func(string)) error {
		return s.Records.EachOfWebsite(ctx, rows, func(r records.Record) error {
			if !source.Keyed.Held(r) {
				each(r.Metadata)
			}
			return nil
		})
	}
	encoder, err := export.New(ctx, exportformat.Keyed, w, source)
	if err == nil {
		rows.WithPast = withPast
		err = s.Records.EachOfWebsite(ctx, rows, func(r records.Record) error { return encoder.Encode(ctx, r) })
	}
	if err == nil { // The records also run out if the website is deleted meanwhile.
		_, err = s.Websites.Get(ctx, tenant, id)
	}
	if err != nil {
		return err
	}
	return encoder.Finish(ctx)
}
