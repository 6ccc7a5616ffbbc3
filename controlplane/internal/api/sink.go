package api

import (
	"context"
	"errors"

	"github.com/trawl/trawl/controlplane/internal/sink"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// FeedSink implements WebsiteService.
func (s *WebsiteService) FeedSink(ctx context.Context, req *trawlv1.FeedSinkRequest) (*trawlv1.FeedSinkResponse, error) {
	site, err := findWebsite(ctx, s.Websites, req.Id)
	if err != nil {
		return nil, err
	}
	state, err := s.Sinks.Feed(ctx, site.Tenant, site.ID)
	if errors.Is(err, sink.ErrNoSink) {
		return nil, fault.At("id", "the website %q has no sink; add one to its config", site.Name)
	}
	return &trawlv1.FeedSinkResponse{Sink: sinkMessage(state)}, err
}

// AppendRecord appends a record's JSON line, as an export has it.
func AppendRecord(b []byte, record records.Record) []byte { return appendRecord(b, record) }

func sinkMessage(state *sink.State) *trawlv1.Sink {
	if state == nil {
		return nil
	}
	return &trawlv1.Sink{
		Table: state.Table, Behind: state.Behind, FedAt: optionalTime(state.FedAt), Rows: state.Rows, UnfitRows: state.UnfitRows,
		Error: state.Error, FailingSince: optionalTime(state.FailingSince), NextAttemptAt: optionalTime(state.NextAttemptAt),
	}
}
