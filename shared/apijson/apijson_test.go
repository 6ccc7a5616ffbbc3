package apijson_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestMarshalWritesPlainJSON(t *testing.T) {
	t.Parallel()
	text := string(apijson.Marshal(&trawlv1.Job{
		Status:    trawlv1.JobStatus_JOB_STATUS_CANCELLING,
		Counts:    &trawlv1.Counts{Stored: 1 << 60},
		Metadata:  `{"id":9007199254740993123}`,
		CreatedAt: timestamppb.New(time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC)),
	}, "priority"))

	require.True(t, json.Valid([]byte(text)), text)
	for _, want := range []string{
		`"status":"cancelling"`, `"stored":1152921504606846976`, `"failed":0`, `"reasons":[]`, `"seed_url":null`, `"progress":null`,
		`"metadata":{"id":9007199254740993123}`, `"created_at":"2026-01-31T09:00:00.000000Z"`,
	} {
		assert.Contains(t, text, want)
	}
	assert.NotContains(t, text, "priority")
}

func TestAStringSurvivesAndHoldsNoControlCharacter(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.String().Draw(t, "start") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + "\u009b\u2028"
		text := apijson.AppendString(nil, s)
		var back string
		require.NoError(t, json.Unmarshal(text, &back))
		assert.Equal(t, string([]rune(s)), back)
		assert.False(t, strings.ContainsFunc(string(text), unicode.IsControl), "%q", text)
	})
}

func TestUnmarshalReadsWhatPeopleWrite(t *testing.T) {
	t.Parallel()
	var (
		req    trawlv1.CreateJobRequest
		faults fault.List
	)
	apijson.Unmarshal([]byte("\ufeff"+`{"urls": ["a"], "priority": "0", "max_pages": 1e3, "subtree": "true", "query": null,
		"metadata": {"id": 9007199254740993123}}`), &req, &faults)

	require.Empty(t, faults)
	assert.Equal(t, []string{"a"}, req.Urls)
	assert.Equal(t, new(int32(0)), req.Priority)
	assert.EqualValues(t, 1000, req.GetMaxPages())
	assert.True(t, req.Subtree)
	assert.Equal(t, `{"id":9007199254740993123}`, req.Metadata)
}

func TestUnmarshalReportsEveryFaultWithItsPath(t *testing.T) {
	t.Parallel()
	var faults fault.List
	apijson.Unmarshal([]byte(`{"max_page": 1, "seed_urls": ["a", 2], "urls": "a", "priority": 1.5, "max_depth": 99999999999}`),
		&trawlv1.CreateJobRequest{}, &faults)

	assert.Equal(t, fault.List{
		{Path: "max_depth", Message: "99999999999 is out of range"},
		{Path: "max_page", Message: `unknown field "max_page"; did you mean "max_pages"?`},
		{Path: "priority", Message: "must be a whole number, not 1.5"},
		{Path: "seed_urls[1]", Message: "must be a string, not 2"},
		{Path: "urls", Message: `must be a list, not "a"`},
	}, faults)
}

func TestUnmarshalQueryReadsListsTimesAndWords(t *testing.T) {
	t.Parallel()
	var (
		logs   trawlv1.ListLogsRequest
		jobs   trawlv1.ListJobsRequest
		faults fault.List
	)
	query, err := url.ParseQuery("level=INFO,WARNING&level=ERROR&since=2026-01-31T16:00:00+07:00&limit=")
	require.NoError(t, err)
	apijson.UnmarshalQuery(query, &logs, &faults)
	apijson.UnmarshalQuery(url.Values{"status": {"running"}}, &jobs, &faults)

	require.Empty(t, faults)
	assert.Equal(t, []string{"INFO", "WARNING", "ERROR"}, logs.Level)
	assert.Equal(t, time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC), logs.Since.AsTime())
	assert.Equal(t, trawlv1.JobStatus_JOB_STATUS_RUNNING, jobs.Status)

	apijson.UnmarshalQuery(url.Values{"status": {"runnnig"}}, &jobs, &faults)
	assert.Equal(t, fault.At("status", `unknown value "runnnig"; did you mean "running"?`), faults)
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(`{"seed_urls": ["https://example.com"], "max_pages": "5", "global_config": {"rate_limit": {}}}`)
	f.Add(`[1, {"metadata": 1e999}]`)
	f.Fuzz(func(t *testing.T, text string) {
		var (
			req    trawlv1.CreateJobRequest
			faults fault.List
		)
		apijson.Unmarshal([]byte(text), &req, &faults)
		require.True(t, json.Valid(apijson.Marshal(&req)))
	})
}
