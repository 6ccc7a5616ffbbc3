package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/urllist"
)

const (
	// A chunk stays well under the API's 4 MB, and holds its job's lock for a fraction of a second.
	chunkRows  = 2000
	chunkBytes = 1 << 20
	// maxLeadingBadRows bounds what is held back while a file has shown no sign of being a list.
	maxLeadingBadRows = 10_000
)

// List is a list of URLs that is read while it is crawled.
type List struct {
	// First is the first valid URL, with which to create the job.
	First string

	// held has the bad rows before First, which CreateJob would refuse.
	held []string
	rows chan row
	// err says why rows was closed, if not for the end of the list.
	err error
}

type row struct {
	text  string
	valid bool
}

// OpenList starts to read r, and returns once it has met a valid URL. Each bad row is reported on
// console. Reading goes on until ctx ends; nothing waits for it, since a read of stdin cannot be
// called off.
func OpenList(ctx context.Context, name string, r io.Reader, console *terminal.Console) (*List, error) {
	l := &List{rows: make(chan row, chunkRows)}
	go l.read(ctx, name, urllist.Open(r, urllist.Options{}), console)
	for len(l.held) < maxLeadingBadRows {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case next, more := <-l.rows:
			if !more {
				return nil, exit.Usage(cmp.Or(l.err, fmt.Errorf("%s holds no valid URL; list one to a line, like https://example.com/page", name)))
			}
			if next.valid {
				l.First = next.text
				return l, nil
			}
			l.held = append(l.held, next.text)
		}
	}
	return nil, exit.Usagef("%s has no valid URL in its first %d rows; is it the right file?", name, maxLeadingBadRows)
}

func (l *List) read(ctx context.Context, name string, reader *urllist.Reader, console *terminal.Console) {
	for {
		listed, err := reader.Next()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				l.err = fmt.Errorf("cannot read %s: %w", name, err)
			}
			close(l.rows)
			return
		}
		next := row{text: listed.URL, valid: true}
		if listed.Err != nil {
			console.Printf("%s, line %d: %v", name, listed.Line, listed.Err)
			next = row{text: malformed(listed)}
		}
		select {
		case l.rows <- next:
		case <-ctx.Done():
			return
		}
	}
}

// malformed returns the text to submit for a bad row, so that it gets the outcome invalid_url. The
// line's number says where to look, and keeps a row that was cut short from passing for a URL.
func malformed(bad urllist.Row) string {
	return fmt.Sprintf("line %d: %s", bad.Line, strings.ToValidUTF8(bad.Text, "\uFFFD"))
}

// next waits for a row, and returns it with as many more as are ready. If ctx ends first, it
// returns none. more is false once the list has ended.
func (l *List) next(ctx context.Context) (chunk []string, more bool) {
	if len(l.held) > 0 {
		n := min(len(l.held), chunkRows)
		chunk, l.held = l.held[:n], l.held[n:]
		return chunk, true
	}
	for size := 0; len(chunk) < chunkRows && size < chunkBytes; {
		select {
		case <-ctx.Done():
			return chunk, true
		case next, open := <-l.rows:
			if !open {
				return chunk, false
			}
			chunk, size = append(chunk, next.text), size+len(next.text)
		}
		if len(l.rows) == 0 {
			break
		}
	}
	return chunk, true
}
