package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// BenchmarkChain follows 100 "next" links, each known only once the last page is committed. It fails
// if they take the promised 10 s, as they would if work were polled for ten times a second and not
// woken. "x-hub" is that time over the time for as many pages that are all known at once.
func BenchmarkChain(b *testing.B) {
	const links = 100
	chain := site{}
	for i := range links + 1 {
		chain[fmt.Sprint("/", i)] = page(fmt.Sprint(i), fmt.Sprint("/", min(i+1, links)))
	}
	for name, get := range map[string]func(testing.TB) *stack{"embedded": sharedEmbedded, "split": sharedSplit} {
		b.Run(name, func(b *testing.B) {
			s, o := get(b), serve(b, chain)
			hubBegan := time.Now()
			s.watch(b, s.start(b, spider(serve(b, hub(links)).url)), ended)
			hubTook := time.Since(hubBegan)
			for b.Loop() {
				job := s.watch(b, s.start(b, spider(o.url+"/0")), ended)
				require.EqualValues(b, links+1, job.Counts.Stored)
			}
			b.ReportMetric(0, "ns/op")
			took := b.Elapsed() / time.Duration(b.N)
			b.ReportMetric(took.Seconds(), "s/chain")
			b.ReportMetric(took.Seconds()/hubTook.Seconds(), "x-hub")
			require.Less(b, took, 10*time.Second, "a hub of as many pages took %v", hubTook)
		})
	}
}
