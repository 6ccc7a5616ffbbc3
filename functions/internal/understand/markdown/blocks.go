package markdown

import (
	"bytes"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// maxNesting bounds what is put before each line. Deeper lists and quotes become plain paragraphs.
const maxNesting = 10

// container is a quote or a list item. It is written only once it has content.
type container struct {
	marker string
	// list tells one list's items from another's. It is zero for a quote.
	list    dom.ID
	started bool
}

// blocks writes lines within their containers, with a blank line between blocks.
type blocks struct {
	out []byte
	// open holds the containers of the next line, and last those of the line before.
	open, last []container
	// inBlock is set if the next line goes on with the block of the last.
	inBlock bool
	// limit is the size of out beyond which nothing more is written.
	limit int
}

func (b *blocks) full() bool { return len(b.out) > b.limit }

func (b *blocks) writeLine(text string) {
	if b.full() {
		return
	}
	started := 0
	for started < len(b.open) && b.open[started].started {
		started++
	}
	if len(b.out) > 0 && !b.inBlock && !b.isTight(started) {
		b.writeWithin(b.open[:started], "")
	}
	b.writeWithin(b.open, text)
	b.last, b.inBlock = append(b.last[:0], b.open...), true
}

// isTight reports whether a list item starts at the given depth that needs no blank line before it.
func (b *blocks) isTight(depth int) bool {
	if depth == len(b.open) || b.open[depth].list == 0 {
		return false
	}
	item := b.open[depth]
	if depth < len(b.last) {
		return b.last[depth].list == item.list
	}
	// Only these markers can interrupt the paragraph of the item around them.
	return depth > 0 && b.open[depth-1].list != 0 && (item.marker == "- " || item.marker == "1. ")
}

func (b *blocks) writeWithin(containers []container, text string) {
	for i, box := range containers {
		if box.started && box.list != 0 {
			b.out = append(b.out, strings.Repeat(" ", len(box.marker))...)
		} else {
			b.out = append(b.out, box.marker...)
		}
		containers[i].started = true
	}
	if text == "" {
		b.out = bytes.TrimRight(b.out, " ")
	}
	b.out = append(append(b.out, text...), '\n')
}
