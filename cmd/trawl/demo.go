package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/crawl"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/output"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/localstack"
	"github.com/trawl/trawl/localstack/demo"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// demoConfig is brisk, yet slow enough for the progress line to be seen.
const demoConfig = `{"rate_limit": {"requests_per_second": 15}}`

func newDemoCommand(console *terminal.Console) *cobra.Command {
	var (
		serve, redesign bool
		listen          string
	)
	t := &target{console: console}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Crawl a small built-in site, and show the records",
		Long: `Serve a small fictional shop on loopback, crawl it, and show its records as a table.
With --serve, only serve it until Ctrl-C, for the configs in docs/examples.
With --redesign, change the markup of the shop that is being served, which breaks its configs.`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch switching := cmd.Flags().Changed("redesign"); {
			case switching && (serve || t.data != ""):
				return exit.Usagef("--redesign: changes a site that `trawl demo --serve` is already serving, and takes only --listen")
			case switching:
				return redesignDemo(cmd.Context(), listen, redesign, console)
			case serve && t.data != "":
				return exit.Usagef("--data: has no effect with --serve, which stores nothing")
			case serve:
				return serveDemo(cmd.Context(), listen, console)
			case cmd.Flags().Changed("listen"):
				return exit.Usagef("--listen: has no effect without --serve")
			}
			return runDemo(cmd.Context(), t)
		},
	}
	t.addDataFlag(cmd.Flags())
	cmd.Flags().BoolVar(&serve, "serve", false, "serve the site until Ctrl-C, and crawl nothing")
	cmd.Flags().BoolVar(&redesign, "redesign", false, "redesign the site that is being served; --redesign=false undoes that")
	cmd.Flags().StringVar(&listen, "listen", demo.ExampleAddress, "the site's `ADDRESS`, with --serve or --redesign; port 0 picks a free one")
	return cmd
}

func serveDemo(ctx context.Context, address string, console *terminal.Console) error {
	site, err := demo.StartAt(address)
	if err != nil {
		return exit.Usagef("%w; choose another address with --listen", err)
	}
	console.Lines("The demo site is listening on "+site.URL(), "The bearer token of its API is "+demo.Token)
	<-ctx.Done()
	return site.Close()
}

func redesignDemo(ctx context.Context, address string, on bool, console *terminal.Console) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if err := demo.Redesign(ctx, address, on); err != nil {
		return exit.Usagef("%w; start it with `trawl demo --serve`, or give its address with --listen", err)
	}
	which := "first"
	if on {
		which = "new"
	}
	console.Printf("The demo site has its %s design: http://%s/products", which, address)
	return nil
}

func runDemo(ctx context.Context, t *target) error {
	site, err := demo.Start()
	if err != nil {
		return err
	}
	defer site.Close()
	t.console.Printf("Crawling the demo site at %s", site.URL())

	var records bytes.Buffer
	err = t.useStack(ctx, localstack.Crawler, func(ctx context.Context, client *api.Client) error {
		start := createJob(&trawlv1.CreateJobRequest{SeedUrls: []string{site.URL()}, GlobalConfig: demoConfig})
		job, err := start(context.WithoutCancel(ctx), client)
		if err != nil {
			return err
		}
		return crawl.Crawl{Client: client, Console: t.console, Records: &records, Target: t.flags()}.Attend(ctx, job, nil)
	})
	if err != nil {
		return err
	}
	table, err := recordTable(records.Bytes())
	if err != nil {
		return err
	}
	t.console.Lines("")
	if err := output.Stdout(t.console).Lines(table...); err != nil {
		return err
	}
	t.console.Lines("", "Now try a site of your own:", "  trawl crawl https://example.com -o pages.jsonl"+t.flags())
	return nil
}

func recordTable(records []byte) ([]string, error) {
	rows := [][]string{{"URL", "TITLE", "TEXT"}}
	for line := range bytes.Lines(records) {
		var record struct {
			URL   string `json:"url"`
			Title string `json:"title"`
			Text  string `json:"extracted_content"`
		}
		if err := json.Unmarshal(line, &record); err != nil {
			return nil, fmt.Errorf("read a record: %w", err)
		}
		rows = append(rows, []string{record.URL, terminal.Excerpt(record.Title, 30), terminal.Excerpt(record.Text, 40)})
	}
	return terminal.Table(rows), nil
}
