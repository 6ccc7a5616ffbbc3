package schedule

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/website"
)

func TestAChangedScheduleTakesEffectAndAnUnchangedOneKeepsItsRun(t *testing.T) {
	w := newWorld(t)
	site, id := w.website(`{"every": "14d"}`)
	w.setClock(at(8, 45))
	w.reschedule(site, `{"type": "recurring", "every": "336h"}`)
	assert.Equal(t, at(8+14*24, 30), w.nextRun(id))

	w.reschedule(site, `{"cron": "0 18 * * *"}`)
	assert.Equal(t, at(18, 0), w.nextRun(id))
	w.reschedule(site, `{"cron": "0 18 * * *", "timezone": "Asia/Jakarta"}`)
	s := w.steer(w.Get, id)
	assert.Equal(t, at(11+24, 0), s.NextRuns(2)[1])

	w.reschedule(site, `null`)
	assert.Empty(t, w.column(`SELECT kind FROM schedules`))
}

func TestADeletedScheduleComesBackOnlyWhenItIsChanged(t *testing.T) {
	w := newWorld(t)
	site, id := w.website(hourly)
	require.NoError(t, w.Delete(t.Context(), tenant, id))
	w.edit(site, website.Edit{Name: new("renamed")})
	w.edit(site, website.Edit{Config: `{"markdown": true, "schedule": ` + hourly + `}`})
	assert.Empty(t, w.column(`SELECT kind FROM schedules`))

	w.reschedule(site, `{"every": "1h"}`)
	assert.Equal(t, []string{"website"}, w.column(`SELECT kind FROM schedules`))
}

func TestOnceRunsOnce(t *testing.T) {
	w := newWorld(t)
	const once = `{"type": "once", "cron": "0 0 * * *"}`
	site, timeless := w.website(`{"type": "once", "enabled": false}`)
	_, timed := w.website(`{"type": "once", "at": "2040-06-01T19:00:00+07:00"}`)
	w.wake(at(9, 0))
	assert.Empty(t, w.jobs())

	w.reschedule(site, once)
	w.wake(at(12, 0))
	w.endJobs()
	w.reschedule(site, once)
	assert.Zero(t, w.wake(at(24, 0)))
	assert.Equal(t, []string{"09:00 ran"}, w.ticks(timeless), "a run with no time is never too late")
	assert.Equal(t, []string{"12:00 ran"}, w.ticks(timed))
	assert.Equal(t, Completed, w.steer(w.Get, timed).Status)
	_, err := w.Pause(t.Context(), tenant, timed)
	assert.ErrorIs(t, err, ErrCompleted)
}

func TestAPauseOutlastsEditsAndIsNotMadeUpFor(t *testing.T) {
	w := newWorld(t)
	site, id := w.website(`{"cron": "5 * * * *"}`)
	assert.Equal(t, Paused, w.steer(w.Pause, id).Status)
	w.reschedule(site, hourly)
	assert.Zero(t, w.wake(at(10, 10)))
	assert.Equal(t, Active, w.steer(w.Resume, id).Status)
	w.wake(at(10, 11))
	w.wake(at(11, 0))
	assert.Equal(t, []string{"11:00 ran"}, w.ticks(id))
}

func TestASeedsFirstJobIsItsFirstTick(t *testing.T) {
	for schedule, want := range map[string][]string{
		hourly:                           {"09:00 ran", "10:00 previous_job_running", "11:00 ran"},
		`{"every": "90m"}`:               {"08:30 ran", "10:00 previous_job_running"},
		`{"at": "2040-06-01T10:00:00Z"}`: {"10:00 ran"},
	} {
		t.Run(schedule, func(t *testing.T) {
			w := newWorld(t)
			first, id := w.seed(nil, schedule)
			w.wake(at(9, 0))
			w.wake(at(10, 0))
			assert.Len(t, w.jobs(), 1)
			w.endJobs()
			w.wake(at(11, 0))
			assert.Equal(t, want, w.ticks(id))
			assert.Equal(t, first.ID.String(), w.column(`SELECT job_id::text FROM schedule_ticks ORDER BY num LIMIT 1`)[0])
		})
	}
}

func TestASeedThatRunsOnceAndNowNeedsNoSchedule(t *testing.T) {
	w := newWorld(t)
	_, id := w.seed(nil, `{"type": "once", "cron": "0 0 * * *", "timezone": "Asia/Jakarta"}`)
	assert.Equal(t, uuid.Nil, id)
	assert.Equal(t, []string{"now"}, w.jobs())
}

func TestPausingOrDeletingASeedWithdrawsAJobThatStillWaits(t *testing.T) {
	w := newWorld(t)
	_, paused := w.seed(nil, hourly)
	_, deleted := w.seed(nil, hourly)
	w.steer(w.Pause, paused)
	require.NoError(t, w.Delete(t.Context(), tenant, deleted))
	assert.Equal(t, []string{"its schedule was paused", "its schedule was deleted"}, w.column(`SELECT cancellation_reason FROM jobs ORDER BY num`))

	w.endJobs()
	w.steer(w.Resume, paused)
	w.wake(at(9, 0).Add(time.Second))
	assert.Len(t, w.jobs(), 3, "the resumed schedule makes the job anew")
	w.steer(w.Pause, paused)
	assert.Equal(t, []string{"pending"}, w.column(`SELECT status FROM jobs WHERE completed_at IS NULL`), "a job that is due goes on")
}

func TestAnotherTenantSeesAndSteersNothing(t *testing.T) {
	w := newWorld(t)
	_, id := w.website(hourly)
	stranger := uuid.New()
	_, err := w.Pause(t.Context(), stranger, id)
	assert.ErrorIs(t, err, ErrNotFound)
	assert.ErrorIs(t, w.Delete(t.Context(), stranger, id), ErrNotFound)
	found, err := w.List(t.Context(), Filter{Tenant: stranger, Limit: 1})
	require.NoError(t, err)
	assert.Empty(t, found)
}
