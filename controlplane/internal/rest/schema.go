package rest

import (
	"net/http"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/shared/config"
)

// workflowSchema serves the JSON Schema of a config with no envelope, as editors expect it.
func workflowSchema() route {
	const mediaType = "application/schema+json"
	return plain("GetWorkflowSchema", mediaType, auth.Public, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		setContentType(w, mediaType)
		_, _ = w.Write(config.Schema()) // fails only if the caller has left
	}))
}
