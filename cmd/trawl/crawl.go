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
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

type crawlCommand struct {
	target
	job    *jobFlags
	resume bool
	output string
	quiet  bool
}

func newCrawlCommand(console *terminal.Console) *cobra.Command {
	c := &crawlCommand{target: target{console: console}, job: newJobFlags()}
	cmd := &cobra.Command{
		Use:   "crawl {URL... | --urls FILE | --resume [JOB]}",
		Short: "Crawl sites, or fetch a list of URLs, into JSON lines",
		Long: `Crawl the sites at the given URLs, or fetch exactly the URLs of a list, and write
each page as a line of JSON as soon as it is stored.

A crawl stays on its seeds' hosts, reads their sitemaps and obeys robots.txt. A glob
matches a URL's path and query, * crosses /, --exclude wins, and seeds are exempt.

Ctrl-C pauses the job. --resume finishes it, also after a crash, and writes all its
records from the first.`,
		Example: `  trawl crawl https://example.com -o pages.jsonl
  trawl crawl example.com/docs/ --subtree --exclude '*/archive/*' --max-pages 500
  trawl crawl example.com --strategy best_first --query 'pricing plans' --max-pages 20
  trawl crawl --urls list.txt | jq -r .title
  trawl crawl --resume -o pages.jsonl`,
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	addOutputFlag(cmd, &c.output)
	flags.BoolVar(&c.resume, "resume", false, "go on with the JOB given, or else the last unfinished one")
	flags.AddFlagSet(c.job.set)
	c.addAllowNetFlag(flags)
	c.addDataFlag(flags)
	c.addServerFlag(flags)
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "show warnings and errors, but no progress or summary")
	return cmd
}

func addOutputFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "output", "o", "", "write the records to `FILE`, a .jsonl or .ndjson (default stdout)")
}

func (c *crawlCommand) run(ctx context.Context, args []string) (err error) {
	request, err := c.request(args)
	if err != nil {
		return err
	}
	out, err := output.Open(c.output, c.console)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, out.Close()) }()

	var list *crawl.List
	if c.job.list != "" {
		file, name, err := openList(c.job.list, out)
		if err != nil {
			return err
		}
		defer file.Close()
		if list, err = crawl.OpenList(ctx, name, file, c.console); err != nil {
			return err
		}
		request.Urls, request.InputOpen = []string{list.First}, true
	}

	return c.use(ctx, localstack.Crawler, func(ctx context.Context, client *api.Client) error {
		session := crawl.Crawl{
			Client: client, Console: c.console, Records: out, Output: out.Path(), Target: c.flags(), Quiet: c.quiet,
		}
		if c.resume {
			return session.Resume(ctx, cmp.Or(args...), out.Begin)
		}
		job, err := createJob(ctx, client, request)
		if err != nil {
			return err
		}
		if err := out.Begin(); err != nil {
			return err
		}
		return session.Attend(ctx, job, list)
	})
}

// request returns the job to create, which is none for --resume.
func (c *crawlCommand) request(args []string) (*trawlv1.CreateJobRequest, error) {
	if c.resume {
		return nil, c.job.checkUnused(args)
	}
	request, err := c.job.request(args)
	if err != nil || c.serverURL() != "" {
		return request, err // A server may be a later version, which accepts more.
	}
	return request, precheck(request)
}

func createJob(ctx context.Context, client *api.Client, request *trawlv1.CreateJobRequest) (*trawlv1.Job, error) {
	// Cut off by Ctrl-C, the call could leave a job running that nobody knows of.
	response, err := client.CreateJob(context.WithoutCancel(ctx), request)
	if faults := api.Faults(err); len(faults) > 0 {
		return nil, flagFaults(faults)
	}
	return response.GetJob(), err
}

// openList opens the list at path, and returns what to call it.
func openList(path string, out *output.File) (file *os.File, name string, err error) {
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
