package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
)

// stretches is how many equal parts of the job are reported.
const stretches = 10

// sample is the proportional set size, in MB, of Trawl and all that it has started.
type sample struct {
	served int
	// browser includes its driver, and servers is Postgres and Redis.
	trawl, browser, servers float64
}

func (s sample) total() float64 { return s.trawl + s.browser + s.servers }

func followMemory(ctx context.Context, trawl side, c course) (samples []sample, err error) {
	_, err = trawl.run(ctx, c, func(pid, served int) {
		// Before the first page and after the last, processes are starting or stopping.
		if 0 < served && served < c.pages {
			s := sample{served: served}
			s.add(fmt.Sprint(pid))
			samples = append(samples, s)
		}
	})
	return samples, err
}

// add counts a process and its descendants. One that has just ended has no files, and counts as nothing.
func (s *sample) add(pid string) {
	rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
	_, pss, _ := bytes.Cut(rollup, []byte("\nPss:"))
	var kB float64
	_, _ = fmt.Sscan(string(pss), &kB)

	comm, _ := os.ReadFile("/proc/" + pid + "/comm")
	part := &s.browser
	switch name := string(comm); {
	case strings.HasPrefix(name, "trawl"):
		part = &s.trawl
	case strings.HasPrefix(name, "postgres"), strings.HasPrefix(name, "redis"):
		part = &s.servers
	}
	*part += kB * 1024 / 1e6

	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			s.add(child)
		}
	}
}

// reportMemory writes the medians of each stretch of the job, and compares its second half with its
// first. The comparison leaves out the first stretch of each half, as at the start caches are filling.
func reportMemory(w io.Writer, samples []sample, pages int) error {
	of := func(from, to int, figure func(sample) float64) (values []float64) {
		for _, s := range samples {
			if stretch := s.served * stretches / pages; from <= stretch && stretch < to {
				values = append(values, figure(s))
			}
		}
		return values
	}
	early, late := of(1, stretches/2, sample.total), of(stretches/2+1, stretches, sample.total)
	if len(early) == 0 || len(late) == 0 || !slices.ContainsFunc(samples, func(s sample) bool { return s.browser > 0 }) {
		return errors.New("too little was sampled: give more -memory-pages, on a Linux whose /proc lists each process's children")
	}

	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintln(table, "PSS in MB, up to page\ttrawl\tbrowser and driver\tPostgres and Redis\tall\tall, at most\t")
	for i := range stretches {
		totals := of(i, i+1, sample.total)
		if len(totals) == 0 {
			continue
		}
		_, _ = fmt.Fprintf(table, "%d\t%.0f\t%.0f\t%.0f\t%.0f\t%.0f\t\n", (i+1)*pages/stretches,
			median(of(i, i+1, func(s sample) float64 { return s.trawl })),
			median(of(i, i+1, func(s sample) float64 { return s.browser })),
			median(of(i, i+1, func(s sample) float64 { return s.servers })),
			median(totals), slices.Max(totals))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\nmemory over pages %d-%d / over pages %d-%d: median %.2f, peak %.2f\n",
		pages*(stretches/2+1)/stretches, pages, pages/stretches, pages/2, median(late)/median(early), slices.Max(late)/slices.Max(early))
	return err
}

func median(values []float64) float64 {
	values = slices.Sorted(slices.Values(values))
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
