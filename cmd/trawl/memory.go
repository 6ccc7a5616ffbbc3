package main

import (
	"os"
	"runtime/debug"

	"github.com/trawl/trawl/shared/resources"
)

const (
	// gcPercent trades memory for fewer collections, since a crawl keeps little and discards much.
	gcPercent = 200
	// heapPercent is the share of its memory at which a process collects sooner than that. Higher, and
	// a burst of large pages can overshoot a container's limit; lower, and a small one collects all the time.
	heapPercent = 60
)

// tuneCollector sets what the environment has not.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	if ceiling := resources.Ceiling(os.DirFS("/")); ceiling > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(ceiling / 100 * heapPercent)
	}
}
