package pagework

import (
	"context"

	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

// turns bounds how many callers compute on pages at once, so that the API keeps a processor.
type turns chan struct{}

// run calls work once it has a turn. While work waits for the site that it is given, another may have that turn.
func (t turns) run(ctx context.Context, site sample.Site, work func(sample.Site) error) error {
	own := &turn{turns: t, site: site}
	defer own.leave()
	if err := own.take(ctx); err != nil {
		return err
	}
	return work(own)
}

type turn struct {
	turns turns
	site  sample.Site
	held  bool
}

func (t *turn) Answers(ctx context.Context, job *config.Job, tasks []workflow.Task) ([]sample.Result, error) {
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
