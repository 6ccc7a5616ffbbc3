package ledger

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/trawl/trawl/frontier/internal/rank"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// ErrInputSealed says that a job takes no more URLs.
var ErrInputSealed = errors.New("the job's input has ended")

// inputPatience is how long an open input may be silent before it counts as broken off.
const inputPatience = time.Hour

// Input is a run of URLs that a user gave.
type Input struct {
	URLs []string
	// Named says that the user is local, and that the address guard is to allow these URLs' hosts.
	Named bool
	End   InputEnd
}

// InputEnd says whether more URLs will follow.
type InputEnd int

// A job can end only after InputComplete or InputBroken.
const (
	InputContinues InputEnd = iota
	InputComplete
	InputBroken
)

// Add gives more URLs to a job whose input is open.
func (l *Ledger) Add(ctx context.Context, job int32, input Input) (Job, error) {
	return l.update(ctx, job, func(c *change) error {
		if c.job.InputUntil == nil {
			return ErrInputSealed
		}
		return c.submit(ctx, input)
	})
}

// submit gives every URL a task of its own, even one that is malformed or repeats another.
func (c *change) submit(ctx context.Context, input Input) error {
	var hostnames []string
	for raws := range slices.Chunk(input.URLs, chunk) {
		urls, errs, keys := make([]weburl.URL, len(raws)), make([]error, len(raws)), make([]key, len(raws))
		for i, raw := range raws {
			if urls[i], errs[i] = c.plan.Config.ParseTyped(raw); errs[i] == nil {
				keys[i] = keyOf(KindPage, urls[i].Canonical())
				hostnames = append(hostnames, urls[i].Hostname())
			}
		}
		if err := c.loadKeys(ctx, keys); err != nil {
			return err
		}
		for i, u := range urls {
			if errs[i] != nil {
				t := c.addRow(clip(weburl.Redact(raws[i])))
				c.setState(t, outcome.Failed, outcome.InvalidURL, errs[i].Error())
				c.logOutcome(t)
			} else if first := c.byKey[keys[i]]; first != nil {
				t := c.addRow(u.String())
				t.Target = first.ID
				c.setState(t, outcome.Duplicate, outcome.SameURL, "it is the same page as "+first.URL)
			} else {
				t := c.add(&task{Key: keys[i], Kind: KindPage, URL: u.String(), Host: u.Host(), Rank: rank.Seed})
				c.setState(t, outcome.Open, "", "")
				c.enqueue(t)
			}
		}
		if err := c.flush(ctx); err != nil {
			return err
		}
	}
	if input.Named {
		c.nameHosts(hostnames)
	}
	c.endInput(input.End)
	return nil
}

// nameHosts lets the job past the address guard for the given hosts.
func (c *change) nameHosts(hostnames []string) {
	c.statements.Queue(`INSERT INTO named_hosts SELECT DISTINCT $1::integer, unnest($2::text[]) ON CONFLICT DO NOTHING`, c.job.Num, hostnames)
}

// addRow adds a task that only accounts for a row of the input, and is never found by its URL.
func (c *change) addRow(url string) *task {
	return c.add(&task{Key: keyOf("row", strconv.FormatInt(c.job.LastTask, 10)), Kind: KindPage, URL: url})
}

func (c *change) endInput(end InputEnd) {
	c.job.InputUntil, c.announce = nil, true
	switch end {
	case InputContinues:
		c.job.InputUntil = new(c.now().Add(inputPatience))
	case InputBroken:
		c.job.StopReason, c.job.Incomplete = outcome.StopInputBroken, true
		c.log(levelWarning, "The list of URLs broke off after %d; the rest of it is not in this job", c.job.LastTask)
	}
}
