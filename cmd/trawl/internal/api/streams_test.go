package api_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"connectrpc.com/connect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/gen/trawl/v1/trawlv1connect"
)

// flakyServer loses its client after doing what a first call asks.
type flakyServer struct {
	trawlv1connect.UnimplementedJobServiceHandler
	trawlv1connect.UnimplementedPageServiceHandler
	admitted atomic.Int64
}

func (s *flakyServer) ExportPages(
	_ context.Context, request *trawlv1.ExportPagesRequest, stream *connect.ServerStream[trawlv1.ExportPagesResponse],
) error {
	if request.GetCursor() == "1" {
		return stream.Send(&trawlv1.ExportPagesResponse{Chunk: []byte("second\n"), Cursor: "2"})
	}
	if err := stream.Send(&trawlv1.ExportPagesResponse{Chunk: []byte("first\n"), Cursor: "1"}); err != nil {
		return err
	}
	panic(http.ErrAbortHandler)
}

func (s *flakyServer) AddUrls(_ context.Context, request *trawlv1.AddUrlsRequest) (*trawlv1.AddUrlsResponse, error) {
	s.admitted.Add(int64(len(request.GetUrls())))
	return nil, connect.NewError(connect.CodeUnavailable, errors.New("the server is stopping"))
}

func (s *flakyServer) GetJob(context.Context, *trawlv1.GetJobRequest) (*trawlv1.GetJobResponse, error) {
	return &trawlv1.GetJobResponse{Job: &trawlv1.Job{InputOpen: true, Counts: &trawlv1.Counts{Admitted: s.admitted.Load()}}}, nil
}

func connectTo(t *testing.T, s *flakyServer) *api.Client {
	t.Helper()
	mux := http.NewServeMux()
	mux.Handle(trawlv1connect.NewJobServiceHandler(s))
	mux.Handle(trawlv1connect.NewPageServiceHandler(s))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	client, err := api.Remote(server.URL, "")
	require.NoError(t, err)
	t.Cleanup(client.Close)
	return client
}

func TestAnExportGoesOnFromItsCursorAfterALostConnection(t *testing.T) {
	t.Parallel()
	var records strings.Builder
	require.NoError(t, connectTo(t, &flakyServer{}).Export(t.Context(), &trawlv1.ExportPagesRequest{}, &records))
	assert.Equal(t, "first\nsecond\n", records.String())
}

func TestURLsWhoseAnswerWasLostAreNotAddedTwice(t *testing.T) {
	t.Parallel()
	server := &flakyServer{}
	request := &trawlv1.AddUrlsRequest{Urls: []string{"https://example.com/a", "https://example.com/b"}}
	require.NoError(t, connectTo(t, server).Add(t.Context(), request, 0))
	assert.EqualValues(t, 2, server.admitted.Load())
}

func TestARefusalIsNotTakenForAnOutage(t *testing.T) {
	t.Parallel()
	client := connectTo(t, &flakyServer{})
	client.OnOutage = func() { t.Error("the client waited for a server that had answered") }
	err := client.Watch(t.Context(), "id", func(*trawlv1.Job) error { return nil })
	assert.Equal(t, connect.CodeUnimplemented, connect.CodeOf(err))
}
