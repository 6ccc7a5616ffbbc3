package errorreport

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/getsentry/sentry-go"
	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/background"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/errorlog"
	"github.com/trawl/trawl/shared/version"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	// fresh keeps a server that is given a DSN from sending all of history.
	fresh = time.Hour
	// perRound is how many rows of each kind are taken at once, which the client's buffer must hold.
	perRound = 100
	// flushWithin is how long Sentry has to take a round's events.
	flushWithin = 10 * time.Second
	// parting is the same when the process is stopping.
	parting = 2 * time.Second
)

// Sentry sends each alert and each final failure to Sentry, at most once: the log is the record.
type Sentry struct{ client *sentry.Client }

// NewSentry returns a sender whose Run must be called.
func NewSentry(dsn string) (*Sentry, error) {
	transport := sentry.NewHTTPTransport()
	transport.BufferSize = 2 * perRound
	client, err := sentry.NewClient(sentry.ClientOptions{
		Dsn: dsn, Release: "trawl@" + version.Number, Transport: transport,
		// The built-in ones describe this process, and the fault was in another.
		Integrations: func([]sentry.Integration) []sentry.Integration { return nil },
	})
	if err != nil {
		return nil, errors.New("SENTRY_DSN is not a DSN like https://KEY@o1.ingest.sentry.io/2; copy it from the project's Client Keys, or unset it")
	}
	return &Sentry{client}, nil
}

// Run sends what is new in the log until ctx ends, and then once more.
func (s *Sentry) Run(ctx context.Context, from Log, log *slog.Logger) {
	defer s.client.Close()
	var listening sync.WaitGroup
	defer listening.Wait()
	wake := database.NewBell()
	listening.Go(func() { database.Listen(ctx, from.DB, errorlog.Channel, wake) })
	background.Repeat(ctx, log, "send errors to Sentry", wake, func(ctx context.Context) (time.Duration, error) {
		more, err := s.round(ctx, from)
		if more {
			wake.Ring()
		}
		return 0, err
	})
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), parting)
	defer cancel()
	_, _ = s.round(last, from) // another process, or the next start, takes what is left
}

func (s *Sentry) round(ctx context.Context, from Log) (more bool, err error) {
	alerts, alertsErr := take[Alert](ctx, from, "alerts", "true", alertColumns)
	for _, a := range alerts {
		s.client.CaptureEvent(a.event(), nil, nil)
	}
	entries, err := take[Entry](ctx, from, "errors", "final", entryColumns)
	for _, e := range entries {
		s.client.CaptureEvent(e.event(), nil, nil)
	}
	ctx, cancel := context.WithTimeout(ctx, flushWithin)
	defer cancel()
	s.client.FlushWithContext(ctx)
	return len(alerts) == perRound || len(entries) == perRound, errors.Join(alertsErr, err)
}

func take[Row any](ctx context.Context, from Log, table, wanted, columns string) ([]Row, error) {
	return database.All[Row](ctx, from.DB, `UPDATE `+table+` SET reported = true WHERE num = ANY(ARRAY(
		SELECT num FROM `+table+` WHERE created_at > now() - $1::interval AND NOT reported AND `+wanted+` LIMIT $2 FOR UPDATE SKIP LOCKED))
		RETURNING `+columns, fresh, perRound)
}

// event makes one issue of a host's failures of one type.
func (e Entry) event() *sentry.Event {
	u, _ := weburl.Parse(e.URL) // a search has none
	event := &sentry.Event{
		Level: sentry.LevelError, Message: strings.TrimSpace(fmt.Sprintf("%s %s: %s", u.Host(), e.Type, e.Message)), Timestamp: e.CreatedAt,
		Fingerprint: []string{u.Host(), e.Type},
		Tags:        map[string]string{"type": e.Type, "tier": e.Tier},
		Contexts:    map[string]sentry.Context{"crawl": {"url": e.URL, "attempt": e.Attempt, "headers": json.RawMessage(e.Headers), "stack": e.Stack}},
	}
	if e.Job != uuid.Nil {
		event.Tags["job_id"] = e.Job.String()
	}
	if e.HTTPStatus != 0 {
		event.Tags["http_status"] = strconv.Itoa(int(e.HTTPStatus))
	}
	if e.WebsiteName != nil {
		event.Tags["website"], event.Tags["website_id"] = *e.WebsiteName, e.Website.String()
	}
	return event
}

func (a Alert) event() *sentry.Event {
	event := &sentry.Event{
		Level: sentry.LevelError, Message: a.Message, Timestamp: a.CreatedAt,
		Fingerprint: []string{a.Website.String(), a.Rule},
		Tags:        map[string]string{"alert": a.Rule},
	}
	if a.WebsiteName != nil {
		event.Message = *a.WebsiteName + ": " + a.Message
		event.Tags["website"], event.Tags["website_id"] = *a.WebsiteName, a.Website.String()
	}
	if a.Job != uuid.Nil {
		event.Tags["job_id"] = a.Job.String()
	}
	return event
}
