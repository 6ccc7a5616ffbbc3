// Package labelled reads the public sets of saved pages on which page understanding is fitted and
// scored. It is no part of the product. docs/guides/understanding.md credits those who labelled them.
package labelled

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/trawl/trawl/shared/weburl"
)

// The sets, by the names of their folders.
const (
	Articles  = "articles"
	PageTypes = "pagetypes"
	Products  = "products"
)

// Folds is how many parts the domains are split into. Fold 0 is held back.
const Folds = 4

// Page is a saved page and its labels. Which labels it has depends on its set.
type Page struct {
	ID string `json:"-"`
	// URL has the page's own path on a made-up host, so that no rule can go by a site's name.
	URL weburl.URL `json:"-"`
	// Fold is the same for all pages of one domain, in every set.
	Fold int `json:"-"`

	ArticleBody string `json:"articleBody"`
	MainContent string `json:"main_content"`
	PageType    string `json:"page_type"`
	// These list the values that count as right.
	Price        []string `json:"price"`
	SKU          []string `json:"sku"`
	Availability []string `json:"availability"`

	file string
}

// HeldBack reports whether the page is for scoring only: nothing is fitted to it or tuned on it.
func (p *Page) HeldBack() bool { return p.Fold == 0 }

// HTML returns the page in UTF-8.
func (p *Page) HTML() ([]byte, error) { return gunzip(p.file) }

// Load returns a set's pages in the order of their ids. corpora is the folder that holds the sets.
func Load(corpora, set string) ([]Page, error) {
	text, err := gunzip(filepath.Join(corpora, set, "truth.json.gz"))
	if err != nil {
		return nil, err
	}
	var truths map[string]struct {
		Page
		Address string `json:"url"`
	}
	if err := json.Unmarshal(text, &truths); err != nil {
		return nil, fmt.Errorf("read the labels of %s: %w", set, err)
	}
	var pages []Page
	for _, id := range slices.Sorted(maps.Keys(truths)) {
		page := truths[id].Page
		domain, path := id, "/"
		if u, err := weburl.Parse(truths[id].Address); err == nil {
			domain, path = u.Site(), cmp.Or(u.Path(), "/")
		}
		hash := fnv.New32a()
		_, _ = io.WriteString(hash, domain) // never fails
		page.ID, page.URL, page.Fold = id, weburl.MustParse("https://saved.test"+path), int(hash.Sum32()>>8)%Folds
		page.file = filepath.Join(corpora, set, "html", id+".html.gz")
		pages = append(pages, page)
	}
	return pages, nil
}

func gunzip(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return io.ReadAll(unpacked)
}
