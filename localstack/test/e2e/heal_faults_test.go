package e2e

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// assertRecovered checks that a website was repaired once, and that its recovery found nothing changed.
func (s *stack) assertRecovered(t *testing.T, n *nursery, website, recovery string) {
	t.Helper()
	s.watch(t, recovery, ended)
	rows, byChange := plantsIn(s.get(t, "/api/v1/jobs/"+recovery+"/export").body)
	assert.ElementsMatch(t, n.stock(), rows)
	assert.Len(t, byChange["unchanged"], len(plantNames))
	s.get(t, "/api/v1/websites/"+website).is(t, 200, map[string]any{"data.version": 2.0})
	assert.Equal(t, 1, s.count(t, `SELECT count(*) FROM jobs WHERE website_id = $1 AND once_key LIKE 'repair:%'`, website))
}

func TestARepairIsMadeOnceWhateverBecomesOfTheControlPlanes(t *testing.T) {
	t.Parallel()
	s := own(t, split(1))
	recoveryOf := func(hook *receiver) string {
		return hook.expect(t, map[string]any{"type": "repair.applied"}).text("data.recovery_job_id")
	}
	redesigned := func(heal string) (*nursery, string, *receiver) {
		n, hook := serveNursery(t), newReceiver(t, status(http.StatusOK))
		website := n.register(t, s.api, keyedPlants, heal)
		hook.subscribe(t, s.api, website, `"repair.applied"`)
		s.runToEnd(t, website)
		n.redesign(look{cards: true})
		return n, website, hook
	}

	// One dies while it looks for a repair.
	n, website, hook := redesigned("apply")
	held := n.hold(t)
	s.runToEnd(t, website)
	await(t, held.reached, "the search to ask for the second page")
	s.server.kill()
	held.open()
	require.Equal(t, 1, s.count(t, `WITH lapsed AS (UPDATE repair_checks SET busy_until = now() RETURNING 1) SELECT count(*) FROM lapsed`))
	require.NoError(t, s.startServer())
	s.assertRecovered(t, n, website, recoveryOf(hook))

	// One dies when it has saved the config, and before it has made the recovery.
	n, website, hook = redesigned("off")
	broken := s.runToEnd(t, website)
	id := s.heal(t, website).text("data.repair.id")
	conn := must(pgx.Connect(t.Context(), s.postgres.URL()))
	defer conn.Close(context.Background())
	lock := must(conn.Begin(t.Context()))
	must(lock.Exec(t.Context(), `SELECT FROM jobs WHERE id = $1 FOR UPDATE`, broken.Id))
	var callers sync.WaitGroup
	callers.Go(func() {
		if reply, err := http.Post(s.url+"/api/v1/repairs/"+id+"/apply", "application/json", nil); err == nil {
			reply.Body.Close()
		}
	})
	until(t, "the config to be saved", func() bool { return s.count(t, `SELECT version FROM websites WHERE id = $1`, website) == 2 })
	s.server.kill()
	callers.Wait()
	require.NoError(t, lock.Rollback(t.Context()))
	require.Equal(t, 1, s.count(t, `WITH aged AS (
		UPDATE repairs SET applied_at = applied_at - interval '1 minute' WHERE recovery_job IS NULL RETURNING 1) SELECT count(*) FROM aged`))
	require.NoError(t, s.startServer())
	s.assertRecovered(t, n, website, recoveryOf(hook))

	// Two are asked at once.
	first, other := s.server, s.api
	defer first.stop()
	require.NoError(t, s.startServer())
	n, website, _ = redesigned("propose")
	broken = s.runToEnd(t, website)
	var recoveries [4]string
	for i := range recoveries {
		plane := []api{s.api, other}[i%2]
		callers.Go(func() {
			recoveries[i] = plane.applyRepair(t, plane.checked(t, broken).text("data.repair.id")).text("data.job.id")
		})
	}
	callers.Wait()
	assert.Equal(t, [4]string{recoveries[0], recoveries[0], recoveries[0], recoveries[0]}, recoveries)
	s.assertRecovered(t, n, website, recoveries[0])
	assert.Equal(t, 1, strings.Count(s.get(t, "/api/v1/jobs/"+broken.Id+"/logs").body, "A repair is ready"))
	assert.Contains(t, s.post(t, "/api/v1/jobs/"+broken.Id+"/retry", "").text("error.message"), "has since been repaired")

	// A site that keeps one search waiting holds up no other's.
	first.stop()
	n, website, _ = redesigned("propose")
	held = n.hold(t)
	s.runToEnd(t, website)
	await(t, held.reached, "the search to ask for the second page")
	n, website, hook = redesigned("apply")
	s.runToEnd(t, website)
	s.assertRecovered(t, n, website, recoveryOf(hook))
	assert.Equal(t, 1, s.count(t, `SELECT count(*) FROM repair_checks WHERE attempts = 1 AND busy_until > now()`))
}

func TestARepairThatNoLongerFitsIsWithdrawn(t *testing.T) {
	t.Parallel()
	s, n := sharedEmbedded(t), serveNursery(t)
	website := n.register(t, s.api, keyedPlants, "propose")
	s.runToEnd(t, website)
	n.redesign(look{cards: true})
	id := s.checked(t, s.runToEnd(t, website)).text("data.repair.id")
	require.NotEmpty(t, id)

	n.redesign(look{closed: true})
	s.checked(t, s.runToEnd(t, website)).is(t, 200, map[string]any{"data.state": "no_repair"})
	s.applyRepair(t, id).is(t, 404, nil)
}

func TestARepairUsesASecretAndNeverShowsIt(t *testing.T) {
	t.Parallel()
	const secret = "k3y-0f-the-p0tting-shed"
	s, n, hook := sharedEmbedded(t), serveNursery(t), newReceiver(t, status(http.StatusOK))
	ref := s.setEnv(t, "TOKEN", secret)
	config := strings.Replace(n.config(keyedPlants, "propose"), `"pagination"`, `"headers": {"X-Key": "`+ref+`"}, "pagination"`, 1)
	website := s.post(t, "/api/v1/websites", `{"config": %s}`, config).createdID(t)
	hook.subscribe(t, s.api, website, `"repair.proposed"`)
	n.redesign(look{echoes: true})
	s.runToEnd(t, website)
	n.redesign(look{echoes: true, cards: true})
	broken := s.runToEnd(t, website)

	found := s.checked(t, broken)
	require.Equal(t, "proposed", found.at("data.state"), found.body)
	assert.Contains(t, found.body, ref)
	assert.Contains(t, found.body, "Farm for ~ENV.")
	recovery := s.watch(t, s.applyRepair(t, found.text("data.repair.id")).text("data.job.id"), ended)
	export := s.get(t, "/api/v1/jobs/"+recovery.Id+"/export").body
	_, byChange := plantsIn(export)
	assert.Len(t, byChange["unchanged"], len(plantNames))
	assert.NotContains(t, found.body+export+hook.expect(t, nil).body+s.get(t, "/api/v1/jobs/"+broken.Id+"/logs").body+s.server.String(), secret)
	for _, r := range n.got("/plants/") {
		assert.Equal(t, secret, r.header.Get("X-Key"))
	}
}

func TestOnlyAnAdminHealsAWebsiteThatIgnoresRobotsTxt(t *testing.T) {
	t.Parallel()
	s, n := sharedKeyed(t), serveNursery(t)
	admin := s.newTenant(t)
	reader, writer := s.as(admin.newKey(t, "read")), s.as(admin.newKey(t, "write"))
	config := strings.Replace(n.config(keyedPlants, "propose"), `"rate_limit"`, `"respect_robots": false, "rate_limit"`, 1)
	website := admin.post(t, "/api/v1/websites", `{"config": %s}`, config).createdID(t)
	admin.runToEnd(t, website)
	n.redesign(look{cards: true})
	id := writer.checked(t, admin.runToEnd(t, website)).text("data.repair.id")
	assert.Equal(t, id, reader.standingRepair(t, website))

	asked := len(n.got("/"))
	for _, refused := range []api{reader, writer} {
		refused.heal(t, website).is(t, 403, nil)
		refused.applyRepair(t, id).is(t, 403, nil)
	}
	assert.Len(t, n.got("/"), asked)
	admin.applyRepair(t, id).is(t, 201, nil)
}

func TestARecoveryIsAsPoliteAsTheRunThatBroke(t *testing.T) {
	t.Parallel()
	s, n := sharedEmbedded(t), serveNursery(t)
	config := strings.Replace(n.config(keyedPlants, "apply"), `"rate_limit"`, `"respect_robots": false, "rate_limit"`, 1)
	website := s.post(t, "/api/v1/websites", `{"config": %s}`, config).createdID(t)
	submit := func() string {
		return s.post(t, "/api/v1/jobs/submit-seed", `{"seed_url": %q, "website_id": %q, "global_config": {"respect_robots": true}}`, n.url, website).createdID(t)
	}
	s.watch(t, submit(), ended)
	n.redesign(look{cards: true})
	found := s.checked(t, s.watch(t, submit(), ended))
	require.Equal(t, "applied", found.at("data.state"), found.body)
	logs := s.get(t, "/api/v1/jobs/"+found.text("data.repair.recovery_job_id")+"/logs").body
	assert.Contains(t, logs, "follows a repair")
	assert.NotContains(t, logs, "ignores robots.txt")
}
