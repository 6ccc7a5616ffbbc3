package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/trawl/trawl/frontier/internal/rank"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// loggedRejections is how many of a list's bad rows get a log line. All of them get an outcome.
const loggedRejections = 100

// entry is a row that has been read: it has a URL and a key, or an error.
type entry struct {
	Row
	url weburl.URL
	key key
	err error
}

// submit gives every row a task of its own, even one that is malformed or repeats another.
func (c *change) submit(ctx context.Context, input Input) error {
	hostnames := map[string]bool{}
	for rows := range slices.Chunk(input.rows(), chunk) {
		entries, keys := column(rows, c.plan.readRow), make([]key, 0, len(rows))
		for i := range entries {
			if e := &entries[i]; e.err == nil {
				keys, hostnames[e.url.Hostname()] = append(keys, e.key), true
			}
		}
		if err := c.loadKeys(ctx, keys); err != nil {
			return err
		}
		reusable, err := c.findReusable(ctx, keys)
		if err != nil {
			return err
		}
		for i := range entries {
			c.enter(&entries[i], reusable[entries[i].key])
		}
		if err := c.flush(ctx); err != nil {
			return err
		}
	}
	if input.Named {
		c.nameHosts(slices.Collect(maps.Keys(hostnames)))
	}
	c.job.InputAt = input.To
	c.endInput(input.End, input.Detail)
	return nil
}

func (p *Plan) readRow(row Row) entry {
	e := entry{Row: row}
	if row.Fault != "" {
		e.err = errors.New(row.Fault)
		return e
	}
	if e.url, e.err = p.Config.ParseTyped(row.URL); e.err != nil {
		return e
	}
	e.key = keyOf(KindPage, e.url.Canonical())
	if row.Metadata != "" {
		var line bytes.Buffer // exports need it on one
		if json.Compact(&line, []byte(row.Metadata)) != nil || line.Bytes()[0] != '{' {
			e.err = errors.New("its metadata is not a JSON object")
		}
		e.Metadata = database.Text(line.String())
	}
	return e
}

func (c *change) enter(e *entry, reusable bool) {
	rows := &c.job.Rows
	rows.Read++
	switch first := c.byKey[e.key]; {
	case e.err != nil:
		rows.Rejected++
		t := c.addRow(clip(weburl.Redact(e.URL)), e.Line)
		c.setState(t, outcome.Failed, outcome.InvalidURL, e.err.Error())
		if rows.Rejected <= loggedRejections {
			c.logTask(t, levelError, "Failed %s%s: %s", t.URL, onLine(t), t.Detail)
		} else if rows.Rejected == loggedRejections+1 {
			c.log(levelWarning, "No more bad rows are logged; each is among the job's failed URLs, as %s", outcome.InvalidURL)
		}
	case first != nil:
		rows.Duplicate++
		t := c.addRow(e.url.String(), e.Line)
		t.Target = first.ID
		c.setState(t, outcome.Duplicate, outcome.SameURL, "it is the same page as "+first.URL+onLine(first))
	default:
		rows.Accepted++
		t := c.add(&task{Key: e.key, Kind: KindPage, URL: e.url.String(), Host: e.url.Host(), Rank: rank.Seed, Line: e.Line, Metadata: e.Metadata})
		if reusable {
			t.Reusable, t.Rank = true, rank.Reused
		}
		c.setState(t, outcome.Open, "", "")
		c.enqueue(t)
	}
}

func onLine(t *task) string {
	if t.Line == 0 {
		return ""
	}
	return fmt.Sprintf(" (line %d)", t.Line)
}

// addRow adds a task that only accounts for a row of the input, and is never found by its URL.
func (c *change) addRow(url string, line int64) *task {
	return c.add(&task{Key: keyOf("row", strconv.FormatInt(c.job.LastTask, 10)), Kind: KindPage, URL: url, Line: line})
}

// nameHosts lets the job past the address guard for the given hosts.
func (c *change) nameHosts(hostnames []string) {
	c.statements.Queue(`INSERT INTO named_hosts SELECT DISTINCT $1::integer, unnest($2::text[]) ON CONFLICT DO NOTHING`, c.job.Num, hostnames)
}
