package e2e

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/localstack/test/servertest"
)

// usersDatabase is a Postgres database that is not Trawl's, behind a TCP proxy.
type usersDatabase struct {
	t *testing.T
	*cable
	pool                  *pgxpool.Pool
	url, password, socket string
}

func newUsersDatabase(t *testing.T) *usersDatabase {
	direct := must(url.Parse(servertest.Database(t)))
	d := &usersDatabase{t: t, password: rand.Text(), socket: filepath.Join(direct.Query().Get("host"), postgresSocketName)}
	d.pool = must(pgxpool.New(t.Context(), direct.String()))
	t.Cleanup(d.pool.Close)
	d.cable = newCable(t, "tcp", "127.0.0.1:0", d.socket)
	d.url = fmt.Sprintf("postgres://%s:%s@%s%s", direct.User.Username(), d.password, d.address(), direct.Path)
	return d
}

func (d *usersDatabase) texts(sql string) []string {
	d.t.Helper()
	rows, _ := d.pool.Query(d.t.Context(), sql)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(d.t, err)
	return texts
}

func (d *usersDatabase) plants() []string {
	return d.texts(`SELECT concat_ws(' ', name, price, grower) FROM plants WHERE gone_at IS NULL`)
}

// versions differs once any row has been written.
func (d *usersDatabase) versions() []string {
	return d.texts(`SELECT concat(name, xmin) FROM plants ORDER BY _key`)
}

func (d *usersDatabase) assertUnnamedIn(text string) {
	d.t.Helper()
	assert.NotContains(d.t, text, d.password)
	assert.NotContains(d.t, text, d.address())
}

// lockRow keeps a feed waiting in the middle of its transaction, until release is called.
func (d *usersDatabase) lockRow(name string) (release func()) {
	tx := must(d.pool.Begin(d.t.Context()))
	must(tx.Exec(d.t.Context(), `SELECT FROM plants WHERE name = $1 FOR UPDATE`, name))
	release = func() { _ = tx.Rollback(context.Background()) }
	d.t.Cleanup(release)
	return release
}

func (d *usersDatabase) awaitBlockedFeed() {
	until(d.t, "a feed that waits", func() bool {
		return len(d.texts(`SELECT pid::text FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)) > 0
	})
}

func withSink(config, table string) string {
	return fmt.Sprintf(`{"sink": {"url": "${ENV.DB}", "table": %q}, %s`, table, config[1:])
}

func (d *usersDatabase) giveTo(a api) {
	a.send(d.t, "PUT", "/api/v1/env/DB", fmt.Sprintf(`{"value": %q}`, d.url)).is(d.t, 200, nil)
}

func (a api) awaitSink(t *testing.T, website, key string, holds func(any) bool) (reply answer) {
	t.Helper()
	until(t, "the sink's "+key, func() bool {
		reply = a.get(t, "/api/v1/websites/"+website)
		return holds(reply.at("data.sink." + key))
	})
	return reply
}

func (a api) awaitFed(t *testing.T, website string) answer {
	t.Helper()
	return a.awaitSink(t, website, "behind", func(behind any) bool { return behind == false })
}

func (a api) awaitSinkError(t *testing.T, website, words string) answer {
	t.Helper()
	return a.awaitSink(t, website, "error", func(text any) bool { return strings.Contains(fmt.Sprint(text), words) })
}

func (a api) exportedPlants(t *testing.T, website string) (rows []string) {
	for line := range strings.Lines(a.get(t, "/api/v1/websites/"+website+"/export?rows=true").body) {
		rows = append(rows, fmt.Sprint(gjson.Get(line, "name"), " ", gjson.Get(line, "price"), " ", gjson.Get(line, "grower")))
	}
	return rows
}

func TestASinkFollowsItsWebsite(t *testing.T) {
	t.Parallel()
	who, db, plants := sharedKeyed(t).newTenant(t), newUsersDatabase(t), serveNursery(t)
	website := plants.register(t, who.api, keyedPlants, "off")
	who.runToEnd(t, website)
	db.giveTo(who.api)
	who.send(t, "PUT", "/api/v1/websites/"+website, `{"config": `+withSink(plants.config(keyedPlants, "off"), "plants")+`}`).is(t, 200, nil)
	who.awaitFed(t, website)
	require.ElementsMatch(t, plants.stock(), db.plants(), "a sink that is added later is filled")
	feed := func() answer { return who.post(t, "/api/v1/websites/"+website+"/feed", "") }

	before := db.versions()
	plants.restock()
	held := plants.hold(t)
	job := who.triggerWebsite(t, website)
	who.watch(t, job, hasStored(1))
	feed().is(t, 200, map[string]any{"data.behind": false})
	assert.Equal(t, before, db.versions(), "a run was written before it was believed")
	held.open()
	who.watch(t, job, ended)
	who.awaitFed(t, website)
	assert.ElementsMatch(t, plants.stock(), db.plants())
	assert.Equal(t, []string{"Orchid"}, db.texts(`SELECT name FROM plants WHERE gone_at IS NOT NULL`))
	assert.Equal(t, []string{"Campion"}, db.texts(`SELECT name FROM plants WHERE last_changed > first_seen`))

	const times = `SELECT concat_ws(' ', name, first_seen, last_changed) FROM plants ORDER BY _key`
	followed := db.texts(times)
	who.runToEnd(t, website)
	who.awaitFed(t, website)
	db.texts(`DROP TABLE plants`)
	feed().is(t, 200, map[string]any{"data.error": ""})
	assert.Equal(t, followed, db.texts(times), "a table that is filled late has the times of one that followed each run")

	before = db.versions()
	plants.redesign(look{cards: true})
	require.True(t, who.runToEnd(t, website).Incomplete)
	who.awaitFed(t, website)
	assert.Equal(t, before, db.versions(), "a run that is not believed changed the table")

	plants.mu.Lock()
	plants.prices["Orchid"] = 5
	plants.mu.Unlock()
	who.runToEnd(t, website)
	who.applyRepair(t, who.heal(t, website).text("data.repair.id")).is(t, 201, nil)
	until(t, "the repaired rows", func() bool { return len(db.plants()) == len(plants.stock()) })
	assert.ElementsMatch(t, plants.stock(), db.plants())

	for _, loss := range []string{`TRUNCATE plants`, `DROP TABLE plants`} {
		db.texts(loss)
		feed().is(t, 200, map[string]any{"data.error": ""})
		assert.ElementsMatch(t, plants.stock(), db.plants(), loss)
	}

	before = db.versions()
	rival := who.post(t, "/api/v1/websites", `{"config": %s}`, withSink(serveNursery(t).config(keyedPlants, "off"), "plants")).createdID(t)
	who.runToEnd(t, rival)
	who.awaitSinkError(t, rival, "another website")
	assert.Equal(t, before, db.versions())
}

func TestASinkUsesOnlyItsTenantsEnvAndAllowedHosts(t *testing.T) {
	t.Parallel()
	s, db := sharedKeyed(t), newUsersDatabase(t)
	owner, stranger := s.newTenant(t), s.newTenant(t)
	db.giveTo(owner.api)
	website := stranger.post(t, "/api/v1/websites", `{"config": %s}`, withSink(serveNursery(t).config(keyedPlants, "off"), "plants")).createdID(t)
	stranger.awaitSinkError(t, website, "ENV.DB is not set")
	assert.Empty(t, db.texts(`SELECT tablename FROM pg_tables WHERE tablename = 'plants'`))
	assert.Empty(t, owner.get(t, "/api/v1/overview").at("data.attention"))

	forbidden := serveForbidden(t, site{})
	db.url = "postgres://user:" + db.password + "@" + forbidden.host() + "/db"
	db.giveTo(stranger.api)
	assert.NotContains(t, stranger.awaitSinkError(t, website, "--allow-net").body, "127.78.")
}

func TestASinkOutlastsAnOutageAndAKill(t *testing.T) {
	c := newCLI(t)
	db, plants := newUsersDatabase(t), serveNursery(t)
	server, a := c.up("--allow-net", allowedNet)
	db.giveTo(a)
	db.lead(filepath.Join(c.dir, "nothing"))
	website := a.post(t, "/api/v1/websites", `{"config": %s}`, withSink(plants.config(keyedPlants, "off"), "plants")).createdID(t)
	assert.False(t, a.runToEnd(t, website).Incomplete, "the outage held up the crawl")
	db.assertUnnamedIn(a.awaitSinkError(t, website, "no connection").body)
	assert.Equal(t, []any{"sink"}, a.get(t, "/api/v1/overview").column("data.attention", "kind"))
	assert.Contains(t, c.run(0, "websites", "show", website).stdout.String(), "The table plants is behind since")

	db.lead(db.socket)
	a.awaitFed(t, website)
	assert.ElementsMatch(t, plants.stock(), db.plants())
	assert.Empty(t, a.get(t, "/api/v1/overview").at("data.attention"))

	before, release := db.versions(), db.lockRow("Campion")
	plants.restock()
	a.runToEnd(t, website)
	db.awaitBlockedFeed()
	other := a.post(t, "/api/v1/websites", `{"config": %s}`, withSink(serveNursery(t).config(keyedPlants, "off"), "others")).createdID(t)
	a.awaitFed(t, other)
	db.awaitBlockedFeed()
	server.kill()
	release()
	db.assertUnnamedIn(server.String())
	assert.Equal(t, before, db.versions(), "a part of a feed was committed")

	_, a = c.up("--allow-net", allowedNet)
	a.awaitFed(t, website)
	assert.ElementsMatch(t, plants.stock(), db.plants())
	assert.ElementsMatch(t, a.exportedPlants(t, website), db.plants())
}

func TestACommandWritesATable(t *testing.T) {
	c := newCLI(t)
	db, plants := newUsersDatabase(t), serveNursery(t)
	file := filepath.Join(c.dir, "plants.json")
	save := func(config string) { require.NoError(t, os.WriteFile(file, []byte(config), 0o600)) }
	crawl := func(status int, address, table string) string {
		said := c.run(status, "crawl", "--config", file, "-o", address, "--table", table).stderr.String()
		db.assertUnnamedIn(said)
		return said
	}
	save(plants.config(keyedPlants, "off"))
	db.texts(`CREATE TABLE mine (id int)`)
	assert.Contains(t, crawl(2, db.url, "mine"), "Trawl did not make it")
	assert.Contains(t, crawl(2, db.url+"x", "plants"), "no database of that name")
	assert.Contains(t, crawl(2, db.url+"?sslmode=odd", "plants"), "the address is not like")
	assert.Contains(t, crawl(2, "my"+db.url, "plants"), "postgres://USER@HOST")
	assert.Contains(t, crawl(2, db.url, "nowhere.plants"), `schema "nowhere" does not exist`)
	require.Empty(t, plants.got("/"), "the site was crawled before the table was checked")

	assert.Contains(t, crawl(0, db.url, "plants"), "stored in the table plants")
	assert.ElementsMatch(t, plants.stock(), db.plants())

	plants.restock()
	save(strings.Replace(plants.config(keyedPlants, "off"), `"name": "td a"`, `"name": "td a", "cents": {"selector": "td:nth-child(2)", "as": "integer"}`, 1))
	crawl(0, db.url, "plants")
	assert.ElementsMatch(t, plants.stock(), db.plants())
	assert.Equal(t, []string{"Campion"}, db.texts(`SELECT name FROM plants WHERE cents > 900`))

	before := db.versions()
	plants.redesign(look{cards: true})
	assert.Contains(t, crawl(3, db.url, "plants"), "The table plants is as it was")
	assert.Equal(t, before, db.versions())
}

func TestEachCommandThatWritesRecordsTakesATable(t *testing.T) {
	c := newCLI(t)
	db, plants := newUsersDatabase(t), serveNursery(t)
	into := func(status int, table string, args ...string) string {
		return c.run(status, append(args, "-o", db.url, "--table", table)...).stderr.String()
	}
	into(0, "pages", "fetch", serve(t, site{"/": page("Alone")}).url)
	into(0, "pages", "crawl", serve(t, site{"/": page("Home", "/a"), "/a": page("A")}).url, "--rps", "0")
	assert.ElementsMatch(t, []string{"Alone", "Home", "A"}, db.texts(`SELECT title FROM pages WHERE gone_at IS NULL AND _unfit IS NULL`))
	into(0, "few", "jobs", "export", "last", "--columns", "title,crawled_at", "--where", "title=A")
	assert.Equal(t, []string{"A timestamp with time zone"}, db.texts(`SELECT title || ' ' || pg_typeof(crawled_at) FROM few`))

	file := filepath.Join(c.dir, "plants.json")
	require.NoError(t, os.WriteFile(file, []byte(withSink(plants.config(keyedPlants, "off"), "plants")), 0o600))
	c.run(0, "env", "set", "DB", db.url)
	c.run(0, "websites", "create", file, "--name", "plants")
	assert.Contains(t, into(2, "pages", "websites", "trigger", "plants"), "crawls that have no website")
	into(0, "copy", "websites", "trigger", "plants", "--allow-net", allowedNet)
	require.ElementsMatch(t, plants.stock(), db.plants())

	require.NoError(t, os.WriteFile(file, []byte(withSink(strings.Replace(plants.config(keyedPlants, "off"), `"name": "td a"`, `"name": "td a", "again": "td a"`, 1), "plants")), 0o600))
	c.run(0, "websites", "update", "plants", file)
	assert.Contains(t, into(0, "copy", "jobs", "reextract", "last"), "--allow-net", "the guard refuses the sink, which is no fault of the job")
	c.run(0, "websites", "feed", "plants", "--allow-net", allowedNet)
	into(0, "third", "websites", "export", "plants")
	for _, table := range []string{"plants", "copy", "third"} {
		assert.ElementsMatch(t, plantNames, db.texts(`SELECT again FROM "`+table+`" WHERE gone_at IS NULL`), table)
	}
}

func TestARetryARepairAndAnAgentFeedTheSinkWithNoServer(t *testing.T) {
	c := newCLI(t)
	db, plants := newUsersDatabase(t), serveNursery(t)
	c.run(0, "env", "set", "DB", db.url)
	register := func(name, config string) {
		file := filepath.Join(c.dir, name+".json")
		require.NoError(t, os.WriteFile(file, []byte(withSink(config, name)), 0o600))
		c.run(0, "websites", "create", file, "--name", name)
	}
	run := func(status int, args ...string) { c.run(status, append(args, "--allow-net", allowedNet)...) }

	o := serve(t, site{"/": page("Home", "/a"), "/a": inTurn(status(http.StatusForbidden), page("A"))})
	register("pages", fmt.Sprintf(`{"base_url": %q, %s}`, o.url, noRateLimit))
	run(0, "websites", "trigger", "pages")
	assert.Equal(t, []string{"Home"}, db.texts(`SELECT title FROM pages`))
	run(0, "jobs", "retry", "last")
	assert.ElementsMatch(t, []string{"Home", "A"}, db.texts(`SELECT title FROM pages WHERE gone_at IS NULL`))

	register("plants", plants.config(keyedPlants, "off"))
	run(0, "websites", "trigger", "plants")
	plants.redesign(look{cards: true})
	plants.restock()
	run(3, "websites", "trigger", "plants")
	run(0, "websites", "heal", "plants", "--apply")
	assert.ElementsMatch(t, plants.stock(), db.plants())

	must(db.pool.Exec(t.Context(), `DELETE FROM plants`))
	agent := stdioAgent(t, nil, "--data", c.data, "--allow-net", allowedNet)
	agent.crawl(t, `{"website": "plants"}`)
	require.NoError(t, agent.Close())
	assert.ElementsMatch(t, plants.stock(), db.plants())
}

func TestTheGuideToSinksGoesAsItSays(t *testing.T) {
	c := newCLI(t)
	db := newUsersDatabase(t)
	c.env = append(c.env, "DB="+db.url)
	c.follow("docs/guides/sinks.md")
	for _, table := range []string{"products", "shop"} {
		assert.Contains(t, db.texts(`SELECT concat_ws(' ', name, price, pg_typeof(price), sku) FROM `+table), "Gooseneck kettle 49.00 numeric KT-100")
	}
}
