package crawl

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/urllist"
	"github.com/trawl/trawl/shared/weburl"
)

// drain returns the chunks that would be sent after the list's first URL.
func drain(t *testing.T, list *List) (chunks [][]string) {
	t.Helper()
	for more := true; more; {
		var chunk []string
		chunk, more = list.next(t.Context())
		chunks = append(chunks, chunk)
	}
	return chunks
}

func TestBadRowsAreReportedByLineAndStillSubmitted(t *testing.T) {
	t.Parallel()
	var stderr strings.Builder
	text := "ftp://example.com/\nexample.com/a\n\nmailto:someone\nhttps://example.com/b\n"
	list, err := OpenList(t.Context(), "list.txt", strings.NewReader(text), terminal.NewConsole(&stderr))
	require.NoError(t, err)

	assert.Equal(t, "https://example.com/a", list.First)
	assert.Equal(t, []string{"line 1: ftp://example.com/", "line 4: mailto:someone", "https://example.com/b"}, slices.Concat(drain(t, list)...))
	assert.Contains(t, stderr.String(), "list.txt, line 1:")
	assert.Contains(t, stderr.String(), "list.txt, line 4:")
}

func TestABadRowNeverPassesForAURL(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom([]string{"", "https://example.com/", "example.com:80", "a@example.com/", "\xff"}).Draw(t, "start")
		text := malformed(urllist.Row{Line: 7, Text: start + rapid.String().Draw(t, "rest")})
		require.True(t, utf8.ValidString(text))
		_, err := weburl.ParseTyped(text)
		require.Error(t, err)
	})
}

func TestAListWithNoValidURLIsWrongUsage(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "# a comment\n", "ftp://example.com/\n", strings.Repeat("ftp://example.com/\n", 2*maxLeadingBadRows)} {
		_, err := OpenList(t.Context(), "list.txt", strings.NewReader(text), terminal.NewConsole(io.Discard))
		status, _ := exit.Status(err)
		assert.Equal(t, exit.WrongUsage, status)
	}
}

func TestRowsAreSentWhileThePipeIsStillOpen(t *testing.T) {
	t.Parallel()
	r, w := io.Pipe()
	defer w.Close()
	go func() { _, _ = io.WriteString(w, "https://example.com/a\nhttps://example.com/b\n") }()

	list, err := OpenList(t.Context(), "stdin", r, terminal.NewConsole(io.Discard))
	require.NoError(t, err)
	chunk, more := list.next(t.Context())
	assert.Equal(t, []string{"https://example.com/b"}, chunk)
	assert.True(t, more)
}

func TestChunksOfLongURLsStayUnderTheRequestLimit(t *testing.T) {
	t.Parallel()
	const rows = 1000
	line := "https://example.com/" + strings.Repeat("a", 8000) + "\n"
	list, err := OpenList(t.Context(), "list.txt", strings.NewReader(strings.Repeat(line, rows)), terminal.NewConsole(io.Discard))
	require.NoError(t, err)

	chunks := drain(t, list)
	assert.Len(t, slices.Concat(chunks...), rows-1)
	for _, chunk := range chunks {
		assert.Less(t, len(strings.Join(chunk, "")), 2<<20)
	}
}

func TestAReadErrorIsToldFromTheEndOfTheList(t *testing.T) {
	t.Parallel()
	broken := errors.New("disk fault")
	r := io.MultiReader(strings.NewReader("https://example.com/a\n"), iotest.ErrReader(broken))
	list, err := OpenList(t.Context(), "list.txt", r, terminal.NewConsole(io.Discard))
	require.NoError(t, err)
	drain(t, list)
	assert.ErrorIs(t, list.err, broken)
}
