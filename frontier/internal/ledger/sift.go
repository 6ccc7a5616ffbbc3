package ledger

import (
	"context"
	"maps"
	"slices"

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

// sift returns, by task, the links that the job may not know yet, and every key that the commit
// must look up. It runs before the job is locked.
func (l *Ledger) sift(ctx context.Context, plan *Plan, results []Result) (finds map[int64][]find, keys []key) {
	// Under max_depth a known link is still news: it may be a shorter path.
	_, keepAll := plan.maxDepth()
	finds = make(map[int64][]find, len(results))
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
		for _, start := range r.TooLong {
			consider(find{Link: &Link{Kind: KindPage}, key: keyOf("too long", start), tooLong: start})
		}
		if !r.FinalURL.IsZero() {
			keys = append(keys, keyOf(KindPage, r.FinalURL.Canonical()))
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
	return finds, keys
}
