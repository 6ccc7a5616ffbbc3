package api

import (
	"context"
	"net/url"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/access/limit"
	"github.com/trawl/trawl/controlplane/internal/access/tenant"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// AuthService issues tokens and tickets.
type AuthService struct {
	Auth    *auth.Authority
	Tenants *tenant.Store
	Limiter *limit.Limiter
}

// maxTicketPath is far above the length of any route.
const maxTicketPath = 2048

// Login implements AuthService.
func (s *AuthService) Login(ctx context.Context, req *trawlv1.LoginRequest) (*trawlv1.LoginResponse, error) {
	var (
		caller = callerOf(ctx)
		tokens auth.Tokens
		err    error
	)
	if req.ApiKey != "" {
		caller, err = s.Auth.Identify(ctx, strings.TrimSpace(req.ApiKey))
	}
	if err == nil {
		err = s.Limiter.Request(ctx, caller.Tenant, caller.Limits.RequestsPerSecond)
	}
	if err == nil {
		tokens, err = s.Auth.Login(ctx, caller)
	}
	if err != nil {
		return nil, s.Limiter.Refusal(ctx, callerOf(ctx).Address, err)
	}
	message, err := s.tokensMessage(ctx, caller, tokens)
	return &trawlv1.LoginResponse{Tokens: message}, err
}

// Refresh implements AuthService.
func (s *AuthService) Refresh(ctx context.Context, req *trawlv1.RefreshRequest) (*trawlv1.RefreshResponse, error) {
	caller, tokens, err := s.Auth.Refresh(ctx, callerOf(ctx), req.RefreshToken)
	if err != nil {
		return nil, s.Limiter.Refusal(ctx, callerOf(ctx).Address, err)
	}
	message, err := s.tokensMessage(ctx, caller, tokens)
	return &trawlv1.RefreshResponse{Tokens: message}, err
}

// Logout implements AuthService.
func (s *AuthService) Logout(ctx context.Context, req *trawlv1.LogoutRequest) (*trawlv1.LogoutResponse, error) {
	err := s.Auth.Logout(ctx, callerOf(ctx), req.RefreshToken)
	return &trawlv1.LogoutResponse{}, s.Limiter.Refusal(ctx, callerOf(ctx).Address, err)
}

func (s *AuthService) tokensMessage(ctx context.Context, caller auth.Caller, tokens auth.Tokens) (*trawlv1.Tokens, error) {
	owner, err := s.Tenants.Get(ctx, caller.Tenant)
	return &trawlv1.Tokens{
		AccessToken: tokens.Access, RefreshToken: tokens.Refresh, TokenType: "Bearer", ExpiresIn: int32(tokens.Life / time.Second),
		Scope: trawlv1.Scope(caller.Scope), Tenant: owner.Name,
	}, err
}

// CreateTicket implements AuthService.
func (s *AuthService) CreateTicket(ctx context.Context, req *trawlv1.CreateTicketRequest) (*trawlv1.CreateTicketResponse, error) {
	link, err := url.ParseRequestURI(req.Path)
	if err != nil || link.Scheme != "" || len(req.Path) > maxTicketPath {
		return nil, fault.At("path", "give the path of a WebSocket or a download, like /api/v1/jobs/ID/export")
	}
	ticket, expires, err := s.Auth.Ticket(ctx, callerOf(ctx), link.Path)
	link.RawQuery = strings.TrimPrefix(link.RawQuery+"&ticket="+ticket, "&")
	return &trawlv1.CreateTicketResponse{Ticket: ticket, Url: link.String(), ExpiresAt: timestamppb.New(expires)}, err
}
