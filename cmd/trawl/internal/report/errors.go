package report

import (
	"cmp"
	"fmt"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Errors returns a table with a row for each failed attempt.
func Errors(log *trawlv1.ListErrorsResponse) []string {
	rows := [][]string{{"TIME", "JOB", "WEBSITE", "TYPE", "TIER", "ATTEMPT", "URL", "MESSAGE"}}
	for _, e := range log.GetItems() {
		attempt := fmt.Sprint(e.GetAttempt())
		if e.GetFinal() {
			attempt += ", last"
		}
		rows = append(rows, []string{
			localTime(e.GetCreatedAt()), cmp.Or(shortID(e.GetJobId()), "-"), cmp.Or(e.GetWebsiteName(), "-"), e.GetType(), cmp.Or(e.GetTier(), "-"), attempt,
			cmp.Or(e.GetUrl(), "-"), e.GetMessage(),
		})
	}
	return terminal.Table(rows)
}

// Alerts returns a table with a row for each alert.
func Alerts(alerts *trawlv1.ListAlertsResponse) []string {
	rows := [][]string{{"TIME", "WEBSITE", "JOB", "ALERT"}}
	for _, a := range alerts.GetItems() {
		rows = append(rows, []string{localTime(a.GetCreatedAt()), cmp.Or(a.GetWebsiteName(), "-"), cmp.Or(shortID(a.GetJobId()), "-"), a.GetMessage()})
	}
	return terminal.Table(rows)
}
