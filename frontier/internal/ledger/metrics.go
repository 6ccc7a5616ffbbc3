package ledger

import (
	"context"
	"slices"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/telemetry"
)

// WebsiteDeleted is the reason given for cancelling a deleted website's jobs.
const WebsiteDeleted = "its website was deleted"

// tracedTasks is how many of a job's URLs share its trace. A store of traces refuses one much larger.
const tracedTasks = 1000

// metrics counts what a change did, once it has committed.
type metrics struct {
	*jobRows
	admission *admission

	// before is the job as it was locked.
	before  Job
	created bool
}

// observe counts a change that has committed.
func (m *metrics) observe(ended bool) {
	t, j, was := m.ledger.telemetry, &m.job, &m.before
	if m.plan == nil || j.Mode == config.ModePreview || !m.dirty && !m.announce && !m.created {
		return
	}
	site := t.Site(j.TenantID, j.WebsiteID)
	site.Record(telemetry.Pages, float64(j.LastRecord-was.LastRecord))
	site.Record(telemetry.DuplicateContent, float64(j.Duplicates-was.Duplicates))
	site.Record(telemetry.DuplicateURLs, float64(m.admission.links-m.admission.admitted))
	t.Record(telemetry.Links, float64(m.admission.links))
	t.Record(telemetry.ArchiveBytes, float64(j.Bytes-was.Bytes))
	t.Record(telemetry.ArchiveObjects, float64(j.Objects-was.Objects))
	t.Record(telemetry.WorkerTime, (j.WorkerTime - was.WorkerTime).Seconds())
	for _, reason := range m.outcomes.faults {
		site.Record(telemetry.Errors, 1, telemetry.ErrorType(reason))
	}
	m.observeURLs(site)
	if mode, seeded := seedModes[j.JobType]; seeded && m.created {
		site.Record(telemetry.SeedJobs, 1, mode)
	}
	if ended {
		m.observeEnd(site)
	}
}

var seedModes = map[string]string{config.TypeSeedTemplate: "template", config.TypeSeedAdhoc: "adhoc"}

func (m *metrics) observeURLs(site telemetry.Site) {
	t, gained := m.ledger.telemetry, slices.Clone(m.job.Tally)
	for _, line := range m.before.Tally {
		line.N = -line.N
		gained.Add(line)
	}
	for _, line := range gained {
		if line.N < 0 || line.State == outcome.Open {
			continue
		}
		t.Record(telemetry.URLs, float64(line.N), string(line.State))
		success := 1.0
		if line.State == outcome.Failed {
			success = 0
			t.Record(telemetry.DeadLetters, float64(line.N), telemetry.ErrorType(line.Reason))
		} else if line.State != outcome.Stored && line.State != outcome.Duplicate || line.Reason == outcome.SameURL {
			continue
		}
		for range line.N {
			site.Record(telemetry.SuccessRate, success, m.job.JobType)
		}
		if line.Reason == outcome.BadVariable {
			t.Record(telemetry.VariableErrors, float64(line.N))
		}
	}
}

func (m *metrics) observeEnd(site telemetry.Site) {
	j := &m.job
	site.Record(telemetry.Jobs, 1, string(j.Status), j.JobType)
	if j.Status == outcome.StatusCancelled {
		reason := "requested"
		if j.CancellationReason == WebsiteDeleted {
			reason = "website_deleted"
		}
		site.Record(telemetry.Cancellations, 1, reason)
	}
	if j.StartedAt == nil {
		return
	}
	step := ""
	if j.WebsiteID != nil { // without one, every job may bring new names
		step = j.Steps[len(j.Steps)-1].Name
	}
	site.Record(telemetry.JobDuration, j.CompletedAt.Sub(*j.StartedAt).Seconds(), step, j.JobType)
}

// TraceMessage starts the span of a message's publishing, and names it in the message. A job's first URLs go on with
// its trace; each later batch has its own, linked to the job's.
func (l Leasing) TraceMessage(ctx context.Context, msg *LeaseMessage) trace.Span {
	ctx = telemetry.Continue(ctx, msg.TraceParent)
	options := []trace.SpanStartOption{trace.WithSpanKind(trace.SpanKindProducer)}
	if msg.late {
		options = append(options, trace.WithNewRoot(), trace.WithLinks(trace.LinkFromContext(ctx)))
	}
	ctx, span := l.telemetry.Span(ctx, "publish", options...)
	span.SetAttributes(attribute.String("topic", string(msg.Topic)), attribute.Int("urls", msg.Tasks))
	msg.TraceParent = telemetry.TraceParent(ctx)
	return span
}
