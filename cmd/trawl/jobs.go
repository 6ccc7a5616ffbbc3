package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// jobsCommand holds what the subcommands of `trawl jobs` share.
type jobsCommand struct{ adminCommand }

func newJobsCommand(console *terminal.Console) *cobra.Command {
	c := &jobsCommand{newAdminCommand(console)}
	return c.group(&cobra.Command{
		Use:   "jobs",
		Short: "Look into jobs, steer them, and export their records",
		Long: `Look into jobs, steer them, and export their records.

JOB is a job's id, the start of one, or "last" for the newest job.`,
		Example: `  trawl jobs list
  trawl jobs urls last --state failed
  trawl jobs why last https://example.com/pricing
  trawl jobs export 3f2a -o pages.jsonl`,
	}, c.list(), c.show(), c.logs(), c.urls(), c.why(), c.export(), c.changes(), c.retry(), c.reextract(), c.pause(), c.resume(), c.cancel(), c.delete(), c.budget(), c.discovery())
}

// onJob makes a RunE that acts on the job that the first argument names.
func (c *jobsCommand) onJob(do action[*trawlv1.Job]) runFunc {
	return onNamed(&c.adminCommand, (*api.Client).Find, do)
}

// parseEnum returns the value that word names, or the enum's zero for "". names is the enum's
// generated table, and spell gives a value as users write it.
func parseEnum[Enum ~int32](flag, word string, names map[int32]string, spell func(Enum) string) (Enum, error) {
	if word == "" {
		return 0, nil
	}
	var known []string
	for _, number := range slices.Sorted(maps.Keys(names))[1:] {
		if strings.EqualFold(word, spell(Enum(number))) {
			return Enum(number), nil
		}
		known = append(known, spell(Enum(number)))
	}
	var faults fault.List
	faults.Unknown(flag, "value", word, known)
	return 0, exit.Usage(faults)
}
