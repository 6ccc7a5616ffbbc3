// Package report puts what the API says into words and tables for people. It does no I/O, and its
// lines are yet to be escaped for a terminal.
package report

import (
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Status returns a job's status as the REST API spells it.
func Status(status trawlv1.JobStatus) string {
	return strings.ToLower(strings.TrimPrefix(status.String(), "JOB_STATUS_"))
}

// State returns a URL's state as the REST API spells it.
func State(state trawlv1.UrlState) string {
	return strings.ToLower(strings.TrimPrefix(state.String(), "URL_STATE_"))
}

// ShortID returns enough of a job's id to name it in a command.
func ShortID(job *trawlv1.Job) string { return shortID(job.GetId()) }

func shortID(id string) string {
	short, _, _ := strings.Cut(id, "-")
	return short
}

// number groups the digits of a count in threes.
func number(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func duration(d time.Duration) string {
	if d < 10*time.Second {
		return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + "s"
	}
	return d.Round(time.Second).String()
}

func jobDuration(job *trawlv1.Job) string {
	return duration(time.Duration(job.GetDurationSeconds() * float64(time.Second)))
}

// localTime is empty for a time that is not set.
func localTime(t *timestamppb.Timestamp) string {
	if t == nil {
		return ""
	}
	return t.AsTime().Local().Format(time.DateTime)
}
