package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/linediff"
)

// contextLines are shown on either side of a change.
const contextLines = 3

// Differences returns what each change does. The first changes are those of files, in their order.
func Differences(changes []*trawlv1.WebsiteChange, files []*trawlv1.ConfigFile) (lines []string) {
	for i, c := range changes {
		head := fmt.Sprintf("%s %s (%s)", c.GetAction(), c.GetName(), c.GetPath())
		switch {
		case c.GetAction() == "none":
			continue
		case c.GetAction() == "prune":
			lines = append(lines, "prune "+c.GetName()+": no file names it. Its jobs and records are kept.")
			continue
		case c.GetAction() == "restore":
			head += ": it was pruned, and gets its history back"
		case c.GetTextOnly():
			head += ": only comments or layout"
		}
		lines = append(lines, head)
		if c.EditedSinceVersion != nil {
			lines = append(lines, fmt.Sprintf("  ! It was changed on the server after version %d was applied, by a repair or an edit. Applying undoes that.", c.GetEditedSinceVersion()))
		}
		if c.GetStatus() == trawlv1.WebsiteStatus_WEBSITE_STATUS_PAUSED {
			lines = append(lines, "  It stays paused.")
		}
		if c.PreviousBaseUrl != nil {
			lines = append(lines, "  Its base URL is no longer "+c.GetPreviousBaseUrl())
		}
		if c.GetPreviousText() != "" {
			lines = append(lines, textDifference(c.GetPreviousText(), files[i].GetText())...)
		}
	}
	return lines
}

// textDifference shows the lines that differ, among their neighbours.
func textDifference(before, after string) (lines []string) {
	plain := func(text string) string { return strings.Join(textLines(text), "\n") }
	all := slices.Collect(linediff.Compare(plain(before), plain(after)))
	shown := false
	for i, line := range all {
		near := all[max(i-contextLines, 0):min(i+contextLines+1, len(all))]
		follows := shown
		if shown = slices.ContainsFunc(near, func(l linediff.Line) bool { return l.Change != linediff.Kept }); !shown {
			continue
		} else if !follows {
			lines = append(lines, fmt.Sprintf("  @@ line %d @@", line.Number))
		}
		lines = append(lines, "  "+string(line.Change)+line.Text)
	}
	return lines
}

func textLines(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "  ").Replace(strings.TrimRight(text, "\r\n")), "\n")
}

// Applied counts changes that have been made.
func Applied(changes []*trawlv1.WebsiteChange) string {
	return countChanges(changes, func(action string) string { return action + "d" }) + "."
}

// WouldApply counts the changes of a dry run.
func WouldApply(changes []*trawlv1.WebsiteChange) string {
	return countChanges(changes, func(action string) string { return "to " + action }) + ". This was a dry run."
}

func countChanges(changes []*trawlv1.WebsiteChange, word func(action string) string) string {
	counts := map[string]int{}
	for _, c := range changes {
		counts[c.GetAction()]++
	}
	var text string
	for _, action := range []string{"create", "update", "restore", "prune"} {
		if counts[action] > 0 {
			text += fmt.Sprintf("%d %s, ", counts[action], word(action))
		}
	}
	return fmt.Sprintf("%s%d unchanged", text, counts["none"])
}

// ApplyWarnings returns what may keep each file's website from running as meant.
func ApplyWarnings(changes []*trawlv1.WebsiteChange) (lines []string) {
	for _, c := range changes {
		for _, w := range c.GetWarnings() {
			lines = append(lines, c.GetPath()+": warning: "+fault.At(strings.TrimPrefix(w.GetPath(), "config."), "%s", w.GetMessage()).Error())
		}
	}
	return lines
}
