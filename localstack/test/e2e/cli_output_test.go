package e2e

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyACompleteCrawlReplacesItsOutput(t *testing.T) {
	c := newCLI(t)
	var down atomic.Bool
	o := serve(t, site{"/": func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			w.WriteHeader(http.StatusForbidden)
		} else {
			page("Home")(w, r)
		}
	}})
	// The list breaks off, so its job stores a record and is incomplete.
	var cut bytes.Buffer
	packer := gzip.NewWriter(&cut)
	must(packer.Write([]byte(strings.Repeat(o.url+"/\n", 5000))))
	require.NoError(t, packer.Flush())
	brokenList := c.write("urls.txt.gz", cut.String())
	c.up()

	home := filepath.Join("docs", strings.Replace(o.host(), ":", "+http+", 1), "index.md")
	for name, file := range map[string]string{"pages.jsonl": "pages.jsonl", "pages.csv": "pages.csv", "docs/": home} {
		output := c.dir + "/" + name
		content := func() string { return string(must(os.ReadFile(filepath.Join(c.dir, file)))) }
		down.Store(false)
		c.run(0, "crawl", "--rps", "0", "-o", output, o.url)
		good := content()

		down.Store(true)
		c.run(1, "crawl", "--rps", "0", "-o", output, o.url)
		assert.Equal(t, good, content(), "%s after a failed crawl", name)

		down.Store(false)
		said := c.run(3, "crawl", "--rps", "0", "--quiet", "-o", output, "--urls", brokenList).stderr.String()
		assert.Equal(t, good, content(), "%s after an incomplete crawl", name)
		assert.Contains(t, said, output+" keeps its earlier records")
		if name == file {
			assert.Contains(t, said, output+".partial")
			assert.Contains(t, string(must(os.ReadFile(output+".partial"))), "Home")
		}

		c.run(0, "jobs", "export", "last", "-o", output)
		assert.NotEqual(t, good, content())
		assert.NoFileExists(t, output+".partial")
	}

	down.Store(true)
	c.run(1, "crawl", "--rps", "0", o.url)
	c.run(1, "jobs", "export", "last", "-o", filepath.Join(c.dir, "pages.jsonl"))
	assert.Equal(t, []string{"Home"}, titlesInFile(t, filepath.Join(c.dir, "pages.jsonl")))
}

func TestAFileOutlastsASecondCrawlCtrlCAndAKillUntilItsJobIsResumed(t *testing.T) {
	c := newCLI(t)
	o, g := midCrawl(t)
	file := c.write("pages.jsonl", `{"title": "Yesterday"}`+"\n")
	p := c.start("crawl", "--rps", "0", "-o", file, o.url)
	await(t, g.reached, "the crawl to be under way")
	assert.Contains(t, c.run(2, "crawl", "-o", file, o.url).stderr.String(), "another trawl command is writing it")

	p.interrupt(t)
	assert.Contains(t, p.exitsWith(t, 130).stderr.String(), file+".partial")
	assert.Contains(t, titlesInFile(t, file+".partial"), "/")

	p = c.start("crawl", "--resume", "-o", file)
	_, err := p.says("Resuming job")
	require.NoError(t, err)
	children := p.descendants(t)
	p.kill()
	awaitGone(t, children)
	assert.Equal(t, []string{"Yesterday"}, titlesInFile(t, file))

	g.open()
	c.run(0, "crawl", "--resume", "-o", file)
	assert.ElementsMatch(t, titlesOf(midCrawlPages), titlesInFile(t, file))
	assert.NoFileExists(t, file+".partial")
}
