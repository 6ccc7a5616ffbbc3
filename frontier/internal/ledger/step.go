package ledger

import (
	"cmp"
	"time"

	"github.com/trawl/trawl/frontier/internal/rank"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// Step is how one of a job's steps is going. A spider or a list has one.
type Step struct {
	Name string `json:"name"`
	// StartedAt is when its first URL was found, moved on by any pause since.
	StartedAt *time.Time `json:"started_at,omitempty"`
	Fill
	Commonest Majority `json:"commonest,omitzero"`
}

func (f *Fill) add(more Fill) {
	f.Items += more.Items
	for field, n := range more.Filled {
		if f.Filled == nil {
			f.Filled = map[string]int64{}
		}
		f.Filled[field] += n
	}
}

// start admits a workflow's first requests.
func (c *change) start(links []Link) {
	for _, link := range links {
		if link.Kind, link.Keep = KindPage, false; c.byKey[link.key()] == nil {
			c.open(&link, &task{Key: link.key(), Rank: rank.Seed})
		}
	}
}

// pass admits what a workflow's task leads to. No scope applies: the config chose these links.
func (c *change) pass(source *task, finds []find) {
	for _, f := range finds {
		c.seen[f.seenKey()] = true
		if known := c.byKey[f.key]; known != nil {
			if f.Next {
				c.logTask(source, levelInfo, "Pagination ended at %s: a loop, since its next page, %s, has already been requested", source.URL, known.URL)
			}
			continue
		}
		t := &task{Key: f.key, ParentURL: source.URL, Depth: source.Depth + 1, Rank: rank.Item}
		if f.Next {
			t.Depth, t.Rank = source.Depth, rank.NextPage
		}
		if f.Keep && c.plan.fetcher(f.Step) == config.MethodAuto { // only a browser can click
			t.Escalated = cmp.Or(source.Escalated, outcome.Rendered)
		}
		c.open(f.Link, t)
	}
}

// open adds t as the task for a link, and queues it unless it may join the batch that found it.
func (c *change) open(link *Link, t *task) {
	t.Kind, t.URL, t.Host, t.Step, t.Input = link.Kind, link.URL.String(), link.URL.Host(), link.Step, link.Input
	c.setState(c.add(t), outcome.Open, "", "")
	if link.Keep {
		c.kept = append(c.kept, t)
	} else {
		c.enqueue(t)
	}
}

// deadline returns when a step's time is up, by this process's clock, or zero if it has no timeout.
func (j *Job) deadline(plan *Plan, step int) time.Time {
	if len(plan.Config.Steps) == 0 || plan.Config.Steps[step].Timeout == 0 {
		return time.Time{}
	}
	start := later(*j.Steps[step].StartedAt, *j.StartedAt)
	return time.Now().Add(plan.Config.Steps[step].Timeout.Duration() - j.Now.Sub(start))
}

// excusePause keeps the time for which a job was paused from counting towards its steps' timeouts.
func (c *change) excusePause() {
	for _, step := range c.job.Steps {
		if step.StartedAt != nil {
			*step.StartedAt = step.StartedAt.Add(c.now().Sub(c.job.UpdatedAt))
		}
	}
}
