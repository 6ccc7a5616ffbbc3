package website_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fault"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// world is a store whose schedules fail with scheduleErr.
type world struct {
	testing.TB
	store       *website.Store
	db          *pgxpool.Pool
	tenant      uuid.UUID
	scheduleErr error
}

func newWorld(t testing.TB) *world {
	db := servertest.Pool(t)
	w := &world{TB: t, db: db, tenant: database.DefaultTenant}
	w.store = website.NewStore(db, website.Schedules{
		Set:    func(context.Context, pgx.Tx, uuid.UUID, uuid.UUID, *config.Schedule) error { return w.scheduleErr },
		Remove: func(context.Context, pgx.Tx, uuid.UUID) error { return w.scheduleErr },
	})
	return w
}

func named(name string) website.Edit {
	return website.Edit{Name: &name, BaseURL: new("https://" + name + ".example")}
}

func (w *world) create(edit website.Edit) website.Website {
	site, err := w.store.Create(w.Context(), w.tenant, edit)
	require.NoError(w, err)
	return site
}

func (w *world) update(site website.Website, edit website.Edit) website.Website {
	_, site, err := w.store.Update(w.Context(), w.tenant, site.ID, edit)
	require.NoError(w, err)
	return site
}

func paths(faults fault.List) (paths []string) {
	for _, f := range faults {
		paths = append(paths, f.Path)
	}
	return paths
}

func TestTheNameFollowsTheConfigUntilItIsGivenOutright(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	site := w.create(website.Edit{Config: "name: First\nbase_url: https://first.example"})
	assert.JSONEq(t, `{"name": "First", "base_url": "https://first.example"}`, site.Config)

	site = w.update(site, website.Edit{Config: `{"name": "Second", "base_url": "https://second.example"}`})
	assert.Equal(t, []string{"Second", "https://second.example"}, []string{site.Name, site.BaseURL})
	assert.Empty(t, site.Warnings(nil))

	site = w.update(site, named("own"))
	site = w.update(site, website.Edit{Config: `{"name": "Third", "base_url": "https://third.example"}`})
	assert.Equal(t, []string{"own", "https://own.example"}, []string{site.Name, site.BaseURL})
	assert.Equal(t, []string{"config.name", "config.base_url"}, paths(site.Warnings(nil)))
}

func TestABadEditIsRefusedWithEveryFault(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.create(named("taken"))
	for want, edit := range map[string]website.Edit{
		"[name base_url]":       {},
		"[name]":                {Name: new("two\nlines"), BaseURL: new("https://a.example")},
		"[config.id base_url]":  {Name: new("a"), BaseURL: new("ftp://a.example"), Config: `{"id": "mine"}`},
		"[config]":              {Config: "[1]"},
		"[base_url]":            {Name: new("b"), BaseURL: new("ftp://b.example")},
		"[config.stepz status]": {Name: new("c"), BaseURL: new("https://c.example"), Config: `{"stepz": []}`, Status: website.Deleted},
	} {
		_, err := w.store.Create(t.Context(), w.tenant, edit)
		faults, _ := errors.AsType[fault.List](err)
		assert.Equal(t, want, fmt.Sprint(paths(faults)), err)
	}
}

func TestOfManyCreationsWithOneNameOneSucceeds(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var (
		callers sync.WaitGroup
		made    atomic.Int32
	)
	for i := range 8 {
		callers.Go(func() {
			edit := named(fmt.Sprint("site", i))
			edit.Name = new("same")
			if _, err := w.store.Create(t.Context(), w.tenant, edit); err == nil {
				made.Add(1)
			} else {
				assert.ErrorAs(t, err, new(fault.List))
			}
		})
	}
	callers.Wait()
	assert.EqualValues(t, 1, made.Load())
}

func TestAWebsiteAndItsScheduleChangeTogether(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	site := w.create(named("shop"))
	w.scheduleErr = errors.New("no room")
	_, _, err := w.store.Update(t.Context(), w.tenant, site.ID, website.Edit{Config: `{"schedule": {"every": "1d"}}`})
	require.ErrorIs(t, err, w.scheduleErr)
	require.ErrorIs(t, w.store.Delete(t.Context(), w.tenant, site.ID, false), w.scheduleErr)

	now, err := w.store.Get(t.Context(), w.tenant, site.ID)
	require.NoError(t, err)
	assert.Equal(t, site, now)
}

func TestAnotherTenantFindsNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ctx, site, other := t.Context(), w.create(named("shop")), uuid.New()
	_, err := w.store.Get(ctx, other, site.ID)
	require.ErrorIs(t, err, website.ErrNotFound)
	_, _, err = w.store.Update(ctx, other, site.ID, named("theirs"))
	require.ErrorIs(t, err, website.ErrNotFound)
	_, err = w.store.History(ctx, other, site.ID, 0, 10)
	require.ErrorIs(t, err, website.ErrNotFound)
	require.ErrorIs(t, w.store.Delete(ctx, other, site.ID, true), website.ErrNotFound)
	names, err := w.store.Names(ctx, other, []uuid.UUID{site.ID})
	require.NoError(t, err)
	assert.Empty(t, names)
	_, total, err := w.store.List(ctx, website.Filter{Tenant: other, Limit: 10})
	require.NoError(t, err)
	assert.Zero(t, total)
}
