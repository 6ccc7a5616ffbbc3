package report

import (
	"fmt"
	"slices"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Jobs returns a table with a row for each job.
func Jobs(jobs []*trawlv1.Job) []string {
	rows := [][]string{{"JOB", "STATUS", "TYPE", "STORED", "FAILED", "WAITING", "CREATED", "SEED"}}
	for _, job := range jobs {
		counts := job.GetCounts()
		rows = append(rows, []string{
			ShortID(job), Status(job.GetStatus()), job.GetJobType(),
			number(counts.GetStored()), number(counts.GetFailed()), number(counts.GetOpen()),
			localTime(job.GetCreatedAt()), terminal.Excerpt(job.GetSeedUrl(), 80),
		})
	}
	return terminal.Table(rows)
}

// Job returns all that is known of one job.
func Job(job *trawlv1.Job) []string {
	rows := slices.DeleteFunc([][]string{
		{"Job", job.GetId()},
		{"Status", Status(job.GetStatus())},
		{"Type", job.GetJobType()},
		{"Seed", job.GetSeedUrl()},
		{"Priority", fmt.Sprint(job.GetPriority())},
		{"Created", localTime(job.GetCreatedAt())},
		{"Duration", jobDuration(job)},
		{"Stopped because", stopped(job)},
		{"Error", job.GetErrorMessage()},
		{"Stored", plural(job.GetCounts().GetStored(), "page")},
	}, func(row []string) bool { return row[1] == "" })
	return append(terminal.Table(rows), indent(tally(job.GetCounts()))...)
}

// LogEntry returns a line of a job's log.
func LogEntry(entry *trawlv1.LogEntry) string {
	return fmt.Sprintf("%s  %-7s  %s", localTime(entry.GetCreatedAt()), entry.GetLogLevel(), entry.GetMessage())
}
