package robots_test

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/functions/internal/obtain/robots"
	"github.com/trawl/trawl/shared/test/corpus"
)

func parse(file string) *robots.Rules { return robots.Parse([]byte(file), "trawl") }

func allows(rules *robots.Rules, target string) bool {
	allowed, _ := rules.Allows(target)
	return allowed
}

func TestRulesDecideAsTheRFCSays(t *testing.T) {
	t.Parallel()
	const all = "User-agent: *\n"
	for name, c := range map[string]struct{ file, open, shut string }{
		"longest match":          {all + "Disallow: /d/\nAllow: /d/open", "/d/open /e", "/d/shut"},
		"allow wins a tie":       {all + "Disallow: /tie\nAllow: /tie", "/tie", ""},
		"wildcards":              {all + "Disallow: /*.php$\nDisallow: /a*b", "/x.php?a /z/ab", "/x.php /x.php.php /a/b/c"},
		"as typed":               {"\uFEFFUSER-AGENT : *\r\nDISALLOW:/admin#staff\rDissallow: b\nDisallow /c", "/", "/admin /b /c"},
		"bad lines":              {"Disallow: /tmp\n" + all + "Crawl-delay: soon\n???\nDisallow: /admin", "/tmp", "/admin"},
		"escapes":                {all + "Disallow: /café\nDisallow: /%7ea b\nDisallow: /x%2fy\nDisallow: /\xe9", "/x/y", "/caf%C3%A9 /caf%c3%a9 /~a%20b /x%2Fy /%E9"},
		"literal star and $":     {all + "Disallow: /a%2A\nDisallow: /b$c", "/ab /b", "/a* /b$c"},
		"own groups merge":       {all + "Disallow: /\nUser-agent: Trawl/2\nDisallow: /a\nUser-agent: x\nUser-agent: trawl\nDisallow: /b", "/c", "/a /b"},
		"own empty group":        {all + "Disallow: /\nUser-agent: trawl\nDisallow:", "/a", ""},
		"other names":            {"User-agent: trawler\nUser-agent: t\nDisallow: /", "/a", ""},
		"only rules end a group": {all + "Sitemap: /s.xml\n\nUser-agent: x\nDisallow: /", "/robots.txt", "/a"},
		"a home page":            {"<!doctype html><title>Oops: no</title>", "/", ""},
		"UTF-16":                 {"\xff\xfe" + strings.Join(strings.Split(all+"Disallow: /a\n", ""), "\x00") + "\x00", "/b", "/a"},
	} {
		rules := parse(c.file)
		for _, target := range strings.Fields(c.open) {
			assert.True(t, allows(rules, target), "%s: %s", name, target)
		}
		for _, target := range strings.Fields(c.shut) {
			assert.False(t, allows(rules, target), "%s: %s", name, target)
		}
	}
}

func TestTheDecidingLineIsNamed(t *testing.T) {
	t.Parallel()
	rules := parse("user-agent: *\ndisallow:/admin # staff\nallow: /admin/*.css")
	for target, want := range map[string]string{"/admin/x": "Disallow: /admin", "/admin/x.css": "Allow: /admin/*.css", "/": ""} {
		_, line := rules.Allows(target)
		assert.Equal(t, want, line)
	}
}

func TestCrawlDelayBelongsToTheAgentsJustNamed(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]time.Duration{
		"User-agent: *\nCrawl-delay: 0.5":                                         time.Second / 2,
		"User-agent: *\nUser-agent: x\nDisallow: /a\nCrawl-delay: 2 seconds":      2 * time.Second,
		"User-agent: *\nCrawl-delay: 1\nUser-agent: x\nCrawl-delay: 30":           time.Second,
		"User-agent: x\nCrawl-delay: 30\nUser-agent: *\nDisallow: /a":             0,
		"User-agent: *\nCrawl-delay: 30\nDisallow:\nUser-agent: trawl\nDisallow:": 0,
		"User-agent: *\nCrawl-delay: -1\nCrawl-delay: NaN\nCrawl-delay:":          0,
		"User-agent: *\nCrawl-delay: 1e30":                                        24 * time.Hour,
	} {
		assert.Equal(t, want, parse(file).CrawlDelay(), file)
	}
}

func TestSitemapsAreListedOnceWhateverTheGroup(t *testing.T) {
	t.Parallel()
	rules := parse("Sitemap: http://a.test:81/s.xml#x\nSitemap:\nUser-agent: x\nsitemap:/my map.xml\nSitemap: http://a.test:81/s.xml")
	assert.Equal(t, []string{"http://a.test:81/s.xml", "/my%20map.xml"}, rules.Sitemaps())
}

func TestALineCutByTheLimitIsDropped(t *testing.T) {
	t.Parallel()
	head, tail := "User-agent: *\nDisallow: /a\n#", "\nDisallow: /"
	file := head + strings.Repeat("x", robots.MaxSize-len(head)-len(tail)) + tail
	for _, rest := range []string{"p", "private\nDisallow: /b"} {
		assert.False(t, allows(parse(file+rest), "/a"))
		assert.True(t, allows(parse(file+rest), "/b"))
	}
	for _, end := range []string{"", "\n", "\r\n"} {
		assert.False(t, allows(parse(file+end), "/b"), "a line that ends at the limit is whole")
	}
}

func TestManyWildcardsDoNotBacktrack(t *testing.T) {
	t.Parallel()
	assert.True(t, allows(parse("User-agent: *\nDisallow: /"+strings.Repeat("*a", 500)+"b$"), "/"+strings.Repeat("a", 8000)))
}

func TestWildcardsMatchAsARegularExpressionWould(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`/[ab*]{0,6}\$?`).Draw(t, "pattern")
		target := rapid.StringMatching(`/[ab]{0,6}`).Draw(t, "target")
		want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(target)
		require.Equal(t, want, !allows(parse("User-agent: *\nDisallow: "+pattern), target))
	})
}

func TestGoogleSpecificationCases(t *testing.T) {
	t.Parallel()
	// These record Google's parser where it departs from the RFC.
	excused := []string{"non-ascii-paths/2/2", "non-ascii-paths/3/2", "non-ascii-paths/4/1", "BOM-characters/2/1", "BOM-characters/3/1"}
	data, err := os.ReadFile(corpus.Path(t, "corpora/robots/cases.json"))
	require.NoError(t, err)
	var cases []struct {
		ID, URL, Kind string
		Robots        []byte `json:"robots_base64"`
		Agent         string `json:"user_agent"`
		Allowed       bool
	}
	require.NoError(t, json.Unmarshal(data, &cases))
	require.Len(t, cases, 146)
	for _, c := range cases {
		if c.Kind == "standard" && !slices.Contains(excused, c.ID) {
			target := "/" + strings.SplitN(c.URL, "/", 4)[3]
			assert.Equal(t, c.Allowed, allows(robots.Parse(c.Robots, c.Agent), target), c.ID)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /*%e9$\nCrawl-delay: 1\nSitemap: /s", "/a%E9")
	f.Add("user-agent trawl\rallow: $", "%")
	f.Fuzz(func(t *testing.T, file, target string) {
		rules := parse(file)
		allowed, line := rules.Allows(target)
		require.Equal(t, !allowed, strings.HasPrefix(line, "Disallow: "))
		require.True(t, utf8.ValidString(line))
		require.GreaterOrEqual(t, rules.CrawlDelay(), time.Duration(0))
	})
}
