package agent

import (
	"strings"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/shared/gen/trawl/v1/trawlv1connect"
)

// Path is where a control plane serves the tools, and under which it serves [Procedures] with an agent's rights.
// A header could be dropped on the way, or be unknown to the server; a path that is unknown is refused.
const Path = "/mcp"

// Procedures returns the RPCs that the tools call.
func Procedures() []string {
	return []string{
		trawlv1connect.JobServiceCreateJobProcedure, trawlv1connect.JobServiceSubmitSeedProcedure, trawlv1connect.JobServiceTriggerWebsiteProcedure,
		trawlv1connect.JobServiceResumeJobProcedure, trawlv1connect.JobServiceCancelJobProcedure,
		trawlv1connect.JobServiceGetJobProcedure, trawlv1connect.JobServiceListJobsProcedure, trawlv1connect.JobServiceWatchJobProcedure,
		trawlv1connect.JobServiceListUrlsProcedure, trawlv1connect.JobServiceExplainUrlProcedure,
		trawlv1connect.PageServiceFetchPageProcedure, trawlv1connect.PageServiceGetPageProcedure,
		trawlv1connect.PageServiceListPagesProcedure, trawlv1connect.PageServiceListChangesProcedure,
		trawlv1connect.WebsiteServiceListWebsitesProcedure, trawlv1connect.WebsiteServiceListWebsitePagesProcedure,
		trawlv1connect.LearnServiceLearnProcedure, trawlv1connect.SearchServiceSearchProcedure,
	}
}

// Client calls the API with an agent's rights.
type Client struct {
	// OnJob, if set, is told of each job that a tool starts or resumes.
	OnJob func(id string)

	jobs     trawlv1connect.JobServiceClient
	pages    trawlv1connect.PageServiceClient
	websites trawlv1connect.WebsiteServiceClient
	learning trawlv1connect.LearnServiceClient
	index    trawlv1connect.SearchServiceClient
}

// NewClient returns a client of the control plane at base.
func NewClient(client connect.HTTPClient, base string, options ...connect.ClientOption) *Client {
	base = strings.TrimRight(base, "/") + Path
	return &Client{
		jobs:     trawlv1connect.NewJobServiceClient(client, base, options...),
		pages:    trawlv1connect.NewPageServiceClient(client, base, options...),
		websites: trawlv1connect.NewWebsiteServiceClient(client, base, options...),
		learning: trawlv1connect.NewLearnServiceClient(client, base, options...),
		index:    trawlv1connect.NewSearchServiceClient(client, base, options...),
	}
}
