// Package linediff compares two texts by their lines.
package linediff

import (
	"iter"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// maxCompared is about the most lines that diffmatchpatch can tell apart. Longer texts count as replaced whole.
const maxCompared = 1_000_000

// Change is what became of a line, as diff marks it.
type Change string

// The changes.
const (
	Kept    Change = " "
	Removed Change = "-"
	Added   Change = "+"
)

// Line is one of either text.
type Line struct {
	Change Change
	// Number counts from 1, in the earlier text if the line was removed, and otherwise in the later.
	Number int
	Text   string
}

// Compare gives the lines of both texts in order. The search for the fewest changes ends after a
// second, with a longer answer that is as true.
func Compare(before, after string) iter.Seq[Line] {
	before, after = before+"\n", after+"\n"
	edits := []diffmatchpatch.Diff{{Type: diffmatchpatch.DiffDelete, Text: before}, {Type: diffmatchpatch.DiffInsert, Text: after}}
	if strings.Count(before, "\n")+strings.Count(after, "\n") <= maxCompared {
		differ := diffmatchpatch.New()
		a, b, known := differ.DiffLinesToRunes(before, after)
		edits = differ.DiffCharsToLines(differ.DiffMainRunes(a, b, false), known)
	}
	return func(yield func(Line) bool) {
		var inBefore, inAfter int
		for _, edit := range edits {
			for text := range strings.Lines(edit.Text) {
				line := Line{Text: strings.TrimSuffix(text, "\n")}
				switch edit.Type {
				case diffmatchpatch.DiffDelete:
					inBefore++
					line.Change, line.Number = Removed, inBefore
				case diffmatchpatch.DiffInsert:
					inAfter++
					line.Change, line.Number = Added, inAfter
				case diffmatchpatch.DiffEqual:
					inBefore, inAfter = inBefore+1, inAfter+1
					line.Change, line.Number = Kept, inAfter
				}
				if !yield(line) {
					return
				}
			}
		}
	}
}
