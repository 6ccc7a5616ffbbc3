// Command bench races Trawl against Colly on four real documentation sites, served on loopback by
// nginx. Run it from the repository's root:
//
//	go run ./localstack/bench [-rounds 3] [-trawl bin/trawl]
//
// Time runs from a crawler's start to its exit, and nginx's log is the judge of what it fetched.
// The command fails if Trawl misses a page that Colly got, fetches one twice, or leaves an archive
// that does not hold its records. Speed is reported, never judged.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
)

const peerModule = "localstack/bench/colly"

func main() {
	rounds := flag.Int("rounds", 3, "how many times each crawler runs")
	trawl := flag.String("trawl", "bin/trawl", "the binary to measure")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := bench(ctx, *trawl, *rounds)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func bench(ctx context.Context, trawlPath string, rounds int) error {
	if rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	if _, err := exec.LookPath(trawlPath); err != nil {
		return fmt.Errorf("no program at %s; build it with: go build -o %[1]s ./cmd/trawl", trawlPath)
	}
	home, err := os.MkdirTemp("", "trawl-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)

	sites, err := serveSites(ctx, home, debianSites)
	if err != nil {
		return err
	}
	defer sites.stop()
	peerPath := filepath.Join(home, "colly")
	if out, err := exec.CommandContext(ctx, "go", "build", "-C", peerModule, "-o", peerPath, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("building %s (run bench from the repository's root): %w\n%s", peerModule, err, out)
	}

	trawl := &crawler{name: "trawl", program: trawlPath, archives: true, args: func(tmp string) []string {
		return []string{"crawl", "--data", filepath.Join(tmp, "data"), "--rps", "0", "--concurrency", "16"}
	}}
	peer := &crawler{name: "colly", program: peerPath, args: func(string) []string { return nil }}

	var faults []error
	for round := range rounds {
		// Taking turns spreads the machine's changing load over both.
		for _, c := range []*crawler{peer, trawl} {
			r, err := c.run(ctx, sites)
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			c.results = append(c.results, r)
			fmt.Fprintf(os.Stderr, "round %d: %s, %d pages in %.1f s\n", round+1, c.name, len(r.served), r.wall.Seconds())
		}
		if err := judge(trawl.results[round], peer.results[round]); err != nil {
			faults = append(faults, fmt.Errorf("round %d: %w", round+1, err))
		}
	}
	return errors.Join(append(faults, report(os.Stdout, trawl, peer))...)
}
