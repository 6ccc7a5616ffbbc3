package sample

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// An answer is used for keptAnswer. A failure is kept only so that a dead page does not slow each call.
	keptAnswer, keptFailure = 10 * time.Minute, time.Minute
	// mostKept and mostKeptText bound the results of all owners, and their bytes.
	mostKept, mostKeptText = 1024, 64 << 20
)

// Recent keeps the latest results in memory. It only saves requests: what it lacks is fetched again.
type Recent struct {
	mu   sync.Mutex
	kept *simplelru.LRU[requestKey, keptResult]
	text int
}

type requestKey [sha256.Size]byte

type keptResult struct {
	Result
	from, until time.Time
}

// NewRecent returns an empty Recent.
func NewRecent() *Recent {
	r := &Recent{}
	r.kept, _ = simplelru.NewLRU(mostKept, func(_ requestKey, k keptResult) { r.text -= len(k.Answer.Text) }) // the size is positive
	return r
}

func (r *Recent) get(key requestKey, since time.Time) (Result, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	k, ok := r.kept.Get(key)
	return k.Result, ok && !k.from.Before(since) && time.Now().Before(k.until)
}

func (r *Recent) put(key requestKey, result Result) {
	now, life := time.Now(), keptAnswer
	if result.Failure != "" {
		life = keptFailure
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept.Remove(key)
	r.kept.Add(key, keptResult{result, now, now.Add(life)})
	r.text += len(result.Answer.Text)
	for {
		if _, oldest, ok := r.kept.GetOldest(); !ok || r.text <= mostKeptText && now.Before(oldest.until) {
			return
		}
		r.kept.RemoveOldest()
	}
}

// Reusing is a Site that asks another only for what Recent lacks.
type Reusing struct {
	Site   Site
	Recent *Recent
	// Owner stands for who asks, and for all that they may do. No owner gets another's results.
	Owner string
	// Since leaves out the results that were kept before it.
	Since time.Time
	// Admit is asked before Site is.
	Admit func() error
}

// Answers implements Site.
func (r Reusing) Answers(ctx context.Context, job *config.Job, tasks []workflow.Task) ([]Result, error) {
	results, keys := make([]Result, len(tasks)), make([]requestKey, len(tasks))
	var lacking []workflow.Task
	var places []int
	for i, task := range tasks {
		var kept bool
		keys[i] = r.keyOf(*job, task)
		if results[i], kept = r.Recent.get(keys[i], r.Since); !kept {
			lacking, places = append(lacking, task), append(places, i)
		}
		results[i].Task, results[i].Answer.Stop = task, ctx.Done()
	}
	if len(lacking) == 0 {
		return results, nil
	} else if err := r.Admit(); err != nil {
		return nil, err
	}
	fetched, err := r.Site.Answers(ctx, job, lacking)
	if err != nil {
		return nil, err
	}
	for i, result := range fetched {
		results[places[i]] = result
		r.Recent.put(keys[places[i]], result)
	}
	return results, nil
}

// keyOf covers all of a config that bears on a task's request, and nothing that only reads the answer.
func (r Reusing) keyOf(job config.Job, task workflow.Task) requestKey {
	step := job.Steps[task.Step]
	asks := config.Step{Method: job.Fetcher(task.Step), Config: step.Config}
	asks.Config.URL, asks.Config.Pagination, asks.Config.Extraction, asks.Config.Response = "", nil, nil, nil
	job.Steps, job.FieldOrder, job.Global.Retry.MaxAttempts = []config.Step{asks}, nil, 0
	text, _ := json.Marshal([]any{r.Owner, job, step.ReadsJSON(), task.URL.String(), task.Identity, task.After != nil}) // a job is stored as JSON
	return sha256.Sum256(text)
}
