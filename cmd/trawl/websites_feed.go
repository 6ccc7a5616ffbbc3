package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func (c *websitesCommand) feed() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "feed WEBSITE",
		Short:   "Bring the table of a website's sink up to date now",
		Example: "  trawl websites feed shop --allow-net 10.0.0.5",
		RunE: c.onWebsite(func(ctx context.Context, client *api.Client, id string) error {
			response, err := client.FeedSink(ctx, &trawlv1.FeedSinkRequest{Id: id})
			if failure := response.GetSink().GetError(); failure != "" {
				return fmt.Errorf("the table %s is behind: %s", response.GetSink().GetTable(), failure)
			}
			return c.answer(err, response.GetSink(), report.Sink(response.GetSink()))
		}),
	}
	c.addAllowNetFlag(cmd.Flags())
	return cmd
}

// feedSink stands in for a server, after a website's job. A failure is no fault of the crawl.
func (t *target) feedSink(ctx context.Context, client *api.Client, job *trawlv1.Job, quiet bool) {
	id := job.GetWebsiteId()
	if id == "" || t.serverURL() != "" || ctx.Err() != nil {
		return
	}
	site, err := client.GetWebsite(ctx, &trawlv1.GetWebsiteRequest{Id: id})
	sink := site.GetWebsite().GetSink()
	if sink.GetBehind() {
		var fed *trawlv1.FeedSinkResponse
		fed, err = client.FeedSink(ctx, &trawlv1.FeedSinkRequest{Id: id})
		sink = fed.GetSink()
	}
	switch again := "  trawl websites feed " + id + t.flags() + t.netFlags(); {
	case err != nil:
		t.console.Lines(fmt.Sprintf("Warning: the website's sink was not fed: %v", api.Explain(err)), "To try again:", again)
	case sink.GetError() != "":
		t.console.Lines("Warning: "+report.Sink(sink), "The next run tries again, and so does:", again)
	case sink != nil && (!quiet || sink.GetUnfitRows() > 0):
		t.console.Lines(report.Sink(sink))
	}
}
