package weburl

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var bases = []URL{{}, MustParse("http://a.test"), MustParse("https://a.test:81/b//c/d?e/f"), MustParse("http://[::1]/b/?")}

func requireSameAsStandard(t require.TestingT, ref string) {
	for _, base := range bases {
		got, err := base.Resolve(ref)
		want, wantErr := base.parseRef(ref)
		if wantErr != nil || !isWebScheme(want.Scheme()) {
			require.Error(t, err, "%q against %q", ref, base)
			continue
		}
		want.SetUsername("")
		want.SetPassword("")
		if len(ref) > MaxLength || len(want.Href(true)) > MaxLength {
			continue
		}
		require.Equal(t, want.Href(true), got.String(), "%q against %q", ref, base)
		require.Equal(t, want.Pathname(), got.Path())
		require.Equal(t, want.Host(), got.Host())
	}
}

func TestShortcutsAgreeWithTheFullParser(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{
		"http://", "https://", "http:", "HTTP://", "//", "/", "/", ".", "..", "../", "./", "%2e", "%2E", "%", "?", "#", ":", ":80", ":443",
		":081", ":8080", ":65536", "@", "a", "b.test", "B", "1", "127.0.0.1", "0x1", "01", "xn--", "-", "_", " ", "\n", `\`, "'", "^", "|", "[", "é",
	})
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			requireSameAsStandard(t, strings.Join(rapid.SliceOfN(pieces, 0, 7).Draw(t, "ref"), ""))
		}
	})
}

func FuzzResolve(f *testing.F) {
	for _, ref := range []string{"../a/./b?c#d", "http://a.test:8080/..", "//127.0.0.1/%2e", "?", " a\t#"} {
		f.Add(ref)
	}
	f.Fuzz(func(t *testing.T, ref string) { requireSameAsStandard(t, strings.ToValidUTF8(ref, "\uFFFD")) })
}

func BenchmarkResolve(b *testing.B) {
	base := MustParse("https://example.com/docs/api/java/util/List.html")
	for name, ref := range map[string]string{"relative": "../lang/Object.html#equals", "absolute": "https://example.org/a/b?c=d", "escaped": "café menu.html"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = base.Resolve(ref)
			}
		})
	}
}
