package dispatch

import (
	"time"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/frontier/internal/pace"
)

// overdue is how long a job may wait for its turn to lease before it is visited without one, so
// that its cancellation or dead leases never wait behind busier jobs.
const overdue = 250 * time.Millisecond

// agenda holds the jobs that need a visit, and picks among them. Busy priority classes share the
// tasks leased by their weights; within a class the higher priority goes first, and equals take turns.
type agenda struct {
	jobs map[int32]*entry
	// used is the tasks that each class has leased, over its weight. The class that has used least
	// goes next. floor is where the last one stood, and keeps a class from saving up while idle.
	used  [pace.Classes]float64
	floor float64
	turns int64
}

type entry struct {
	num      int32
	priority int
	// due is when to visit; zero for no set time.
	due    time.Time
	hungry bool
	turn   int64
}

func (a *agenda) changed(jobs map[int32]int, now time.Time) {
	for num, priority := range jobs {
		if a.jobs[num] == nil {
			a.jobs[num] = &entry{num: num, priority: priority, turn: a.turns}
		}
		if job := a.jobs[num]; job.due.IsZero() || job.due.After(now) {
			job.due = now
		}
	}
}

// next returns the job to visit now, if any, and whether it may lease.
func (a *agenda) next(now time.Time, room bool) (job *entry, lease bool) {
	var best, late *entry
	for _, e := range a.jobs {
		due := !e.due.IsZero() && !e.due.After(now)
		if room && (due || e.hungry) && (best == nil || a.before(e, best)) {
			best = e
		}
		if due && now.Sub(e.due) >= overdue && (late == nil || e.due.Before(late.due)) {
			late = e
		}
	}
	if late != nil && late != best {
		return late, false
	}
	return best, true
}

func (a *agenda) before(x, y *entry) bool {
	cx, cy := pace.Class(x.priority), pace.Class(y.priority)
	ux, uy := max(a.used[cx], a.floor), max(a.used[cy], a.floor)
	switch {
	case ux != uy:
		return ux < uy
	case x.priority != y.priority:
		return x.priority > y.priority
	case x.turn != y.turn:
		return x.turn < y.turn
	}
	return x.num < y.num
}

func (a *agenda) visited(job *entry, visit ledger.Visit) {
	job.due, job.hungry = visit.Again, visit.Hungry
	if job.due.IsZero() && !job.hungry {
		delete(a.jobs, job.num)
	}
	if len(visit.Tickets) == 0 {
		return
	}
	class := pace.Class(job.priority)
	a.floor = max(a.used[class], a.floor)
	a.used[class] = a.floor
	for _, ticket := range visit.Tickets {
		a.used[class] += float64(ticket.Tasks) / pace.Weight(class)
	}
	a.turns++
	job.turn = a.turns
}

// wake returns when next will have a job again, unless news comes first; zero for never.
func (a *agenda) wake(room bool) (at time.Time) {
	for _, e := range a.jobs {
		if !e.due.IsZero() && (at.IsZero() || e.due.Before(at)) {
			at = e.due
		}
	}
	if !room && !at.IsZero() {
		return at.Add(overdue)
	}
	return at
}
