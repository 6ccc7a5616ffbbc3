package e2e

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestNoRequestStartsLaterThanTwoSecondsAfterACancel(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, hub(600).withWitness())
		id := s.start(t, &newJob{SeedUrls: []string{o.url}, GlobalConfig: limits(10, 5)})
		s.watch(t, id, hasStored(5))
		cancel := "/api/v1/jobs/" + id + "/cancel"
		s.post(t, cancel, `{"reason": "wrong site"}`).is(t, 200, map[string]any{"success": true, "data.cancellation_reason": "wrong site"})
		deadline := time.Now().Add(2 * time.Second)

		r := s.finish(t, id)
		assert.Equal(t, "cancelled", r.status())
		assert.EqualValues(t, 601, r.Counts.Stored+r.Counts.Cancelled)
		s.post(t, cancel, "").is(t, 400, map[string]any{"error.code": "ALREADY_CANCELLED"})

		s.awaitWitness(t, s.startWitness(t, o))
		requests := o.got("/p")
		assert.LessOrEqual(t, requests[len(requests)-1].start, deadline)
	})
}

func TestAPausedJobRestsAndThenGoesOnWhereItWas(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		g := newGate()
		o := serve(t, tree(30).withWitness().gated(g, "/p4"))
		id := s.start(t, spider(o.url))
		job := "/api/v1/jobs/" + id
		await(t, g.reached, "the crawl to be under way")

		s.post(t, job+"/pause", "").is(t, 200, map[string]any{"data.status": "paused"})
		s.watch(t, id, func(job *trawlv1.Job) bool { return job.Counts.Active == 0 })
		g.open()
		s.awaitWitness(t, s.startWitness(t, o))
		assert.Len(t, o.got("/p4"), 1)

		s.post(t, job+"/resume", "").is(t, 200, map[string]any{"data.status": "running"})
		assert.ElementsMatch(t, titlesOf(30), s.finish(t, id).titles())
		assert.EqualValues(t, 1, s.why(t, id, o.url+"/p4").Attempts, "a pause costs no attempt")
		s.post(t, job+"/pause", "").is(t, 400, map[string]any{"error.code": "INVALID_STATUS"})
	})
}

func TestACrawlWhoseCallerLeavesIsCancelled(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		g := newGate()
		o := serve(t, hub(0).gated(g, "/"))
		ctx, leave := context.WithCancel(t.Context())
		left := make(chan struct{})
		go func() {
			defer close(left)
			_, _ = s.spider.Crawl(ctx, &trawlv1.CrawlRequest{SeedUrls: []string{o.url}})
		}()
		await(t, g.reached, "the crawl to be under way")
		leave()
		<-left

		jobs, err := s.jobs.ListJobs(t.Context(), &trawlv1.ListJobsRequest{Limit: 1000})
		require.NoError(t, err)
		ours := slices.IndexFunc(jobs.Items, func(job *trawlv1.Job) bool { return job.GetSeedUrl() == o.url+"/" })
		require.NotEqual(t, -1, ours)
		assert.Equal(t, "cancelled", s.finish(t, jobs.Items[ours].Id).status())
	})
}
