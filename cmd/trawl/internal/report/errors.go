package report

import (
	"cmp"
	"fmt"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Errors returns a table with a row for each failed attempt.
func Errors(log *trawlv1.ListErrorsResponse) []string {
	return table(log.GetItems(), func(e *trawlv1.LoggedError) []string {
		attempt := fmt.Sprint(e.GetAttempt())
		if e.GetFinal() {
			attempt += ", last"
		}
		return []string{
			localTime(e.GetCreatedAt()), cmp.Or(shortID(e.GetJobId()), "-"), cmp.Or(e.GetWebsiteName(), "-"), e.GetType(), cmp.Or(e.GetTier(), "-"), attempt,
			cmp.Or(e.GetUrl(), "-"), e.GetMessage(),
		}
	}, "TIME", "JOB", "WEBSITE", "TYPE", "TIER", "ATTEMPT", "URL", "MESSAGE")
}

// Alerts returns a table with a row for each alert.
func Alerts(alerts *trawlv1.ListAlertsResponse) []string {
	return table(alerts.GetItems(), func(a *trawlv1.Alert) []string {
		return []string{localTime(a.GetCreatedAt()), cmp.Or(a.GetWebsiteName(), "-"), cmp.Or(shortID(a.GetJobId()), "-"), a.GetMessage()}
	}, "TIME", "WEBSITE", "JOB", "ALERT")
}
