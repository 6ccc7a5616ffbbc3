package pgtable

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/shared/netguard"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// world is a database, and a table in it.
type world struct {
	*testing.T
	*Table
	conn *pgx.Conn
}

func newWorld(t *testing.T, name string) world {
	t.Parallel()
	database := servertest.Database(t)
	address, err := OwnAddress(database)
	require.NoError(t, err)
	w := world{T: t}
	w.Table, err = New(address, name)
	require.NoError(t, err)
	w.conn, err = pgx.Connect(t.Context(), database)
	require.NoError(t, err)
	t.Cleanup(func() { w.conn.Close(context.Background()) })
	return w
}

// exportOf numbers rows from 1, and leaves out those that are empty.
func exportOf(head Head, rows ...string) func(context.Context, io.Writer) error {
	return func(_ context.Context, w io.Writer) error {
		err := json.NewEncoder(w).Encode(head)
		for i, row := range rows {
			if row != "" && err == nil {
				_, err = fmt.Fprintf(w, `{"key": "%s", "crawled_at": "2020-01-02T00:00:00Z", "row": %s}`+"\n", uuid.UUID{14: byte((i + 1) >> 8), 15: byte(i + 1)}, row)
			}
		}
		return err
	}
}

func (w world) write(head Head, rows ...string) Result {
	w.Helper()
	result, err := w.Write(w.Context(), exportOf(head, rows...))
	require.NoError(w, err)
	return result
}

func (w world) exec(sql string) {
	_, err := w.conn.Exec(w.Context(), sql)
	require.NoError(w, err)
}

func (w world) texts(sql string) []string {
	w.Helper()
	rows, _ := w.conn.Query(w.Context(), sql)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(w, err)
	return texts
}

func shop(fields ...Field) Head { return Head{Website: "shop", Whole: true, Fields: fields} }

var price = Field{Name: "price", Type: Numeric}

func TestRowsComeChangeGoAndReturn(t *testing.T) {
	w := newWorld(t, "t")
	const state = `SELECT concat_ws(' ', price, first_seen = '2020-01-02Z', last_changed > first_seen, gone_at IS NOT NULL) FROM t ORDER BY _key`
	const versions = `SELECT concat(xmin, ' ', xmax, ctid) FROM t ORDER BY _key`
	w.write(shop(price), `{"price": 1.50}`, `{"price": 2}`, `{"price": 3}`)
	before := w.texts(versions)
	w.write(shop(price), `{"price": 1.50}`, `{"price": 2}`, `{"price": 3}`)
	assert.Equal(t, before, w.texts(versions), "a repeat rewrote rows")

	assert.Equal(t, Result{Rows: 2}, w.write(shop(price), `{"price": 1.5}`, ``, `{"price": 3}`))
	assert.Equal(t, []string{"1.5 t t f", "2 t f t", "3 t f f"}, w.texts(state))
	w.write(shop(price), `null`, `{"price": 2}`, `{"price": 3}`, `null`)
	assert.Equal(t, []string{"1.5 t t f", "2 t f f", "3 t f f"}, w.texts(state), "a row with no values stays as it is")
}

func TestEveryTypeKeepsItsValue(t *testing.T) {
	w := newWorld(t, "t")
	const long = "123456789012345678901234567890123456789012345.678901234567890"
	cases := []struct {
		kind       Type
		json, text string
	}{
		{Text, `"007"`, "007"}, {Text, `1e3`, "1e3"}, {Boolean, `true`, "true"}, {Integer, `9223372036854775807`, "9223372036854775807"},
		{Numeric, long, long}, {Date, `"2026-02-03"`, "2026-02-03"}, {LocalTime, `"2026-02-03T04:05:06.000007"`, "2026-02-03 04:05:06.000007"},
		{Instant, `"2026-02-03T23:00:00+23:00"`, "2026-02-03 00:00:00+00"}, {JSON, `{"a":[1.10,"x"]}`, `{"a": [1.10, "x"]}`}, {JSON, `"[1]"`, `"[1]"`},
		{Text.Array(), `["a,b",null,"\""]`, `{"a,b",NULL,"\""}`}, {Numeric.Array(), `[1.10]`, "{1.10}"}, {Date.Array(), `[]`, "{}"},
	}
	head, members := shop(), []string{}
	for i, c := range cases {
		head.Fields, members = append(head.Fields, Field{Name: fmt.Sprint("f", i), Type: c.kind}), append(members, fmt.Sprintf(`"f%d": %s`, i, c.json))
	}
	assert.Equal(t, Result{Rows: 1}, w.write(head, "{"+strings.Join(members, ",")+"}"))
	w.exec(`SET TimeZone = UTC`)
	for i, c := range cases {
		assert.Equal(t, []string{string(c.kind) + " " + c.text}, w.texts(fmt.Sprintf(`SELECT pg_typeof(f%d) || ' ' || f%[1]d::text FROM t`, i)))
	}
}

func TestAValueThatDoesNotFitIsKept(t *testing.T) {
	w := newWorld(t, "t")
	n, note := Field{Name: "n", Type: Integer}, Field{Name: "note", Type: Text}
	assert.Equal(t, Result{Rows: 4, Unfit: 3}, w.write(shop(n, note, price), `{"n": 1}`, `{"n": "many", "late": 1}`, `{"note": "a\u0000b"}`, `{"price": 1e999999}`))
	assert.Equal(t, []string{"1", `{"late":1,"n":"many"}`, "a\uFFFDb" + `{"note":"a\u0000b"}`, `{"price":1e999999}`},
		w.texts(`SELECT concat(n, note, price, _unfit) FROM t ORDER BY _key`))

	n.Type = Numeric
	assert.Equal(t, Result{Rows: 1}, w.write(shop(n), ``, `{"n": 2.5}`))
	assert.Equal(t, []string{"1", "2.5"}, w.texts(`SELECT n::text FROM t WHERE n > 0 ORDER BY _key`), "the column was widened")

	w.exec(`CREATE VIEW v AS SELECT n FROM t`)
	n.Type = Text
	assert.Equal(t, Result{Rows: 1, Unfit: 1}, w.write(shop(n), `{"n": "few"}`))
	w.exec(`DROP VIEW v`)
	assert.Equal(t, Result{Rows: 1}, w.write(shop(n), `{"n": "few"}`))
	assert.Equal(t, []string{"few", "2.5"}, w.texts(`SELECT n FROM t WHERE n <> '' ORDER BY _key`))

	w.exec(`ALTER TABLE t ALTER price TYPE numeric(4, 1)`)
	_, err := w.Write(t.Context(), exportOf(shop(price), `{"price": 1.25}`))
	assert.ErrorContains(t, err, "may round")
}

func TestNamesAreData(t *testing.T) {
	w := newWorld(t, `My "shop".it's; --$1`)
	w.exec(`CREATE SCHEMA "My ""shop"""`)
	names := []string{
		`a"); DROP TABLE x; --`, `it's \`, "$1", "%s", "", "nul\x00", "nul\x01", "Price", "price", "gone_at", "metadata_gone_at", "_key", "xmin", "k", "at", "bare",
		"c0", "source", "key", "t", "g", strings.Repeat("é", 40) + "1", strings.Repeat("é", 40) + "2", strings.Repeat("n", 63),
	}
	head, row := shop(), map[string]int{}
	for i, name := range names {
		head.Fields, row[name] = append(head.Fields, Field{Name: name, Type: Integer}), i
	}
	encoded, err := json.Marshal(row)
	require.NoError(t, err)
	for range 2 {
		assert.Equal(t, Result{Rows: 1}, w.write(head, string(encoded)))
	}
	for i, name := range names {
		assert.Equal(t, []string{fmt.Sprint(i)}, w.texts(`SELECT `+quote(columnName(name))+`::text FROM "My ""shop"""."it's; --$1"`), name)
	}
}

func TestFieldsGetDistinctColumnsThatPostgresKeepsWhole(t *testing.T) {
	t.Parallel()
	parts := rapid.SliceOfN(rapid.SampledFrom([]string{"metadata_", "gone_at", "_key", "\x00", "_", "A", "a", strings.Repeat("語", 10)}), 0, 5)
	rapid.Check(t, func(t *rapid.T) {
		a, b := strings.Join(parts.Draw(t, "a"), ""), strings.Join(parts.Draw(t, "b"), "")
		name := columnName(a)
		assert.Equal(t, a == b, name == columnName(b))
		assert.True(t, name != "" && len(name) <= 63 && utf8.ValidString(name) && !strings.Contains(name, "\x00") && name != "gone_at" && name != "_key", name)
	})
}

func TestNothingOfAnothersIsOverwritten(t *testing.T) {
	w := newWorld(t, "t")
	w.exec(`CREATE TABLE t (_key uuid, price numeric); INSERT INTO t VALUES (NULL, 7)`)
	_, err := w.Write(t.Context(), exportOf(shop(price), `{"price": 1}`))
	assert.ErrorContains(t, err, "Trawl did not make it")
	assert.Equal(t, []string{"7"}, w.texts(`SELECT price::text FROM t`))

	w.exec(`DROP TABLE t`)
	require.NoError(t, w.Check(t.Context(), new("other")))
	assert.Empty(t, w.texts(`SELECT tablename FROM pg_tables WHERE tablename = 't'`), "a check made the table")
	w.write(shop(price), `{"price": 1}`)
	w.exec(`ALTER TABLE t ADD note text; UPDATE t SET note = 'mine'`)
	w.write(shop(price, Field{Name: "note", Type: Text}), `{"price": 2, "note": "theirs"}`)
	assert.Equal(t, []string{`2 mine {"note":"theirs"}`}, w.texts(`SELECT concat_ws(' ', price, note, _unfit) FROM t`))

	other := Head{Website: "other", Whole: true, Fields: []Field{price}}
	_, err = w.Write(t.Context(), exportOf(other, `{"price": 3}`))
	assert.ErrorContains(t, err, "another website")
	assert.ErrorContains(t, w.Check(t.Context(), new("")), "the rows of a website")
	w.exec(`COMMENT ON COLUMN t._key IS 'trawl'`)
	assert.Equal(t, Result{Rows: 1}, w.write(other, `{"price": 3}`))
}

func TestACrawlCallsOnlyItsOwnRowsGone(t *testing.T) {
	w := newWorld(t, "t")
	from := func(source string, whole bool) Head {
		return Head{Source: source, Whole: whole, Fields: []Field{price}}
	}
	w.write(from("a", true), `{"price": 1}`, `{"price": 2}`)
	w.write(from("b", true), ``, ``, `{"price": 3}`)
	assert.Equal(t, Result{Rows: 3}, w.write(from("a", false), `{"price": 1}`))
	w.write(from("a", true), `{"price": 1}`)
	assert.Equal(t, []string{"2"}, w.texts(`SELECT price::text FROM t WHERE gone_at IS NOT NULL`))
}

func TestAnExportArrivesWholeAndOnce(t *testing.T) {
	w := newWorld(t, "t")
	rows := make([]string, 2*batchRows+1)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"price": %d}`, i)
	}
	broke := errors.New("broke")
	_, err := w.Write(t.Context(), func(ctx context.Context, out io.Writer) error {
		return errors.Join(exportOf(shop(price), rows...)(ctx, out), broke)
	})
	assert.ErrorIs(t, err, broke)
	assert.Equal(t, []string{"0"}, w.texts(`SELECT count(*)::text FROM t`))

	w.exec(`DROP TABLE t`)
	var writers errgroup.Group
	for range 3 {
		writers.Go(func() error { _, err := w.Write(t.Context(), exportOf(shop(price), rows...)); return err })
	}
	require.NoError(t, writers.Wait())
	assert.Equal(t, []string{fmt.Sprint(len(rows))}, w.texts(`SELECT count(*)::text FROM t WHERE gone_at IS NULL`))
}

func TestAGuardedAddressBorrowsNothingOfThisProcess(t *testing.T) {
	passfile := filepath.Join(t.TempDir(), "pgpass")
	require.NoError(t, os.WriteFile(passfile, []byte("*:*:*:*:operator\n"), 0o600))
	services := filepath.Join(t.TempDir(), "services")
	require.NoError(t, os.WriteFile(services, []byte("[own]\nhost=operator.test\nuser=operator\npassword=operator\ndbname=operator\nsslmode=disable\nrole=operator\n"), 0o600))
	for name, value := range map[string]string{
		"PGSERVICE": "own", "PGSERVICEFILE": services,
		"PGPASSWORD": "operator", "PGPASSFILE": passfile, "PGPORT": "1", "PGDATABASE": "operator", "PGOPTIONS": "-c role=operator", "PGTZ": "UTC",
		"PGSSLMODE": "disable", "PGSSLROOTCERT": passfile, "PGSSLCERT": passfile, "PGSSLKEY": passfile,
	} {
		t.Setenv(name, value)
	}
	address, err := GuardedAddress("postgres://it%27s@db.test?search_path=x\n", nil)
	require.NoError(t, err)
	c := address.config
	assert.Equal(t, []any{"it's", "", "it's", uint16(5432), map[string]string{"search_path": "x"}}, []any{c.User, c.Password, c.Database, c.Port, c.RuntimeParams})
	assert.Equal(t, "db.test", c.Host)
	assert.NotNil(t, c.TLSConfig)

	for _, text := range []string{
		"host=db.test password=hunter2", "postgres:///hunter2", "postgres://db.test/hunter2", "postgres://u:hunter2@%2Fnowhere/d", "postgres://u:hunter2@db.test,/d",
		"postgres://u:12/hunter2@db.test/d", "postgres://u:hunter2%@db.test/d", "postgres://u@db.test/d?sslmode=hunter2", "postgres://u@db.test/d?hunter2=1",
		"postgres://u@db.test/d?host=/nowhere", "postgres://u@db.test/d?passfile=" + passfile, "postgres://u@db.test/d?sslrootcert=" + passfile,
		"postgres://u@db.test/d?service=x&servicefile=" + passfile,
	} {
		_, err := GuardedAddress(text, nil)
		if assert.Error(t, err, text) {
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
}

func TestEveryHostOfAGuardedAddressIsChecked(t *testing.T) {
	t.Parallel()
	policy, err := netguard.ParsePolicy([]string{"127.0.0.2"})
	require.NoError(t, err)
	var dialled []string
	dialer := netguard.NewDialer(policy, nil)
	dialer.Dial = func(_ context.Context, _, address string) (net.Conn, error) {
		dialled = append(dialled, address)
		return nil, errors.New("down: " + address)
	}
	address, err := GuardedAddress("postgres://keeper:hunter2@127.0.0.3:1,127.0.0.2:2,localhost:3/stock?sslmode=disable", dialer)
	require.NoError(t, err)
	table, err := New(address, "t")
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	assert.EqualError(t, table.Check(ctx, nil), "the database's host is not a public address (loopback); whoever runs Trawl can allow it with --allow-net")
	assert.Equal(t, []string{"127.0.0.2:2"}, dialled)
}

func TestAGuardedAddressLogsInWithItsPassword(t *testing.T) {
	w := newWorld(t, "t")
	const password = `p@ss/w'o\rd %#?é`
	w.exec(`CREATE ROLE keeper LOGIN PASSWORD $$` + password + `$$; GRANT CREATE ON SCHEMA public TO keeper`)
	rulesFile := w.texts(`SHOW hba_file`)[0]
	rules, err := os.ReadFile(rulesFile)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(rulesFile, append([]byte("local all keeper scram-sha-256\n"), rules...), 0o600))
	w.exec(`SELECT pg_reload_conf()`)

	policy, err := netguard.ParsePolicy([]string{"127.0.0.2"})
	require.NoError(t, err)
	own, dialer := w.address.config, netguard.NewDialer(policy, nil)
	dialer.Dial = func(ctx context.Context, _, _ string) (net.Conn, error) { // the test's server has only a socket
		return new(net.Dialer).DialContext(ctx, "unix", fmt.Sprintf("%s/.s.PGSQL.%d", own.Host, own.Port))
	}
	write := func(password string) error {
		address, err := GuardedAddress(fmt.Sprintf("postgres://%s@127.0.0.2/%s", url.UserPassword("keeper", password), own.Database), dialer)
		if err == nil {
			_, err = (&Table{address, w.name}).Write(t.Context(), exportOf(shop(price), `{"price": 1}`))
		}
		return err
	}
	require.Eventually(t, func() bool { return write(password) == nil }, time.Minute, 20*time.Millisecond, "the server reloads its rules in its own time")
	assert.Equal(t, []string{"1"}, w.texts(`SELECT price::text FROM t`))
	require.Eventually(t, func() bool { return strings.Contains(fmt.Sprint(write("wrong")), "refused the login") }, time.Minute, 20*time.Millisecond)
}
