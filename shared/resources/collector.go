package resources

import (
	"os"
	"runtime/debug"
)

const (
	// gcPercent trades memory for fewer collections, since a crawl keeps little and discards much.
	gcPercent = 200
	// heapPercent is the share of its memory at which a process collects sooner than that. Higher, and
	// a burst of large pages can overshoot a container's limit; lower, and a small one collects all the time.
	heapPercent = 60
)

// TuneCollector sets those of the garbage collector's settings that the environment has not.
func TuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	if bytes := ceiling(os.DirFS("/")); bytes > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(bytes / 100 * heapPercent)
	}
}
