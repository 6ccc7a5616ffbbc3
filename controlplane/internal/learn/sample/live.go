package sample

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/controlplane/internal/store"
	"github.com/trawl/trawl/controlplane/internal/unlisted"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// Live is the Site that runs a preview job for each call, so robots.txt, rates, the address guard and
// quotas hold as for any job. Its user copies one that has the first three fields, and sets the others.
type Live struct {
	Runner   unlisted.Runner
	Launcher *launch.Launcher
	Store    *store.Store

	Tenant   uuid.UUID
	Priority int
	// Local lets the hosts that a job's config and seed name pass the address guard. It is never for a stored config.
	Local bool
	// Archived, if set, is a job of the tenant's. What its family has archived is not asked for again.
	Archived *frontier.Job
}

// Answers implements Site. It fails with a fault.List if the config cannot run.
func (l Live) Answers(ctx context.Context, cfg *config.Job, tasks []workflow.Task) ([]Result, error) {
	if len(tasks) == 0 {
		return nil, nil
	}
	job, err := l.launch(ctx, *cfg, tasks)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(tasks))
	for i, task := range tasks {
		results[i].Task = task
	}
	return results, l.Runner.Finish(ctx, job, func(job frontier.Job, _ bool) error {
		if err := l.addAnswers(ctx, job, results); err != nil {
			return err
		}
		return l.addOutcomes(ctx, job, results)
	})
}

func (l Live) launch(ctx context.Context, cfg config.Job, tasks []workflow.Task) (frontier.Job, error) {
	cfg.Mode, cfg.Sample, cfg.MaxPages, cfg.ReuseWithin, cfg.Source = config.ModePreview, &config.Sample{}, 0, 0, nil
	// An archived page sets no cookie.
	if l.Archived != nil && !slices.ContainsFunc(tasks, func(t workflow.Task) bool { return t.After != nil }) {
		cfg.Sample.Family = l.Archived.Family.String()
	}
	job := frontier.NewJob{Tenant: l.Tenant, Priority: l.Priority, Config: cfg, Input: frontier.Input{Named: l.Local, End: frontier.InputComplete}}
	if err := l.Launcher.Compile(ctx, &job); err != nil {
		return frontier.Job{}, err
	}
	job.Start = nil
	for _, task := range tasks {
		t, err := task.Opening()
		if err != nil {
			return frontier.Job{}, err
		}
		job.Start = append(job.Start, frontier.Link{Step: t.Step, URL: t.URL, Identity: t.Identity, Input: t.Input})
	}
	return l.Launcher.Create(ctx, job)
}

func (l Live) addAnswers(ctx context.Context, job frontier.Job, results []Result) error {
	for after := range job.LastRecord { // one at a time, since each holds a whole page
		records, err := l.Store.Records(ctx, job.Num, after, after+1)
		if err != nil {
			return err
		}
		for _, record := range records {
			var sampled workflow.Sampled
			if err := json.Unmarshal([]byte(record.Metadata), &sampled); err != nil {
				return err
			} else if sampled.URL == "" { // a spider's page that no step reads
				continue
			}
			answer, err := sampled.Answer()
			if err != nil {
				return err
			}
			answer.Stop = ctx.Done()
			for i := range results {
				if r := &results[i]; r.isFor(record.Step, record.URL) && (bytes.Equal(r.Task.Input, sampled.Input) || r.Task.Identity == "" && r.Answer.URL.IsZero()) {
					r.Answer = answer
				}
			}
		}
	}
	return nil
}

func (l Live) addOutcomes(ctx context.Context, job frontier.Job, results []Result) error {
	outcomes, err := l.Runner.Frontier.Outcomes(ctx, job, frontier.OutcomeFilter{Limit: 4 * len(results)}) // a spider's redirect adds one, and so does After
	for i := range results {
		r := &results[i]
		answered, found := !r.Answer.URL.IsZero(), frontier.Outcome{State: outcome.Open}
		if at := slices.IndexFunc(outcomes, func(o frontier.Outcome) bool {
			return r.isFor(o.Step, o.URL) && answered == (o.State == outcome.Stored)
		}); at >= 0 {
			found = outcomes[at]
		}
		switch r.Reason = found.Reason; {
		case answered:
		case found.State == outcome.Open:
			r.Failure = cmp.Or(found.Detail, fmt.Sprintf("no answer came within %s", unlisted.RunTime))
		default:
			r.Failure = cmp.Or(found.Detail, string(found.Reason), string(found.State))
		}
	}
	return err
}

func (r *Result) isFor(step int, url string) bool {
	u, err := weburl.Parse(url)
	return err == nil && r.Task.Step == step && r.Task.URL.Canonical() == u.Canonical()
}
