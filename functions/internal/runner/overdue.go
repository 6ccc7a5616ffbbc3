package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/trawl/trawl/shared/outcome"
)

// chargeOverdue costs a task an attempt if the batch's deadline cut it off after it had had most of
// the batch's time. Given back for nothing, a download that fits in no push would be begun for ever.
func (r *run) chargeOverdue(done *finished, began time.Time) {
	if done.State != outcome.Open || !errors.Is(r.stopping.Err(), context.DeadlineExceeded) {
		return
	}
	deadline, _ := r.stopping.Deadline()
	if had := deadline.Sub(began); had > deadline.Sub(r.began)/2 && done.Escalate == "" && !done.Unpaid && done.NotBefore.IsZero() {
		done.State, done.Reason, done.Retry = outcome.Failed, outcome.Timeout, true
		done.Detail = fmt.Sprintf("it was not done in %s, which is all the time that a pushed function had", had.Round(time.Second))
	}
}
