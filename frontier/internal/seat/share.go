package seat

import "time"

// Demand is all that a process has to say of its browsers.
type Demand struct {
	// Limit is the cap, for all processes together.
	Limit int
	// Want is the number of seats that it could use, those of the Running browsers included.
	Want, Running int
	Contexts      int
	// Blocked says that it has tasks in hand that wait for a browser.
	Blocked bool
}

// Grant is a process's share of the seats.
type Grant struct {
	// Seats is how many it holds, until it next settles.
	Seats int
	// Keep is less than Seats if it is to give one up for another process, once its work allows.
	Keep int
}

// process is a row of the table.
type process struct {
	Holder int64
	Seats  int
	// InLineAt is nil unless it has no seat and is still asking for one.
	InLineAt *time.Time
	Blocked  bool
}

// share decides what a process gets. First seats go out in the order asked for, and before anyone's
// second. While there are too few for all in line, whoever has most gives one up; but a process
// gives up its last only for one that is blocked, since any other can leave its batches to it.
func share(self process, others []process, demand Demand) Grant {
	free, inLine, ahead, blocked := demand.Limit, 0, 0, false
	for _, other := range others {
		free -= other.Seats
		if other.InLineAt == nil {
			continue
		}
		inLine, blocked = inLine+1, blocked || other.Blocked
		if self.InLineAt == nil || other.InLineAt.Before(*self.InLineAt) {
			ahead++
		}
	}
	available := max(self.Seats, free-inLine, min(1, free-ahead))
	// A process whose row was dropped while it was cut off still has its browsers, and they count.
	seats := max(min(demand.Want, available), demand.Running)
	free -= seats

	yields := inLine > free && (seats > 1 || seats == 1 && self.Seats > 0 && blocked) || seats > 0 && free < 0
	for _, other := range others {
		if other.Seats > seats || other.Seats == seats && other.Holder < self.Holder {
			yields = false
		}
	}
	if yields {
		return Grant{Seats: seats, Keep: seats - 1}
	}
	return Grant{Seats: seats, Keep: seats}
}
