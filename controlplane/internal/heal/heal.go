// Package heal keeps a website working through a redesign of its site. It finds the last run that read
// the site well, has package mend learn the config again from that run's rows, keeps what mend proposes
// as the website's repair, and applies it. Only `heal: apply` changes a config unasked.
package heal

import (
	"context"
	"errors"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/controlplane/internal/pagework"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier"
)

// Service finds and applies repairs.
type Service struct {
	DB       *pgxpool.Pool
	Frontier *frontier.Jobs
	Launcher *launch.Launcher
	// Site is yet to be given a tenant.
	Site sample.Live
	Pool *pagework.Pool
	Log  *slog.Logger
}

// State is how a website stands after it has been looked at.
type State string

// The states, as the API spells them.
const (
	Healthy  State = "healthy"
	Proposed State = "proposed"
	Applied  State = "applied"
	NoRepair State = "no_repair"
)

// Finding is what came of looking at a website.
type Finding struct {
	State   State
	Message string
	// Repair is set if one is Proposed or Applied.
	Repair *Repair
	// doubtful says that the repair, just found, may read wrong values.
	doubtful bool
}

var healthy = Finding{State: Healthy, Message: "Nothing is broken: the config still gives the rows of the last good run"}

// Heal looks for a repair of a website. What it finds takes the place of the standing one.
func (s *Service) Heal(ctx context.Context, site website.Website) (Finding, error) {
	if !site.HasSteps() {
		return Finding{State: Healthy, Message: "Nothing is broken: the config has no steps, and so no selectors to mend"}, nil
	}
	series, err := s.Frontier.LatestSeries(ctx, site.ID)
	if err != nil {
		return Finding{}, err
	}
	exam, err := s.examine(ctx, site, series)
	if errors.Is(err, errNoGoodRun) {
		return Finding{State: NoRepair, Message: err.Error()}, nil
	} else if err != nil {
		return Finding{}, err
	}
	found, err := exam.inArchive(ctx)
	if err == nil && found.Repair == nil {
		// The site may have changed since its latest run, for the worse or for the better.
		found, err = exam.onSite(ctx)
	}
	if err != nil {
		return Finding{}, err
	}
	return found, s.keep(ctx, site, found)
}
