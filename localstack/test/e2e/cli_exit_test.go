package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyAFaultMakesACompletedJobExitWith3(t *testing.T) {
	c := newCLI(t)
	o := serve(t, site{"/": page("Home", "/a", "/dead"), "/a": page("A"), "/broken": status(http.StatusBadGateway)})
	c.run(0, "crawl", "--rps", "0", o.url)
	c.run(0, "crawl", "--rps", "0", "--max-pages", "1", o.url)

	list := filepath.Join(c.dir, "list.txt")
	require.NoError(t, os.WriteFile(list, []byte(o.url+"/a\n"+o.url+"/broken\n"), 0o600))
	p := c.run(3, "crawl", "--rps", "0", "--quiet", "--urls", list)
	assert.Contains(t, p.stdout.String(), `"title":"A"`)
	assert.Contains(t, p.stderr.String(), "the job is incomplete: "+o.url+"/broken could not be read")
}
