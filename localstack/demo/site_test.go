package demo_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/demo"
)

func TestTheSiteHasOneOfEachThingThatASummaryReports(t *testing.T) {
	t.Parallel()
	site, err := demo.Start()
	require.NoError(t, err)
	defer func() { assert.NoError(t, site.Close()) }()
	origin := strings.TrimSuffix(site.URL(), "/")
	transport := new(http.Transport)
	get := func(path string) (int, string) {
		require.True(t, strings.HasPrefix(path, "/"), "%s leaves the site", path)
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, origin+path, nil)
		require.NoError(t, err)
		resp, err := transport.RoundTrip(req)
		require.NoError(t, err)
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		require.NoError(t, err)
		return resp.StatusCode, string(body)
	}

	href := regexp.MustCompile(`href="([^"]*)"`)
	linked := map[string]bool{"/": true}
	byStatus := map[int][]string{}
	for queue := []string{"/"}; len(queue) > 0; queue = queue[1:] {
		status, body := get(queue[0])
		byStatus[status] = append(byStatus[status], queue[0])
		if status == http.StatusOK {
			assert.Contains(t, body, "</html>", "%s rendered to its end", queue[0])
		}
		for _, link := range href.FindAllStringSubmatch(body, -1) {
			if !linked[link[1]] {
				linked[link[1]] = true
				queue = append(queue, link[1])
			}
		}
	}
	assert.Len(t, byStatus[http.StatusOK], 11)
	assert.Equal(t, []string{"/shop"}, byStatus[http.StatusMovedPermanently])
	assert.Equal(t, []string{"/winter-sale"}, byStatus[http.StatusNotFound])

	_, robots := get("/robots.txt")
	assert.Contains(t, robots, "Disallow: /basket\n")
	assert.Contains(t, robots, "Sitemap: "+origin+"/sitemap.xml")
	assert.True(t, linked["/basket"])

	const orphan = "/journal/descaling"
	_, sitemap := get("/sitemap.xml")
	assert.Contains(t, sitemap, "<loc>"+origin+orphan+"</loc>")
	assert.False(t, linked[orphan])
	status, _ := get(orphan)
	assert.Equal(t, http.StatusOK, status)
}
