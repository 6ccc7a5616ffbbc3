package polite

import (
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/obtain/robots"
	"github.com/trawl/trawl/shared/weburl"
)

// Most files are small, so many can be kept; few of those over largeRobots bytes are.
const (
	robotsCached      = 1 << 14
	largeRobotsCached = 128
	largeRobots       = 8 << 10
)

type robotsKey struct {
	job    int32
	origin string
}

// robotsEntry is a process's copy of one job's reading of one robots.txt.
type robotsEntry struct {
	key robotsKey
	// lock is held to use the fields below, also while the file is fetched.
	lock  *semaphore.Weighted
	last  frontier.Robots
	rules *robots.Rules
	probe probe
}

type robotsCache struct {
	entries *lru.Cache[robotsKey, *robotsEntry]
	large   *lru.Cache[robotsKey, struct{}]
}

func newRobotsCache() *robotsCache {
	// These fail only on a size under 1.
	entries, _ := lru.New[robotsKey, *robotsEntry](robotsCached)
	large, _ := lru.NewWithEvict(largeRobotsCached, func(key robotsKey, _ struct{}) { entries.Remove(key) })
	return &robotsCache{entries: entries, large: large}
}

// entry returns the entry for u's origin, which is empty if it is new.
func (c *robotsCache) entry(plan *frontier.Plan, u weburl.URL) *robotsEntry {
	key := robotsKey{plan.Num, u.Origin()}
	entry, ok := c.entries.Get(key)
	if !ok {
		entry = &robotsEntry{key: key, lock: semaphore.NewWeighted(1)}
		if other, raced, _ := c.entries.PeekOrAdd(key, entry); raced {
			return other
		}
	}
	return entry
}

// fill puts a reading in an entry that the caller has locked.
func (c *robotsCache) fill(entry *robotsEntry, read frontier.Robots) {
	if len(read.Body) > largeRobots {
		c.large.Add(entry.key, struct{}{})
	}
	entry.rules, read.Body = robots.Parse(read.Body, robots.Agent), nil
	entry.last = read
}
