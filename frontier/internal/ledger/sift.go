package ledger

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/frontier/internal/seen"
)

// find is a link with its identity worked out.
type find struct {
	*Link
	key key
	// tooLong is set, in place of Link's URL, for a link over the size limit.
	tooLong string
}

// seenKey keeps a nofollow link apart from a plain one to the same URL, which may still admit it.
func (f find) seenKey() seen.Key {
	k := f.key
	if f.NoFollow {
		k[0] = ^k[0]
	}
	return k
}

// sifted is what is left of a report's links once those that the job is known to have are dropped.
type sifted struct {
	// finds are by task.
	finds map[int64][]find
	// keys are all that the commit must look up.
	keys []key
	took time.Duration
}

// sift runs before the job is locked.
func (l *core) sift(ctx context.Context, plan *Plan, results []Result) sifted {
	var keys []key
	start := time.Now()
	// Under max_depth a known link is still news: it may be a shorter path.
	_, keepAll := plan.maxDepth()
	finds := make(map[int64][]find, len(results))
	unknown := map[seen.Key]key{}
	for _, r := range results {
		consider := func(f find) {
			if keepAll || f.Next || !l.seen.HasLocally(plan.JobID, f.seenKey()) {
				finds[r.Task] = append(finds[r.Task], f)
				unknown[f.seenKey()] = f.key
			}
			if f.Next { // a next page that is known is news too: the list has looped
				keys = append(keys, f.key)
			}
		}
		for i := range r.Found {
			link := &r.Found[i]
			consider(find{Link: link, key: link.key()})
		}
		for _, beginning := range r.TooLong {
			consider(find{Link: &Link{Kind: KindPage}, key: pg.Key("too long", beginning), tooLong: beginning})
		}
		if !r.FinalURL.IsZero() {
			keys = append(keys, pg.Key(KindPage, r.FinalURL.Canonical()))
		}
	}
	var known map[seen.Key]bool
	if !keepAll {
		known = l.seen.Shared(ctx, plan.JobID, slices.Collect(maps.Keys(unknown)))
	}
	for task := range finds {
		finds[task] = slices.DeleteFunc(finds[task], func(f find) bool { return known[f.seenKey()] && !f.Next })
	}
	for seenKey, key := range unknown {
		if !known[seenKey] {
			keys = append(keys, key)
		}
	}
	return sifted{finds, keys, time.Since(start)}
}
