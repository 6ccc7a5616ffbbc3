package frontier

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"github.com/trawl/trawl/frontier/internal/hosts"
	"github.com/trawl/trawl/frontier/internal/pg"
)

// passTTL need only cover the batches under way: later ones read the same cookies from Postgres.
const passTTL = time.Hour

func passKey(plan *Plan, site string) string {
	return fmt.Sprintf("trawl:passes:%s:%s", plan.JobID, site)
}

// KeepPass shares with a job's other workers, at once, the cookies that got it past a site's gate.
func (w *Work) KeepPass(ctx context.Context, plan *Plan, site string, cookies []Cookie) error {
	var value bytes.Buffer // JSON would alter a cookie that is not UTF-8.
	if err := gob.NewEncoder(&value).Encode(cookies); err != nil {
		return err
	}
	return w.redis.Set(ctx, passKey(plan, site), value.Bytes(), passTTL).Err()
}

// Pass returns what KeepPass last kept, if anything.
func (w *Work) Pass(ctx context.Context, plan *Plan, site string) (cookies []Cookie, err error) {
	value, err := w.redis.Get(ctx, passKey(plan, site)).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	err = gob.NewDecoder(bytes.NewReader(value)).Decode(&cookies)
	return cookies, err
}

// visitorOf reports false unless the job is a stored website's, and may pass gates.
func visitorOf(plan *Plan) (hosts.Visitor, bool) {
	gates := &plan.Config.Gates
	if plan.WebsiteID == nil || !gates.Enabled {
		return hosts.Visitor{}, false
	}
	answers := pg.Key("gates", fmt.Sprintf("%q %q %q", plan.Credential, gates.Cookies, gates.BirthDate))
	return hosts.Visitor{Tenant: plan.TenantID, Website: *plan.WebsiteID, Answers: answers}, true
}

// KeepGateCookies keeps cookies of one site for the later jobs of a job's website, if it has one.
func (w *Work) KeepGateCookies(ctx context.Context, plan *Plan, cookies []GateCookie) error {
	visitor, ok := visitorOf(plan)
	if !ok || len(cookies) == 0 {
		return nil
	}
	var transaction pgx.Batch
	visitor.Save(&transaction, cookies)
	return w.db.SendBatch(ctx, &transaction).Close()
}

// GateCookies returns what KeepGateCookies has kept for the given sites, and has not expired.
func (w *Work) GateCookies(ctx context.Context, plan *Plan, sites []string) ([]Cookie, error) {
	visitor, ok := visitorOf(plan)
	if !ok {
		return nil, nil
	}
	return visitor.Cookies(ctx, w.db, sites)
}
