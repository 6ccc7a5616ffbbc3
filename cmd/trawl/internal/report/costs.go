package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Bill returns a table of sums, with the columns that they are grouped by, and their total.
func Bill(bill *trawlv1.SumCostsResponse) []string {
	if len(bill.GetItems()) == 0 {
		return []string{"There are no paid calls."}
	}
	rows := make([][]string, len(bill.GetItems())+1)
	for _, column := range []struct {
		title string
		cell  func(*trawlv1.CostGroup) string
	}{
		{"FROM", (*trawlv1.CostGroup).GetPeriod},
		{"WEBSITE", (*trawlv1.CostGroup).GetWebsiteName},
		{"JOB", func(g *trawlv1.CostGroup) string { return shortID(g.GetJobId()) }},
		{"SERVICE", (*trawlv1.CostGroup).GetService},
		{"CALLS", func(g *trawlv1.CostGroup) string { return number(g.GetCalls()) }},
		{"COST", func(g *trawlv1.CostGroup) string { return "$" + g.GetAmountUsd() }},
	} {
		if slices.ContainsFunc(bill.GetItems(), func(g *trawlv1.CostGroup) bool { return column.cell(g) != "" }) {
			rows[0] = append(rows[0], column.title)
			for i, g := range bill.GetItems() {
				rows[i+1] = append(rows[i+1], cmp.Or(column.cell(g), "-"))
			}
		}
	}
	return append(terminal.Table(rows), "", fmt.Sprintf("$%s in all, for %s.", bill.GetTotalUsd(), plural(bill.GetCalls(), "call")))
}

// Calls returns a table with a row for each paid call.
func Calls(calls *trawlv1.ListCostsResponse) []string {
	return table(calls.GetItems(), func(c *trawlv1.Cost) []string {
		cost := "$" + c.GetAmountUsd()
		if !c.GetSettled() {
			cost += " (reserved; no answer was seen)"
		}
		return []string{localTime(c.GetCreatedAt()), shortID(c.GetJobId()), c.GetService(), cost}
	}, "TIME", "JOB", "SERVICE", "COST")
}

// Estimate returns the cost of a million URLs, and what it was scaled from.
func Estimate(e *trawlv1.EstimateCostsResponse) []string {
	if e.GetUrls() == 0 {
		return []string{"No URL has been crawled, so there is nothing to estimate from."}
	}
	worked := duration(time.Duration(e.GetWorkerSeconds() * float64(time.Second)))
	return append(facts([][]string{
		{"A month's storage", "$" + e.GetStorageUsd()},
		{"Writes", "$" + e.GetWritesUsd()},
		{"Workers", "$" + e.GetWorkersUsd()},
		{"Providers", "$" + e.GetProvidersUsd()},
		{"A million URLs", "$" + e.GetPerMillionUrlsUsd()},
	}), "", fmt.Sprintf("Scaled from %s, which took %s in %s, and %s of workers' time.",
		plural(e.GetUrls(), "URL"), plural(e.GetBytes(), "byte"), plural(e.GetObjects(), "object"), worked))
}

// Budget returns what a job has spent, and its limits.
func Budget(b *trawlv1.Budget) []string {
	of := func(spent, limit string) string {
		if limit == "" {
			return "$" + spent + ", with no limit"
		}
		return "$" + spent + " of $" + limit
	}
	return facts([][]string{
		{"Job", b.GetJobId()},
		{"Spent", of(b.GetSpentUsd(), b.GetPerJobUsd())},
		{"Today, all jobs", of(b.GetSpentTodayUsd(), b.GetPerDayUsd())},
		{"Waiting", b.GetWaiting()},
	})
}
