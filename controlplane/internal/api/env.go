package api

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/timestamppb"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/secrets"
)

// EnvService keeps a tenant's ENV values.
type EnvService struct {
	Secrets *secrets.Store
}

// SetEnv implements EnvService.
func (s *EnvService) SetEnv(ctx context.Context, req *trawlv1.SetEnvRequest) (*trawlv1.SetEnvResponse, error) {
	variable, err := s.Secrets.Set(ctx, callerOf(ctx).Tenant, req.Name, req.Value)
	return &trawlv1.SetEnvResponse{Variable: envMessage(variable)}, err
}

// ListEnv implements EnvService.
func (s *EnvService) ListEnv(ctx context.Context, _ *trawlv1.ListEnvRequest) (*trawlv1.ListEnvResponse, error) {
	variables, err := s.Secrets.List(ctx, callerOf(ctx).Tenant)
	return &trawlv1.ListEnvResponse{Items: mapped(variables, envMessage)}, err
}

// DeleteEnv implements EnvService.
func (s *EnvService) DeleteEnv(ctx context.Context, req *trawlv1.DeleteEnvRequest) (*trawlv1.DeleteEnvResponse, error) {
	err := s.Secrets.Delete(ctx, callerOf(ctx).Tenant, req.Name)
	if errors.Is(err, secrets.ErrNotSet) {
		err = &Error{Kind: connect.CodeNotFound, Code: "ENV_NOT_FOUND", Message: fmt.Sprintf("there is no ENV variable named %.128q", req.Name)}
	}
	return &trawlv1.DeleteEnvResponse{}, err
}

// envIsSet returns a test of whether the caller has set a name. It needs no key.
func envIsSet(ctx context.Context, env *secrets.Store) (func(name string) bool, error) {
	variables, err := env.List(ctx, callerOf(ctx).Tenant)
	names := mapped(variables, func(v secrets.Variable) string { return v.Name })
	return func(name string) bool { return slices.Contains(names, name) }, err
}

func envMessage(v secrets.Variable) *trawlv1.EnvVariable {
	return &trawlv1.EnvVariable{Name: v.Name, CreatedAt: timestamppb.New(v.CreatedAt), UpdatedAt: timestamppb.New(v.UpdatedAt)}
}
