package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/configfile"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/localstack"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// maxApplied is the size of a request to the API, less room for its flags.
const maxApplied = 4<<20 - 100

func (c *websitesCommand) apply() *cobra.Command {
	var dryRun, prune bool
	cmd := &cobra.Command{
		Use:   "apply PATH...",
		Short: "Make websites equal to config files",
		Long: `Make websites equal to config files, and to the .yaml, .yml and .json files under folders.
It shows the difference, and changes only what differs, or nothing if any file has a fault.
A website is known by its config's name, or else by its file's.`,
		Example: "  trawl websites apply sites/ --dry-run\n  trawl websites apply sites/ --prune",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return exit.Usagef("missing PATH; give config files, or folders of them")
			}
			files, faults := readConfigs(paths)
			request := &trawlv1.ApplyWebsitesRequest{Files: files, Prune: prune, DryRun: true}
			if proto.Size(request) > maxApplied {
				return c.refuseFiles(errors.Join(faults, errors.New("the files may have at most 4 MB in all; apply them in parts, without --prune")))
			} else if len(files) == 0 {
				return c.refuseFiles(faults)
			}
			return c.use(cmd.Context(), localstack.Registrar, func(ctx context.Context, client *api.Client) error {
				// The server has faults of its own to find, even if some files could not be sent.
				plan, err := client.ApplyWebsites(ctx, request)
				if refused := api.Faults(err); faults != nil || len(refused) > 0 {
					return c.refuseFiles(errors.Join(faults, byFile(refused, files)))
				} else if err != nil {
					return err
				}
				if dryRun {
					return c.printApplied(plan, append(report.Differences(plan.GetChanges(), files), report.WouldApply(plan.GetChanges()))...)
				}
				return c.carryOut(ctx, client, request, plan)
			})
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the difference, and change nothing")
	cmd.Flags().BoolVar(&prune, "prune", false, "delete the websites that no file names, and keep their data")
	return cmd
}

func (c *websitesCommand) carryOut(ctx context.Context, client *api.Client, request *trawlv1.ApplyWebsitesRequest, plan *trawlv1.ApplyWebsitesResponse) error {
	if !c.json {
		if err := c.stdout.Lines(report.Differences(plan.GetChanges(), request.GetFiles())...); err != nil {
			return fmt.Errorf("nothing was applied, since the difference could not be shown: %s", err.Error())
		}
	}
	request.DryRun, request.Plan = false, plan.GetPlan()
	done, err := client.ApplyWebsites(ctx, request)
	if err != nil {
		return err
	}
	return c.printApplied(done, report.Applied(done.GetChanges()))
}

func (c *websitesCommand) printApplied(response *trawlv1.ApplyWebsitesResponse, lines ...string) error {
	defer c.console.Lines(report.ApplyWarnings(response.GetChanges())...)
	return c.print(response, lines...)
}

func (c *websitesCommand) refuseFiles(faults error) error {
	c.console.Lines(strings.Split(faults.Error(), "\n")...)
	return exit.Usagef("nothing was applied")
}

// readConfigs returns the configs at paths that have no fault, and the faults of the rest.
func readConfigs(paths []string) (files []*trawlv1.ConfigFile, faults error) {
	found, faults := configfile.Find(paths)
	for _, path := range found {
		file, err := configfile.Read(path)
		if faults = errors.Join(faults, err); err == nil {
			files = append(files, &trawlv1.ConfigFile{Path: strings.ToValidUTF8(path, "\uFFFD"), Text: file.Text})
		}
	}
	return files, faults
}

// byFile words the faults at files[i] as those of a file that was read here.
func byFile(faults fault.List, files []*trawlv1.ConfigFile) (all error) {
	for _, f := range faults {
		var i int
		if _, err := fmt.Sscanf(f.Path, "files[%d]", &i); err == nil && i < len(files) {
			_, inner, _ := strings.Cut(f.Path, ".")
			f.Path = strings.TrimSuffix(files[i].GetPath()+": "+strings.TrimPrefix(inner, "config."), ": ")
		}
		all = errors.Join(all, fault.List{f})
	}
	return all
}
