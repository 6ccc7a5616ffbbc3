package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

const teaShelf = `<ul><li><a href="/sencha">Sencha</a><i>green</i></ul>`

func TestEveryCommandWritesRowsInTheConfigsOrder(t *testing.T) {
	c, o := newCLI(t), serve(t, site{"/": html(teaShelf)})
	_, server := c.up()
	config := c.write("teas.yaml", `
name: teas
base_url: `+o.url+`
global_config: {rate_limit: {requests_per_second: 0}}
steps:
  - name: shelf
    type: crawl
    config:
      url: /
      extraction:
        item_selector: li
        fields:
          tea: a
          url: {selector: a, attribute: href}
          colour: i
`)
	row := fmt.Sprintf(`{"url":"%s/sencha","tea":"Sencha","colour":"green"}`+"\n", o.url)
	stdout := func(args ...string) string { return c.run(0, args...).stdout.String() }

	assert.Equal(t, row, stdout("crawl", "--config", config, "--rows"))
	again := c.run(0, "crawl", "--config", config, "--columns", "colour,http_status")
	assert.Equal(t, `{"colour":"green","http_status":200}`+"\n", again.stdout.String())
	assert.Contains(t, again.stderr.String(), "0 new, 0 changed, 1 unchanged")
	assert.Equal(t, row, stdout("jobs", "reextract", "last", "--rows"))
	assert.Equal(t, row, stdout("jobs", "export", "last", "--rows"))
	assert.Equal(t, `{"http_status":200}`+"\n", stdout("fetch", o.url, "--columns", "http_status"))

	c.run(0, "websites", "create", config)
	path, table := filepath.Join(c.dir, "teas.csv"), "\uFEFFurl,tea,colour\n"+o.url+"/sencha,Sencha,green\n"
	c.run(0, "websites", "trigger", "teas", "--allow-net", allowedNet, "--rows", "-o", path)
	assert.Equal(t, table, string(must(os.ReadFile(path))))
	assert.Equal(t, table, stdout("websites", "export", "teas", "--rows", "--format", "csv"))

	jobs := len(server.get(t, "/api/v1/jobs").column("data.items", "id"))
	for _, command := range [][]string{
		{"crawl", "--config", config}, {"websites", "trigger", "teas"}, {"websites", "export", "teas"},
		{"jobs", "retry", "last"}, {"jobs", "reextract", "last"}, {"jobs", "export", "last"},
	} {
		refused := c.run(2, append(command, "--columns", "tea,color")...)
		assert.Contains(t, refused.stderr.String(), `--columns: unknown column "color"; did you mean "colour"?`)
	}
	assert.Contains(t, c.run(2, "crawl", o.url, "--columns", "titel").stderr.String(), `did you mean "title"?`)
	assert.Contains(t, c.run(2, "crawl", o.url, "--rows", "--format", "warc").stderr.String(), "--rows: warc holds whole responses")
	assert.Contains(t, c.run(2, "crawl", o.url, "--rows", "-o", c.dir+"/pages/").stderr.String(), "takes Markdown")
	assert.Len(t, server.get(t, "/api/v1/jobs").column("data.items", "id"), jobs, "a refused command makes no job")
}

func TestTheAPIExportsRows(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": html(teaShelf)})
		website := s.websiteWithSteps(t, o, `{"name": "s", "type": "scrape", "config": {"url": "BASE/"}, "selectors": {"tea": "a", "colour": "i"}}`)
		for _, path := range []string{"/api/v1/jobs/" + s.triggerToEnd(t, website), "/api/v1/websites/" + website} {
			assert.Equal(t, `{"url":"`+o.url+`/","tea":"Sencha","colour":"green"}`+"\n", s.get(t, path+"/export?rows=true").body)
			assert.Equal(t, "\uFEFFcolour,depth\ngreen,0\n", s.get(t, path+"/export?columns=colour,depth&format=csv").body)
			s.get(t, path+"/export?columns=color").is(t, 400, nil)
			s.get(t, path+"/export?rows=true&format=warc").is(t, 400, nil)
		}
	})
}
