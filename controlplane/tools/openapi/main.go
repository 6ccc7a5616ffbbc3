// Command openapi prints the API's OpenAPI document, against which the console's scripts are type-checked.
package main

import (
	"context"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/trawl/trawl/controlplane/internal/access/guard"
	"github.com/trawl/trawl/controlplane/internal/api"
	"github.com/trawl/trawl/controlplane/internal/rest"
)

func main() {
	reply := httptest.NewRecorder()
	request := httptest.NewRequestWithContext(context.Background(), http.MethodGet, "/api/v1/openapi.json", nil)
	rest.Handler(&api.Services{}, guard.Local).ServeHTTP(reply, request)
	if _, err := reply.Body.WriteTo(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
