package warehouse

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/netfault"
)

// timeout bounds one statement. Too short, and a slow server never gets a whole batch.
const timeout = time.Minute

//go:embed page_metadata.sql
var createTable string

// findForgetful counts 1 if the table, which may be the operator's own, would take a batch twice.
const findForgetful = `SELECT count() FROM system.tables WHERE database = currentDatabase() AND name = 'page_metadata'
	AND engine = 'MergeTree' AND NOT match(engine_full, 'non_replicated_deduplication_window = [1-9]')`

// ClickHouse is a server's HTTP interface. Its errors never hold the credentials.
type ClickHouse struct {
	origin         string
	host           string
	params         url.Values
	user, password string
}

// ParseURL reads CLICKHOUSE_URL. The path names the database, and the query may hold settings.
func ParseURL(text string) (*ClickHouse, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.Contains(u.Path+u.Fragment, "@") {
		// The parser's error may quote the password.
		return nil, errors.New("CLICKHOUSE_URL is not the URL of an HTTP interface, like http://user:password@host:8123/database; " +
			"percent-encode any / ? # or % in the password")
	}
	c := &ClickHouse{origin: u.Scheme + "://" + u.Host, host: u.Host, params: u.Query()}
	password, _ := u.User.Password()
	c.user, c.password = cmp.Or(u.User.Username(), c.params.Get("user")), cmp.Or(password, c.params.Get("password"))
	c.params.Del("user")
	c.params.Del("password")
	if database := strings.Trim(u.Path, "/"); database != "" {
		c.params.Set("database", database)
	}
	return c, nil
}

// prepare creates the table if it is missing. A user who may only insert need not be allowed to.
func (c *ClickHouse) prepare(ctx context.Context) error {
	exists, err := c.ask(ctx, `EXISTS TABLE page_metadata`)
	if err != nil {
		return err
	}
	if exists != "1" {
		_, err = c.ask(ctx, createTable)
		return err
	}
	forgetful, err := c.ask(ctx, findForgetful)
	if forgetful == "1" {
		return &refusal{brief: "page_metadata would double a batch that is sent again; " +
			"run ALTER TABLE page_metadata MODIFY SETTING non_replicated_deduplication_window = 1000"}
	}
	return err
}

// Ping reports whether the server takes a query.
func (c *ClickHouse) Ping(ctx context.Context) error {
	_, err := c.ask(ctx, `SELECT 1`)
	return err
}

func (c *ClickHouse) ask(ctx context.Context, sql string) (string, error) {
	return c.post(ctx, nil, "", []byte(sql))
}

// insert adds gzipped JSON lines, unless it already has under this token. Gzip also keeps a body
// that was cut at the end of a line from being taken for the whole batch.
func (c *ClickHouse) insert(ctx context.Context, token string, rows []byte) error {
	_, err := c.post(ctx, url.Values{
		"query":                            {`INSERT INTO page_metadata FORMAT JSONEachRow`},
		"insert_deduplicate":               {"1"},
		"insert_deduplication_token":       {token},
		"async_insert":                     {"0"},
		"date_time_input_format":           {"best_effort"},
		"input_format_skip_unknown_fields": {"0"},
		"input_format_try_infer_dates":     {"0"},
		"input_format_try_infer_datetimes": {"0"},
	}, "gzip", rows)
	return err
}

// deleteJobs waits until the jobs' rows are off the disk. A DELETE FROM would only hide them.
func (c *ClickHouse) deleteJobs(ctx context.Context, jobs []uuid.UUID) error {
	ids := strings.Join(uuid.UUIDs(jobs).Strings(), "', '")
	_, err := c.ask(ctx, `ALTER TABLE page_metadata DELETE WHERE job_id IN ('`+ids+`') SETTINGS mutations_sync = 1`)
	return err
}

func (c *ClickHouse) post(ctx context.Context, settings url.Values, encoding string, body []byte) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	params := url.Values{"wait_end_of_query": {"1"}} // or an error could follow a 200
	maps.Copy(params, c.params)
	maps.Copy(params, settings)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.origin+"/?"+params.Encode(), bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	if encoding != "" {
		req.Header.Set("Content-Encoding", encoding)
	}
	if c.user+c.password != "" {
		req.SetBasicAuth(cmp.Or(c.user, "default"), c.password)
	}
	res, err := client.Do(req)
	if err != nil {
		return "", &refusal{brief: "ClickHouse does not answer", words: netfault.Explain(c.host, err).Error()}
	}
	defer res.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(res.Body, 2000))
	if text := strings.TrimSpace(string(reply)); err != nil || res.StatusCode != http.StatusOK {
		return "", &refusal{
			brief: fmt.Sprint("ClickHouse answered ", res.StatusCode), words: c.redact(text), ofRows: err == nil && blamesRows(res.StatusCode, text),
		}
	}
	return strings.TrimSpace(string(reply)), nil
}

// client follows no redirect, which would turn an insert into a GET that may well succeed.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (c *ClickHouse) redact(text string) string {
	for _, secret := range []string{c.password, c.user} {
		if secret != "" && secret != "default" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}
