package main

import (
	"cmp"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// precheck applies the API's own rules for a config, to spare the user the wait for a stack that
// would only refuse it.
func precheck(request *trawlv1.CreateJobRequest) error {
	var (
		faults fault.List
		run    config.Run
	)
	target := config.Target{InputOpen: len(request.GetSeedUrls()) == 0} // a list's URLs are yet to come
	apijson.Fill(&target, request)
	apijson.Fill(&run.Options, request)
	if target.Job(run, &faults); len(faults) > 0 {
		return flagFaults(blameScreenshot(faults, request.GetBrowser()))
	}
	return nil
}

// blameScreenshot puts the faults of the key "browser" down to the one flag that sets it, if that
// flag gave the request its browser.
func blameScreenshot(faults fault.List, browser string) fault.List {
	for i := range faults {
		if faults[i].Path == "browser" && browser != "" {
			faults[i].Path = "--screenshot"
		}
	}
	return faults
}

// inFlagTerms is [flagFaults] for an error of the API, which need not be about faults.
func inFlagTerms(err error) error {
	if faults := api.Faults(err); len(faults) > 0 {
		return flagFaults(faults)
	}
	return err
}

// flagFaults reports the faults of a request for a job under the flags that caused them.
func flagFaults(faults fault.List) error {
	flags := map[string]string{
		"seed_urls":     "URL",
		"seed_url":      "URL",
		"url":           "URL",
		"columns":       "--columns",
		"rows":          "--rows",
		"where":         "--where",
		"sort":          "--sort",
		"reasons":       "--reason",
		"source.object": "--urls",
		"source.column": "--column",

		"source.mysql.connection": "--urls",
		"source.mysql.table":      "--urls",
		"source.mysql.partition":  "--urls",

		"global_config.rate_limit.requests_per_second": "--rps",
		"global_config.rate_limit.concurrent_pages":    "--concurrency",
		"global_config.respect_robots":                 "--ignore-robots",
	}
	set, fields := newJobFlags().set, new(trawlv1.CreateJobRequest).ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		if field := string(fields.Get(i).Name()); set.Lookup(flagFor(field)) != nil {
			flags[field] = "--" + flagFor(field)
		}
	}
	var renamed fault.List
	for _, f := range faults {
		field, _, _ := strings.Cut(f.Path, "[")
		renamed.Add(cmp.Or(flags[field], f.Path), "%s", f.Message)
	}
	return exit.Usage(renamed)
}
