package api_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestAServerOnThisMachineIsNotAskedToCompress(t *testing.T) {
	t.Parallel()
	asked := make(chan http.Header, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.Header
		http.NotFound(w, r)
	}))
	defer server.Close()
	client, err := api.Remote(server.URL, "")
	require.NoError(t, err)
	defer client.Close()

	stream, err := client.ExportPages(t.Context(), &trawlv1.ExportPagesRequest{})
	require.NoError(t, err)
	defer stream.Close()
	assert.False(t, stream.Receive())
	header := <-asked
	assert.NotContains(t, header.Get("Accept-Encoding")+header.Get("Connect-Accept-Encoding"), "gzip")
}
