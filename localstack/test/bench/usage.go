package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// sampleEvery is also the most of a process's last work that goes uncounted.
	sampleEvery = 200 * time.Millisecond
	// tick is the unit of the times in /proc.
	tick = 10 * time.Millisecond
)

// usage is what a tree of processes took from the machine.
type usage struct {
	// The CPU time of the crawler's own processes, of Postgres, and of Redis and the Pub/Sub emulator.
	own, postgres, others time.Duration
	// peakRSS is the high-water mark of the largest of the crawler's own processes, in bytes.
	peakRSS int64
}

func (u usage) plus(v usage) usage {
	return usage{u.own + v.own, u.postgres + v.postgres, u.others + v.others, max(u.peakRSS, v.peakRSS)}
}

// tree holds the last reading of each process, by its id.
type tree map[int]usage

// sample reads a process and its descendants. One that has gone keeps its last reading.
func (t tree) sample(pid int) {
	dir := fmt.Sprintf("/proc/%d/", pid)
	stat, _ := os.ReadFile(dir + "stat")
	status, _ := os.ReadFile(dir + "status")
	if reading, ok := readUsage(string(stat), string(status)); ok {
		t[pid] = reading
	}
	lists, _ := filepath.Glob(dir + "task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			if pid, err := strconv.Atoi(child); err == nil {
				t.sample(pid)
			}
		}
	}
}

func (t tree) usage() (sum usage) {
	for _, u := range t {
		sum = sum.plus(u)
	}
	return sum
}

// readUsage reads one process's stat and status files, which proc(5) describes.
func readUsage(stat, status string) (usage, bool) {
	_, rest, _ := strings.Cut(stat, "(")
	name, rest, _ := strings.Cut(rest, ") ")
	_, mark, _ := strings.Cut(status, "VmHWM:")
	var user, system, kB int64
	fields := strings.Fields(rest)
	if len(fields) < 13 {
		return usage{}, false
	}
	if _, err := fmt.Sscan(fields[11]+" "+fields[12]+" "+mark, &user, &system, &kB); err != nil {
		return usage{}, false
	}
	switch cpu := time.Duration(user+system) * tick; name {
	case "postgres", "initdb":
		return usage{postgres: cpu}, true
	case "redis-server", "java":
		return usage{others: cpu}, true
	default:
		return usage{own: cpu, peakRSS: kB << 10}, true
	}
}
