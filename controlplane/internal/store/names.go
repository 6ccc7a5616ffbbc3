package store

import "github.com/trawl/trawl/frontier/records"

// The types of records' reads.
//
//nolint:revive // an alias shows the comment of what it names
type (
	Record       = records.Record
	Visit        = records.Visit
	Difference   = records.Difference
	WebsiteRows  = records.WebsiteRows
	LatestFilter = records.LatestFilter
	Position     = records.Position
)

// ErrNoRecord is that of records.
var ErrNoRecord = records.ErrNoRecord
