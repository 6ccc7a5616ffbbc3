package agent

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"google.golang.org/protobuf/types/known/timestamppb"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func searchTool() *mcp.Tool {
	return &mcp.Tool{Name: "search", Annotations: reads("Search what was crawled"), Description: "Find the pages and items that Trawl has stored by their title, text, fields and documents, " +
		"best first, with snippets. It does not search the web: crawl a site first. read gives a hit's whole text."}
}

type searchArguments struct {
	Query   string `json:"query" jsonschema:"Words that must all be there, with \"a phrase\", -excluded, and this or that."`
	Website string `json:"website,omitempty" jsonschema:"Only this stored website, by name or id."`
	JobID   string `json:"job_id,omitempty" jsonschema:"Only what this job read."`
	Host    string `json:"host,omitempty"`
	Lang    string `json:"lang,omitempty" jsonschema:"Only this language, such as de."`
	Since   string `json:"since,omitempty" jsonschema:"Only what was fetched since a time, such as 2026-01-31T00:00:00Z."`
	paging
}

type hit struct {
	RecordID    string `json:"record_id"`
	URL         string `json:"url"`
	Title       string `json:"title"`
	Snippet     string `json:"snippet"`
	DocumentURL string `json:"document_url,omitempty" jsonschema:"Set if the snippet is from one of the record's documents. Give it to read for that one's text."`
}

func (h hit) cutTo(n int) hit {
	return hit{h.RecordID, cutString(h.URL, n), cutString(h.Title, n), cutString(h.Snippet, n), cutString(h.DocumentURL, n)}
}

type hits struct {
	Total  int32 `json:"total"`
	Capped bool  `json:"capped,omitempty" jsonschema:"There are more matches than total. Narrow the search."`
	Behind int64 `json:"behind,omitempty" jsonschema:"How many records are not indexed yet. Search again to cover more."`
	listing[hit]
}

func search(ctx context.Context, c call, in searchArguments) (out hits, err error) {
	request := &trawlv1.SearchRequest{Q: in.Query, Website: in.Website, JobId: in.JobID, Host: in.Host, Lang: in.Lang, Cursor: in.Cursor}
	if in.Since != "" {
		since, err := time.Parse(time.RFC3339, in.Since)
		if err != nil {
			return out, argumentError("since: give a time such as 2026-01-31T00:00:00Z")
		}
		request.Since = timestamppb.New(since)
	}
	out.listing, err = list(in.paging, func(limit int32) (items []hit, _ string, _ error) {
		request.Limit = limit
		response, err := c.index.Search(ctx, request)
		out.Total, out.Capped, out.Behind = response.GetTotal(), response.GetCapped(), response.GetBehind()
		for _, h := range response.GetItems() {
			items = append(items, hit{h.GetId(), h.GetUrl(), h.GetTitle(), h.GetSnippet(), h.GetDocument().GetUrl()})
		}
		return items, response.GetNextCursor(), err
	})
	return out, err
}
