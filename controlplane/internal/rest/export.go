package rest

import (
	"context"
	"net/http"
	"time"

	"github.com/trawl/trawl/controlplane/internal/api"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func exportJob(ctx context.Context, s *api.Services, req *trawlv1.ExportPagesRequest, w http.ResponseWriter) error {
	stem := func() (string, error) { return s.Job.FileStem(ctx, req.JobId) }
	return sendExport(s, w, stem, req.Format, func(send func([]byte) error) error {
		return s.Page.Export(ctx, req, func(res *trawlv1.ExportPagesResponse) error { return send(res.GetChunk()) })
	})
}

func exportWebsite(ctx context.Context, s *api.Services, req *trawlv1.ExportWebsiteRequest, w http.ResponseWriter) error {
	stem := func() (string, error) { return s.Website.FileStem(ctx, req.Id) }
	return sendExport(s, w, stem, req.Format, func(send func([]byte) error) error { return s.Website.SendWebsite(ctx, req, send) })
}

func exportProducts(ctx context.Context, s *api.Services, req *trawlv1.ExportProductsRequest, w http.ResponseWriter) error {
	stem := func() (string, error) { return api.FileStem("products", time.Now()), nil }
	return sendExport(s, w, stem, req.Format, func(send func([]byte) error) error { return s.Product.SendProducts(ctx, req, send) })
}

// sendExport answers with the file that export sends. Until its first chunk, a failure is a reply
// like any other.
func sendExport(s *api.Services, w http.ResponseWriter, stem func() (string, error), formatName string, export func(send func([]byte) error) error) error {
	started := false
	send := func(chunk []byte) error {
		if !started {
			name, err := stem()
			if err != nil {
				return err
			}
			started = true
			format := exportformat.Parse("", formatName, new(fault.List)) // the service has accepted it
			setDownload(w, format.MediaType(), name+"."+string(format))
		}
		if _, err := w.Write(chunk); err != nil {
			return err
		}
		return http.NewResponseController(w).Flush()
	}
	err := export(send)
	if err == nil && !started {
		err = send(nil)
	}
	return breakOff(s, err, started)
}
