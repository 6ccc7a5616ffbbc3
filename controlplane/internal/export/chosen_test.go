package export_test

import (
	"bytes"
	"context"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/controlplane/internal/export"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

var asRows = exportformat.Choice{Rows: true}

// declaring returns the columns of a config whose one step has the given keys.
func declaring(t require.TestingT, keys string) config.Columns {
	var faults fault.List
	flow := config.ParseWorkflow([]byte("steps:\n- {name: s, type: scrape, config: {url: 'https://a.test'}, "+keys+"}"), "", &faults)
	require.Empty(t, faults)
	return flow.Columns()
}

// chosen returns a file with a record for each metadata.
func chosen(t require.TestingT, format exportformat.Format, choice exportformat.Choice, declared config.Columns, metadata ...string) []byte {
	var (
		file   bytes.Buffer
		faults fault.List
	)
	ctx, layout := context.Background(), choice.Layout(declared, "columns", &faults)
	require.Empty(t, faults)
	encoder, err := export.New(ctx, format, &file, export.Source{
		Layout: &layout,
		Line: func(b []byte, r records.Record) []byte {
			return apijson.AppendRecord(b, &trawlv1.Page{Url: r.URL, Title: "Page", HttpStatus: 200, Metadata: r.Metadata}, nil)
		},
		Metadata: func(_ context.Context, each func(string)) error {
			for _, object := range metadata {
				each(object)
			}
			return nil
		},
	})
	require.NoError(t, err)
	for i, object := range metadata {
		require.NoError(t, encoder.Encode(ctx, records.Record{Visit: records.Visit{URL: fmt.Sprint("https://a.test/", i)}, Metadata: object}))
	}
	require.NoError(t, encoder.Finish(ctx))
	return file.Bytes()
}

func TestRowsHaveTheURLAndThenTheFields(t *testing.T) {
	t.Parallel()
	declared := declaring(t, `selectors: {title: h1, url: a, drop: {selector: b, as: number}, bids: {selector: li, type: array, fields: {who: i, at: u}}}`)
	metadata := []string{`{"bids":[{"at":1,"who":"Al"},null],"drop":-5.10,"title":"-a","url":"https://a.test/lot"}`, `{"=extra":1,"url":null}`}
	assert.Equal(t, `{"url":"https://a.test/lot","title":"-a","drop":-5.10,"bids":[{"who":"Al","at":1},null]}
{"url":"https://a.test/1","title":null,"drop":null,"bids":null,"=extra":1}
`, string(chosen(t, exportformat.JSONL, asRows, declared, metadata...)))
	assert.Equal(t, "\uFEFF"+`url,title,drop,bids,'=extra
https://a.test/lot,'-a,-5.10,"[{""who"":""Al"",""at"":1},null]",
https://a.test/1,,,,1
`, string(chosen(t, exportformat.CSV, asRows, declared, metadata...)))
}

func TestRowsWithNoFieldsShowThePageAndAListsColumns(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "\uFEFF"+`url,title,description,lang,author,published_at,class_label,product_name,product_price,product_currency,extracted_content,sku,metadata_title,metadata_url
https://a.test/0,Page,,,,,,,,,,7,mine,other
`, string(chosen(t, exportformat.CSV, asRows, config.Columns{Listed: true}, `{"sku":"7","title":"mine","url":"other"}`)))
}

func TestColumnsPickFromTheRecordAndTheConfig(t *testing.T) {
	t.Parallel()
	declared, names := declaring(t, `selectors: {title: h1, sku: b}`), []string{"sku", "title", "http_status", "metadata_title"}
	for rows, title := range map[bool]string{false: "Page", true: "Own"} {
		file := chosen(t, exportformat.JSONL, exportformat.Choice{Rows: rows, Columns: names}, declared, `{"sku":"7","title":"Own"}`)
		assert.Equal(t, `{"sku":"7","title":"`+title+`","http_status":200,"metadata_title":"Own"}`+"\n", string(file))
	}
	assert.Equal(t, "\uFEFFsku\n\"\"\n", string(chosen(t, exportformat.CSV, exportformat.Choice{Columns: names[:1]}, declared, `{}`)))

	var faults fault.List
	exportformat.Choice{Columns: []string{"skuu", "url", "url", ""}}.Layout(declared, "columns", &faults)
	assert.EqualError(t, faults, `columns: unknown column "skuu"; did you mean "sku"?
columns: "url" is given twice; keep one
columns: a name is empty`)
}

func TestAParquetNumberIsNeverRounded(t *testing.T) {
	t.Parallel()
	declared := declaring(t, `selectors: {n: {selector: b, as: price}}`)
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOfN(rapid.StringMatching(`-?(0|[1-9]\d{0,30})(\.\d{1,20})?(e-?\d)?`), 1, 4).Draw(t, "numbers")
		var metadata []string
		for _, n := range numbers {
			metadata = append(metadata, `{"n":`+n+`}`)
		}
		reader := parquet.NewReader(bytes.NewReader(chosen(t, exportformat.Parquet, asRows, declared, metadata...)))
		rows := make([]parquet.Row, len(numbers))
		read, _ := reader.ReadRows(rows)
		require.Len(t, numbers, read)
		stored := reader.Schema().Fields()[1].Type()
		for i, n := range numbers {
			var text string
			value, scale := rows[i][1], 0
			_, _ = fmt.Sscanf(stored.String(), "DECIMAL(%d,%d)", new(int), &scale) // any other type has none
			switch stored.Kind() {
			case parquet.Double:
				text = fmt.Sprint(value.Double())
			case parquet.FixedLenByteArray:
				unscaled := new(big.Int).SetBytes(value.ByteArray())
				text = unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(int64(unscaled.Bit(127))), 128)).String()
			default:
				text = value.String()
			}
			want, _ := new(big.Rat).SetString(n)
			got, ok := new(big.Rat).SetString(text)
			require.True(t, ok, text)
			got.Quo(got, new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)))
			assert.Equal(t, want.String(), got.String(), stored)
		}
	})
}

func TestAParquetDecimalsTypeDoesNotFollowItsValues(t *testing.T) {
	t.Parallel()
	for _, as := range []string{"price", "number"} {
		declared := declaring(t, `selectors: {n: {selector: b, as: `+as+`}}`)
		for _, n := range []string{"null", "12", "12.99", "-0.000000001", "12345678901234567890.5"} {
			reader := parquet.NewReader(bytes.NewReader(chosen(t, exportformat.Parquet, asRows, declared, `{"n":`+n+`}`)))
			assert.Equal(t, "DECIMAL(38,9)", reader.Schema().Fields()[1].Type().String(), "%s %s", as, n)
		}
	}
}

func typesIn(t *testing.T, file []byte) string {
	t.Helper()
	return strings.TrimSpace(queryFile(t, file, `SELECT string_agg(column_name || ' ' || column_type, '; ') AS t FROM (DESCRIBE FROM read_parquet('export'))`))
}

func TestDuckDBReadsRowsWithTheirDeclaredTypes(t *testing.T) {
	t.Parallel()
	declared := declaring(t, `selectors: {
		lot: {selector: a, as: integer}, price: {selector: a, as: price}, sold: {selector: a, as: boolean}, day: {selector: a, as: date},
		ends: {selector: a, as: datetime}, opens: {selector: a, as: datetime}, raw: {selector: a, as: json}, sizes: {selector: a, as: number, type: array},
		seller: {selector: a, fields: {nick: b, since: {selector: b, as: date}}},
		bids: {selector: a, type: array, fields: {who: b, amount: {selector: b, as: price}, tags: {selector: b, type: array}}}}`)
	file := chosen(t, exportformat.Parquet, asRows, declared,
		`{"lot":21,"price":0.10,"sold":true,"day":"1857-03-08","ends":"2026-01-01T02:00:00+02:00","opens":"2026-01-01T09:30:00","raw":"x",`+
			`"sizes":[1.5,null,-2],"seller":{"since":"2020-02-29","nick":"Al"},`+
			`"bids":[{"amount":1.25,"tags":["a","b"],"who":"Bo"},null,{"amount":null,"tags":[],"who":"Cy"},{"tags":["c"]}]}`,
		`{"price":0.2,"sizes":[],"seller":{},"bids":[],"raw":{"a":[1]}}`, `{"price":9007199254740993.01}`)
	const types = `[{"t":"url VARCHAR; lot BIGINT; price DECIMAL(38,9); sold BOOLEAN; day DATE; ends TIMESTAMP WITH TIME ZONE; opens %s; raw JSON; ` +
		`sizes DECIMAL(38,9)[]; seller STRUCT(nick VARCHAR, since DATE); bids STRUCT(who VARCHAR, amount DECIMAL(38,9), tags VARCHAR[])[]"}]`
	assert.Equal(t, fmt.Sprintf(types, "TIMESTAMP"), typesIn(t, file))
	assert.Equal(t, fmt.Sprintf(types, "TIMESTAMP WITH TIME ZONE"), typesIn(t, chosen(t, exportformat.Parquet, asRows, declared)))
	assert.JSONEq(t, `[{"total": "9007199254740993.310000000"}]`, queryFile(t, file, `SELECT sum(price)::text AS total FROM read_parquet('export')`))
	assert.JSONEq(t, `[
		{"lot": 21, "sold": true, "day": "1857-03-08", "ends": 1767225600, "opens": "2026-01-01 09:30:00", "raw": "x", "sizes": [1.5, null, -2],
			"seller": {"nick": "Al", "since": "2020-02-29"}, "bids": [{"who": "Bo", "amount": 1.25, "tags": ["a", "b"]}, null,
			{"who": "Cy", "amount": null, "tags": []}, {"who": null, "amount": null, "tags": ["c"]}]},
		{"lot": null, "sold": null, "day": null, "ends": null, "opens": null, "raw": {"a": [1]}, "sizes": [], "seller": {"nick": null, "since": null}, "bids": []},
		{"lot": null, "sold": null, "day": null, "ends": null, "opens": null, "raw": null, "sizes": null, "seller": null, "bids": null}]`,
		queryFile(t, file, `SELECT * EXCLUDE (url, price) REPLACE (epoch(ends) AS ends) FROM read_parquet('export')`))
}

func TestDuckDBReadsAColumnThatAValueHasWidened(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ as, first, second, kind, text string }{
		{"integer", `1`, `2.5`, "DECIMAL(38,9)", "1.000000000|2.500000000"},
		{"price", `1`, `2`, "DECIMAL(38,9)", "1.000000000|2.000000000"},
		{"number", `1`, `0.12345678901`, "DECIMAL(38,11)", "1.00000000000|0.12345678901"},
		{"integer", `1`, `-123456789012345678901234567890123456`, "DECIMAL(38,2)", "1.00|-123456789012345678901234567890123456.00"},
		{"price", `1.50`, `"on request"`, "VARCHAR", "1.50|on request"},
		{"number", `1e-30`, `1234567890123456789012.5`, "VARCHAR", "1e-30|1234567890123456789012.5"},
		{"boolean", `true`, `[1]`, "JSON", "true|[1]"},
		{"date", `"2026-01-02"`, `"soon"`, "VARCHAR", "2026-01-02|soon"},
		{"date", `"2026-01-02"`, `"2026-01-02T03:04:05"`, "TIMESTAMP", "2026-01-02 00:00:00|2026-01-02 03:04:05"},
		{"datetime", `"2026-01-02T03:04:05Z"`, `"2026-01-02T03:04:05"`, "VARCHAR", "2026-01-02T03:04:05Z|2026-01-02T03:04:05"},
		{"", `1`, `2`, "BIGINT", "1|2"},
		{"", `1`, `2.5`, "DOUBLE", "1.0|2.5"},
		{"", `"007"`, `"2026-01-02"`, "VARCHAR", "007|2026-01-02"},
		{"", `[[1],[]]`, `[[2,3]]`, "BIGINT[][]", "[[1], []]|[[2, 3]]"},
		{"", `{"1-é":1}`, `{"c":true}`, `STRUCT(\"1-é\" BIGINT, c BOOLEAN)`, "{'1-é': 1, 'c': NULL}|{'1-é': NULL, 'c': true}"},
		{"", `{"a":1}`, `{"A":2}`, "JSON", `{\"a\":1}|{\"A\":2}`},
		{"", `{}`, `{}`, "JSON", "{}|{}"},
	} {
		declared := config.Columns{Fields: []config.Column{{Name: "v", As: c.as}}}
		file := chosen(t, exportformat.Parquet, asRows, declared, `{"v":`+c.first+`}`, `{"v":`+c.second+`}`)
		assert.JSONEq(t, `[{"kind": "`+c.kind+`", "text": "`+c.text+`"}]`,
			queryFile(t, file, `SELECT min(typeof(v)) AS kind, string_agg(v::text, '|' ORDER BY url) AS text FROM read_parquet('export')`))
	}
}
