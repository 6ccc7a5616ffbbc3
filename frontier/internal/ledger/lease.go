package ledger

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/queue"
)

const (
	// maxBatch is the most tasks in one lease. Fewer makes the round trips count; more gains nothing.
	maxBatch = 128
	// maxFleetBatch is low so that a job's pages spread over the fleet's processes.
	maxFleetBatch = 8
	// renderTime is the least that a page is taken to hold its place in a browser, however soon its
	// host answers.
	renderTime = time.Second
	// claimWithin is how long a published lease waits for a worker before it is made anew.
	claimWithin = 5 * time.Second
)

// Ticket is the message that tells a worker of a lease. It holds no secret and grants nothing.
type Ticket struct {
	Job   int32     `json:"job"`
	Lease uuid.UUID `json:"lease"`
	Tasks int       `json:"tasks"`
	// Topic is where it is to be published.
	Topic queue.Topic `json:"-"`
	// TraceParent is the span that the batch goes on from, if it is traced.
	TraceParent string `json:"traceparent,omitempty"`

	// late is set if the batch has none of its job's first URLs.
	late bool
}

// lease takes a batch from a topic's lanes that are due.
func (c *change) lease(ctx context.Context, topic queue.Topic) ([]Ticket, error) {
	room, browser := c.room(), topic == queue.Fleet
	if browser {
		probing, err := c.probing(ctx)
		if err != nil || probing {
			return nil, err
		}
		if room = min(room, maxFleetBatch); c.job.WaitingReason == aFleet {
			room = 1
		}
	}
	hosts, counts, err := c.giveTurns(ctx, browser, room)
	if err != nil || len(hosts) == 0 {
		return nil, err
	}
	type row struct {
		Task  int64
		Alone bool
	}
	rows, err := collect(ctx, c.tx, pgx.RowToStructByPos[row], `
		DELETE FROM queue WHERE ctid = ANY(ARRAY(
			SELECT q.ctid FROM unnest($2::text[], $3::integer[]) AS turn (host, take),
				LATERAL (SELECT ctid FROM queue WHERE job = $1 AND host = turn.host AND browser = $4 ORDER BY rank, task LIMIT turn.take) q))
		RETURNING task, alone`, c.job.Num, hosts, counts, browser)
	if err != nil {
		return nil, err
	}
	var (
		tickets  []Ticket
		together []int64
	)
	for _, r := range rows {
		if r.Alone {
			tickets = append(tickets, c.addLease(topic, []int64{r.Task}))
		} else {
			together = append(together, r.Task)
		}
	}
	if len(together) > 0 {
		tickets = append(tickets, c.addLease(topic, together))
	}
	if c.job.Status == outcome.StatusPending {
		c.setStatus(outcome.StatusRunning)
		c.job.StartedAt = new(c.now())
		c.log(levelInfo, "Job started")
	}
	return tickets, nil
}

// giveTurns decides how many tasks to take from which hosts, and charges their lanes.
func (c *change) giveTurns(ctx context.Context, browser bool, room int) (hosts []string, counts []int, err error) {
	lanes, err := collect(ctx, c.tx, pgx.RowToStructByPos[lane],
		`SELECT `+laneColumns+` FROM lanes WHERE job = $1 AND browser = $2 AND due_at <= $3 ORDER BY due_at LIMIT $4`,
		c.job.Num, browser, c.now().Add(lead), room)
	if err != nil || len(lanes) == 0 {
		return nil, nil, err
	}
	rivals, err := readRivals(ctx, c.tx, c.plan, column(lanes, func(l lane) string { return l.Host }))
	if err != nil {
		return nil, nil, err
	}
	spider := c.plan.Config.Spider
	for _, l := range lanes {
		if browser {
			l.Latency = max(l.Latency, renderTime)
		}
		standing := c.plan.standing(rivals[l.Host], l.CrawlDelay)
		standing.Latency, standing.Leased = l.Latency, l.Leased
		standing.Ordered = spider != nil && spider.Strategy != config.BreadthFirst
		if l.Host == archiveLane {
			standing.Limits, standing.Share = archiveLimits, 1
		}
		turn := standing.Turn()
		n := min(turn.Take, l.Waiting, room)
		*c.lane(l.laneKey) = laneChange{turn: &turn, waiting: -n, leased: n, spent: n}
		hosts, counts = append(hosts, l.Host), append(counts, n)
		if room -= n; room == 0 {
			break
		}
	}
	return hosts, counts, nil
}

func (c *change) addLease(topic queue.Topic, tasks []int64) Ticket {
	ticket, patience := Ticket{Job: c.job.Num, Lease: uuid.New(), Tasks: len(tasks), Topic: topic}, claimWithin
	first, _ := c.job.taskIDs()
	ticket.TraceParent, ticket.late = c.plan.trace, slices.Min(tasks) >= first+tracedTasks
	if topic == queue.Fleet && c.job.WaitingReason == aFleet {
		patience = c.probeWithin()
	}
	c.statements.Queue(`INSERT INTO leases (job, id, tasks, browser, holder, expires_at) VALUES ($1, $2, $3, $4, $5, $6)`,
		c.job.Num, ticket.Lease, tasks, topic == queue.Fleet, c.ledger.process, c.now().Add(patience))
	c.job.LeasedTasks += int64(len(tasks))
	c.job.Outage.countLeased(len(tasks))
	if c.job.WaitingReason.forTurn() {
		c.job.dropWait(c.job.WaitingReason)
		c.announce = true
	}
	c.charge(len(tasks))
	c.dirty = true
	return ticket
}

// unlease accounts for a task that has left its lease. The caller closes, queues or postpones it.
func (c *change) unlease(t *task) {
	c.job.LeasedTasks--
	c.charge(-1)
	c.laneOf(t).leased--
	c.announce = true
	if c.job.Suspect == t.ID {
		c.job.Suspect = 0
	}
}

// Unclaimed counts the leases that this process has published to a topic and no worker has yet
// claimed. Probes are left out, so that every job gets to learn that there is no fleet.
func (l *Ledger) Unclaimed(ctx context.Context, topic queue.Topic) (n int, err error) {
	err = l.db.QueryRow(ctx, `
		SELECT count(*) FROM leases WHERE holder = $1 AND token IS NULL AND browser = $2
			AND (NOT browser OR (SELECT waiting_reason FROM jobs WHERE num = job) <> $3)`,
		l.process, topic == queue.Fleet, aFleet).Scan(&n)
	return n, err
}

// Awaits reports whether a ticket's lease is still there to be claimed.
func (l *Ledger) Awaits(ctx context.Context, ticket Ticket) (awaits bool, err error) {
	err = l.db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM leases WHERE job = $1 AND id = $2 AND token IS NULL)`,
		ticket.Job, ticket.Lease).Scan(&awaits)
	return awaits, err
}
