package webconn

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/outcome"
)

// trickle is a connection that gives its text a few bytes at a time.
type trickle struct {
	net.Conn
	text io.Reader
	size func() int
}

func (c trickle) Read(p []byte) (int, error) { return c.text.Read(p[:min(len(p), c.size())]) }

func readMended(text string, size func() int) (*http.Response, string, error) {
	conn := &mendedConn{Conn: trickle{text: strings.NewReader(text), size: size}}
	conn.asked.Store(true)
	reader := bufio.NewReader(conn)
	for {
		response, err := http.ReadResponse(reader, nil)
		if err != nil {
			return nil, "", err
		} else if response.StatusCode >= http.StatusOK {
			body, err := io.ReadAll(response.Body)
			return response, string(body), err
		}
	}
}

const (
	ok     = "HTTP/1.1 200 OK\r\n"
	tail   = "Etag: v1 b\r\n\r\n"
	chunks = "2\r\nti\r\n2\r\nde\r\n0\r\n\r\n"
)

func TestResponsesThatBrowsersReadAreRead(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"no colon":           ok + "Warning from line 3\r\n" + tail + "tide",
		"no name":            ok + ": x\r\n" + tail + "tide",
		"a bad name":         ok + "Größe (kB): 3\r\n more\r\n" + tail + "tide",
		"an indented start":  ok + "  Server: old\r\n" + tail + "tide",
		"a spaced name":      ok + "Etag : v1 b\r\nContent-Length\t: 4\r\n\r\ntides",
		"a folded value":     ok + "Etag: v1\r\n\t b\r\n\r\ntide",
		"a control":          ok + "Etag: v1\x01b\r\n\r\ntide",
		"bare line ends":     "HTTP/1.1 200 OK\nServer: a\rEtag: v1 b\n\ntide",
		"a loose status":     "http/1.1  200OK\r\n" + tail + "tide",
		"no version":         "HTTP 200\r\n" + tail + "tide",
		"stray bytes":        "\r\n\r\n" + ok + tail + "tide",
		"an interim answer":  "HTTP/1.1 103 Hints\r\nstray\r\n\r\n" + ok + "stray\r\n" + tail + "tide",
		"a listed length":    ok + "Content-Length: 4, 4\r\nContent-Length: 4\r\n" + tail + "tides",
		"a length in words":  ok + "Content-Length: unknown\r\n" + tail + "tide",
		"a negative length":  ok + "Content-Length: -1\r\n" + tail + "tide",
		"identity":           ok + "Transfer-Encoding: identity\r\nContent-Length: 4\r\n" + tail + "tides",
		"chunked in a list":  ok + "Transfer-Encoding: Chunked, chunked\r\n" + tail + chunks,
		"chunks and lengths": ok + "Content-Length: 1\r\nContent-Length: 2\r\nTransfer-Encoding: chunked\r\n" + tail + chunks,
		"loose chunks":       ok + "Transfer-Encoding: chunked\r\nTrailer: Content-Length\r\n" + tail + "02 ;x=y\nti\n2\r\nde\n0\nstray\n\n",
		"chunked in 1.0":     "HTTP/1.0 200 OK\r\nTransfer-Encoding: chunked\r\n" + tail + "tide",
	} {
		for _, size := range []int{1, 7, 4096} {
			response, body, err := readMended(text, func() int { return size })
			require.NoError(t, err, name)
			assert.Equal(t, []any{200, "v1 b", "tide"}, []any{response.StatusCode, response.Header.Get("Etag"), body}, name)
		}
	}
}

func TestResponsesThatBrowsersRefuseStayRefused(t *testing.T) {
	t.Parallel()
	const chunked = ok + "Transfer-Encoding: chunked\r\n" + tail
	for name, text := range map[string]string{
		"two lengths":         ok + "Content-Length: 4\r\nContent-Length: 2\r\n" + tail + "tide",
		"two lengths in one":  ok + "Content-Length: 4, 2\r\n" + tail + "tide",
		"one of them spaced":  ok + "Content-Length: 4\r\nContent-Length : 2\r\n" + tail + "tide",
		"a NUL":               ok + "Server: a\x00b\r\n" + tail + "tide",
		"a NUL in a name":     ok + "Ser\x00ver: a\r\n" + tail + "tide",
		"another protocol":    "SSH-2.0-server\r\n\r\n",
		"a cut head":          ok + "Server: a\r\n",
		"a cut body":          ok + "stray\r\nContent-Length: 9\r\n" + tail + "tide",
		"a cut chunk":         chunked + "9\r\ntide",
		"no last chunk":       chunked + "4\ntide\n",
		"a long chunk":        chunked + "2\r\ntide\r\n0\r\n\r\n",
		"a size in words":     chunked + "four\r\ntide\r\n0\r\n\r\n",
		"a compressed stream": ok + "Transfer-Encoding: gzip, chunked\r\n" + tail + chunks,
	} {
		_, _, err := readMended(text, func() int { return 4096 })
		assert.Error(t, err, name)
	}
}

func TestABodyIsNeverChangedHoweverItArrives(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{ok, "\r\n", "\n", "0\r\n\r\n", "\x00\xff", strings.Repeat("long", 1500)})).Draw(t, "pieces")
		want := strings.Join(pieces, "")
		text := fmt.Sprintf("%sstray\r\nContent-Length: %d\r\n\r\n%s", ok, len(want), want)
		if rapid.Bool().Draw(t, "chunked") {
			text = ok + "Transfer-Encoding: chunked\r\n\r\n"
			for _, piece := range append(pieces, "") {
				end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
				text += fmt.Sprintf("%x%s%s%s", len(piece), end, piece, end)
			}
		}
		sizes, reads := rapid.SliceOfN(rapid.IntRange(1, 9000), 1, 5).Draw(t, "sizes"), 0
		_, body, err := readMended(text, func() int { reads++; return sizes[reads%len(sizes)] })
		require.NoError(t, err)
		require.Equal(t, want, body)
	})
}

func TestWhatIsDroppedCountsTowardsTheHeaderLimit(t *testing.T) {
	t.Parallel()
	const chunked = ok + "Transfer-Encoding: chunked\r\n" + tail
	pad, size := strings.Repeat("0", 1000), func() int { return 4096 }
	for name, text := range map[string]string{
		"trailer lines":   chunked + "0\r\n" + strings.Repeat("A: "+pad+"\r\n", 300) + "\r\n",
		"one long line":   chunked + "0\r\nA: " + strings.Repeat(pad, 300) + "\r\n\r\n",
		"extensions":      chunked + strings.Repeat("1;"+pad+"\r\nx\r\n", 300) + chunks,
		"padded sizes":    chunked + strings.Repeat(pad+"1\r\nx\r\n", 300) + chunks,
		"interim answers": strings.Repeat("HTTP/1.1 103 Hints\r\n"+pad+"\r\n\r\n", 300) + chunked + chunks,
	} {
		_, _, err := readMended(text, size)
		require.Error(t, err, name)
		assert.Equal(t, outcome.TooLarge, netfault.Explain("", err).Reason, name)
	}
	_, body, err := readMended(chunked+strings.Repeat("3e8;"+pad[:100]+"\r\n"+pad+"\r\n", 3000)+"0\r\nA: b\r\n\r\n", size)
	require.NoError(t, err, "a long body with an extension on each chunk")
	assert.Equal(t, 3000*len(pad), len(body))
}
