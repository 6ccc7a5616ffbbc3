package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/trawl/trawl/frontier/internal/pg"
)

var (
	// ErrInputSealed says that a job takes no more URLs.
	ErrInputSealed = errors.New("the job's input has ended")
	// ErrInputMoved says that an Input does not start where the job's last one ended.
	ErrInputMoved = errors.New("the job's input is being read by another reader")
)

// inputPatience is how long an open input may be silent before it counts as broken off.
const inputPatience = time.Hour

// Input is a run of URLs that a user gave: URLs, and then Rows.
type Input struct {
	URLs []string
	Rows []Row
	// Named says that the user is local, and that the address guard is to allow these URLs' hosts.
	Named bool
	End   InputEnd
	// Detail is why the input broke.
	Detail string
	// From and To are a source's cursor before and after these rows. The job's InputAt must be From
	// and becomes To, so a row is added once however many readers there are.
	From, To string
}

// Row is a URL with what its list says of it.
type Row struct {
	// URL is as it was written.
	URL string
	// Line is where it is in its file, or its number in a table; 0 if it has none.
	Line int64
	// Metadata is the text of a JSON object, or empty. It becomes the record's, and has no say in
	// whether the page has changed or is a duplicate.
	Metadata string
	// Fault is why the reader rejected the row.
	Fault string
}

// RowCounts accounts for a job's input. The last three add up to Read.
type RowCounts struct {
	Read      int64 `json:"read"`
	Accepted  int64 `json:"accepted"`
	Duplicate int64 `json:"duplicate"`
	Rejected  int64 `json:"rejected"`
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
func (l Control) Add(ctx context.Context, job int32, input Input) (Job, error) {
	return l.update(ctx, job, func(c *change) error {
		if c.job.InputUntil == nil {
			return ErrInputSealed
		} else if c.job.InputAt != input.From {
			return ErrInputMoved
		}
		c.stopWaitingFor(itsSource)
		return c.input.submit(ctx, input)
	})
}

func (in *Input) rows() []Row {
	if len(in.URLs) == 0 {
		return in.Rows
	}
	return append(pg.Column(in.URLs, func(url string) Row { return Row{URL: url} }), in.Rows...)
}
