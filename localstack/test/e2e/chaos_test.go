package e2e

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

// seedsAtOnce keeps two cores busy, though most of a seed is waiting.
const seedsAtOnce = 5

// TestChaos is `make chaos`. docs/internals/faults.md describes it.
func TestChaos(t *testing.T) {
	t.Parallel()
	var (
		seeds  errgroup.Group
		mu     sync.Mutex
		struck []*blow
	)
	seeds.SetLimit(seedsAtOnce)
	for _, seed := range chosenSeeds(t) {
		seeds.Go(func() error {
			t.Run(fmt.Sprint("seed_", seed), func(t *testing.T) {
				faults := schedule(seed)
				runSeed(t, seed, faults)
				mu.Lock()
				defer mu.Unlock()
				struck = append(struck, faults...)
			})
			return nil
		})
	}
	require.NoError(t, seeds.Wait())
	t.Log("the faults that struck while the jobs ran:\n" + tally(struck))
}

func chosenSeeds(t *testing.T) (seeds []int) {
	number := func(name string, otherwise int) int {
		text := cmp.Or(os.Getenv(name), strconv.Itoa(otherwise))
		n, err := strconv.Atoi(text)
		require.True(t, err == nil && n > 0, "%s is %q, and must be a whole number from 1 up", name, text)
		return n
	}
	if os.Getenv("TRAWL_CHAOS_SEED") != "" {
		return []int{number("TRAWL_CHAOS_SEED", 0)}
	}
	for i := range number("TRAWL_CHAOS_SEEDS", seedsToADeck) {
		seeds = append(seeds, i+1)
	}
	return seeds
}

func runSeed(t *testing.T, seed int, faults []*blow) {
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("to run it again: make chaos SEED=%d\n%s", seed, strings.Join(each(faults, (*blow).String), "\n"))
		}
	})
	c := startChaos(t)
	jobs := c.startJobs(t)
	require.NoError(t, c.until("every job to have a record", func() bool {
		return c.number(`SELECT count(DISTINCT job) FROM records`) == len(jobs)
	}))

	website := c.serveTenders(t).register(t, c.liveAPI, c.sink, 10)

	began := time.Now()
	var (
		storm, rerunning errgroup.Group
		runs             []websiteRun
	)
	rerunning.Go(func() (err error) {
		runs, err = website.runWhileFaultsCome(c)
		return err
	})
	for _, f := range faults {
		storm.Go(func() error { return c.inject(f) })
	}
	assert.NoError(t, storm.Wait())
	lasted := time.Since(began)
	close(c.calm)
	assert.NoError(t, rerunning.Wait(), "the website")

	t.Run("checks", func(t *testing.T) {
		records := 0
		for _, job := range jobs {
			t.Run(job.name, func(t *testing.T) { records += job.check(t, c.api) })
		}
		t.Run("website", func(t *testing.T) {
			assert.Equal(t, len(runs), c.number(`SELECT count(*) FROM jobs WHERE website_id = $1`, website.id), "one job for each trigger")
			website.check(t, runs)
		})
		assert.Zero(t, c.number(`SELECT count(*) FROM leases`), "leases are left")
		c.assertAllAlive(t)
		t.Logf("%d faults in %.0f s; %d records and %d runs of the website, checked %.0f s later",
			len(faults), lasted.Seconds(), records, len(runs), (time.Since(began) - lasted).Seconds())
	})
}

func tally(faults []*blow) string {
	var table strings.Builder
	for _, k := range allKinds() {
		times, hits := 0, 0
		for _, f := range faults {
			if f.name == k.name && f.hits > 0 {
				times, hits = times+1, hits+f.hits
			}
		}
		fmt.Fprintf(&table, "%4d  %-26s %5d %s\n", times, k.name, hits, k.unit)
	}
	return table.String()
}
