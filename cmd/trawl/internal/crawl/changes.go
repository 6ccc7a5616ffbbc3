package crawl

import (
	"bytes"
	"io"

	"github.com/trawl/trawl/cmd/trawl/internal/report"
)

// changeCounter passes records on, and counts them by their "change".
type changeCounter struct {
	next   io.Writer
	counts report.Changes
}

// Write finds the field by its neighbour, searching from the end of each line: parsing would cost
// as much as all else that is done with a record here, and scraped fields come before it.
func (c changeCounter) Write(lines []byte) (int, error) {
	for line := range bytes.Lines(lines) {
		head := line[:max(bytes.LastIndex(line, []byte(`","reused":`)), 0)]
		c.counts[string(head[bytes.LastIndexByte(head, '"')+1:])]++
	}
	return c.next.Write(lines)
}
