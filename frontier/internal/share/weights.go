package share

import (
	"github.com/google/uuid"

	"github.com/trawl/trawl/frontier/internal/pace"
)

// weights counts a pool's jobs by priority class and tenant.
type weights [pace.Classes]map[uuid.UUID]int

func (w *weights) count(job Job, change int) {
	class := pace.Class(job.Priority)
	if w[class] == nil {
		w[class] = map[uuid.UUID]int{}
	}
	if w[class][job.Tenant] += change; w[class][job.Tenant] == 0 {
		delete(w[class], job.Tenant)
	}
}

// of returns a counted job's part of the pool. The classes that have jobs divide it by their weights,
// a class's tenants divide that evenly, and so do a tenant's jobs.
func (w *weights) of(job Job) float64 {
	busy := 0.0
	for class, tenants := range w {
		if len(tenants) > 0 {
			busy += pace.Weight(class)
		}
	}
	class := pace.Class(job.Priority)
	return pace.Weight(class) / busy / float64(len(w[class])*w[class][job.Tenant])
}
