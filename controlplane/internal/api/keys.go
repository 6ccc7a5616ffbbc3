package api

import (
	"context"
	"errors"
	"fmt"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/access/tenant"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// KeyService makes and revokes API keys.
type KeyService struct {
	Auth    *auth.Authority
	Tenants *tenant.Store
}

// CreateKey implements KeyService.
func (s *KeyService) CreateKey(ctx context.Context, req *trawlv1.CreateKeyRequest) (*trawlv1.CreateKeyResponse, error) {
	owner, err := s.keyOwner(ctx, req.Tenant)
	if err != nil {
		return nil, err
	}
	key, err := s.Auth.CreateKey(ctx, owner.ID, req.Name, auth.Scope(req.Scope))
	return &trawlv1.CreateKeyResponse{Key: keyMessage(owner, key)}, err
}

// ListKeys implements KeyService.
func (s *KeyService) ListKeys(ctx context.Context, req *trawlv1.ListKeysRequest) (*trawlv1.ListKeysResponse, error) {
	owner, err := s.keyOwner(ctx, req.Tenant)
	if err != nil {
		return nil, err
	}
	keys, err := s.Auth.Keys(ctx, owner.ID)
	return &trawlv1.ListKeysResponse{Items: mapped(keys, func(key auth.Key) *trawlv1.ApiKey {
		message := keyMessage(owner, key)
		message.Current, message.LastAdmin = key.ID == callerOf(ctx).Key, key.IsLastAdminOf(keys)
		return message
	})}, err
}

// RevokeKey implements KeyService.
func (s *KeyService) RevokeKey(ctx context.Context, req *trawlv1.RevokeKeyRequest) (*trawlv1.RevokeKeyResponse, error) {
	owner, err := s.keyOwner(ctx, req.Tenant)
	if err != nil {
		return nil, err
	}
	// The operator can give another tenant a new admin key, so that one's last shuts nobody out for good.
	key, err := s.Auth.RevokeKey(ctx, owner.ID, req.Id, req.Force || owner.ID != callerOf(ctx).Tenant)
	if errors.Is(err, auth.ErrNoSuchKey) {
		// What was given is not quoted, since it may be a key.
		err = &Error{Kind: connect.CodeNotFound, Code: "KEY_NOT_FOUND", Message: fmt.Sprintf("the tenant %q has no key with that id, prefix or name", owner.Name)}
	} else if errors.Is(err, auth.ErrLastAdminKey) {
		err = &Error{Kind: connect.CodeFailedPrecondition, Code: "LAST_ADMIN_KEY", Message: fmt.Sprintf(
			"that is the last admin key of the tenant %q, and no key could manage keys after it; make another admin key first, or force it", owner.Name)}
	}
	return &trawlv1.RevokeKeyResponse{Key: keyMessage(owner, key)}, err
}

// keyOwner returns the caller's tenant, or for the operator the one that is named.
func (s *KeyService) keyOwner(ctx context.Context, name string) (tenant.Tenant, error) {
	own, err := s.Tenants.Get(ctx, callerOf(ctx).Tenant)
	if err != nil || name == "" || name == own.Name {
		return own, err
	}
	if err := callerOf(ctx).RequireOperator("managing another tenant's keys"); err != nil {
		return tenant.Tenant{}, err
	}
	named, err := s.Tenants.Named(ctx, name)
	return named, missingTenant(err, name)
}

func keyMessage(owner tenant.Tenant, key auth.Key) *trawlv1.ApiKey {
	return &trawlv1.ApiKey{
		Id: key.ID.String(), Name: key.Name, Tenant: owner.Name, Scope: trawlv1.Scope(key.Scope), Prefix: key.Prefix,
		CreatedAt: timestamppb.New(key.CreatedAt), Key: optional(key.Secret), RevokedAt: optionalTime(key.RevokedAt),
	}
}
