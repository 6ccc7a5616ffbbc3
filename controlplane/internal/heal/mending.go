package heal

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/controlplane/internal/heal/mend"
	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/controlplane/internal/pagework"
	"github.com/trawl/trawl/shared/jsonvalue"
)

// mend looks for a good run's rows on the pages.
func (e *exam) mend(ctx context.Context, pages sample.Live, good run) (Finding, error) {
	var result mend.Result
	err := e.pool.Run(ctx, pages, func(ctx context.Context, site sample.Site) (err error) {
		result, err = mend.Mend(ctx, site, mend.Request{Config: e.site.Config, Job: &e.job, Rows: good.remembered()})
		return err
	})
	_, bug := errors.AsType[*pagework.PanicError](err)
	switch {
	case bug: // another attempt would meet it again
		e.log.ErrorContext(ctx, "the search for a repair panicked", "website_id", e.site.ID, "error", err)
		return Finding{State: NoRepair, Message: "The search met a bug in Trawl; the server's log has the cause"}, nil
	case errors.Is(err, pagework.ErrTooSlow):
		return Finding{State: NoRepair, Message: "The search took too long: " + err.Error()}, nil
	case err != nil:
		return Finding{}, err
	case result.State == mend.Healthy:
		return healthy, nil
	case result.State == mend.Refused:
		return Finding{State: NoRepair, Message: strings.TrimSuffix(result.Message, ".")}, nil
	}
	r := &Repair{
		Tenant: e.site.Tenant, Website: e.site.ID, Version: e.site.Version, GoodJob: good.ID, Archived: pages.Archived != nil,
		Summary: strings.TrimSuffix(result.Message, "."), Proposal: proposalOf(result),
	}
	if good.ID != e.latest.ID {
		r.BrokenJob = &e.latest.ID
	}
	found := r.finding()
	found.doubtful = result.Doubtful
	return found, nil
}

func (r run) remembered() (rows []mend.Row) {
	for _, row := range r.rows {
		value, _ := jsonvalue.Parse([]byte(row.Metadata)) // what is no object has nothing to remember
		values, _ := value.(map[string]any)
		if len(values) == 0 || row.Step >= len(r.config.Steps) {
			continue
		}
		remembered := mend.Row{URL: row.URL, Step: row.Step, Values: values}
		if field := r.config.Steps[row.Step].Output.KeyField; field != "" {
			remembered.Key = gjson.Get(row.Metadata, gjson.Escape(field)).String()
		}
		rows = append(rows, remembered)
	}
	return rows
}

func proposalOf(result mend.Result) Proposal {
	p := Proposal{
		Config: result.Config, Before: listOf(result.Before), After: listOf(result.After),
		Remembered: result.Remembered, Reproduced: result.Reproduced, Dropped: result.Dropped, Warnings: result.Warnings,
	}
	for _, c := range result.Changes {
		p.Changes = append(p.Changes, Change{Path: c.Path, Before: c.Old, After: c.New})
	}
	return p
}

func listOf(rows []map[string]any) json.RawMessage {
	text, _ := json.Marshal(append([]map[string]any{}, rows...)) // they hold JSON values
	return text
}
