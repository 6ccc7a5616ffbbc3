// Package learntest opens pages for the tests of learning: their own, and saved ones of real sites.
package learntest

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/test/corpus"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

var declaredLanguage = regexp.MustCompile(`(?i)<html[^>]*\slang=["']?([\w-]+)`)

// Answer returns a text as the answer to a URL, in the language that it declares.
func Answer(url, text string) workflow.Answer {
	var language string
	if match := declaredLanguage.FindStringSubmatch(text); match != nil {
		language = match[1]
	}
	return workflow.Answer{
		URL: weburl.MustParse(url), Header: http.Header{}, Text: []byte(text),
		Language: func() string { return language },
		Plain:    func() (string, string) { return "", "" },
		Markdown: func(fragment string, _ weburl.URL) string { return fragment },
	}
}

// Open returns a text as the document at a URL.
func Open(t testing.TB, url, text string) *workflow.Document {
	t.Helper()
	doc, err := workflow.Open(Answer(url, text))
	require.NoError(t, err)
	return doc
}

// Saved returns a page of one of the sets "lists", "details" and "pagers". It skips the test if they are absent.
func Saved(t testing.TB, set, name string) string {
	t.Helper()
	text, err := io.ReadAll(unzip(t, set, "html/"+name+".html.gz"))
	require.NoError(t, err)
	return string(text)
}

// Truth returns what a set says of each of its sites.
func Truth[T any](t testing.TB, set string) (truth map[string]T) {
	t.Helper()
	require.NoError(t, json.NewDecoder(unzip(t, set, "truth.json.gz")).Decode(&truth))
	return truth
}

// HeldBack reports whether a site of a set is one that no rule is written for. Those are only scored as a whole.
// They are a sixteenth of "lists", an eighth of "details", and a quarter of the others.
func HeldBack(set, site string) bool {
	oneIn := byte(4)
	switch set {
	case "lists":
		oneIn = 16
	case "details":
		oneIn = 8
	}
	return sha256.Sum256([]byte(site))[0]%oneIn == 0
}

func unzip(t testing.TB, set, name string) io.Reader {
	t.Helper()
	file, err := os.Open(filepath.Join(corpus.Path(t, "corpora/"+set), name))
	require.NoError(t, err)
	t.Cleanup(func() { _ = file.Close() })
	reader, err := gzip.NewReader(file)
	require.NoError(t, err)
	return reader
}
