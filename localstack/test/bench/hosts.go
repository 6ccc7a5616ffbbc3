package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"time"
)

const (
	slowHosts    = 1000
	pagesOnEach  = 40
	hostDelay    = 200 * time.Millisecond
	hostInterval = 2 * time.Second
)

// manyHosts measures how much Trawl uses of what many slow, rate-limited hosts allow.
func manyHosts(ctx context.Context, w io.Writer, o options) error {
	web, err := generate(slowHosts, pagesOnEach, hostDelay)
	if err != nil {
		return err
	}
	defer web.stop()
	r, err := web.crawl(ctx, o.trawl, "--rps", fmt.Sprint(1/hostInterval.Seconds()))
	if err != nil {
		return err
	}
	web.mu.Lock()
	defer web.mu.Unlock()
	p, allowed := paceOf(web.arrivals), slowHosts/hostInterval.Seconds()
	whole := float64(r.records) / r.wall.Seconds()
	t := newTable(w, "hosts", "pages", "pages/s while all are busy", "from start to exit", "least gap", costHeads)
	t.row(slowHosts, r.records, fmt.Sprintf("%.0f", p.steady), fmt.Sprintf("%.0f", whole), p.leastGap.Round(time.Millisecond), r.costs())
	t.note("of the %.0f pages/s allowed: %.1f%% while all are busy, %.1f%% from start to exit", allowed, 100*p.steady/allowed, 100*whole/allowed)
	if err := t.flush(); err != nil {
		return err
	}
	// A request may be held up on its way, and so arrive closer to the next than it was sent.
	if p.leastGap < hostInterval*3/4 {
		return fmt.Errorf("a host that allows a request every %s got two within %s", hostInterval, p.leastGap)
	}
	// The window may take in one request more than its length allows each host.
	if most := allowed * (1 + 2.0/pagesOnEach); p.steady > most {
		return fmt.Errorf("the hosts allow %.0f requests a second in all, and got %.0f", allowed, p.steady)
	}
	return nil
}

// pace is how the hosts were asked.
type pace struct {
	// steady is the pages a second, from when the last host began its pages until the first ran out.
	steady   float64
	leastGap time.Duration
}

func paceOf(hosts [][]arrival) pace {
	p := pace{leastGap: math.MaxInt64}
	var from, until time.Time
	for _, arrivals := range hosts {
		var first, last time.Time
		for i, a := range arrivals {
			if i > 0 {
				p.leastGap = min(p.leastGap, a.at.Sub(arrivals[i-1].at))
			}
			if a.page {
				first, last = cmp.Or(first, a.at), a.at
			}
		}
		if first.After(from) {
			from = first
		}
		if until.IsZero() || last.Before(until) {
			until = last
		}
	}
	pages := 0
	for _, arrivals := range hosts {
		for _, a := range arrivals {
			if a.page && a.at.After(from) && !a.at.After(until) {
				pages++
			}
		}
	}
	if pages > 0 {
		p.steady = float64(pages) / until.Sub(from).Seconds()
	}
	return p
}
