package fetch_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/outcome"
)

func TestAStreamIsTheDecodedBodyUpToItsLimit(t *testing.T) {
	t.Parallel()
	want := strings.Repeat("0123456789", 50_000)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, want)
	require.NoError(t, w.Close())

	for _, o := range []*origin{serve(t, encoded("gzip", packed.Bytes())), serve(t, encoded("identity", []byte(want)))} {
		response := o.open(t)
		_, err := response.ReadPrefix(512)
		require.NoError(t, err)
		got, err := io.ReadAll(response.Stream(int64(len(want))))
		require.NoError(t, err)
		assert.Equal(t, want, string(got))

		_, err = io.ReadAll(o.open(t).Stream(int64(len(want) - 1)))
		assertFault(t, err, outcome.TooLarge, false)
	}
}

func TestAStreamThatBreaksOffOrStallsIsNeverWhole(t *testing.T) {
	t.Parallel()
	_, err := io.ReadAll(serve(t, verbatim("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nstart")).open(t).Stream(limit))
	assertFault(t, err, outcome.BodyCut, true)

	o := serve(t, stalling(""))
	req := o.request()
	req.Timeout = time.Second
	response, err := o.client.Do(t.Context(), req)
	require.NoError(t, err)
	defer response.Close()
	_, err = io.ReadAll(response.Stream(limit))
	assertFault(t, err, outcome.Timeout, true)
}
