package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/config"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// steps returns, for a workflow, what each step read and how often each of its fields had a value.
func steps(job *trawlv1.Job) []string {
	if !slices.ContainsFunc(job.GetSteps(), func(step *trawlv1.StepReport) bool { return len(step.GetFields()) > 0 }) {
		return nil
	}
	var lines []string
	for _, step := range job.GetSteps() {
		progress := step.GetProgress()
		if step.GetName() == config.OnwardName { // the tally has its pages
			continue
		}
		line := fmt.Sprintf("Step %s: %s from %s", step.GetName(), plural(step.GetItems(), "item"), plural(progress.GetProcessedUrls(), "URL"))
		if progress.GetFailedUrls() > 0 {
			line += ", " + number(progress.GetFailedUrls()) + " failed"
		}
		lines = append(lines, line)
		if step.GetItems() > 0 {
			lines = append(lines, indent(fillRates(step))...)
		}
	}
	return lines
}

func fillRates(step *trawlv1.StepReport) []string {
	var rows [][]string
	for _, field := range step.GetFields() {
		remark := ""
		isOwn := func(u *trawlv1.Unconverted) bool {
			return u.GetField() == field.GetName() || strings.HasPrefix(u.GetField(), field.GetName()+".")
		}
		if filled := field.GetFilled(); filled == 0 && !slices.ContainsFunc(step.GetUnconverted(), isOwn) {
			remark = matchedNothing
		} else if filled < step.GetItems() {
			remark = "missing in " + number(step.GetItems()-filled)
		}
		rows = append(rows, []string{field.GetName(), fmt.Sprintf("%4s", percent(field.GetFillRate())), remark})
	}
	lines := terminal.Table(rows)
	for _, u := range step.GetUnconverted() {
		lines = append(lines, u.GetField()+": "+notConverted(u))
	}
	return lines
}

func notConverted(u *trawlv1.Unconverted) string {
	return fmt.Sprintf(`%s not converted, such as "%s": %s`, plural(u.GetCount(), "value"), terminal.Excerpt(u.GetExample(), valueWidth), u.GetWhy())
}

// percent keeps 0% for none and 100% for all.
func percent(share float64) string {
	rounded := math.Round(share * 100)
	if share > 0 && share < 1 {
		rounded = min(max(rounded, 1), 99)
	}
	return fmt.Sprintf("%.0f%%", rounded)
}

func drift(job *trawlv1.Job) []string {
	var lines []string
	for _, d := range job.GetDrift() {
		lines = append(lines, "Drift: "+d.GetMessage())
	}
	return lines
}
