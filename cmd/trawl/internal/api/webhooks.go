package api

import (
	"context"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// FindWebhook returns the webhook that a user named by its id, the start of that, or its URL.
func (c *Client) FindWebhook(ctx context.Context, name string) (*trawlv1.Webhook, error) {
	response, err := c.ListWebhooks(ctx, &trawlv1.ListWebhooksRequest{})
	if err != nil {
		return nil, err
	}
	return pick("webhook", name, response.GetItems(), (*trawlv1.Webhook).GetUrl)
}
