// Command browser races Trawl against a plain playwright-go loop on pages that a script draws, and
// then follows Trawl's memory through a long job. It needs Linux. Run it from the repository's root:
//
//	go run ./localstack/test/bench/browser [-pages 500] [-memory-pages 2000] [-concurrency 4] [-rounds 1]
//
// The loop opens a new context for each page. Both sides have the same Chromium, flags, concurrency
// and wait condition. Time runs from start to exit, so Trawl's includes making its database. The
// command fails if either side misses a page's content. Speed and memory are reported, never judged.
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

const peerPackage = "./fleet/tools/plainloop"

type options struct {
	trawl                                   string
	pages, memoryPages, concurrency, rounds int
}

func main() {
	var o options
	flag.StringVar(&o.trawl, "trawl", "bin/trawl", "the binary to measure")
	flag.IntVar(&o.pages, "pages", 500, "pages in each race; 0 runs none")
	flag.IntVar(&o.memoryPages, "memory-pages", 2000, "pages over which memory is followed; 0 leaves that out")
	flag.IntVar(&o.concurrency, "concurrency", 4, "pages at once")
	flag.IntVar(&o.rounds, "rounds", 1, "how many times each side runs")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := bench(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func bench(ctx context.Context, o options) error {
	if min(o.rounds, o.concurrency) < 1 || min(o.pages, o.memoryPages) < 0 {
		return errors.New("-rounds and -concurrency must be at least 1, and the numbers of pages at least 0")
	}
	if _, err := exec.LookPath(o.trawl); err != nil {
		return fmt.Errorf("no program at %s; build it with: go build -o %[1]s ./cmd/trawl", o.trawl)
	}
	home, err := os.MkdirTemp("", "trawl-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	peerPath := filepath.Join(home, "plainloop")
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", peerPath, peerPackage).CombinedOutput(); err != nil {
		return fmt.Errorf("building %s (run bench from the repository's root): %w\n%s", peerPackage, err, out)
	}

	trawl, peer := trawlSide(o.trawl), loopSide(peerPath)
	if o.pages > 0 {
		for _, until := range []string{"load", "networkidle"} {
			if err := race(ctx, trawl, peer, course{o.pages, o.concurrency, until}, o.rounds); err != nil {
				return err
			}
		}
	}
	if o.memoryPages == 0 {
		return nil
	}
	samples, err := followMemory(ctx, trawl, course{o.memoryPages, o.concurrency, "load"})
	if err != nil {
		return err
	}
	return reportMemory(os.Stdout, samples, o.memoryPages)
}

func race(ctx context.Context, trawl, peer side, c course, rounds int) error {
	rates := map[string][]float64{}
	for round := range rounds {
		// Taking turns spreads the machine's changing load over both.
		for _, s := range []side{peer, trawl} {
			wall, err := s.run(ctx, c, func(int, int) {})
			if err != nil {
				return err
			}
			rates[s.name] = append(rates[s.name], float64(c.pages)/wall.Seconds())
			fmt.Fprintf(os.Stderr, "round %d, %s: %s, %d pages in %.1f s\n", round+1, c.until, s.name, c.pages, wall.Seconds())
		}
	}
	ours, theirs := median(rates[trawl.name]), median(rates[peer.name])
	_, err := fmt.Printf("%s, %d pages, %d at once: trawl %.1f pages/s, loop %.1f; trawl/loop: %.2f\n\n",
		c.until, c.pages, c.concurrency, ours, theirs, ours/theirs)
	return err
}
