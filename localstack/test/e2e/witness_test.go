package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// To see that something does not happen, a test runs a witness: another job, which needs the same
// dispatcher, workers or host. A slow machine holds up the witness too, where a sleep would run out.

const witnessPages = 30

// withWitness adds the pages that a witness crawls, all under /w.
func (s site) withWitness() site {
	paths := numbered("/w", witnessPages)
	s["/w"] = page("/w", paths...)
	for _, path := range paths {
		s[path] = page(path)
	}
	return s
}

// startWitness starts a job that takes its turn at o for three seconds or more.
func (a api) startWitness(t testing.TB, o *origin) string {
	return a.start(t, &newJob{SeedUrls: []string{o.url + "/w"}, GlobalConfig: limits(10, 5)})
}

func (a api) awaitWitness(t testing.TB, id string) {
	t.Helper()
	require.EqualValues(t, 1+witnessPages, a.watch(t, id, ended).Counts.Stored, "the witness's pages")
}
