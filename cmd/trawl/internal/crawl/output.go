package crawl

import (
	"context"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// write passes records on, and counts them by their "change".
func (a *attendance) write(message *trawlv1.ExportPagesResponse) error {
	for _, change := range message.GetChanges() {
		a.changes[change]++
	}
	_, err := a.Records.Write(message.GetChunk())
	return err
}

// finish goes on through a first Ctrl-C, whose promise is a whole file.
func (a *attendance) finish(ctx context.Context, complete bool) error {
	if a.Finish == nil {
		return nil
	}
	placed, err := a.Finish(context.WithoutCancel(ctx), a.job.Load(), complete)
	if err == nil {
		a.placed = placed
	}
	return err
}

// explainOutput tells even a quiet crawl's user that the output still holds an earlier run's records.
func (a *attendance) explainOutput() {
	if !a.placed.KeptEarlier {
		return
	}
	job, news := a.job.Load(), a.Output+" keeps its earlier records, since only a complete run replaces them."
	if a.Table != "" {
		news = "The table " + a.Table + " is as it was, since only a complete run is written to it."
	} else if a.placed.Path != "" {
		news += " This run's are in " + a.placed.Path + "."
	}
	a.Console.Lines(news)
	if api.Ended(job) && job.GetCounts().GetRecords() > 0 {
		a.Console.Lines("To replace them all the same:", "  "+a.exportCommand())
	}
}

func (a *attendance) exportCommand() string {
	return "trawl jobs export " + report.ShortID(a.job.Load()) + a.Target + a.outputFlags()
}

// outputFlags returns the flags, each after a space, by which another command writes the same file.
func (c Crawl) outputFlags() (flags string) {
	if c.Table != "" { // The address may hold a password.
		flags += " -o ADDRESS --table " + terminal.ShellQuote(c.Table)
	} else if c.Output != "" {
		flags += " -o " + terminal.ShellQuote(c.Output)
	}
	if c.Format != "" {
		flags += " --format " + c.Format
	}
	if c.Files != "" {
		flags += " --files " + terminal.ShellQuote(c.Files)
	}
	if c.Choice.Rows {
		flags += " --rows"
	}
	if len(c.Choice.Columns) > 0 {
		flags += " --columns " + terminal.ShellQuote(strings.Join(c.Choice.Columns, ","))
	}
	return flags
}
