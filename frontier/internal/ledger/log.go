package ledger

import (
	"encoding/json"
	"fmt"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outcome"
)

type level string

const (
	levelInfo    level = "INFO"
	levelWarning level = "WARNING"
	levelError   level = "ERROR"
)

type logLine struct {
	seq     int64
	step    string
	level   level
	message string
	context logContext
}

type logContext struct {
	URL        string         `json:"url,omitempty"`
	State      outcome.State  `json:"state,omitempty"`
	Reason     outcome.Reason `json:"reason,omitempty"`
	HTTPStatus int            `json:"http_status,omitempty"`
	Attempts   int            `json:"attempts,omitempty"`
}

// jobLog holds the lines that a transaction adds to its job's log.
type jobLog struct {
	job   *Job
	lines []logLine
}

func (l *jobLog) infof(format string, args ...any)  { l.add(levelInfo, format, args...) }
func (l *jobLog) warnf(format string, args ...any)  { l.add(levelWarning, format, args...) }
func (l *jobLog) errorf(format string, args ...any) { l.add(levelError, format, args...) }

func (l *jobLog) add(level level, format string, args ...any) {
	l.job.LastLog++
	l.lines = append(l.lines, logLine{seq: l.job.LastLog, level: level, message: database.Text(fmt.Sprintf(format, args...))})
}

// taskf adds a line about a task, with the task's standing as its context.
func (l *jobLog) taskf(t *task, level level, format string, args ...any) {
	l.add(level, format, args...)
	line := &l.lines[len(l.lines)-1]
	line.step, line.context = l.job.Steps[t.Step].Name, logContext{t.URL, t.State, t.Reason, t.HTTPStatus, t.Attempts}
}

var insertLogLines = pg.NewInsert("logs", []string{"job"},
	pg.Col("seq", "bigint", func(l logLine) int64 { return l.seq }),
	pg.Col("step_name", "text", func(l logLine) string { return l.step }),
	pg.Col("level", "text", func(l logLine) string { return string(l.level) }),
	pg.Col("message", "text", func(l logLine) string { return l.message }),
	pg.Col("context", "text[]::json", func(l logLine) string {
		text, _ := json.Marshal(l.context) // strings and numbers always marshal
		return string(text)
	}),
)
