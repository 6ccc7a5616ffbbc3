package markup_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/trawl/trawl/functions/internal/html/markup"
)

func FuzzScannerAgreesWithTheTokenizer(f *testing.F) {
	padding := strings.Repeat("x", 5000)
	f.Add(`<!doctype html><A HREF='a&amp;b' href=c>x&lt;</A ><br/><!-- c -->`)
	f.Add(`<p title="` + padding + `"><a href=a>b</a>`)
	f.Add(`<script title="` + padding + `"><a href=a></script><a href=b>`)
	f.Fuzz(func(t *testing.T, doc string) {
		doc = strings.ReplaceAll(doc, "\x00", "") // only the tokenizer rewrites a NUL in a name
		s, z := markup.NewScanner([]byte(doc)), html.NewTokenizer(strings.NewReader(doc))
		for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
			require.Equal(t, kind, s.Next())
			require.Equal(t, z.Raw(), s.Raw())
			name, _ := z.TagName()
			require.Equal(t, string(name), string(s.Name()))
			if key, want, _ := z.TagAttr(); key != nil {
				got, _ := s.Attr(string(key))
				require.Equal(t, string(want), string(got))
			}
		}
		require.Equal(t, html.ErrorToken, s.Next())
	})
}

func BenchmarkTagsAfterAHugeOne(b *testing.B) {
	doc := []byte("<p")
	for i := range 100_000 {
		doc = fmt.Appendf(doc, " a%d", i)
	}
	doc = append(doc, bytes.Repeat([]byte("><p a"), 100_000)...)
	b.SetBytes(int64(len(doc)))
	for b.Loop() {
		for s := markup.NewScanner(doc); s.Next() != html.ErrorToken; {
			_ = s.Name()
		}
	}
}
