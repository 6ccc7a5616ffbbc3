package output

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/weburl"
)

func TestAPlainURLHasAPlainName(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]string{
		"https://example.com/":               `example.com/index`,
		"https://example.com/docs/a.html":    `example.com/docs/a.html`,
		"http://127.0.0.1:8080/docs/":        `127.0.0.1\+http\+8080/docs/index`,
		"https://example.com/Café?page=2":    `example.com/Café-page-2~\w{12}`,
		"https://example.com/#/items/7":      `example.com/index-items-7~\w{12}`,
		"https://example.com/con/..%2f..%2f": `example.com/_con~\w{12}/_~\w{12}`,
	} {
		assert.Regexp(t, "^"+want+"$", nameOf(weburl.MustParse(url)))
	}
}

func TestNamesAreSafeAndDistinctOnEverySystem(t *testing.T) {
	t.Parallel()
	origins := rapid.SampledFrom([]string{
		"https://a.test", "https://a.test", "http://a.test", "https://a.test.", "https://a.test:80", "https://[::1]:8", "https://nul", "https://a.md",
	})
	parts := rapid.SampledFrom([]string{
		"/", "/", "/", "a", "A", "index", ".", "..", "%2e", "%2F", "%5C", "%00", "%ff", "%", ".md", "con", "COM1", "lpt²", " ", "~", "~~2", ":", "*", "-",
		"é", "e\u0301", "?", "#/", strings.Repeat("a", 58), strings.Repeat("語", 90),
	})
	rapid.Check(t, func(t *rapid.T) {
		owners := map[string]string{} // by path as the laxest system sees it; "" owns a folder
		for range 40 {
			u := weburl.MustParse(origins.Draw(t, "origin") + "/" + strings.Join(rapid.SliceOfN(parts, 0, 7).Draw(t, "parts"), ""))
			name := nameOf(u) + markdownExtension
			require.True(t, fs.ValidPath(name), name)
			require.LessOrEqual(t, len(name), 200)
			require.NotRegexp(t, `(?i)[\x00-\x20\x7f<>:"\\|?*]|~~|\./|(^|/)(\.|(con|prn|aux|nul|(com|lpt)[\d¹²³])[./])`, name)
			for at, owner := strings.ToLower(norm.NFD.String(name)), u.String(); at != "."; at, owner = path.Dir(at), "" {
				if other, taken := owners[at]; taken {
					require.Equal(t, other, owner, at)
				}
				owners[at] = owner
			}
		}
	})
}
