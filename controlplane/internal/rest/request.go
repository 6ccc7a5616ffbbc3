package rest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/trawl/trawl/controlplane/internal/api"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/fault"
)

// request is a pointer to a generated request.
type request[T any] interface {
	*T
	proto.Message
}

// handle reads the request and calls serve, whose error is written as the reply. The route is
// taken to answer with a file of any type.
func handle[T any, Req request[T]](s *api.Services, serve func(context.Context, *api.Services, Req, http.ResponseWriter) error) route {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		req := Req(new(T))
		var resolved api.Resolved
		err := read(w, r, req)
		if err == nil {
			resolved, err = s.ResolveNames(r.Context(), req)
		}
		if err == nil {
			err = resolved.Explain(serve(r.Context(), s, req, w))
		}
		if err != nil {
			fail(w, r, s, err)
		}
	})
	return route{handler: handler, request: Req(new(T)).ProtoReflect().Descriptor(), mediaType: "*/*"}
}

// call is handle for a unary RPC whose response goes in the envelope.
func call[T any, Req request[T], Res proto.Message](s *api.Services, rpc func(context.Context, Req) (Res, error), reply reply) route {
	return handle(s, func(ctx context.Context, _ *api.Services, req Req, w http.ResponseWriter) error {
		res, err := rpc(ctx, req)
		if err == nil {
			reply.write(w, res)
		}
		return err
	}).enveloped(reply)
}

func read(w http.ResponseWriter, r *http.Request, req proto.Message) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, api.MaxRequest))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return &api.Error{
			Kind: connect.CodeResourceExhausted, Code: "REQUEST_TOO_LARGE",
			Message: fmt.Sprintf("the request is larger than %d MiB; send a long list as a file to /api/v1/crawl/upload", api.MaxRequest>>20),
		}
	} else if err != nil {
		return fault.At("", "the request's body broke off: %v", err)
	}
	var faults fault.List
	if len(bytes.TrimSpace(body)) > 0 {
		apijson.Unmarshal(body, req, &faults)
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		faults.Add("", "the query cannot be read: %v", err)
	}
	apijson.UnmarshalQuery(query, req, &faults)

	m := req.ProtoReflect()
	for fields, i := m.Descriptor().Fields(), 0; i < fields.Len(); i++ {
		if value := r.PathValue(string(fields.Get(i).Name())); value != "" {
			m.Set(fields.Get(i), protoreflect.ValueOfString(value))
		}
	}
	return faults.Err()
}
