// Package sample gets a few of a site's pages for the control plane, which fetches nothing itself.
package sample

import (
	"context"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

// Site gives pages.
type Site interface {
	// Answers returns, in their order, the answers that tasks get when the config of job makes the
	// requests. The job must have steps, and is not changed. An error is no fault of the site's.
	Answers(ctx context.Context, job *config.Job, tasks []workflow.Task) ([]Result, error)
}

// Result is what became of one task.
type Result struct {
	Task   workflow.Task
	Answer workflow.Answer
	// Failure, if set, says why there is no answer. A wall, a login page or a notice is none.
	Failure string
	// Reason is that of the task's outcome: outcome.ScriptShell, say, or outcome.Reextracted for an archived answer.
	Reason outcome.Reason
}
