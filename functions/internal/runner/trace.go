package runner

import (
	"context"
	"log/slog"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/telemetry"
)

// traceBatch counts a claim, and goes on with the lease message's trace.
func (r *run) traceBatch(ctx context.Context, lease frontier.LeaseMessage) (context.Context, trace.Span) {
	t := r.telemetry
	t.Record(telemetry.Claimed, 1, string(r.batch.Topic()))
	ctx, span := t.Span(telemetry.Continue(ctx, lease.TraceParent), "batch", trace.WithSpanKind(trace.SpanKindConsumer))
	span.SetAttributes(attribute.String("job_id", r.batch.Plan.JobID.String()), attribute.Int("urls", len(r.batch.Tasks)))
	return ctx, span
}

// traceWork is work within a span. It logs a failed attempt, and at the debug level every other.
func (r *run) traceWork(ctx context.Context, task frontier.Task, started func()) finished {
	ctx, span := r.telemetry.Span(ctx, "url")
	defer span.End()
	done := r.work(ctx, task, started)
	if span.IsRecording() {
		span.SetAttributes(
			attribute.String("job_id", r.batch.Plan.JobID.String()), attribute.String("url_id", task.URL.ID()), attribute.String("url.full", task.URL.String()),
			attribute.String("state", string(done.State)), attribute.String("reason", string(done.Reason)), attribute.Int("http.response.status_code", done.HTTPStatus),
		)
	}
	level, message := slog.LevelDebug, "worked on a URL"
	if done.State == outcome.Failed {
		level, message = slog.LevelInfo, "an attempt at a URL failed"
		span.SetStatus(codes.Error, string(done.Reason))
	}
	if r.log.Enabled(ctx, level) {
		r.log.Log(ctx, level, message, "job_id", r.batch.Plan.JobID, "url_id", task.URL.ID(), "url", task.URL.String(),
			"state", done.State, "reason", done.Reason, "http_status", done.HTTPStatus, "detail", done.Detail)
	}
	return done
}
