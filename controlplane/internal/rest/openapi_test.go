package rest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/trawl/trawl/controlplane/internal/access/guard"
	"github.com/trawl/trawl/controlplane/internal/api"
)

type documented struct {
	OperationID string
	Parameters  []struct{ Name, In string }
}

// served returns the operations of the document as it is served, by method and path.
func served(t *testing.T) map[string]documented {
	reply := httptest.NewRecorder()
	Handler(&api.Services{}, guard.Local).ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/api/v1/openapi.json", nil))
	var doc struct {
		Paths map[string]map[string]documented
	}
	require.NoError(t, json.Unmarshal(reply.Body.Bytes(), &doc))
	operations := map[string]documented{}
	for path, methods := range doc.Paths {
		for method, op := range methods {
			operations[strings.ToUpper(method)+" "+path] = op
		}
	}
	return operations
}

func TestTheDocumentHasExactlyTheRoutesThatAreServed(t *testing.T) {
	t.Parallel()
	table, operations := routes(&api.Services{}), served(t)
	require.Len(t, operations, len(table))
	for pattern := range table {
		table[pattern] = route{handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Route", pattern) })}
	}
	router, wildcards, paths := newRouter(table), regexp.MustCompile(`\{\w+\}`), map[string]string{}
	for pattern, op := range operations {
		method, path, _ := strings.Cut(pattern, " ")
		example, reply := wildcards.ReplaceAllString(path, "x"), httptest.NewRecorder()
		router.ServeHTTP(reply, httptest.NewRequest(method, example, nil))
		assert.Equal(t, pattern, reply.Header().Get("Route"))

		var inPath []string
		for _, p := range op.Parameters {
			if p.In == "path" {
				inPath = append(inPath, "{"+p.Name+"}")
			}
		}
		assert.ElementsMatch(t, wildcards.FindAllString(path, -1), inPath, "each wildcard of %s is a field of its request", pattern)
		if other, seen := paths[example]; seen {
			assert.Equal(t, other, path, "OpenAPI forbids paths that differ only in their wildcards' names")
		}
		paths[example] = path
	}
}

func TestEveryRPCHasOneRouteOrIsStreamOnly(t *testing.T) {
	t.Parallel()
	routed := map[string]int{"WatchJob": 1, "StreamUrls": 1} // these are streams of Connect alone
	for _, op := range served(t) {
		routed[op.OperationID]++
	}
	protoregistry.GlobalFiles.RangeFilesByPackage("trawl.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			for rpcs, j := file.Services().Get(i).Methods(), 0; j < rpcs.Len(); j++ {
				assert.Equal(t, 1, routed[string(rpcs.Get(j).Name())], rpcs.Get(j).FullName())
			}
		}
		return true
	})
}
