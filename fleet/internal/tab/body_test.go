package tab

import (
	"bytes"
	"compress/gzip"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
)

func download(p *pilot) *[]byte {
	var got []byte
	p.arrive = func(r render.Response) (show bool, err error) {
		got, err = io.ReadAll(r.Body)
		return false, err
	}
	return &got
}

func TestDownloadsArriveByteForByte(t *testing.T) {
	t.Parallel()
	noise := make([]byte, 3*chunkSize+17)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(noise)
	files := map[string][]byte{
		"application/pdf":                noise,
		"text/csv; charset=iso-8859-1":   []byte("caf\xe9,1\n"),
		"text/csv; charset=utf-8":        []byte(strings.Repeat("€", chunkSize)),
		"application/json":               []byte("\"\xff\""),
		"application/vnd.ms-excel; none": {},
	}
	s := newSite(t, map[string]string{"/page": "<h1>page</h1>"})
	s.HandleFunc("/file", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.Header.Get("Wanted"))
		w.Header().Set("Content-Disposition", "attachment")
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		defer packed.Close()
		_, _ = packed.Write(files[r.Header.Get("Wanted")])
	})
	tab, p := open(t)
	require.NoError(t, tab.Load(t.Context(), s.visit("/page")))
	got := download(p)
	for kind, want := range files {
		visit := s.visit("/file")
		visit.Header = http.Header{"Wanted": {kind}}
		require.NoError(t, tab.Load(t.Context(), visit), kind)
		assert.True(t, bytes.Equal(want, *got), "%s: %d bytes for %d", kind, len(*got), len(want))
	}
	_, err := tab.View(t.Context())
	requireFailure(t, err, outcome.NotAPage)
}

func TestADownloadShorterThanPromisedIsNotTakenForWhole(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	s.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Content-Length", "100000")
		_, _ = w.Write(make([]byte, 50000))
	})
	tab, p := open(t)
	download(p)
	assert.True(t, requireFailure(t, tab.Load(t.Context(), s.visit("/")), outcome.BodyCut).Retry)
}

func TestAPageIsStillShownAfterThePilotHasPeeked(t *testing.T) {
	t.Parallel()
	tab, p := open(t)
	start := make([]byte, 9)
	p.arrive = func(r render.Response) (bool, error) {
		_, err := io.ReadFull(r.Body, start)
		return true, err
	}
	show(t, tab, "<p>"+strings.Repeat("x", chunkSize)+"<h1>whole</h1>")
	assert.Equal(t, "<!DOCTYPE", string(start))
	assert.Equal(t, "whole", heading(t, tab))
}
