package schedule

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/errorreport"
	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/controlplane/internal/overview"
	"github.com/trawl/trawl/controlplane/internal/website"
)

// reported returns the messages of the error log, of the alerts and of what needs attention.
func (w world) reported() (errors, alerts, concerns []string) {
	w.Helper()
	log, filter := errorreport.Log{DB: w.DB}, errorreport.Filter{Tenant: tenant, Limit: 100}
	entries, err := log.Errors(w.Context(), filter)
	require.NoError(w, err)
	for _, e := range entries {
		errors = append(errors, e.Message)
	}
	raised, err := log.Alerts(w.Context(), filter)
	require.NoError(w, err)
	for _, a := range raised {
		alerts = append(alerts, a.Message)
	}
	found, err := overview.Board{DB: w.DB}.Attention(w.Context(), tenant)
	require.NoError(w, err)
	for _, c := range found {
		concerns = append(concerns, c.Message)
	}
	return errors, alerts, concerns
}

func TestAJobThatACommandLeftPausedHoldsUpNoRun(t *testing.T) {
	w := newWorld(t)
	site, id := w.website(hourly)
	byHand, err := w.Launcher.Launch(t.Context(), launch.Request{Tenant: tenant, Website: &site, Manual: true})
	require.NoError(t, err)
	_, err = w.Frontier.Pause(t.Context(), byHand.Num)
	require.NoError(t, err)
	w.wake(at(9, 0))

	w.exec(`UPDATE jobs SET status = 'paused'`)
	w.wake(at(10, 0))
	_, _, concerns := w.reported()
	require.Len(t, concerns, 1)
	assert.Contains(t, concerns[0], "is paused; resume or cancel it")

	w.exec(`UPDATE jobs SET attendant = 1`) // as `trawl crawl --resume` and Ctrl-C leave it
	w.wake(at(11, 0))
	assert.Equal(t, []string{"09:00 ran", "10:00 previous_job_running", "11:00 ran"}, w.ticks(id))
}

func TestARunThatCannotStartIsReportedUntilOneDoes(t *testing.T) {
	w := newWorld(t)
	site, _ := w.website(`{"cron": "0 9,10 * * *"}`)
	w.edit(site, website.Edit{Config: `{"schedule": {"cron": "0 9,10 * * *"}, "global_config": {"headers": {"X-Key": "${ENV.NEVER_SET}"}}}`})
	w.wake(at(9, 0))
	w.wake(at(10, 0))
	errors, alerts, concerns := w.reported()
	require.Equal(t, []int{2, 1, 1}, []int{len(errors), len(alerts), len(concerns)})
	for _, message := range []string{errors[0], alerts[0], concerns[0]} {
		assert.Contains(t, message, "NEVER_SET")
	}

	w.wake(at(24+9, 0))
	w.reschedule(site, `{"cron": "0 9,10 * * *"}`)
	w.wake(at(24+10, 0))
	_, alerts, concerns = w.reported()
	assert.Len(t, alerts, 2, "one a day")
	assert.Empty(t, concerns)
}

func TestASeedWithNoWebsiteIsReportedAndAPausedWebsiteIsNot(t *testing.T) {
	w := newWorld(t)
	site, _ := w.website(hourly)
	w.edit(site, website.Edit{Status: website.Paused})
	_, id := w.seed(nil, hourly)
	w.wake(at(9, 0))
	w.wake(at(10, 0))
	errors, alerts, concerns := w.reported()
	require.Equal(t, []int{1, 1, 1}, []int{len(errors), len(alerts), len(concerns)})
	assert.Contains(t, alerts[0], id.String())
}
