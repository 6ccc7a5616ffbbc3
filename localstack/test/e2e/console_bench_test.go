package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// BenchmarkConsole opens one job in a browser with an empty cache, when it is small and when it is large.
func BenchmarkConsole(b *testing.B) {
	const large, tries = 100_000, 5
	views := [][2]string{{"records", "tbody tr"}, {"log", ".line"}, {"log&search=/p/77", ".line"}}
	for b.Loop() {
		t := newBigTable(b)
		slowest := func(view [2]string) time.Duration {
			return slices.Max(each(make([]int, tries), func(int) time.Duration {
				v := visit(b, t.url)
				v.sees("h1", "Overview")
				must(must(v.page.Context().NewCDPSession(v.page)).Send("Network.clearBrowserCache", nil))
				began := time.Now()
				v.open("jobs/" + t.job + "?tab=" + view[0])
				v.sees(view[1], "")
				took := time.Since(began)
				must(v.page.Goto("about:blank"))
				return took
			}))
		}
		grow := func(n int) []time.Duration {
			t.fill(n)
			_, err := t.db.Exec(b.Context(), `
				WITH lines AS (
					INSERT INTO logs (job, seq, level, step_name, message, context)
					SELECT num, n, level, 'item', 'Stored https://big.test/p/' || n, context
					FROM jobs, (SELECT level, context FROM logs WHERE seq = 1) model, generate_series(last_log + 1, $1) n)
				UPDATE jobs SET last_log = $1`, n)
			require.NoError(b, err)
			return each(views, slowest)
		}
		small := grow(large / 100)
		for i, took := range grow(large) {
			fmt.Printf("%-18s %4d ms at %d, %4d ms at %d: %.2f times\n",
				views[i][0], small[i].Milliseconds(), large/100, took.Milliseconds(), large, took.Seconds()/small[i].Seconds())
			if took > time.Second {
				b.Errorf("%s took over a second", views[i][0])
			}
		}
	}
}
