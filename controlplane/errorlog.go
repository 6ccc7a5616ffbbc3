package controlplane

import (
	"context"

	"github.com/trawl/trawl/controlplane/internal/errorreport"
)

// Sentry is the project that errors and alerts are sent to.
type Sentry = errorreport.Sentry

// NewSentry reads SENTRY_DSN.
func NewSentry(dsn string) (*Sentry, error) { return errorreport.NewSentry(dsn) }

// ReportErrors sends errors and alerts to sentry until ctx ends.
func (s *Server) ReportErrors(ctx context.Context, sentry *Sentry) {
	sentry.Run(ctx, errorreport.Log{DB: s.config.DB}, s.config.Log)
}
