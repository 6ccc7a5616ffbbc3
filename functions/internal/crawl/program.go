package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/extract"
	"github.com/trawl/trawl/functions/internal/taskerr"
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
	// recipes holds the extractors, by step.
	recipes map[int]*extract.Recipe
	// warned holds the warnings that the job has been given lately.
	warned *lru.Cache[string, struct{}]
}

// compile returns a *taskerr.Error if the fault is in the config or its variables.
func (c *Crawler) compile(ctx context.Context, plan *frontier.Plan) (compiled program, err error) {
	if cached, ok := c.programs.Get(plan.Num); ok {
		return cached, nil
	}
	env, err := c.secrets.Values(ctx, plan.TenantID, workflow.EnvNames(&plan.Config))
	if errors.Is(err, secrets.ErrNoKey) || errors.Is(err, secrets.ErrWrongKey) {
		return program{}, taskerr.Fail(outcome.BadVariable, err.Error())
	} else if err != nil {
		return program{}, fmt.Errorf("read the job's ENV values: %w", err)
	}
	if compiled.Program, err = workflow.Compile(&plan.Config, env); err != nil {
		return program{}, taskerr.Fail(outcome.BadVariable, err.Error())
	}
	if compiled.recipes, err = recipesOf(&plan.Config); err != nil {
		return program{}, taskerr.Fail(outcome.BadExtraction, err.Error())
	}
	compiled.StampKey = c.secrets.StampKey()
	compiled.warned, _ = lru.New[string, struct{}](warningsKept)
	if other, raced, _ := c.programs.PeekOrAdd(plan.Num, compiled); raced {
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
