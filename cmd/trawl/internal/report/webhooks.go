package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Webhooks returns a table with a row for each webhook.
func Webhooks(hooks []*trawlv1.Webhook) []string {
	return table(hooks, func(w *trawlv1.Webhook) []string {
		return []string{shortID(w.GetId()), webhookStatus(w), shortID(cmp.Or(w.GetWebsiteId(), "all")), webhookEvents(w), w.GetUrl()}
	}, "WEBHOOK", "STATUS", "WEBSITE", "EVENTS", "URL")
}

// Webhook returns a webhook, with its secret if it has just been created.
func Webhook(w *trawlv1.Webhook) []string {
	lines := facts([][]string{
		{"Webhook", w.GetId()},
		{"Status", webhookStatus(w)},
		{"URL", w.GetUrl()},
		{"Events", webhookEvents(w)},
		{"Website", w.GetWebsiteId()},
		{"Secret", w.GetSecret()},
	})
	if w.GetSecret() != "" {
		lines = append(lines, "", "Keep the secret, to verify signatures with: it is not shown again.")
	}
	return lines
}

// Deliveries returns a table with a row for each delivery.
func Deliveries(deliveries ...*trawlv1.Delivery) []string {
	return table(deliveries, func(d *trawlv1.Delivery) []string {
		return []string{
			shortID(d.GetId()), d.GetEvent(), localTime(d.GetCreatedAt()), apijson.Word(d.GetStatus()), fmt.Sprint(d.GetAttempts()),
			cmp.Or(localTime(d.GetNextAttemptAt()), "-"), d.GetError(),
		}
	}, "DELIVERY", "EVENT", "RAISED", "STATUS", "ATTEMPTS", "NEXT ATTEMPT", "ERROR")
}

func webhookStatus(w *trawlv1.Webhook) string {
	if w.GetDisabled() {
		return "disabled"
	}
	return "active"
}

func webhookEvents(w *trawlv1.Webhook) string { return cmp.Or(strings.Join(w.GetEvents(), ","), "all") }
