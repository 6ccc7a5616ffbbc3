// Command bench measures Trawl's speed with everything on, against sites that it serves on loopback.
// It needs Linux. Run it from the repository's root:
//
//	go run ./localstack/test/bench [-only race,rerun,hosts,size,start] [-runners tuned,embedded] [-trawl bin/trawl]
//
// The site is the judge of what was fetched. The command fails if Trawl misses a page, fetches one
// twice, selects another value than Colly or breaks a host's rate. Speed is reported, never judged.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
)

// options are the command's flags.
type options struct {
	trawl          string
	rounds, pages  int
	runners, sites string
}

var measures = map[string]func(context.Context, io.Writer, options) error{
	"race":  race,
	"hosts": manyHosts,
	"size":  tenTimesTheSize,
	"start": onePage,
	"rerun": unchangedRerun,
}

func main() {
	var o options
	only := flag.String("only", "race,rerun,hosts,start,size", "the measures to take")
	flag.StringVar(&o.trawl, "trawl", "bin/trawl", "the binary to measure")
	flag.IntVar(&o.rounds, "rounds", 3, "how many turns each crawler has in the race")
	flag.StringVar(&o.runners, "runners", "tuned,embedded,tuned-fields,embedded-fields,colly,split", "the crawlers that take part in the race")
	flag.StringVar(&o.sites, "sites", strings.Join(debianSites, ","), "the folders that are served in the race")
	flag.IntVar(&o.pages, "pages", 1_000_000, "the pages of the larger spider; the smaller has a tenth")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := bench(ctx, strings.Split(*only, ","), o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func bench(ctx context.Context, names []string, o options) error {
	if o.rounds < 1 || o.pages < 10 {
		return errors.New("-rounds must be at least 1, and -pages at least 10")
	}
	if _, err := exec.LookPath(o.trawl); err != nil {
		return fmt.Errorf("no program at %s; build it with: go build -o %[1]s ./cmd/trawl", o.trawl)
	}
	for _, name := range names {
		if measures[name] == nil {
			return fmt.Errorf("-only: %q is none of race, rerun, hosts, size and start", name)
		}
	}
	for _, name := range names {
		fmt.Printf("\n== %s\n", name)
		if err := measures[name](ctx, os.Stdout, o); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
