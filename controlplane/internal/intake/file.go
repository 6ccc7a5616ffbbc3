package intake

import (
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/urllist"
)

// File returns the Reader of a list in a file.
func File(list *urllist.Reader) Reader { return file{list} }

type file struct{ list *urllist.Reader }

func (f file) Next() (frontier.Row, error) {
	row, err := f.list.Next()
	if row.Err != nil {
		return frontier.Row{URL: row.Text, Line: row.Line, Fault: row.Err.Error()}, err
	}
	return frontier.Row{URL: row.URL, Line: row.Line, Metadata: row.Metadata}, err
}
