package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestProbesNeedNoKey(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	run(t, 0, "probe", s.url+"/livez")
	run(t, 0, "probe", s.url+"/readyz")
	assert.Contains(t, run(t, 1, "probe", s.url+"/api/v1/jobs").stderr.String(), "answered 401")
	assert.Contains(t, run(t, 2, "probe", "readyz").stderr.String(), "is not a URL like")
}

func TestAWorkerRefusesATakenPort(t *testing.T) {
	t.Parallel()
	s := sharedSplit(t)
	taken := startCommand(t, command(s.bin, s.env, "fleet", "--listen", s.url[len("http://"):])).exitsWith(t, 2)
	assert.Contains(t, taken.stderr.String(), "already in use")
}
