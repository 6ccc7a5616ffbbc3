package main

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/output"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// columnFlags holds --rows, --columns and --table. Their checks come before a job is made.
type columnFlags struct {
	exportformat.Choice
	tableName string
	// table is set once -o has opened one.
	table *output.Table
}

func (c *columnFlags) addFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&c.Rows, "rows", false, "write url and then only the config's fields, in its order; with no fields, the page's main ones")
	flags.Func("table", "keep the table `NAME` of -o postgres://… equal to the rows; implies --rows", func(name string) error {
		c.tableName, c.Rows = name, true
		return nil
	})
	flags.Func("columns", "write only the fields `A,B` of a record or the config, in that order", func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			c.Columns = append(c.Columns, strings.TrimSpace(name))
		}
		return nil
	})
}

// checkOutput refuses an output that has no columns.
func (c *columnFlags) checkOutput(path, format string) error {
	var faults fault.List
	flag := "--" + c.Key()
	switch {
	case !c.IsAll() && (output.IsFolder(path) || format == "" && output.IsMarkdown(path)):
		faults.Add(flag, "%s takes Markdown; name a .jsonl, .csv or .parquet file", path)
	case format != "":
		c.Check(exportformat.Parse("", format, new(fault.List)), flag, &faults) // the output reports a wrong one
	default:
		c.Check(exportformat.OfFile(path), flag, &faults)
	}
	return usage(faults)
}

// check refuses a name that no record of a config can have.
func (c *columnFlags) check(declared config.Columns) error {
	var faults fault.List
	c.Layout(declared, "--columns", &faults)
	return usage(faults)
}

func (c *columnFlags) checkWebsite(ctx context.Context, client *api.Client, id string) error {
	if err := c.checkTable(ctx, id); err != nil || len(c.Columns) == 0 {
		return err
	}
	response, err := client.GetWebsite(ctx, &trawlv1.GetWebsiteRequest{Id: id})
	if err != nil {
		return err
	}
	var faults fault.List
	flow := config.ParseWorkflow([]byte(response.GetWebsite().GetConfig()), "config", &faults)
	if len(faults) > 0 { // A server may be a later version, which accepts more. It checks the names itself.
		return nil
	}
	return c.check(flow.Columns())
}

func (c *columnFlags) checkJob(ctx context.Context, client *api.Client, id string) error {
	if c.table != nil {
		job, err := client.Find(ctx, id)
		if err != nil {
			return err
		} else if err := c.checkTable(ctx, job.GetWebsiteId()); err != nil {
			return err
		}
	}
	if len(c.Columns) == 0 {
		return nil
	}
	return inFlagTerms(client.CheckExport(ctx, id, c.Choice))
}

// jobDownloader writes the chosen columns of a job.
func (c *columnFlags) jobDownloader(client *api.Client) downloader {
	return c.filteredDownloader(client, filterFlags{})
}

func (c *columnFlags) filteredDownloader(client *api.Client, filter filterFlags) downloader {
	return func(ctx context.Context, id string, format exportformat.Format, w io.Writer) error {
		return inFlagTerms(client.DownloadJob(ctx, &trawlv1.ExportPagesRequest{
			JobId: id, Format: string(format), Rows: c.Rows, Columns: c.Columns, Where: filter.where, Sort: filter.sort,
		}, w))
	}
}

func usage(faults fault.List) error {
	if len(faults) == 0 {
		return nil
	}
	return exit.Usage(faults)
}
