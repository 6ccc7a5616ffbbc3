package diff

import (
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/trawl/trawl/frontier/records"
)

const (
	// A file's differing lines are listed until there are maxLines, or they have maxBytes.
	maxLines = 1000
	maxBytes = 256 << 10
	// maxCompared is about the most lines that diffmatchpatch can tell apart. Longer texts count as replaced whole.
	maxCompared = 1_000_000
)

// Document is how the text of a replaced file differs.
type Document struct {
	Name, URL string
	Lines     []Line
	// More counts the differing lines that are not listed.
	More int
}

// Line is one that only one of two texts has.
type Line struct {
	// Change is "removed" or "added".
	Change string
	// Number counts from 1, in the text that has it.
	Number int
	Text   string
}

// Documents compares the files that were replaced and have a text on both sides. A file is known by
// its URL or, since many sites give each edition a new one, by its name.
func Documents(before, after records.Record) (changed []Document) {
	old, now := before.Files(), after.Files()
	gone, come := missingFrom(now, old), missingFrom(old, now)
	for _, f := range come {
		i := slices.IndexFunc(gone, func(g records.File) bool { return g.URL == f.URL })
		if i < 0 {
			i = slices.IndexFunc(gone, func(g records.File) bool {
				return g.Name == f.Name && !slices.ContainsFunc(come, func(other records.File) bool { return other.URL == g.URL })
			})
		}
		if i < 0 {
			continue
		}
		if gone[i].Text != nil && f.Text != nil && gone[i].SHA256 != f.SHA256 {
			lines, more := differingLines(*gone[i].Text, *f.Text)
			changed = append(changed, Document{f.Name, f.URL, lines, more})
		}
		gone = slices.Delete(gone, i, i+1)
	}
	return changed
}

// missingFrom returns those of files that others lack, with the same bytes at the same URL.
func missingFrom(others, files []records.File) []records.File {
	known := map[[2]string]bool{}
	for _, f := range others {
		known[[2]string{f.URL, f.SHA256}] = true
	}
	return slices.DeleteFunc(slices.Clone(files), func(f records.File) bool { return known[[2]string{f.URL, f.SHA256}] })
}

// differingLines leaves out blank lines. The search for the fewest ends after a second, with a longer answer that is as true.
func differingLines(before, after string) (lines []Line, more int) {
	before, after = before+"\n", after+"\n"
	edits := []diffmatchpatch.Diff{{Type: diffmatchpatch.DiffDelete, Text: before}, {Type: diffmatchpatch.DiffInsert, Text: after}}
	if strings.Count(before, "\n")+strings.Count(after, "\n") <= maxCompared {
		differ := diffmatchpatch.New()
		a, b, known := differ.DiffLinesToRunes(before, after)
		edits = differ.DiffCharsToLines(differ.DiffMainRunes(a, b, false), known)
	}
	var inBefore, inAfter, size int
	for _, edit := range edits {
		for text := range strings.Lines(edit.Text) {
			line := Line{Text: strings.TrimSuffix(text, "\n")}
			if edit.Type != diffmatchpatch.DiffInsert {
				inBefore++
				line.Change, line.Number = "removed", inBefore
			}
			if edit.Type != diffmatchpatch.DiffDelete {
				inAfter++
				line.Change, line.Number = "added", inAfter
			}
			switch {
			case edit.Type == diffmatchpatch.DiffEqual || line.Text == "":
			case len(lines) == maxLines || size > maxBytes:
				more++
			default:
				lines, size = append(lines, line), size+len(text)
			}
		}
	}
	return lines, more
}
