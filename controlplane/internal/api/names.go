package api

// This file lets a website's name stand for its id in every request, so that no service need know of names.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/trawl/trawl/controlplane/internal/website"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Resolved holds the websites that a request names.
type Resolved []website.Named

// ResolveNames replaces each website's name in req by its id. What names no website is left for the
// service to refuse. A transport calls it on each request that it has read.
func (s *Services) ResolveNames(ctx context.Context, req proto.Message) (Resolved, error) {
	var given []string
	replaceWebsites(req.ProtoReflect(), func(text string) string {
		given = append(given, text)
		return text
	})
	if len(given) == 0 || len(given) > maxLimit {
		return nil, nil
	}
	found, err := s.Website.Websites.Resolve(ctx, callerOf(ctx).Tenant, given)
	replaceWebsites(req.ProtoReflect(), func(text string) string {
		if i := slices.IndexFunc(found, func(site website.Named) bool { return site.Given == text }); i >= 0 {
			return found[i].ID.String()
		}
		return text
	})
	return found, err
}

func replaceWebsites(m protoreflect.Message, replace func(string) string) {
	for field, value := range m.Range {
		switch name := field.Name(); {
		case name == "website_ids":
			for list, i := value.List(), 0; i < list.Len(); i++ {
				list.Set(i, protoreflect.ValueOfString(replace(list.Get(i).String())))
			}
		case name == "website_id", name == "website" && field.Kind() == protoreflect.StringKind,
			name == "id" && proto.GetExtension(field.Options(), trawlv1.E_NamesWebsite) == true:
			m.Set(field, protoreflect.ValueOfString(replace(value.String())))
		}
	}
}

// Explain says so if the website that a service did not find is a deleted one. Any other error is left as it is.
func (r Resolved) Explain(err error) error {
	if missing, ok := errors.AsType[*Error](err); ok && missing.Code == "WEBSITE_NOT_FOUND" {
		for _, site := range r {
			if site.Deleted && strings.Contains(missing.Message, site.ID.String()) {
				return &Error{Kind: missing.Kind, Code: missing.Code, Message: fmt.Sprintf("there is no website %q any more: %s was deleted", site.Name, site.ID)}
			}
		}
	}
	return err
}

func noWebsite(given string) string {
	return fmt.Sprintf("there is no website with the id or name %.60q", given)
}

// nameInterceptor is ResolveNames for Connect.
type nameInterceptor struct{ services *Services }

func (i nameInterceptor) WrapUnary(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, req connect.AnyRequest) (connect.AnyResponse, error) {
		resolved, err := i.services.ResolveNames(ctx, req.Any().(proto.Message))
		if err != nil {
			return nil, err
		}
		res, err := next(ctx, req)
		return res, resolved.Explain(err)
	}
}

func (i nameInterceptor) WrapStreamingHandler(next connect.StreamingHandlerFunc) connect.StreamingHandlerFunc {
	return func(ctx context.Context, conn connect.StreamingHandlerConn) error {
		var resolved Resolved
		err := next(ctx, resolvingConn{conn, func(req proto.Message) (err error) {
			resolved, err = i.services.ResolveNames(ctx, req)
			return err
		}})
		return resolved.Explain(err)
	}
}

func (nameInterceptor) WrapStreamingClient(next connect.StreamingClientFunc) connect.StreamingClientFunc {
	return next
}

type resolvingConn struct {
	connect.StreamingHandlerConn
	resolve func(proto.Message) error
}

func (c resolvingConn) Receive(req any) error {
	if err := c.StreamingHandlerConn.Receive(req); err != nil {
		return err
	}
	return c.resolve(req.(proto.Message))
}
