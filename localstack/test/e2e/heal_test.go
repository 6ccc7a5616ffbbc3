package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func (a api) runToEnd(t testing.TB, website string) *trawlv1.Job {
	return a.watch(t, a.triggerWebsite(t, website), ended)
}

func (a api) heal(t testing.TB, website string) answer {
	return a.post(t, "/api/v1/websites/"+website+"/heal", "")
}

// checked waits for what Trawl does by itself after a run.
func (a api) checked(t testing.TB, job *trawlv1.Job) answer {
	return a.post(t, "/api/v1/websites/"+job.GetWebsiteId()+"/heal", `{"job_id": %q}`, job.Id)
}

func (a api) applyRepair(t testing.TB, id string) answer {
	return a.post(t, "/api/v1/repairs/"+id+"/apply", "")
}

func (a api) standingRepair(t testing.TB, website string) any {
	return a.get(t, "/api/v1/websites/"+website+"/repair").at("data.id")
}

// plantsIn returns an export's rows as nursery.stock does, and the names of the plants by their change.
func plantsIn(export string) (rows []string, byChange map[string][]string) {
	byChange = map[string][]string{}
	for line := range strings.Lines(export) {
		v := gjson.GetMany(line, "metadata.name", "metadata.price", "metadata.grower", "change")
		rows, byChange[v[3].Str] = append(rows, v[0].Str+" "+v[1].Str+" "+v[2].Str), append(byChange[v[3].Str], v[0].Str)
	}
	return rows, byChange
}

func TestARepairRecoversTheRowsAndLeavesNoTraceOfTheBrokenRuns(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		reading    string
		look       look
		brokenRuns int
		// asked is what the recovery requests, in any order. It is not checked if it is nil.
		asked []string
	}{
		"keyed items collapse":                 {keyedPlants, look{cards: true}, 1, []string{"/plants/2", "/plants/3"}},
		"unkeyed items collapse":               {unkeyedPlants, look{cards: true}, 2, nil},
		"keyed swapped columns are believed":   {keyedPlants, look{swapped: true}, 3, []string{}},
		"unkeyed swapped columns are believed": {unkeyedPlants, look{swapped: true}, 2, []string{}},
		"swapped columns reach the details":    {plantPages, look{swapped: true}, 1, []string{}},
		"a dead pager comes to be believed":    {keyedPlants, look{pager: true}, 5, []string{"/plants/2", "/plants/3"}},
		"the details lose their selectors":     {plantPages, look{details: true}, 1, nil},
		"list and details are rebuilt":         {plantPages, look{cards: true, pager: true, details: true}, 1, nil},
		"later pages need a cookie":            {keyedPlants, look{swapped: true, guarded: true}, 1, []string{"/plants/1", "/plants/2", "/plants/3"}},
		"a dead pager needs a cookie":          {keyedPlants, look{swapped: true, pager: true, guarded: true}, 1, nil},
		"no run has met the redesign":          {plantPages, look{cards: true}, 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, n := sharedEmbedded(t), serveNursery(t)
			website := n.register(t, s.api, c.reading, "off")
			good := s.runToEnd(t, website)
			s.heal(t, website).is(t, 200, map[string]any{"data.state": "healthy"})

			n.redesign(c.look)
			n.restock()
			for range c.brokenRuns {
				s.runToEnd(t, website)
			}
			found := s.heal(t, website)
			require.Equal(t, "proposed", found.at("data.state"), found.body)
			assert.Equal(t, good.Id, found.at("data.repair.good_job_id"))
			before := len(n.got("/plant"))
			applied := s.applyRepair(t, found.text("data.repair.id"))
			require.Equal(t, http.StatusCreated, applied.status, applied.body)
			recovery := s.watch(t, applied.text("data.job.id"), ended)
			assert.False(t, recovery.Incomplete, recovery.GetFault())
			assert.Empty(t, recovery.Drift)
			if c.asked != nil {
				assert.ElementsMatch(t, c.asked, targets(n.got("/plant")[before:]))
			}
			assert.Equal(t, recovery.Id, s.applyRepair(t, found.text("data.repair.id")).at("data.job.id"))

			export := s.get(t, "/api/v1/jobs/"+recovery.Id+"/export").body
			rows, byChange := plantsIn(export)
			assert.ElementsMatch(t, n.stock(), rows)
			assert.Len(t, byChange["unchanged"], len(plantNames)-2)
			news, versions := []any{"changed", "new", "gone"}, 2
			if c.reading == unkeyedPlants { // an item that is known by its values is another once they change
				news, versions = []any{"new", "new", "gone", "gone"}, 1
			}
			changes := s.get(t, "/api/v1/jobs/"+recovery.Id+"/changes")
			assert.ElementsMatch(t, news, changes.column("data.items", "change"))
			assert.Equal(t, good.Id, changes.at("data.previous_job_id"))
			for line := range strings.Lines(export) {
				if plant := gjson.Get(line, "metadata.name").Str; plant == "Aster" || plant == "Campion" {
					kept := s.get(t, "/api/v1/pages/"+gjson.Get(line, "id").Str+"/versions")
					assert.Len(t, kept.at("data.items"), map[string]int{"Aster": 1, "Campion": versions}[plant], plant)
				}
			}
			rows, _ = plantsIn(s.get(t, "/api/v1/websites/"+website+"/export").body)
			assert.ElementsMatch(t, n.stock(), rows)

			next := s.runToEnd(t, website)
			_, byChange = plantsIn(s.get(t, "/api/v1/jobs/"+next.Id+"/export").body)
			assert.Len(t, byChange["unchanged"], len(plantNames))
			assert.Empty(t, s.get(t, "/api/v1/jobs/"+next.Id+"/changes").at("data.items"))
			s.heal(t, website).is(t, 200, map[string]any{"data.state": "healthy"})

			n.redesign(look{closed: true})
			require.NotEmpty(t, s.runToEnd(t, website).Drift)
			assert.InDelta(t, len(plantNames), s.runToEnd(t, website).Drift[0].Usual, 0, "broken runs are no part of what is usual")
		})
	}
}

func TestABrokenRunGetsOneProposalUnaskedWhichLapses(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		n, hook := serveNursery(t), newReceiver(t, status(http.StatusOK))
		website := n.register(t, s.api, keyedPlants, "propose")
		hook.subscribe(t, s.api, website, `"job.drifted", "repair.proposed"`)
		s.runToEnd(t, website)
		n.redesign(look{cards: true})
		broken := s.runToEnd(t, website)

		id := hook.expect(t, map[string]any{"type": "repair.proposed", "data.broken_job_id": broken.Id}).text("data.repair_id")
		hook.expect(t, map[string]any{"type": "job.drifted", "data.job_id": broken.Id, "data.repair.repair_id": id})
		assert.Contains(t, s.get(t, "/api/v1/jobs/"+broken.Id+"/logs").body, "A repair is ready")
		concerns := gjson.Get(s.get(t, "/api/v1/overview").body, `data.attention.#(kind=="repair")#.website_id`)
		assert.Contains(t, concerns.Raw, website)
		s.get(t, "/api/v1/websites/"+website).is(t, 200, map[string]any{"data.version": 1.0})

		for range 3 { // by then such runs are the usual ones
			s.checked(t, s.runToEnd(t, website))
			assert.Equal(t, id, s.standingRepair(t, website))
		}
		n.redesign(look{})
		s.runToEnd(t, website)
		assert.Nil(t, s.standingRepair(t, website), "a good run ends it")
		s.applyRepair(t, id).is(t, 404, map[string]any{"error.code": "REPAIR_NOT_FOUND"})

		n.redesign(look{cards: true})
		id = s.checked(t, s.runToEnd(t, website)).text("data.repair.id")
		s.send(t, "PUT", "/api/v1/websites/"+website, `{"name": "`+n.url+` renamed"}`).is(t, 200, nil)
		assert.Nil(t, s.standingRepair(t, website), "an edit ends it")
		assert.Equal(t, "WEBSITE_EDITED", s.applyRepair(t, id).at("error.code"))

		id = s.heal(t, website).text("data.repair.id")
		s.send(t, "DELETE", "/api/v1/websites/"+website, "").is(t, 200, nil)
		s.applyRepair(t, id).is(t, 404, nil)
	})
}

func TestOnlyHealApplyChangesAConfigUnasked(t *testing.T) {
	t.Parallel()
	s, n, hook := sharedEmbedded(t), serveNursery(t), newReceiver(t, status(http.StatusOK))
	website := n.register(t, s.api, plantPages, "apply")
	hook.subscribe(t, s.api, website, `"repair.applied"`)
	s.runToEnd(t, website)
	n.redesign(look{cards: true, details: true})
	s.runToEnd(t, website)
	recovery := s.watch(t, hook.expect(t, map[string]any{"type": "repair.applied"}).text("data.recovery_job_id"), ended)
	rows, byChange := plantsIn(s.get(t, "/api/v1/jobs/"+recovery.Id+"/export").body)
	assert.ElementsMatch(t, n.stock(), rows)
	assert.Len(t, byChange["unchanged"], len(plantNames))
	s.checked(t, s.runToEnd(t, website)).is(t, 200, map[string]any{"data.state": "healthy"})
	s.get(t, "/api/v1/websites/"+website).is(t, 200, map[string]any{"data.version": 2.0})

	n = serveNursery(t)
	website = n.register(t, s.api, keyedPlants, "off")
	s.runToEnd(t, website)
	n.redesign(look{cards: true})
	s.checked(t, s.runToEnd(t, website)).is(t, 200, map[string]any{"data.state": "no_repair"})
	assert.Len(t, n.got("/plants/2"), 1)
}

func TestARepairInDoubtIsOnlyProposed(t *testing.T) {
	t.Parallel()
	s, n := sharedEmbedded(t), serveNursery(t)
	website := n.register(t, s.api, keyedPlants, "apply")
	n.redesign(look{oneGrower: true})
	s.runToEnd(t, website)
	n.redesign(look{oneGrower: true, cards: true})
	found := s.checked(t, s.runToEnd(t, website))
	require.Equal(t, "proposed", found.at("data.state"), found.body)
	assert.Empty(t, found.at("data.repair.dropped_fields"))
	assert.Contains(t, found.body, "has the same value")
}

func TestARepairStandsWhileTheColumnsAreSwapped(t *testing.T) {
	t.Parallel()
	for _, runsBefore := range []int{0, 1} {
		s, n := sharedEmbedded(t), serveNursery(t)
		website := n.register(t, s.api, keyedPlants, "off")
		s.runToEnd(t, website)
		n.redesign(look{swapped: true})
		for range runsBefore {
			s.runToEnd(t, website)
		}
		id := s.heal(t, website).text("data.repair.id")
		require.Empty(t, s.runToEnd(t, website).Drift)
		assert.Equal(t, id, s.standingRepair(t, website))
		n.redesign(look{})
		s.runToEnd(t, website)
		assert.Nil(t, s.standingRepair(t, website))
	}
}

func TestADroppedFieldIsGivenUpOnlyByAPerson(t *testing.T) {
	t.Parallel()
	s, n := sharedEmbedded(t), serveNursery(t)
	website := n.register(t, s.api, plantPages, "apply")
	s.runToEnd(t, website)
	n.redesign(look{cards: true, details: true, noHabitat: true})
	found := s.checked(t, s.runToEnd(t, website))
	require.Equal(t, "proposed", found.at("data.state"), found.body)
	assert.Equal(t, []any{"habitat"}, found.at("data.repair.dropped_fields"))

	recovery := s.watch(t, s.applyRepair(t, found.text("data.repair.id")).text("data.job.id"), ended)
	for _, job := range []*trawlv1.Job{recovery, s.runToEnd(t, website)} {
		assert.False(t, job.Incomplete, job.GetFault())
		assert.Empty(t, job.Drift)
		_, byChange := plantsIn(s.get(t, "/api/v1/jobs/"+job.Id+"/export").body)
		assert.Len(t, byChange["unchanged"], len(plantNames))
	}
}

func TestARepairWaitsForARunThatHasTheBrokenConfig(t *testing.T) {
	t.Parallel()
	s, n := sharedEmbedded(t), serveNursery(t)
	website := n.register(t, s.api, keyedPlants, "off")
	s.runToEnd(t, website)
	n.redesign(look{cards: true})
	id := s.heal(t, website).text("data.repair.id")

	n.mu.Lock() // the site answers nothing meanwhile
	running := s.triggerWebsite(t, website)
	refusal := s.applyRepair(t, id)
	n.mu.Unlock()
	assert.Equal(t, "WEBSITE_BUSY", refusal.at("error.code"))
	s.watch(t, running, ended)
	s.applyRepair(t, id).is(t, 201, nil)
}

func TestTheHealCommandShowsAndAppliesARepairWithNoServer(t *testing.T) {
	c, n := newCLI(t), serveNursery(t)
	file := filepath.Join(c.dir, "plants.json")
	require.NoError(t, os.WriteFile(file, []byte(n.config(keyedPlants, "propose")), 0o600))
	c.run(0, "websites", "create", file, "--name", "plants")
	run := func(status int, verb string, flags ...string) *process {
		return c.run(status, slices.Concat([]string{"websites", verb, "plants", "--allow-net", "127.0.0.0/8"}, flags)...)
	}
	assert.Contains(t, run(1, "heal").stderr.String(), "no good run")
	run(0, "trigger")
	assert.Contains(t, run(0, "heal", "--apply").stdout.String(), "Nothing is broken")

	n.redesign(look{closed: true})
	assert.Contains(t, run(3, "trigger").stderr.String(), "look for a repair")
	assert.Contains(t, run(1, "heal", "--apply").stderr.String(), "no repair can be made")

	n.redesign(look{cards: true})
	assert.Contains(t, run(3, "trigger").stderr.String(), "A repair is ready")
	shown := run(0, "heal").stdout.String()
	assert.Contains(t, shown, `- ".stock tr"`)
	assert.Contains(t, shown, growerOf("Aster"))
	applied := run(0, "heal", "--apply", "--json")
	assert.Equal(t, "applied", gjson.Get(applied.stdout.String(), "state").Str)
	assert.Contains(t, applied.stderr.String(), "16 records stored")
	rows, byChange := plantsIn(run(0, "trigger").stdout.String())
	assert.ElementsMatch(t, n.stock(), rows)
	assert.Len(t, byChange["unchanged"], len(plantNames))
}
