package ledger

import (
	"encoding/json"
	"fmt"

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

// log adds a line to the job's log.
func (c *change) log(level level, format string, args ...any) {
	c.logs = append(c.logs, logLine{level: level, message: database.Text(fmt.Sprintf(format, args...))})
	c.announce = true
}

// logTask adds a line about a task, with the task's standing as its context.
func (c *change) logTask(t *task, level level, format string, args ...any) {
	c.log(level, format, args...)
	line := &c.logs[len(c.logs)-1]
	line.step, line.context = c.job.Steps[t.Step].Name, logContext{t.URL, t.State, t.Reason, t.HTTPStatus, t.Attempts}
}

func (c *change) stageLogs() {
	if len(c.logs) == 0 {
		return
	}
	c.statements.Queue(`
		INSERT INTO logs (job, seq, step_name, level, message, context)
		SELECT $1, $2 + n, step, level, message, context::json
		FROM unnest($3::text[], $4::text[], $5::text[], $6::text[]) WITH ORDINALITY AS l (step, level, message, context, n)`,
		c.job.Num, c.job.LastLog,
		column(c.logs, func(l logLine) string { return l.step }),
		column(c.logs, func(l logLine) string { return string(l.level) }),
		column(c.logs, func(l logLine) string { return l.message }),
		column(c.logs, func(l logLine) string {
			text, _ := json.Marshal(l.context) // strings and numbers always marshal
			return string(text)
		}))
	c.job.LastLog += int64(len(c.logs))
	c.logs = nil
}
