package api

import (
	"context"

	"github.com/google/uuid"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Websites returns every website whose name or base URL holds search.
func (c *Client) Websites(ctx context.Context, search string) ([]*trawlv1.Website, error) {
	var all []*trawlv1.Website
	for request := (&trawlv1.ListWebsitesRequest{Page: 1, Limit: MaxLimit, Search: search}); ; request.Page++ {
		response, err := c.ListWebsites(ctx, request)
		if err != nil {
			return nil, err
		}
		if all = append(all, response.GetItems()...); int64(request.GetPage()) >= response.GetPages() {
			return all, nil
		}
	}
}

// FindWebsite returns the id of the website that a user named by its name, its id or the start of
// that. Only a whole id reaches a website that is deleted.
func (c *Client) FindWebsite(ctx context.Context, name string) (string, error) {
	if id, err := uuid.Parse(name); err == nil {
		return id.String(), nil
	}
	all, err := c.Websites(ctx, "")
	if err != nil {
		return "", err
	}
	website, err := pick("website", name, all, (*trawlv1.Website).GetName)
	return website.GetId(), err
}

// History returns every version of a website, newest first.
func (c *Client) History(ctx context.Context, id string) (all []*trawlv1.WebsiteVersion, err error) {
	request := &trawlv1.ListWebsiteHistoryRequest{Id: id, Limit: MaxLimit}
	err = EachPage(ctx, c.ListWebsiteHistory, request, &request.Cursor, func(page *trawlv1.ListWebsiteHistoryResponse) error {
		all = append(all, page.GetItems()...)
		return nil
	})
	return all, err
}
