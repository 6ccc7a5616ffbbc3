package meta

import "github.com/trawl/trawl/shared/date"

// findDate returns the first date in text, as insight.Page.PublishedAt has it, and where it begins.
// It returns "" if there is none, or if the first could be read in two ways.
func findDate(text string) (found string, at int) { return date.Find(text[:min(len(text), maxName)]) }

func dateIn(text string) string {
	found, _ := findDate(text)
	return found
}
