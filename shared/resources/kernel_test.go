package resources

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
)

// machine returns the files of a machine that uses a quarter of its memory and CPU, and some more.
func machine(more map[string]string) fstest.MapFS {
	root := fstest.MapFS{
		"proc/meminfo": {Data: []byte("MemTotal: 8000 kB\nMemFree: 100 kB\nMemAvailable: 6000 kB\n")},
		"proc/stat":    {Data: []byte("cpu  15 0 10 70 5 0 0 0 9 9\ncpu0 1 1 1 1\n")},
	}
	for name, text := range more {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return root
}

func TestAContainerIsMeasuredAgainstItsLimits(t *testing.T) {
	t.Parallel()
	const group = cgroupRoot + "/"
	for name, c := range map[string]struct {
		files       map[string]string
		memory, cpu float64
	}{
		"no cgroup": {nil, 25, 25},
		"no limit":  {map[string]string{"proc/self/cgroup": "0::/\n", group + "memory.max": "max\n", group + "cpu.max": "max 100000\n"}, 25, 25},
		"version 2, limited from above": {map[string]string{
			"proc/self/cgroup": "0::/pod/app\n", group + "pod/app/memory.max": "max\n",
			group + "pod/memory.max": "1000\n", group + "pod/memory.current": "900\n", group + "pod/memory.stat": "anon 1\ninactive_file 300\n",
			group + "pod/cpu.max": "50000 100000\n", group + "pod/cpu.stat": "usage_usec 4000000\n",
		}, 60, 80},
		"version 1, mounted at the container's own group": {map[string]string{
			"proc/self/cgroup":                     "4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n",
			group + "memory/memory.limit_in_bytes": "1000\n", group + "memory/memory.usage_in_bytes": "700\n",
			group + "cpu/cpu.cfs_quota_us": "200000\n", group + "cpu/cpu.cfs_period_us": "100000\n", group + "cpuacct/cpuacct.usage": "2000000000\n",
		}, 70, 10},
	} {
		assert.Equal(t, &c.memory, memory(machine(c.files)).percent(), name)
		assert.Equal(t, &c.cpu, cpuTime(machine(c.files), time.Unix(10, 0)).percent(), name)
	}
}

func TestWhatCannotBeReadIsNotGuessed(t *testing.T) {
	t.Parallel()
	assert.Zero(t, NewMeter(fstest.MapFS{}, t.TempDir()+"/none").Measure(t.Context()))
}

func TestProcessesHoldTheirOwnMemoryAndNotTheFilesTheyShare(t *testing.T) {
	t.Parallel()
	root := machine(map[string]string{"proc/7/status": "RssAnon:\t3 kB\nRssFile:\t90 kB\n", "proc/8/status": "RssAnon:\t1 kB\n"})
	assert.EqualValues(t, 4096, Held(root, []int{7, 8, 9}))
}

func TestTheCeilingIsTheTightestLimit(t *testing.T) {
	t.Parallel()
	limited := func(container, data string) int64 {
		return ceiling(machine(map[string]string{
			"proc/self/cgroup": "0::/\n", cgroupRoot + "/memory.max": container,
			"proc/self/limits": "Max file size  7  7  bytes\nMax data size  " + data + "  unlimited  bytes\n",
		}))
	}
	assert.EqualValues(t, 8000*1024, limited("max", "unlimited"))
	assert.EqualValues(t, 1000, limited("1000", "2000"))
	assert.EqualValues(t, 500, limited("1000", "600"))
	assert.Zero(t, ceiling(fstest.MapFS{}))
}
