package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkChain follows 100 "next" links, each known only once the last page is committed. It
// shows whether work is woken or polled for; the promise is under 10 s.
func BenchmarkChain(b *testing.B) {
	const links = 100
	chain := site{}
	for i := range links + 1 {
		chain[fmt.Sprint("/", i)] = page(fmt.Sprint(i), fmt.Sprint("/", min(i+1, links)))
	}
	for name, get := range map[string]func(testing.TB) *stack{"embedded": sharedEmbedded, "split": sharedSplit} {
		b.Run(name, func(b *testing.B) {
			s, o := get(b), serve(b, chain)
			for b.Loop() {
				job := s.watch(b, s.start(b, spider(o.url+"/0")), ended)
				require.EqualValues(b, links+1, job.Counts.Stored)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/chain")
		})
	}
}
