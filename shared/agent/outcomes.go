package agent

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func outcomesTool() *mcp.Tool {
	return &mcp.Tool{Name: "outcomes", Annotations: reads("List outcomes"), Description: "List what became of each URL of a job, with the reason and its detail. " +
		"With url, tell why that one is missing. page_id is a record id, for read."}
}

type outcomesArguments struct {
	JobID  string `json:"job_id"`
	URL    string `json:"url,omitempty" jsonschema:"Explain only this URL, even if the job never met it."`
	State  string `json:"state,omitempty" jsonschema:"Only open, stored, duplicate, skipped, failed or cancelled URLs, or the links that a rule refused."`
	Reason string `json:"reason,omitempty" jsonschema:"Only this reason, such as http_404."`
	paging
}

func listOutcomes(ctx context.Context, c call, in outcomesArguments) (listing[entry], error) {
	state := apijson.FromWord[trawlv1.UrlState](in.State)
	if in.State != "" && state == trawlv1.UrlState_URL_STATE_UNSPECIFIED {
		return listing[entry]{}, argumentError("state: give open, stored, duplicate, skipped, failed, cancelled or refused")
	}
	shown := func(outcome *trawlv1.Outcome) entry {
		return entryOf(apijson.Marshal(outcome, "attempts", "depth", "step"))
	}
	return list(in.paging, func(limit int32) (items []entry, _ string, _ error) {
		if in.URL != "" {
			response, err := c.jobs.ExplainUrl(ctx, &trawlv1.ExplainUrlRequest{Id: in.JobID, Url: typedURL(in.URL)})
			if err != nil {
				return nil, "", err
			}
			return []entry{shown(response.GetOutcome())}, "", nil
		}
		response, err := c.jobs.ListUrls(ctx, &trawlv1.ListUrlsRequest{Id: in.JobID, State: state, Reason: in.Reason, Limit: limit, Cursor: in.Cursor})
		for _, outcome := range response.GetItems() {
			items = append(items, shown(outcome))
		}
		return items, response.GetNextCursor(), err
	})
}
