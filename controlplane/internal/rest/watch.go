package rest

// This file has the routes by which Trawl is watched, whose protocols are not REST's.

import (
	"net/http"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/api"
	"github.com/trawl/trawl/controlplane/internal/logsocket"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/telemetry"
)

func logStream(s *api.Services) route {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		req := &trawlv1.StreamLogsRequest{}
		err := read(w, r, req)
		if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
			err = fault.At("", "this route is a WebSocket; for plain HTTP, leave out /stream")
		}
		if err != nil {
			fail(w, r, s, err)
			return
		}
		logsocket.Serve(w, r, &s.Job, req)
	})
	request := new(trawlv1.StreamLogsRequest).ProtoReflect().Descriptor()
	return route{handler: handler, request: request, reply: reply{status: http.StatusSwitchingProtocols}}
}

func metrics(s *api.Services) route {
	return plain("GetMetrics", "text/plain", auth.Admin, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, err := s.Health.Metrics(r.Context())
		if err != nil {
			fail(w, r, s, err)
			return
		}
		setContentType(w, telemetry.ContentType)
		_, _ = w.Write(text) // fails only if the caller has left
	}))
}
