package api

import (
	"context"
	"io"
	"strings"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/controlplane/internal/store"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// GetDocument implements PageService.
func (s *PageService) GetDocument(ctx context.Context, req *trawlv1.GetDocumentRequest, stream *connect.ServerStream[trawlv1.GetDocumentResponse]) error {
	return s.SendDocument(ctx, req, stream.Send)
}

// SendDocument is GetDocument for any transport. send must not keep a chunk.
func (s *PageService) SendDocument(ctx context.Context, req *trawlv1.GetDocumentRequest, send func(*trawlv1.GetDocumentResponse) error) error {
	d, err := s.Store.Document(ctx, callerOf(ctx).Tenant, parseID(req.Id))
	if err != nil {
		return missing(err, store.ErrNoDocument, "document", req.Id)
	}
	file, err := s.openDocument(ctx, &d, req.Text)
	if err != nil {
		return err
	}
	defer file.Close()

	res := &trawlv1.GetDocumentResponse{Document: &trawlv1.Document{
		Id: new(d.ID.String()), Url: d.URL, Name: d.Name, ContentType: d.ContentType, SizeBytes: d.Size, Sha256: d.SHA256, StorageUri: d.StorageURI,
	}}
	buffer := make([]byte, exportChunk)
	for left := d.Size; left > 0 || res.Document != nil; left -= int64(len(res.Chunk)) {
		res.Chunk = buffer[:min(left, exportChunk)]
		if _, err := io.ReadFull(file, res.Chunk); err != nil {
			return err
		}
		if err := send(res); err != nil {
			return err
		}
		res.Document = nil
	}
	return nil
}

// openDocument opens a document's bytes, or its text. It then makes d describe the text.
func (s *PageService) openDocument(ctx context.Context, d *store.Document, asText bool) (io.ReadCloser, error) {
	if !asText {
		file, err := s.Store.OpenDocument(ctx, *d)
		if err != nil {
			return nil, archiveError(err, d.StorageURI)
		}
		return file, nil
	}
	text, whyNone, err := s.Store.DocumentText(ctx, callerOf(ctx).Tenant, d.SHA256)
	if err != nil {
		return nil, err
	} else if whyNone != "" {
		return nil, &Error{Kind: connect.CodeNotFound, Code: "TEXT_NOT_FOUND", Message: "the document has no text: " + whyNone}
	}
	d.Name, d.ContentType, d.Size = d.Name+".txt", "text/plain; charset=utf-8", int64(len(text))
	return io.NopCloser(strings.NewReader(text)), nil
}
