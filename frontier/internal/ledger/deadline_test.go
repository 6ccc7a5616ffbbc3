package ledger_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheTasksOfAStepShareOneDeadline(t *testing.T) {
	spec := listToDetail()
	spec.Config.Steps[1].Timeout = 3600
	j := newWorld(t).create(spec)
	j.commit(j.next(), pages{"/list": lists("", "/a", "/b")})

	began := time.Now()
	tasks := j.next().Tasks
	if time.Since(began) > time.Second {
		t.Skip("so slow a claim is taken for a difference between the clocks")
	}
	require.Len(t, tasks, 2)
	for _, task := range tasks {
		assert.WithinDuration(t, j.row().Steps[1].StartedAt.Add(time.Hour), task.Deadline, 0)
	}
}
