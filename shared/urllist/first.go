package urllist

import (
	"errors"
	"fmt"
)

// maxLeadingBadRows bounds what is held back while a file has shown no sign of being a list.
const maxLeadingBadRows = 10_000

// ErrNoValidURL is returned by First for a file that is no list.
var ErrNoValidURL = errors.New("the list has no valid URL")

// First waits for the first valid row, so that no job need be made for a file that has none. It is
// called before Next, which still gives every row.
func (r *Reader) First() (Row, error) {
	for len(r.held) < maxLeadingBadRows {
		row, err := r.read()
		switch {
		case isEnd(err) && len(r.held) == 0:
			return Row{}, fmt.Errorf("%w; give one to a line, like https://example.com/page", ErrNoValidURL)
		case isEnd(err):
			return Row{}, fmt.Errorf("%w; line %d: %w", ErrNoValidURL, r.held[0].Line, r.held[0].Err)
		case err != nil:
			return Row{}, err
		}
		if r.held = append(r.held, row); row.Err == nil {
			return row, nil
		}
	}
	return Row{}, fmt.Errorf("%w in its first %d rows; line %d: %w", ErrNoValidURL, len(r.held), r.held[0].Line, r.held[0].Err)
}
