package agent

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func websitesTool() *mcp.Tool {
	return &mcp.Tool{Name: "websites", Annotations: reads("List websites"), Description: "List the stored websites, newest first. crawl, rows, search, changes and job take their names."}
}

type websitesArguments struct {
	Search string `json:"search,omitempty" jsonschema:"Text that the name or the URL must hold."`
	paging
}

// website leaves out the config, which may hold a password. It counts as untrusted since discovery names websites after pages.
type website struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	BaseURL     string `json:"base_url"`
	Status      string `json:"status"`
	LastCrawlAt string `json:"last_crawl_at,omitempty"`
}

func (w website) cutTo(n int) website {
	w.Name, w.BaseURL = cutString(w.Name, n), cutString(w.BaseURL, n)
	return w
}

func listWebsites(ctx context.Context, c call, in websitesArguments) (listing[website], error) {
	// The API numbers its pages, so a cursor is how many websites have been given.
	given, err := strconv.ParseUint(cmp.Or(in.Cursor, "0"), 10, 30)
	if err != nil {
		return listing[website]{}, argumentError("cursor: give the next_cursor of an earlier reply")
	}
	response, err := c.websites.ListWebsites(ctx, &trawlv1.ListWebsitesRequest{Search: in.Search, Page: int32(given/maxLimit) + 1, Limit: maxLimit})
	if err != nil {
		return listing[website]{}, err
	}
	left := response.GetItems()[min(int(given%maxLimit), len(response.GetItems())):]
	return list(in.paging, func(limit int32) (items []website, next string, _ error) {
		for _, w := range left[:min(int(limit), len(left))] {
			item := website{ID: w.GetId(), Name: w.GetName(), BaseURL: w.GetBaseUrl(), Status: apijson.Word(w.GetStatus())}
			if at := w.GetStatistics().GetLastCrawlAt(); at != nil {
				item.LastCrawlAt = at.AsTime().Format(time.RFC3339)
			}
			items = append(items, item)
		}
		if end := int64(given) + int64(len(items)); len(items) > 0 && end < response.GetTotal() {
			next = strconv.FormatInt(end, 10)
		}
		return items, next, nil
	})
}
