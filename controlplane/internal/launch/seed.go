package launch

import (
	"maps"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/weburl"
)

const seedVariable = "seed_url"

// checkOneSeed refuses a variable that would silently take the place of the run's seed.
func checkOneSeed(run config.Run, faults *fault.List) {
	value, given := run.Variables[seedVariable]
	if !given {
		return
	}
	text, _ := value.(string)
	if u, err := weburl.ParseTypedRouted(text); err != nil || u.String() != run.SeedURL {
		faults.Add(fault.Key("variables", seedVariable), "differs from seed_url, which sets it; leave one of them out")
	}
}

// seedFromBase lets steps that have no seed start from the base URL. It becomes a variable of the
// config, which the job's own outrank, and which has no part in the job's type or series.
func seedFromBase(job *config.Job) {
	if len(job.Steps) == 0 || job.SeedURL != "" || job.BaseURL == "" {
		return
	}
	variables := map[string]any{seedVariable: job.BaseURL}
	maps.Copy(variables, job.Variables)
	job.Variables = variables
}
