package understand_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/trawl/trawl/functions/tools/labelled"
	"github.com/trawl/trawl/shared/test/corpus"
)

// race reports the time to parse and understand pages, as a share of html.Parse's time on them.
// The two take turns by the page, so that both meet the same load.
func race(b *testing.B, pages [][]byte) {
	var ours, theirs time.Duration
	for b.Loop() {
		for _, body := range pages {
			start := time.Now()
			read(body)
			ours += time.Since(start)

			start = time.Now()
			_, _ = html.Parse(bytes.NewReader(body)) // only its time is wanted
			theirs += time.Since(start)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(ours.Microseconds())/float64(b.N*len(pages)), "µs/page")
	b.ReportMetric(ours.Seconds()/theirs.Seconds(), "×html.Parse")
}

func BenchmarkSavedPages(b *testing.B) {
	var bodies [][]byte
	for _, set := range []string{labelled.Articles, labelled.PageTypes, labelled.Products} {
		pages, err := labelled.Load(corpus.Path(b, "corpora"), set)
		require.NoError(b, err)
		for _, p := range pages {
			body, err := p.HTML()
			require.NoError(b, err)
			bodies = append(bodies, body)
		}
	}
	race(b, bodies)
}

func BenchmarkDocumentationSites(b *testing.B) {
	var bodies [][]byte
	for _, root := range filepath.SplitList(os.Getenv("TRAWL_DOCSITES")) {
		site := os.DirFS(root)
		require.NoError(b, fs.WalkDir(site, ".", func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".html") {
				return err
			}
			body, err := fs.ReadFile(site, path)
			bodies = append(bodies, body)
			return err
		}))
	}
	if bodies == nil {
		b.Skip("TRAWL_DOCSITES is unset; run `make bench-understanding`")
	}
	race(b, bodies)
}

// BenchmarkHardPages shows that time is in proportion to size: each shape's two rates should agree.
// The larger size stays under dom.MaxNodes.
func BenchmarkHardPages(b *testing.B) {
	for name, shape := range hardPages {
		for size, bytes := range map[string]int{"400kB": 400 << 10, "4MB": 4 << 20} {
			b.Run(name+"/"+size, func(b *testing.B) {
				body := shape.fill(bytes)
				b.SetBytes(int64(len(body)))
				for b.Loop() {
					read(body)
				}
			})
		}
	}
}
