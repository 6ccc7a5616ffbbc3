package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/outcome"
)

// outcomeRow has columns of a fixed width, since a job's URLs are listed as they arrive.
const outcomeRow = "%-9s  %-21s  %5v  %s"

// OutcomeHeader returns the heading for the lines of [Outcome].
func OutcomeHeader() string { return fmt.Sprintf(outcomeRow, "STATE", "REASON", "DEPTH", "URL") }

// Outcome returns a line on what became of a URL.
func Outcome(o *trawlv1.Outcome) string {
	url := o.GetUrl()
	if o.GetLine() > 0 && o.GetReason() == string(outcome.InvalidURL) {
		url += fmt.Sprintf(" (line %d: %s)", o.GetLine(), o.GetDetail())
	} else if o.GetLine() > 0 {
		url += fmt.Sprintf(" (line %d)", o.GetLine())
	}
	return fmt.Sprintf(outcomeRow, State(o.GetState()), cmp.Or(o.GetReason(), "-"), o.GetDepth(), url)
}

// Why tells in plain words what happened to a URL, and then the facts behind that.
func Why(o *trawlv1.Outcome) []string {
	verdict := cmp.Or(map[trawlv1.UrlState]string{
		trawlv1.UrlState_URL_STATE_OPEN:      "is waiting for its turn",
		trawlv1.UrlState_URL_STATE_STORED:    "was stored",
		trawlv1.UrlState_URL_STATE_DUPLICATE: "is a duplicate",
		trawlv1.UrlState_URL_STATE_SKIPPED:   "was skipped",
		trawlv1.UrlState_URL_STATE_FAILED:    "failed",
		trawlv1.UrlState_URL_STATE_CANCELLED: "was cancelled",
		trawlv1.UrlState_URL_STATE_REFUSED:   "was kept out of the job",
		trawlv1.UrlState_URL_STATE_UNSEEN:    "has not come up in the job",
	}[o.GetState()], State(o.GetState()))
	if o.GetDetail() != "" {
		verdict += ": " + o.GetDetail()
	}
	facts := slices.DeleteFunc([][]string{
		{"Reason", o.GetReason()},
		{"Advice", cmp.Or(remedy(o.GetReason()), overrides[outcome.Reason(o.GetReason())])},
		{"HTTP status", fmt.Sprint(o.GetHttpStatus())},
		{"Attempts", fmt.Sprint(o.GetAttempts())},
		{"Line", fmt.Sprint(o.GetLine())},
		{"Found on", o.GetParentUrl()},
		{"Depth", fmt.Sprint(o.GetDepth())},
		{"Record", o.GetPageId()},
	}, func(fact []string) bool { return fact[1] == "" || fact[1] == "0" })
	return append([]string{o.GetUrl() + " " + verdict}, indent(terminal.Table(facts))...)
}
