package resources

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

const cgroupRoot = "sys/fs/cgroup"

// memory takes the tightest limit. It leaves out the file cache that the kernel would drop first.
func memory(root fs.FS) share {
	total := labelled(root, "proc/meminfo", "MemTotal:") * 1024
	tightest := share{total - labelled(root, "proc/meminfo", "MemAvailable:")*1024, total}
	for _, files := range []struct{ controller, limit, usage, cache string }{
		{"", "memory.max", "memory.current", "inactive_file"},
		{"memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"},
	} {
		for _, dir := range cgroups(root, files.controller) {
			if limit := number(root, dir+files.limit, 0); limit > 0 && limit < tightest.of {
				tightest = share{number(root, dir+files.usage, 0) - labelled(root, dir+"memory.stat", files.cache), limit}
			}
		}
	}
	return tightest
}

// Held returns the bytes that processes hold in memory, apart from the files that they have mapped.
func Held(root fs.FS, pids []int) (bytes int64) {
	for _, pid := range pids {
		bytes += int64(labelled(root, "proc/"+strconv.Itoa(pid)+"/status", "RssAnon:")) * 1024
	}
	return bytes
}

// cpuTime returns two counters in one unit: the CPU time used so far, and that which could have been.
func cpuTime(root fs.FS, now time.Time) share {
	seconds := float64(now.UnixMicro()) / 1e6
	for _, dir := range cgroups(root, "") {
		if quota := number(root, dir+"cpu.max", 0); quota > 0 {
			return share{labelled(root, dir+"cpu.stat", "usage_usec") / 1e6, seconds * quota / number(root, dir+"cpu.max", 1)}
		}
	}
	for _, dir := range cgroups(root, "cpu") {
		if quota := number(root, dir+"cpu.cfs_quota_us", 0); quota > 0 {
			usage := strings.Replace(dir, "/cpu/", "/cpuacct/", 1) + "cpuacct.usage"
			return share{number(root, usage, 0) / 1e9, seconds * quota / number(root, dir+"cpu.cfs_period_us", 0)}
		}
	}
	var machine share
	line := words(root, "proc/stat") // cpu user nice system idle iowait irq softirq steal
	for i := 1; i <= 8; i++ {
		if machine.of += numberAt(line, i); i != 4 && i != 5 {
			machine.used += numberAt(line, i)
		}
	}
	return machine
}

// cgroups returns the folders of the process's cgroup and of those above it, for a controller of
// version 1, or for "" in version 2. In a container only the topmost may exist.
func cgroups(root fs.FS, controller string) (dirs []string) {
	for _, line := range words(root, "proc/self/cgroup") {
		parts := strings.SplitN(line, ":", 3)
		if len(parts) < 3 || !slices.Contains(strings.Split(parts[1], ","), controller) {
			continue
		}
		for group := path.Join("/", parts[2]); ; group = path.Dir(group) {
			if dirs = append(dirs, path.Join(cgroupRoot, controller, group)+"/"); group == "/" {
				break
			}
		}
	}
	return dirs
}

func words(root fs.FS, file string) []string {
	text, _ := fs.ReadFile(root, file) // a file that is not there says nothing
	return strings.Fields(string(text))
}

// number returns a file's nth word, or 0 if that is no number, as "max" is not.
func number(root fs.FS, file string, n int) float64 {
	return numberAt(words(root, file), n)
}

// labelled returns the number that follows label in a file, or 0.
func labelled(root fs.FS, file, label string) float64 {
	all := words(root, file)
	if i := slices.Index(all, label); i >= 0 {
		return numberAt(all, i+1)
	}
	return 0
}

func numberAt(words []string, i int) (n float64) {
	if i < len(words) {
		n, _ = strconv.ParseFloat(words[i], 64)
	}
	return n
}

// ceiling returns the bytes that the process may use: the least of the machine's memory, its
// container's and most of its own limit on data. It is 0 if none can be read.
func ceiling(root fs.FS) int64 {
	least := memory(root).of
	// The line is "Max data size SOFT HARD bytes".
	limits := words(root, "proc/self/limits")
	if i := slices.Index(limits, "data"); i >= 0 {
		// That limit also counts what is mapped and never used, such as 8 MiB of stack for each thread.
		if own := numberAt(limits, i+2) * 5 / 6; own > 0 && own < least {
			least = own
		}
	}
	return int64(least)
}
