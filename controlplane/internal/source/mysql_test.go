package source

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/localstack/test/servertest/mariadbtest"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outcome"
)

const seqURL = `CONCAT('https://a.example/', seq)`

func tableNamed(name string) config.Source { return config.Source{Connection: "shop", Table: name} }

// readTable returns up to n rows from a cursor, and the cursor after them.
func readTable(t *testing.T, db *mariadbtest.Database, source config.Source, at string, n int) (rows []frontier.Row, _ string, _ error) {
	r := Reader{MySQL: Connections{"TRAWL_MYSQL_SHOP": db.DSN() + "?parseTime=true&charset=latin1"}}
	require.NoError(t, r.pinTable(t.Context(), database.DefaultTenant, &source))
	table, err := r.open(t.Context(), database.DefaultTenant, &source, at)
	if err != nil {
		return nil, at, err
	}
	defer table.Close()
	for len(rows) < n {
		row, err := table.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		rows = append(rows, row)
	}
	return rows, table.At(), nil
}

func TestATableGoesOnFromAnyRowWhateverItsKey(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		columns, values string
		paged           bool
	}{
		"huge":      {"k BIGINT UNSIGNED PRIMARY KEY", "18446744073709551000 + seq", true},
		"negative":  {"k BIGINT PRIMARY KEY", "CAST(seq AS SIGNED) - 9223372036854775000", true},
		"composite": {"a DATE, b VARCHAR(9), c INT, PRIMARY KEY (a, b, c)", "DATE '2025-07-01' + INTERVAL seq % 2 DAY, ELT(seq % 3 + 1, 'é', 'Z', '🐟'), seq", true},
		"binary":    {"k BINARY(16) PRIMARY KEY", "UNHEX(MD5(seq))", true},
		"uuid":      {"k UUID PRIMARY KEY", "UUID()", true},
		"instant":   {"k TIMESTAMP(6) PRIMARY KEY", "FROM_UNIXTIME(1750000000 + seq / 1000)", true},
		"unique":    {"k INT NOT NULL, n INT, UNIQUE (n), UNIQUE (k)", "seq, NULL", true},
		"enum":      {"a ENUM('z', 'a'), b INT, PRIMARY KEY (a, b)", "seq % 2 + 1, seq", false},
		"float":     {"k FLOAT PRIMARY KEY", "seq / 7", false},
		"none":      {"k INT", "1", false},
	} {
		db := mariadbtest.New(t, "CREATE TABLE t (url TEXT, "+c.columns+")", "INSERT INTO t SELECT "+seqURL+", "+c.values+" FROM seq_1_to_12")
		var got []string
		at := cursor{}.String()
		for line := range int64(13) {
			rows, next, err := readTable(t, db, tableNamed("t"), at, 1)
			require.NoError(t, err, name)
			if at = next; len(rows) > 0 {
				assert.Equal(t, line+1, rows[0].Line)
				got = append(got, rows[0].URL)
			}
		}
		assert.ElementsMatch(t, urls(12), got, name)
		assert.Equal(t, c.paged, strings.Contains(at, `"by"`), name)
	}
}

func TestAPartitionIsReadInPagesAndAlone(t *testing.T) {
	t.Parallel()
	db := mariadbtest.New(t,
		"CREATE TABLE t (id INT, month INT, url TEXT, PRIMARY KEY (id, month)) PARTITION BY LIST (month) (PARTITION july VALUES IN (7), PARTITION august VALUES IN (8))",
		fmt.Sprintf("INSERT INTO t SELECT seq, 7, %s FROM seq_1_to_%d", seqURL, 2*pageRows), "INSERT INTO t VALUES (1, 8, 'https://august.example/')")
	rows, _, err := readTable(t, db, config.Source{Connection: "shop", Table: "t", Partition: "july"}, cursor{}.String(), 3*pageRows)
	require.NoError(t, err)
	require.Len(t, rows, 2*pageRows)
	for i, url := range urls(2 * pageRows) {
		require.Equal(t, url, rows[i].URL)
	}
}

func TestWithNoKeyAChangedTableCannotBeGoneOnWith(t *testing.T) {
	t.Parallel()
	db := mariadbtest.New(t, "CREATE TABLE t SELECT "+seqURL+" AS url FROM seq_1_to_5")
	_, at, err := readTable(t, db, tableNamed("t"), cursor{}.String(), 3)
	require.NoError(t, err)
	db.Exec("DELETE FROM t LIMIT 1")
	_, _, err = readTable(t, db, tableNamed("t"), at, 1)
	assert.ErrorContains(t, err, "no longer those that were read")
}

func TestOtherColumnsBecomeMetadata(t *testing.T) {
	t.Parallel()
	db := mariadbtest.New(t,
		"CREATE TABLE `a``b; --?` (id BIGINT PRIMARY KEY, target TEXT, price DECIMAL(5,2), note TEXT, seen DATETIME, flag BIT, raw BLOB)",
		"INSERT INTO `a``b; --?` VALUES (9007199254740993, ' a.example/x ', 1.50, '\"🐟\"', '2025-07-01 09:00', 1, 0xFF00)",
		"INSERT INTO `a``b; --?` (id, target) VALUES (9007199254740994, NULL), (9007199254740995, 'a.example/y')")
	rows, _, err := readTable(t, db, tableNamed("a`b; --?"), cursor{}.String(), 9)
	require.NoError(t, err)
	assert.Equal(t, []frontier.Row{
		{URL: "a.example/x", Line: 1, Metadata: `{"id":9007199254740993,"price":1.50,"note":"\"🐟\"","seen":"2025-07-01 09:00:00","flag":1,"raw":"0xff00"}`},
		{Line: 2, Fault: `the row has no URL in the column "target"`},
		{URL: "a.example/y", Line: 3, Metadata: `{"id":9007199254740995,"price":null,"note":null,"seen":null,"flag":null,"raw":null}`},
	}, rows)
}

func TestATableThatCannotBeReadIsRefusedAtOnce(t *testing.T) {
	w := newWorld(t)
	db := mariadbtest.New(t, "CREATE TABLE two (link TEXT, website TEXT)", "CREATE TABLE bare (n INT)",
		"CREATE TABLE parts (n INT, url TEXT) PARTITION BY HASH (n)")
	w.MySQL = ReadConnections([]string{
		"TRAWL_MYSQL_SHOP=" + db.DSN(), "TRAWL_MYSQL_SHOP_TENANTS=other, acme", "TRAWL_MYSQL_BAD=mysql://u:hush@%/db",
		"TRAWL_MYSQL_BY_URL=mysql://u:hush@/" + db.Name + "?socket=" + db.Socket, "TRAWL_MYSQL_LOST=u:hush@unix(" + db.Socket + ")/hush",
	})
	for want, source := range map[string]config.Source{
		`no MySQL connection "none"`:      {Connection: "none", Table: "two"},
		"TRAWL_MYSQL_BAD is neither":      {Connection: "bad", Table: "two"},
		"was refused (error 1049)":        {Connection: "lost", Table: "two"},
		"give the name of a table":        tableNamed(""),
		"has no table \"two` WHERE 1 #\"": tableNamed("two` WHERE 1 #"),
		`has no table "mysql.user"`:       tableNamed("mysql.user"),
		"more than one column":            tableNamed("two"),
		"seems to hold URLs":              tableNamed("bare"),
		`has no column "url"`:             {Connection: "shop", Table: "two", Column: "url"},
		"has no partitions":               {Connection: "shop", Table: "two", Partition: "p0"},
		"has no partition \"p0`) #\"":     {Connection: "shop", Table: "parts", Partition: "p0`) #"},
	} {
		err := w.refusal(source)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hush")
	}
	byURL := config.Source{Connection: "by-url", Table: "parts"}
	require.NoError(t, w.refusal(byURL))

	w.become("acme")
	require.NoError(t, w.refusal(tableNamed("parts")))
	require.ErrorContains(t, w.refusal(byURL), "you have no MySQL connection")
	w.become("acm")
	require.ErrorContains(t, w.refusal(tableNamed("parts")), "you have no MySQL connection")

	denied := &mysql.MySQLError{Number: 1045, Message: "Access denied for user 'hush'"}
	assert.NotContains(t, explain(denied, &byURL).Error(), "hush")
}

// cutOff returns a job whose table was lost when a part of it had been read.
func cutOff(w *world) (frontier.Job, *mariadbtest.Database, *mariadbtest.Valve) {
	db := mariadbtest.New(w.t, fmt.Sprintf("CREATE TABLE t (id INT PRIMARY KEY) SELECT seq AS id, %s AS url FROM seq_1_to_%d", seqURL, listed))
	valve := db.Valve()
	valve.StallAfter(20_000)
	w.MySQL = Connections{"TRAWL_MYSQL_SHOP": valve.URL}
	w.t.Cleanup(func() { assert.NotRegexp(w.t, mariadbtest.Password+`|lister|127\.0\.0\.1|`+db.Name, w.logged.String()) })
	w.process()
	job := w.await(w.create(tableNamed("t")), begun)
	valve.Shut()
	return job, db, valve
}

func TestAJobWaitsOutAnOutageAndSaysSo(t *testing.T) {
	w := newWorld(t)
	job, _, valve := cutOff(w)
	assert.Contains(t, w.await(job, waiting).WaitingFor, `its source: the MySQL connection "shop"`)
	require.ErrorAs(t, w.refusal(tableNamed("t")), new(*OutageError))
	valve.Open()
	w.holdsExactly(job, listed)
}

func TestALastingOutageEndsTheInputAsBroken(t *testing.T) {
	w := newWorld(t)
	w.Patience = time.Millisecond
	job, _, _ := cutOff(w)
	job = w.await(job, sealed)
	assert.Equal(t, outcome.StopInputBroken, job.StopReason)
	assert.Contains(t, job.InputFault, `given up after 1ms: the MySQL connection "shop"`)
	assert.Empty(t, job.WaitingFor)
}

func TestADroppedTableEndsTheInputAsBroken(t *testing.T) {
	w := newWorld(t)
	job, db, valve := cutOff(w)
	db.Exec("DROP TABLE t")
	valve.Open()
	assert.Contains(t, w.await(job, sealed).InputFault, `has no table "t"`)
}
