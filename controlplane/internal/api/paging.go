package api

import (
	"cmp"
	"strconv"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/shared/fault"
)

// maxLimit is the most items in one reply, and in one query of a stream.
const maxLimit = 1000

func readLimit(limit, byDefault int32, faults *fault.List) int32 {
	if limit < 0 || limit > maxLimit {
		faults.Add("limit", "must be from 1 to %d, not %d", maxLimit, limit)
	}
	return cmp.Or(limit, byDefault)
}

func readPage(page int32, faults *fault.List) int32 {
	if page < 0 {
		faults.Add("page", "must be 1 or more, not %d", page)
	}
	return cmp.Or(page, 1)
}

// readCursor returns the position after which to go on.
func readCursor(cursor string, faults *fault.List) int64 {
	after, err := strconv.ParseUint(cmp.Or(cursor, "0"), 10, 62)
	if err != nil {
		badCursor(cursor, faults)
	}
	return int64(after)
}

func badCursor(cursor string, faults *fault.List) {
	faults.Add("cursor", "%.40q is no cursor; pass one that a reply gave, or none", cursor)
}

func cursorAt(seq int64) string {
	return strconv.FormatInt(seq, 10)
}

// cutPage takes one more row than limit, and returns a cursor in its place if it is there.
func cutPage[Row any](rows []Row, limit int, position func(Row) int64) ([]Row, *string) {
	if len(rows) <= limit {
		return rows, nil
	}
	return rows[:limit], new(cursorAt(position(rows[limit-1])))
}

func readPeriod(from, to *timestamppb.Timestamp, faults *fault.List) (since, until *time.Time) {
	if since, until = readTime(from), readTime(to); since != nil && until != nil && since.After(*until) {
		faults.Add("since", "is later than until")
	}
	return since, until
}
