package report

import (
	"strconv"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Keys returns a table with a row for each API key.
func Keys(keys []*trawlv1.ApiKey) []string {
	rows := [][]string{{"PREFIX", "NAME", "SCOPE", "CREATED", "REVOKED"}}
	for _, k := range keys {
		revoked := "-"
		if k.GetRevokedAt() != nil {
			revoked = localTime(k.GetRevokedAt())
		}
		rows = append(rows, []string{k.GetPrefix(), k.GetName(), apijson.Word(k.GetScope()), localTime(k.GetCreatedAt()), revoked})
	}
	return terminal.Table(rows)
}

// Tenants returns a table of each tenant's limits and use.
func Tenants(tenants ...*trawlv1.Tenant) []string {
	limit := func(n int64) string {
		if n == 0 {
			return "no limit"
		}
		return strconv.FormatInt(n, 10)
	}
	rows := [][]string{{"NAME", "REQUESTS/S", "FETCHES/MIN", "DAILY URLS", "URLS TODAY"}}
	for _, t := range tenants {
		rows = append(rows, []string{
			t.GetName(), limit(int64(t.GetRequestsPerSecond())), limit(int64(t.GetFetchesPerMinute())),
			limit(t.GetDailyUrls()), strconv.FormatInt(t.GetUrlsToday(), 10),
		})
	}
	return terminal.Table(rows)
}
