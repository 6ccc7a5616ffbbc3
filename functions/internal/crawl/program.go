package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/extract"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/secrets"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// A job that falls out of the cache is only compiled again.
	programsCached = 1024
	warningsKept   = 64
)

// program is a process's copy of one job's compiled config.
type program struct {
	*workflow.Program
	hasSteps bool
	// recipes holds the extractors, by step.
	recipes map[int]*extract.Recipe
	// said holds the warnings that the job has been given lately.
	said *lru.Cache[string, struct{}]
}

type programs struct {
	env   *secrets.Store
	cache *lru.Cache[int32, program]
}

func newPrograms(env *secrets.Store) *programs {
	cache, _ := lru.New[int32, program](programsCached) // fails only on a size under 1
	return &programs{env: env, cache: cache}
}

// get returns a *polite.StopError if the fault is in the config or its variables.
func (p *programs) get(ctx context.Context, plan *frontier.Plan) (compiled program, err error) {
	if cached, ok := p.cache.Get(plan.Num); ok {
		return cached, nil
	}
	env, err := p.env.Values(ctx, plan.TenantID, workflow.EnvNames(&plan.Config))
	if errors.Is(err, secrets.ErrNoKey) || errors.Is(err, secrets.ErrWrongKey) {
		return program{}, polite.Fail(outcome.BadVariable, err.Error())
	} else if err != nil {
		return program{}, fmt.Errorf("read the job's ENV values: %w", err)
	}
	if compiled.Program, err = workflow.Compile(&plan.Config, env); err != nil {
		return program{}, polite.Fail(outcome.BadVariable, err.Error())
	}
	if compiled.recipes, err = recipesOf(&plan.Config); err != nil {
		return program{}, polite.Fail(outcome.BadExtraction, err.Error())
	}
	compiled.hasSteps, compiled.StampKey = len(plan.Config.Steps) > 0, p.env.StampKey()
	compiled.said, _ = lru.New[string, struct{}](warningsKept)
	if other, raced, _ := p.cache.PeekOrAdd(plan.Num, compiled); raced {
		return other, nil
	}
	return compiled, nil
}

func recipesOf(job *config.Job) (recipes map[int]*extract.Recipe, err error) {
	recipes = map[int]*extract.Recipe{}
	for step := range job.StepNames() {
		if e := job.ExtractorOf(step); e != nil && err == nil {
			recipes[step], err = extract.Compile(*e, cmp.Or(job.Discovery, &config.Discovery{}).ProductType)
		}
	}
	return recipes, err
}

// once returns a warning the first time, and "" after that.
func (p program) once(warning string) string {
	if said, _ := p.said.ContainsOrAdd(warning, struct{}{}); said {
		return ""
	}
	return warning
}

// conceal takes the job's secrets out of a result's links and messages, where a site may have put them.
func (p program) conceal(r *frontier.Result) {
	r.Detail, r.Note, r.Warning = p.Scrub(r.Detail), p.Scrub(r.Note), p.Scrub(r.Warning)
	for i := 0; i < len(r.Found) && !p.hasSteps; i++ { // a step's links come concealed
		r.Found[i].URL = p.Adopt(r.Found[i].URL)
	}
	for i, start := range r.TooLong {
		r.TooLong[i] = p.Scrub(start)
	}
}
