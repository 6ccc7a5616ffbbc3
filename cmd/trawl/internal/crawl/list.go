package crawl

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/urllist"
)

// shownBadRows is how many are reported as they are read. Each of the rest still has its outcome.
const shownBadRows = 100

// List is a list of URLs that is read while it is crawled.
type List struct {
	name    string
	reader  *urllist.Reader
	ahead   *urllist.Ahead[*trawlv1.Row]
	console *terminal.Console
	badRows int
}

// OpenList starts to read a list, and returns once it has met a valid URL. Bad rows are reported on
// console. Reading goes on until ctx ends; nothing waits for it, since a read of stdin cannot be
// called off.
func OpenList(ctx context.Context, name string, reader *urllist.Reader, console *terminal.Console) (*List, error) {
	l := &List{name: name, reader: reader, ahead: urllist.NewAhead[*trawlv1.Row](), console: console}
	opened := make(chan error, 1)
	go func() {
		_, err := reader.First()
		if opened <- err; err == nil {
			l.ahead.Run(ctx, l.read)
		}
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-opened:
		if _, ok := errors.AsType[*urllist.ColumnError](err); ok {
			return nil, exit.Usagef("%s: --column: %w", name, err)
		} else if err != nil {
			return nil, exit.Usagef("%s: %w", name, err)
		}
		return l, nil
	}
}

func (l *List) read() (*trawlv1.Row, int, error) {
	listed, err := l.reader.Next()
	row := &trawlv1.Row{Url: listed.URL, Line: listed.Line, Metadata: listed.Metadata}
	if listed.Err != nil {
		row.Url, row.Fault = listed.Text, listed.Err.Error()
		if l.badRows++; l.badRows <= shownBadRows {
			l.console.Printf("%s, line %d: %v", l.name, listed.Line, listed.Err)
		} else if l.badRows == shownBadRows+1 {
			l.console.Printf("%s has more bad rows; `trawl jobs urls JOB --state failed` lists them all", l.name)
		}
	}
	return row, len(row.Url) + len(row.Metadata) + len(row.Fault), err
}

// next waits for a row, and returns a request that adds all that are ready; or none, if ctx ends
// first. The last request ends the input, and comes with an error if the list broke off.
func (l *List) next(ctx context.Context) (*trawlv1.AddUrlsRequest, error) {
	rows, err := l.ahead.Take(ctx)
	switch {
	case err == nil:
		return &trawlv1.AddUrlsRequest{Rows: rows}, nil
	case errors.Is(err, io.EOF):
		return &trawlv1.AddUrlsRequest{Rows: rows, End: trawlv1.InputEnd_INPUT_END_COMPLETE}, nil
	}
	return &trawlv1.AddUrlsRequest{Rows: rows, End: trawlv1.InputEnd_INPUT_END_BROKEN, Detail: err.Error()},
		fmt.Errorf("cannot read %s: %w", l.name, err)
}
