package ledger

import (
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"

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
	l.lines = append(l.lines, logLine{level: level, message: database.Text(fmt.Sprintf(format, args...))})
}

// taskf adds a line about a task, with the task's standing as its context.
func (l *jobLog) taskf(t *task, level level, format string, args ...any) {
	l.add(level, format, args...)
	line := &l.lines[len(l.lines)-1]
	line.step, line.context = l.job.Steps[t.Step].Name, logContext{t.URL, t.State, t.Reason, t.HTTPStatus, t.Attempts}
}

func (l *jobLog) stage(batch *pgx.Batch) {
	if len(l.lines) == 0 {
		return
	}
	batch.Queue(`
		INSERT INTO logs (job, seq, step_name, level, message, context)
		SELECT $1, $2 + n, step, level, message, context::json
		FROM unnest($3::text[], $4::text[], $5::text[], $6::text[]) WITH ORDINALITY AS l (step, level, message, context, n)`,
		l.job.Num, l.job.LastLog,
		pg.Column(l.lines, func(line logLine) string { return line.step }),
		pg.Column(l.lines, func(line logLine) string { return string(line.level) }),
		pg.Column(l.lines, func(line logLine) string { return line.message }),
		pg.Column(l.lines, func(line logLine) string {
			text, _ := json.Marshal(line.context) // strings and numbers always marshal
			return string(text)
		}))
	l.job.LastLog += int64(len(l.lines))
	l.lines = nil
}
