package webhook

import (
	"context"
	"sync"

	"github.com/trawl/trawl/controlplane/internal/background"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outbox"
)

// Run delivers events, and raises those of changes and of the daily report, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var duties sync.WaitGroup
	defer duties.Wait()
	send, compare := &sender{Service: s, wake: database.NewBell()}, database.NewBell()
	duties.Go(func() { database.Listen(ctx, s.DB, outbox.Channel, send.wake, compare) })
	duties.Go(func() { background.Repeat(ctx, s.Log, "count a job's changes", compare, s.compare) })
	duties.Go(func() { background.Repeat(ctx, s.Log, "make the daily reports", nil, s.closeDay) })
	background.Repeat(ctx, s.Log, "send webhooks", send.wake, send.round)
	send.posts.Wait()
}
