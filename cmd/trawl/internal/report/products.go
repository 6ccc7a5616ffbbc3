package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Products returns a table with a row for each product.
func Products(list *trawlv1.ListProductsResponse) []string {
	return table(list.GetItems(), func(p *trawlv1.CatalogProduct) []string {
		var prices []string
		for _, offer := range p.GetOffers() {
			prices = append(prices, price(offer))
		}
		return []string{
			p.GetName(), p.GetProductType(), p.GetStatus(), p.GetDiscoverySource(),
			fmt.Sprint(len(p.GetAwards())), fmt.Sprint(len(p.GetSources())), fmt.Sprint(len(p.GetCandidates())), cmp.Or(strings.Join(prices, ", "), "-"),
		}
	}, "NAME", "TYPE", "STATUS", "FOUND BY", "AWARDS", "SOURCES", "CANDIDATES", "OFFERS")
}

func price(offer *trawlv1.Offer) string {
	return strings.TrimSpace(offer.GetPrice() + " " + offer.GetCurrency())
}

// Product returns all that is known of a product.
func Product(p *trawlv1.CatalogProduct) []string {
	lines := terminal.Table([][]string{
		{"Name", p.GetName()}, {"Id", p.GetId()}, {"Type", p.GetProductType()}, {"Status", p.GetStatus()},
		{"Found by", fmt.Sprintf("%s, in job %s", p.GetDiscoverySource(), shortID(p.GetJobId()))},
	})
	var values map[string]json.RawMessage
	var urls map[string][]string
	_, _ = json.Unmarshal([]byte(p.GetAttributes()), &values), json.Unmarshal([]byte(p.GetProvenance()), &urls) // the API sends objects
	lines = withTable(lines, slices.Sorted(maps.Keys(values)), func(name string) []string {
		text := string(values[name])
		_ = json.Unmarshal(values[name], &text) // which takes the quotes off a string
		return []string{name, text, strings.Join(urls[name], " ")}
	}, "ATTRIBUTE", "VALUE", "FROM")
	lines = withTable(lines, p.GetAwards(), func(a *trawlv1.Award) []string {
		year := "-"
		if a.Year != nil {
			year = fmt.Sprint(a.GetYear())
		}
		return []string{a.GetAward(), a.GetCompetition(), year, cmp.Or(a.GetCategory(), "-"), a.GetUrl()}
	}, "AWARD", "COMPETITION", "YEAR", "CATEGORY", "FROM")
	lines = withTable(lines, p.GetOffers(), func(o *trawlv1.Offer) []string {
		return []string{price(o), cmp.Or(o.GetAvailability(), "-"), localTime(o.GetSeenAt()), o.GetUrl()}
	}, "OFFER", "STOCK", "SEEN", "FROM")
	lines = withTable(lines, p.GetSources(), func(s *trawlv1.ProductSource) []string { return []string{s.GetUrl(), s.GetName()} }, "SOURCE", "AS")
	return withTable(lines, p.GetCandidates(), func(s *trawlv1.ProductSource) []string {
		return []string{s.GetUrl(), s.GetName(), s.GetDoubt()}
	}, "CANDIDATE", "AS", "DOUBT")
}

// withTable appends a blank line and a table of items, if there are any.
func withTable[T any](lines []string, items []T, row func(T) []string, head ...string) []string {
	if len(items) == 0 {
		return lines
	}
	return append(append(lines, ""), table(items, row, head...)...)
}

// Discovery returns what has come of a job's records, searches and brands.
func Discovery(d *trawlv1.Discovery) []string {
	lines := []string{"The discovery is done."}
	if !d.GetDone() {
		lines = []string{"The discovery is not done; it goes on while trawl up runs."}
	}
	lines = withTable(lines, d.GetJobs(), func(j *trawlv1.DiscoveryJob) []string {
		return []string{
			shortID(j.GetJobId()), j.GetStatus(), fmt.Sprint(j.GetCreated()), fmt.Sprint(j.GetMatched()), fmt.Sprint(j.GetUnsure()), fmt.Sprint(j.GetUnused()),
			cmp.Or(j.GetWaiting(), "-"),
		}
	}, "JOB", "STATUS", "NEW", "KNOWN", "UNSURE", "UNUSED", "WAITING FOR")
	if n := d.GetSearches(); n.GetWaiting()+n.GetAnswered()+n.GetFailed()+n.GetCancelled() > 0 {
		lines = append(lines, "", fmt.Sprintf("Searches: %d answered (%d from earlier ones), %d waiting, %d failed, %d cancelled",
			n.GetAnswered(), n.GetReused(), n.GetWaiting(), n.GetFailed(), n.GetCancelled()))
		if n.Failure != nil {
			lines = append(lines, terminal.Table([][]string{{"Failure:", n.GetFailure()}})...)
		}
	}
	return withTable(lines, d.GetBrands(), func(b *trawlv1.Brand) []string {
		return []string{b.GetName(), b.GetState(), cmp.Or(b.GetWebsiteId(), "-"), cmp.Or(b.GetDetail(), "-")}
	}, "BRAND", "STATE", "WEBSITE", "PASSED OVER")
}
