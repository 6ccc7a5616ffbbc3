// Package pagework bounds the control plane's work on a site's pages, which is learning and healing.
// However many ask, and whatever the pages hold, the API keeps a processor and its memory, and a bug fails one call.
package pagework

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// longest bounds one piece of work, with all its waits for the site and for its turn.
	longest = 3 * time.Minute
	// mostUnderWay is how many hold pages at once. With fewer, a few slow sites would keep the others waiting.
	mostUnderWay = 16
	// mostText is how many bytes of pages one is given. A page's tree takes many times its size.
	mostText = 32 << 20
)

// ErrTooSlow says that work was given up.
var ErrTooSlow = fmt.Errorf("it was given up after %s", longest)

// PanicError is a bug that some page brought out.
type PanicError struct {
	Cause any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v\n%s", e.Cause, e.Stack) }

// Pool is shared by all such work of a process.
type Pool struct {
	underWay chan struct{}
	turns    turns
}

// NewPool returns a pool that uses so many processors.
func NewPool(processors int) *Pool {
	return &Pool{underWay: make(chan struct{}, mostUnderWay), turns: make(turns, processors)}
}

// Run calls work once there is room. It fails with ErrTooSlow, a *PanicError, or work's error.
func (p *Pool) Run(ctx context.Context, site sample.Site, work func(context.Context, sample.Site) error) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, longest, ErrTooSlow)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			err = &PanicError{cause, debug.Stack()}
		} else if err != nil && errors.Is(context.Cause(ctx), ErrTooSlow) {
			err = ErrTooSlow
		}
	}()
	select {
	case p.underWay <- struct{}{}:
		defer func() { <-p.underWay }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return p.turns.run(ctx, &rationed{site: site, left: mostText}, func(site sample.Site) error { return work(ctx, site) })
}

// rationed is a site whose pages fail once they no longer fit in what is left.
type rationed struct {
	site sample.Site
	left int
}

func (r *rationed) Answers(ctx context.Context, job *config.Job, tasks []workflow.Task) ([]sample.Result, error) {
	results, err := r.site.Answers(ctx, job, tasks)
	for i, result := range results {
		if size := len(result.Answer.Text); size <= r.left {
			r.left -= size
		} else {
			results[i] = sample.Result{
				Task: result.Task, Reason: outcome.TooLarge, Failure: fmt.Sprintf("with the pages before it, it is over %d MiB", mostText>>20),
			}
		}
	}
	return results, err
}
