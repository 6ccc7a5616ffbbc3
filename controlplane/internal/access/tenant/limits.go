package tenant

import "cmp"

// Limits are the rates that hold for a caller, where 0 is no limit.
type Limits struct {
	RequestsPerSecond, FetchesPerMinute int32
}

// Defaults hold for a caller with a key. A single fetch goes before all other work and holds a
// connection, so more of them would let one tenant jump the queue with a whole list.
var Defaults = Limits{RequestsPerSecond: 100, FetchesPerMinute: 30}

// Or returns the limits that r sets, and otherwise those of defaults.
func (r Rates) Or(defaults Limits) Limits {
	return Limits{
		RequestsPerSecond: *cmp.Or(r.RequestsPerSecond, &defaults.RequestsPerSecond),
		FetchesPerMinute:  *cmp.Or(r.FetchesPerMinute, &defaults.FetchesPerMinute),
	}
}
