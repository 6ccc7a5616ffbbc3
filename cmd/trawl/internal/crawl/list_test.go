package crawl

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/urllist"
)

func openList(t *testing.T, file io.Reader, stderr io.Writer) (*List, error) {
	return OpenList(t.Context(), "list.txt", urllist.Open(file, urllist.Options{}), terminal.NewConsole(stderr))
}

// drain returns the rows that would be sent, and how the list ends.
func drain(t *testing.T, file io.Reader, stderr io.Writer) (rows []*trawlv1.Row, _ trawlv1.InputEnd, _ error) {
	t.Helper()
	list, err := openList(t, file, stderr)
	require.NoError(t, err)
	for {
		request, err := list.next(t.Context())
		assert.Less(t, proto.Size(request), 2<<20, "a request must stay well under the API's limit")
		if rows = append(rows, request.GetRows()...); request.GetEnd() != trawlv1.InputEnd_INPUT_END_UNSPECIFIED {
			return rows, request.GetEnd(), err
		}
	}
}

func TestBadRowsAreReportedByLineAndStillSubmitted(t *testing.T) {
	t.Parallel()
	var stderr strings.Builder
	text := "url,n\nftp://example.com/,1\nexample.com/a,2\n\n" + strings.Repeat("mailto:someone,3\n", 2*shownBadRows)
	rows, end, err := drain(t, strings.NewReader(text), &stderr)
	require.NoError(t, err)
	assert.Equal(t, trawlv1.InputEnd_INPUT_END_COMPLETE, end)

	require.Len(t, rows, 2+2*shownBadRows)
	assert.NotEmpty(t, rows[0].GetFault())
	assert.True(t, proto.Equal(&trawlv1.Row{Url: "https://example.com/a", Line: 3, Metadata: `{"n":"2"}`}, rows[1]), rows[1])
	assert.Contains(t, stderr.String(), "list.txt, line 2:")
	assert.Contains(t, stderr.String(), "list.txt, line 5:")
	assert.Equal(t, shownBadRows+1, strings.Count(stderr.String(), "\n"))
}

func TestAFileThatIsNoListIsWrongUsage(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "ftp://example.com/\n", "a.test,b.test\n", "PK\x03\x04"} {
		_, err := openList(t, strings.NewReader(text), io.Discard)
		status, _ := exit.Status(err)
		assert.Equal(t, exit.WrongUsage, status, text)
	}
}

func TestRowsAreSentWhileThePipeIsStillOpen(t *testing.T) {
	t.Parallel()
	r, w := io.Pipe()
	defer w.Close()
	go func() { _, _ = io.WriteString(w, "https://example.com/a\n") }()

	list, err := openList(t, r, io.Discard)
	require.NoError(t, err)
	request, err := list.next(t.Context())
	require.NoError(t, err)
	assert.Len(t, request.GetRows(), 1)
	assert.Zero(t, request.GetEnd())
}

func TestChunksOfLongURLsStayUnderTheRequestLimit(t *testing.T) {
	t.Parallel()
	line := "https://example.com/" + strings.Repeat("a", 8000) + "\n"
	rows, _, err := drain(t, strings.NewReader(strings.Repeat(line, 1000)), io.Discard)
	require.NoError(t, err)
	assert.Len(t, rows, 1000)
}

func TestAReadErrorIsToldFromTheEndOfTheList(t *testing.T) {
	t.Parallel()
	broken := errors.New("disk fault")
	_, end, err := drain(t, io.MultiReader(strings.NewReader("https://example.com/a\n"), iotest.ErrReader(broken)), io.Discard)
	require.ErrorIs(t, err, broken)
	assert.Equal(t, trawlv1.InputEnd_INPUT_END_BROKEN, end)
}
