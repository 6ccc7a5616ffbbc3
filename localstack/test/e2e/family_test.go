package e2e

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// liveProcess is a line of ps.
type liveProcess struct {
	pid, parent int
	args        string
}

func liveProcesses(t testing.TB) (live []liveProcess) {
	table, err := exec.Command("ps", "-A", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "stat=", "-o", "args=").Output()
	require.NoError(t, err)
	for line := range strings.Lines(string(table)) {
		p, state := liveProcess{}, ""
		if _, err := fmt.Sscan(line, &p.pid, &p.parent, &state); err == nil && state[0] != 'Z' {
			p.args = strings.Join(strings.Fields(line)[3:], " ")
			live = append(live, p)
		}
	}
	return live
}

// family returns the processes that p has started, and that those have.
func (p *process) family(t testing.TB) []liveProcess {
	live, family := liveProcesses(t), []liveProcess{{pid: p.cmd.Process.Pid}}
	for i := 0; i < len(family); i++ {
		for _, other := range live {
			if other.parent == family[i].pid {
				family = append(family, other)
			}
		}
	}
	return family[1:]
}

// descendants returns the ids of p's family, of which there must be some.
func (p *process) descendants(t testing.TB) []int {
	family := p.family(t)
	require.NotEmpty(t, family, "trawl has no children to watch")
	return idsOf(family)
}

func idsOf(processes []liveProcess) []int {
	return each(processes, func(p liveProcess) int { return p.pid })
}

// notMain matches Chromium's helpers, and the shell script through which Debian starts it.
var notMain = regexp.MustCompile(`--type=|^\S*/(ba|da)?sh `)

// browsers returns the main process of each Chromium in p's family. A child that has been forked
// and has yet to run its own program looks like its parent, and is left out.
func (p *process) browsers(t testing.TB) (mains []liveProcess) {
	for _, member := range p.family(t) {
		isMain := strings.Contains(member.args, "--remote-debugging") && !notMain.MatchString(member.args)
		if isMain && !slices.Contains(idsOf(mains), member.parent) {
			mains = append(mains, member)
		}
	}
	return mains
}

// killBrowsers is kill -9 for each Chromium that p has started.
func (p *process) killBrowsers(t testing.TB) {
	t.Helper()
	pids := idsOf(p.browsers(t))
	require.NotEmpty(t, pids, "there is no browser to kill")
	for _, pid := range pids {
		require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	}
	awaitGone(t, pids)
}

func awaitGone(t testing.TB, pids []int) {
	t.Helper()
	until(t, fmt.Sprint("the end of the processes ", pids), func() bool {
		return !slices.ContainsFunc(liveProcesses(t), func(p liveProcess) bool { return slices.Contains(pids, p.pid) })
	})
}
