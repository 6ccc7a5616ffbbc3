package e2e

import (
	"cmp"
	byteorder "encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// entrance is one way into the API: an RPC, or a REST route.
type entrance struct {
	// name is the RPC's, which is also the id of its route's operation.
	name, method, path string
	// rpc is nil for a route.
	rpc    protoreflect.MethodDescriptor
	socket bool
}

func (e entrance) String() string { return e.method + " " + e.path }

// entrances returns every RPC in the protos, and every route in the server's OpenAPI document.
func (a api) entrances(t testing.TB) (all []entrance) {
	protoregistry.GlobalFiles.RangeFilesByPackage("trawl.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			for methods, j := file.Services().Get(i).Methods(), 0; j < methods.Len(); j++ {
				rpc := methods.Get(j)
				all = append(all, entrance{name: string(rpc.Name()), method: "POST", path: fmt.Sprintf("/%s/%s", rpc.Parent().FullName(), rpc.Name()), rpc: rpc})
			}
		}
		return true
	})
	var served struct {
		Paths map[string]map[string]struct {
			OperationID string
			Responses   map[string]json.RawMessage
		}
	}
	require.NoError(t, json.Unmarshal([]byte(a.get(t, "/api/v1/openapi.json").body), &served))
	for path, methods := range served.Paths {
		for method, op := range methods {
			all = append(all, entrance{name: op.OperationID, method: strings.ToUpper(method), path: path, socket: op.Responses["101"] != nil})
		}
	}
	slices.SortFunc(all, func(a, b entrance) int { return strings.Compare(a.String(), b.String()) })
	return all
}

// enter sends a request, given as REST's JSON, and reads all of the reply. A stream or a socket that
// ends in an error is given the status that a plain call would have.
func (a api) enter(t testing.TB, e entrance, request string) answer {
	t.Helper()
	if request = cmp.Or(request, "{}"); e.rpc != nil {
		return a.enterRPC(t, e, request)
	}
	var fields map[string]any
	require.NoError(t, json.Unmarshal([]byte(request), &fields), request)
	path, query := e.path, url.Values{}
	for name, value := range fields {
		if wildcard := "{" + name + "}"; strings.Contains(path, wildcard) {
			path = strings.Replace(path, wildcard, fmt.Sprint(value), 1)
			delete(fields, name)
		} else {
			query.Set(name, fmt.Sprint(value))
		}
	}
	switch {
	case e.socket:
		return a.enterSocket(t, path+"?after_id=0")
	case path == uploadPath:
		return a.send(t, e.method, path, query.Get("chunk"))
	case e.method == "GET" || e.method == "DELETE":
		return a.send(t, e.method, path+"?"+query.Encode(), "")
	}
	return a.send(t, e.method, path, string(must(json.Marshal(fields))))
}

func (a api) enterRPC(t testing.TB, e entrance, request string) answer {
	t.Helper()
	message := must(protoregistry.GlobalTypes.FindMessageByName(e.rpc.Input().FullName())).New().Interface()
	if upload, ok := message.(*trawlv1.UploadUrlsRequest); ok {
		upload.Chunk, upload.Complete = []byte(answer{body: request}.text("chunk")), true
	} else {
		var faults fault.List
		apijson.Unmarshal([]byte(request), message, &faults)
		require.Empty(t, faults, e)
	}
	content := must(protojson.Marshal(message))
	if !e.rpc.IsStreamingClient() && !e.rpc.IsStreamingServer() {
		return a.send(t, e.method, e.path, string(content))
	}
	frame := append(byteorder.BigEndian.AppendUint32([]byte{0}, uint32(len(content))), content...)
	reply := a.send(t, e.method, e.path, string(frame), "Content-Type", "application/connect+json")
	var last answer
	for rest := []byte(reply.body); len(rest) > 0; {
		end := 5 + byteorder.BigEndian.Uint32(rest[1:])
		last.body, rest = string(rest[5:end]), rest[end:]
	}
	if code := last.text("error.code"); code != "" {
		reply.status = cmp.Or(map[string]int{"unauthenticated": 401, "permission_denied": 403, "not_found": 404, "resource_exhausted": 429}[code], 400)
	}
	return reply
}

// enterSocket reads a WebSocket to its close. header is names and values in turn.
func (a api) enterSocket(t testing.TB, path string, header ...string) answer {
	t.Helper()
	ctx, options := patiently(t), &websocket.DialOptions{HTTPClient: a.client, HTTPHeader: http.Header{}}
	for pair := range slices.Chunk(header, 2) {
		options.HTTPHeader.Set(pair[0], pair[1])
	}
	conn, res, err := websocket.Dial(ctx, a.url+path, options)
	if err != nil {
		require.NotNil(t, res, err)
		return answer{res.StatusCode, res.Header, string(must(io.ReadAll(res.Body)))}
	}
	defer func() { _ = conn.CloseNow() }()
	for reply := (answer{status: 200}); ; {
		_, text, err := conn.Read(ctx)
		if reply.body += string(text); err != nil {
			if code := websocket.CloseStatus(err); code != websocket.StatusNormalClosure {
				reply.status = int(code) - 4000
			}
			return reply
		}
	}
}
