package diff

import (
	"slices"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/linediff"
)

const (
	// A file's differing lines are listed until there are maxLines, or they have maxBytes.
	maxLines = 1000
	maxBytes = 256 << 10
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

var changeWords = map[linediff.Change]string{linediff.Removed: "removed", linediff.Added: "added"}

// differingLines leaves out blank lines.
func differingLines(before, after string) (lines []Line, more int) {
	var size int
	for line := range linediff.Compare(before, after) {
		switch {
		case line.Change == linediff.Kept || line.Text == "":
		case len(lines) == maxLines || size > maxBytes:
			more++
		default:
			lines, size = append(lines, Line{changeWords[line.Change], line.Number, line.Text}), size+len(line.Text)+1
		}
	}
	return lines, more
}
