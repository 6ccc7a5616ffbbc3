package frontier

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

// passTTL need only cover the batches under way: later ones read the same cookies from Postgres.
const passTTL = time.Hour

func passKey(plan *Plan, site string) string {
	return fmt.Sprintf("trawl:pass:%s:%s", plan.JobID, site)
}

// KeepPass shares with a job's other workers, at once, the cookies that got it past a site's gate.
func (w *Work) KeepPass(ctx context.Context, plan *Plan, site string, cookies []Cookie) error {
	value, err := json.Marshal(cookies)
	if err != nil {
		return err
	}
	return w.redis.Set(ctx, passKey(plan, site), value, passTTL).Err()
}

// Pass returns what KeepPass last kept, if anything.
func (w *Work) Pass(ctx context.Context, plan *Plan, site string) (cookies []Cookie, err error) {
	value, err := w.redis.Get(ctx, passKey(plan, site)).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return cookies, json.Unmarshal(value, &cookies)
}
