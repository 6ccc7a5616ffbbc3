package sample

import (
	"context"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

// Turns bounds how many callers compute on pages at once, so that the API keeps a processor.
type Turns chan struct{}

// NewTurns returns n turns.
func NewTurns(n int) Turns { return make(Turns, n) }

// Run calls work once it has a turn. While work waits for the site that it is given, another may have that turn.
func (t Turns) Run(ctx context.Context, site Site, work func(Site) error) error {
	own := &turn{turns: t, site: site}
	defer own.leave()
	if err := own.take(ctx); err != nil {
		return err
	}
	return work(own)
}

type turn struct {
	turns Turns
	site  Site
	held  bool
}

func (t *turn) Answers(ctx context.Context, job *config.Job, tasks []workflow.Task) ([]Result, error) {
	t.leave()
	results, err := t.site.Answers(ctx, job, tasks)
	if err != nil {
		return nil, err
	}
	return results, t.take(ctx)
}

func (t *turn) take(ctx context.Context) error {
	select {
	case t.turns <- struct{}{}:
		t.held = true
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *turn) leave() {
	if t.held {
		t.held = false
		<-t.turns
	}
}
