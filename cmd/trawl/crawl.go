package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/crawl"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/output"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack"
	"github.com/trawl/trawl/shared/config"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/urllist"
)

type crawlCommand struct {
	foreground
	job    *jobFlags
	resume bool
}

func newCrawlCommand(console *terminal.Console) *cobra.Command {
	c := &crawlCommand{foreground: foreground{target: &target{console: console}, noWebsite: true}, job: newJobFlags()}
	cmd := &cobra.Command{
		Use:   "crawl {URL... | --urls FILE | --config FILE [URL... | --urls FILE] | --resume [JOB]}",
		Short: "Crawl sites, fetch a list of URLs, or run a config",
		Long: `Crawl the sites at the given URLs, fetch exactly the URLs of a list, or run a workflow
config, and write each record as a line of JSON as soon as it is stored. With -o or
--format, it writes CSV, Parquet or WARC instead, once the job has ended or paused.

A crawl stays on its seeds' hosts, reads their sitemaps and obeys robots.txt. A glob
matches a URL's path and query, * crosses /, --exclude wins, and seeds are exempt.

With --config, one URL is the config's seed_url. Several are the seeds of its spider,
or else a list, like --urls, whose pages its steps read. --rps, --concurrency, --ignore-robots,
--max-pages, --priority, --force, --markdown, --main-selector, --exclude-selector,
--gates, --screenshot and --allow-provider apply, and --method is that of the steps
that name none; all else is said in the file.

Ctrl-C pauses the job. --resume finishes it, also after a crash, and writes all its
records from the first. Only a job that completes replaces what -o holds.`,
		Example: `  trawl crawl https://example.com -o pages.jsonl
  trawl crawl example.com/docs/ --subtree --exclude '*/archive/*' --max-pages 500
  trawl crawl example.com --strategy best_first --query 'pricing plans' --max-pages 20
  trawl crawl example.com/docs/ --subtree -o docs/
  trawl crawl app.example.com --method auto
  trawl crawl --urls list.txt | jq -r .title
  trawl crawl --urls mysql://shop/crawl_urls/p2025_07 -o pages.jsonl
  trawl crawl --config shop.yaml --var query=teapot --rows -o products.csv
  trawl crawl --config fields.yaml --urls list.txt --rows -o rows.csv
  trawl crawl --resume -o pages.jsonl`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&c.resume, "resume", false, "go on with the JOB given, or else the last unfinished one")
	flags.AddFlagSet(c.job.set)
	c.addFlags(cmd)
	c.addDataFlag(flags)
	c.addServerFlag(flags)
	return cmd
}

func (c *crawlCommand) run(ctx context.Context, args []string) error {
	switch {
	case c.resume:
		return c.runResume(ctx, args)
	case c.job.set.Changed("config"):
		return c.runConfig(ctx, args)
	}
	request, err := c.job.request(args)
	if err == nil && c.files.wanted() {
		request.Documents = true
	}
	if err == nil && c.serverURL() == "" { // A server may be a later version, which accepts more.
		err = precheck(request)
	}
	if err != nil {
		return err
	}
	if err := c.columns.check(config.Columns{Listed: c.job.list != ""}); err != nil {
		return err
	}
	return c.runRequest(ctx, request)
}

// runRequest makes a job of a spider or a list, and gives it the list of --urls if there is one.
func (c *crawlCommand) runRequest(ctx context.Context, request *trawlv1.CreateJobRequest) error {
	request.Markdown = c.wantsMarkdown()
	if c.job.list == "" {
		return c.foreground.run(ctx, createJob(request))
	} else if isSource(c.job.list) {
		return c.runSource(ctx, request)
	}
	return c.withOutput(ctx, func(out output.Records) error {
		file, name, err := openList(c.job.list, out)
		if err != nil {
			return err
		}
		defer file.Close()
		list, err := crawl.OpenList(ctx, name, urllist.Open(file, urllist.Options{Column: c.job.column}), c.console)
		if err != nil {
			return err
		}
		request.InputOpen = true
		return c.attend(ctx, out, createJob(request), list)
	})
}

func (c *crawlCommand) runResume(ctx context.Context, args []string) error {
	if err := c.job.checkUnused(args); err != nil {
		return err
	} else if c.markdown {
		return exit.Usagef("--markdown: cannot be used with --resume; once the job has ended, `trawl jobs reextract JOB --markdown` adds it")
	}
	return c.withOutput(ctx, func(out output.Records) error {
		return c.use(ctx, localstack.Crawler, func(ctx context.Context, client *api.Client) error {
			defer func() { c.feedSink(ctx, client, c.finished, c.quiet) }()
			return c.crawl(client, out).Resume(ctx, cmp.Or(args...), out.Begin)
		})
	})
}

func createJob(request *trawlv1.CreateJobRequest) jobStarter {
	return func(ctx context.Context, client *api.Client) (*trawlv1.Job, error) {
		response, err := client.CreateJob(ctx, request)
		return response.GetJob(), inFlagTerms(err)
	}
}

// openList opens the list at path, and returns what to call it.
func openList(path string, out output.Records) (file *os.File, name string, err error) {
	file, name = os.Stdin, "stdin"
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, "", exit.Usagef("--urls %s: %w", path, errors.Unwrap(err))
		}
		name = path
	}
	if out.Overwrites(file) {
		file.Close()
		return nil, "", exit.Usagef("the output is the same file as the list (%s); write the records to another", name)
	}
	return file, name, nil
}
