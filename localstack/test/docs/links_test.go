// Package docs_test checks the README, the changelog and the pages under docs/.
package docs_test

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

func TestEveryRelativeLinkResolves(t *testing.T) {
	root := os.DirFS("../../..")
	pages := []string{"README.md", "CHANGELOG.md"}
	require.NoError(t, fs.WalkDir(root, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			pages = append(pages, name)
		}
		return err
	}))
	for _, name := range pages {
		assert.Empty(t, brokenLinks(t, root, name), name)
	}
}

func TestABrokenLinkIsFound(t *testing.T) {
	root := fstest.MapFS{
		"b.md": {Data: []byte("# What `auto` does?\n## Again\n## Again\n```sh\n# comment\n```\n")},
		"docs/a.md": {Data: []byte("# Top\n[.](#top) [.](../b.md#what-auto-does) [.](../b.md#again-1) [.](https://a.test/#x) `[.](code.md)`\n" +
			"[.](b.md) [.](#bottom) [.](../b.md#comment) ![.](c.png)")},
	}
	assert.Equal(t, []string{"b.md", "#bottom", "../b.md#comment", "c.png"}, brokenLinks(t, root, "docs/a.md"))
}

// brokenLinks returns the page's relative links that lead to no file, or to no heading in it.
func brokenLinks(t *testing.T, root fs.FS, name string) (broken []string) {
	links, _ := readPage(t, root, name)
	for _, link := range links {
		u, err := url.Parse(link)
		require.NoError(t, err, name)
		if u.IsAbs() {
			continue
		}
		target := name
		if u.Path != "" {
			target = path.Join(path.Dir(name), u.Path)
		}
		if _, err := fs.Stat(root, target); err != nil {
			broken = append(broken, link)
		} else if u.Fragment != "" {
			if _, anchors := readPage(t, root, target); !slices.Contains(anchors, u.Fragment) {
				broken = append(broken, link)
			}
		}
	}
	return broken
}

var punctuation = regexp.MustCompile(`[^\pL\pN_ -]`)

// readPage returns a page's links, and the anchors that GitHub gives its headings.
func readPage(t *testing.T, root fs.FS, name string) (links, anchors []string) {
	source, err := fs.ReadFile(root, name)
	require.NoError(t, err)
	page := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	repeats := map[string]int{}
	require.NoError(t, ast.Walk(page, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			links = append(links, string(node.Destination))
		case *ast.Image:
			links = append(links, string(node.Destination))
		case *ast.Heading:
			heading := strings.ToLower(string(node.Lines().Value(source)))
			anchor := strings.ReplaceAll(punctuation.ReplaceAllString(heading, ""), " ", "-")
			if repeats[anchor]++; repeats[anchor] > 1 {
				anchor = fmt.Sprintf("%s-%d", anchor, repeats[anchor]-1)
			}
			anchors = append(anchors, anchor)
		}
		return ast.WalkContinue, nil
	}))
	return links, anchors
}
