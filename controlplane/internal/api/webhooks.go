package api

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/access/limit"
	"github.com/trawl/trawl/controlplane/internal/webhook"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// WebhookService keeps webhooks, and reports their deliveries.
type WebhookService struct {
	Webhooks *webhook.Service
	Websites *website.Store
	Limiter  *limit.Limiter
}

// CreateWebhook implements WebhookService.
func (s *WebhookService) CreateWebhook(ctx context.Context, req *trawlv1.CreateWebhookRequest) (*trawlv1.CreateWebhookResponse, error) {
	caller := callerOf(ctx)
	spec := webhook.Spec{Tenant: caller.Tenant, URL: req.Url, Events: req.Events, ForAnotherServer: caller.Local}
	if req.WebsiteId != "" {
		site, err := findWebsite(ctx, s.Websites, req.WebsiteId)
		if err != nil {
			return nil, err
		}
		spec.Website = &site.ID
	}
	hook, secret, err := s.Webhooks.Create(ctx, spec)
	if err != nil {
		return nil, err
	}
	created := webhookMessage(hook, caller)
	created.Secret = &secret
	return &trawlv1.CreateWebhookResponse{Webhook: created}, nil
}

// ListWebhooks implements WebhookService.
func (s *WebhookService) ListWebhooks(ctx context.Context, _ *trawlv1.ListWebhooksRequest) (*trawlv1.ListWebhooksResponse, error) {
	hooks, err := s.Webhooks.List(ctx, callerOf(ctx).Tenant)
	items := mapped(hooks, func(hook webhook.Webhook) *trawlv1.Webhook { return webhookMessage(hook, callerOf(ctx)) })
	return &trawlv1.ListWebhooksResponse{Items: items}, err
}

// GetWebhook implements WebhookService.
func (s *WebhookService) GetWebhook(ctx context.Context, req *trawlv1.GetWebhookRequest) (*trawlv1.GetWebhookResponse, error) {
	hook, err := s.webhook(ctx, req.Id)
	return &trawlv1.GetWebhookResponse{Webhook: webhookMessage(hook, callerOf(ctx))}, err
}

// DeleteWebhook implements WebhookService.
func (s *WebhookService) DeleteWebhook(ctx context.Context, req *trawlv1.DeleteWebhookRequest) (*trawlv1.DeleteWebhookResponse, error) {
	hook, err := s.webhook(ctx, req.Id)
	if err != nil {
		return nil, err
	}
	return &trawlv1.DeleteWebhookResponse{}, s.Webhooks.Delete(ctx, hook)
}

// TestWebhook implements WebhookService.
func (s *WebhookService) TestWebhook(ctx context.Context, req *trawlv1.TestWebhookRequest) (*trawlv1.TestWebhookResponse, error) {
	hook, err := s.webhook(ctx, req.Id)
	if err != nil {
		return nil, err
	}
	caller := callerOf(ctx)
	if err := s.Limiter.Fetch(ctx, caller.Tenant, caller.Limits.FetchesPerMinute); err != nil {
		return nil, err
	}
	delivery, err := s.Webhooks.Test(ctx, hook)
	return &trawlv1.TestWebhookResponse{Delivery: deliveryMessage(delivery)}, missing(err, webhook.ErrNotFound, "webhook", req.Id)
}

// ListDeliveries implements WebhookService.
func (s *WebhookService) ListDeliveries(ctx context.Context, req *trawlv1.ListDeliveriesRequest) (*trawlv1.ListDeliveriesResponse, error) {
	var faults fault.List
	limit, before := int(readLimit(req.Limit, 100, &faults)), readCursor(req.Cursor, &faults)
	if len(faults) > 0 {
		return nil, faults
	}
	hook, err := s.webhook(ctx, req.Id)
	if err != nil {
		return nil, err
	}
	found, err := s.Webhooks.Deliveries(ctx, hook, webhook.Status(apijson.Word(req.Status)), before, limit+1)
	found, next := cutPage(found, limit, func(d webhook.Delivery) int64 { return d.Num })
	return &trawlv1.ListDeliveriesResponse{Items: mapped(found, deliveryMessage), NextCursor: next}, err
}

func (s *WebhookService) webhook(ctx context.Context, id string) (webhook.Webhook, error) {
	hook, err := s.Webhooks.Get(ctx, callerOf(ctx).Tenant, parseID(id))
	return hook, missing(err, webhook.ErrNotFound, "webhook", id)
}

// webhookMessage shows a read key only where a webhook leads, since its path may be all that it
// takes to post there.
func webhookMessage(w webhook.Webhook, to auth.Caller) *trawlv1.Webhook {
	if to.Scope < auth.Write {
		w.URL = w.Origin() + "/…"
	}
	return &trawlv1.Webhook{
		Id: w.ID.String(), Url: w.URL, Events: w.Events, WebsiteId: optionalID(w.Website), Disabled: w.Disabled, CreatedAt: timestamppb.New(w.CreatedAt),
	}
}

func deliveryMessage(d webhook.Delivery) *trawlv1.Delivery {
	return &trawlv1.Delivery{
		Id:            d.ID.String(),
		WebhookId:     d.Webhook.String(),
		Event:         string(d.Event),
		Status:        apijson.FromWord[trawlv1.DeliveryStatus](string(d.Status)),
		Attempts:      d.Attempts,
		HttpStatus:    optional(d.HTTPStatus),
		Error:         optional(d.Error),
		Payload:       d.Payload,
		CreatedAt:     timestamppb.New(d.CreatedAt),
		LastAttemptAt: optionalTime(d.LastAttemptAt),
		NextAttemptAt: optionalTime(d.NextAttemptAt),
	}
}
