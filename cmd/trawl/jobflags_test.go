package main

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestARequestHoldsOnlyWhatTheUserSet(t *testing.T) {
	t.Parallel()
	seeds := []string{"https://example.com/"}
	for line, want := range map[string]*trawlv1.CreateJobRequest{
		"example.com":     {SeedUrls: seeds},
		"--urls list.txt": {},
		"example.com --rps 0": {
			SeedUrls: seeds, GlobalConfig: `{"rate_limit":{"requests_per_second":0}}`,
		},
		"example.com --ignore-robots": {
			SeedUrls: seeds, GlobalConfig: `{"respect_robots":false}`,
		},
		"--urls - --concurrency 16 --max-pages 9 --method http": {
			MaxPages: new(int64(9)), Method: "http", GlobalConfig: `{"rate_limit":{"concurrent_pages":16}}`,
		},
		"example.com --max-depth 0 --priority 0 --sitemaps=false --follow-redirects=false": {
			SeedUrls: seeds, MaxDepth: new(int32(0)), Priority: new(int32(0)), Sitemaps: new(false), FollowRedirects: new(false),
		},
		"example.com --include /a,b --include /c --exclude *.pdf --subtree --allow-host a.test,b.test": {
			SeedUrls: seeds, Include: []string{"/a,b", "/c"}, Exclude: []string{"*.pdf"}, Subtree: true,
			AllowedHosts: []string{"a.test", "b.test"},
		},
		"example.com/#/a --method auto --gates --allow-provider": {
			SeedUrls: []string{"https://example.com/#/a"}, Method: "auto", Gates: "true", AllowProvider: true,
		},
		"--urls - --method browser --screenshot":        {Method: "browser", Browser: `{"screenshot":true}`},
		"example.com --documents --force":               {SeedUrls: seeds, Documents: true, Force: true},
		"example.com --strategy best_first --query tea": {SeedUrls: seeds, Strategy: "best_first", Query: "tea"},
	} {
		flags := newJobFlags()
		require.NoError(t, flags.set.Parse(strings.Fields(line)))
		got, err := flags.request(flags.set.Args())
		require.NoError(t, err, line)
		assert.True(t, proto.Equal(want, got), "%s gave %s", line, prototext.Format(got))
	}
}

func TestWrongUsageNamesItsCauseBeforeAStackStarts(t *testing.T) {
	t.Parallel()
	for line, cause := range map[string]string{
		"crawl":                            "nothing to crawl",
		"crawl ftp://site.test":            "only http:// and https://",
		"crawl site.test --bogus":          "unknown flag: --bogus",
		"crawl site.test --rps -1":         "--rps: must be",
		"crawl site.test --rps NaN":        "--rps: must be",
		"crawl site.test --concurrency 0":  "--concurrency: must be",
		"crawl site.test --include blog":   "--include: ",
		"crawl site.test --strategy best":  "--strategy: ",
		"crawl site.test --method chrome":  "--method: ",
		"crawl site.test --screenshot":     `--screenshot: is for the method "browser"`,
		"crawl site.test --allow-provider": `--allow-provider: is for the method "auto"`,
		"crawl --config ../../docs/examples/next-button.yaml --screenshot": "--screenshot: is for a spider or a list",
		"crawl site.test --allow-net 10/33":                                "--allow-net",
		"crawl site.test --server localhost:1":                             "--data and --server",
		"crawl site.test --urls list.txt":                                  "not both",
		"crawl --urls missing.txt":                                         "no such file",
		"crawl --urls list.txt --subtree":                                  "--subtree: has no effect",
		"crawl --resume --max-pages 3":                                     "--max-pages: cannot be used with --resume",
		"crawl --resume site.test":                                         "takes no URL",
		"crawl --resume 3f2a 9c1e":                                         "give one job",
		"crawl site.test --allow-net all":                                  `--allow-net or TRAWL_ALLOW_NET: "all" is neither`,
		"crawl site.test --var a=b":                                        "--var: has no effect without --config",
		"crawl --config missing.yaml":                                      "missing.yaml: no such file",
		"crawl --config main.go":                                           "main.go: ",
		"crawl --config c.yaml --subtree":                                  "--subtree: cannot be used with --config",
		"crawl --config c.yaml --var a":                                    "is not KEY=VALUE",
		"crawl --config c.yaml a.test --urls l.txt":                        "not both",
		"crawl --config ../../docs/examples/next-button.yaml --rps -1":     "--rps: must be",
		"preview": "missing --config",
		"jobs reextract last --config missing.yaml": "no such file",
		"websites create missing.yaml":              "no such file",
		"websites list":                             "does not exist",
		"schedules list":                            "does not exist",
		"env list":                                  "does not exist",
		"env set":                                   "missing NAME",
		"demo --listen 127.0.0.1:0":                 "without --serve",
		"demo --serve":                              "--data: has no effect",
		"jobs list":                                 "does not exist",
		"jobs lisst":                                `did you mean "list"`,
		"jobs why last":                             "missing URL",
		"jobs urls last --state faild":              `did you mean "failed"`,
		"jobs logs last --level loud":               "--level",
		"up --functions 3":                          "without --split",
	} {
		data := filepath.Join(t.TempDir(), "data")
		root := newRootCommand(terminal.NewConsole(io.Discard))
		root.SetArgs(append(strings.Fields(line), "--data", data))

		err := execute(t.Context(), root)
		assert.ErrorContains(t, err, cause, line)
		status, _ := exit.Status(err)
		assert.Equal(t, exit.WrongUsage, status, line)
		assert.NoDirExists(t, data, line)
	}
}
