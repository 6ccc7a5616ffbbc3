package ledger

import (
	"fmt"
	"maps"
	"slices"
)

const (
	// driftShare is the part of its usual value under which a figure has drifted.
	driftShare = 0.5
	// steadyFill is the least usual fill rate at which a field is watched; rarer ones come and go.
	steadyFill = 0.2
)

// Drift is a figure of a job that has collapsed against its earlier runs.
type Drift struct {
	Step string `json:"step"`
	// Field is empty for the number of items; otherwise the figure is that field's fill rate.
	Field   string  `json:"field,omitempty"`
	Value   float64 `json:"value"`
	Usual   float64 `json:"usual"`
	Message string  `json:"message"`
}

// drift compares each step with the earlier steps of the same name.
func drift(steps, earlier []Step, ignoreCounts bool) (found []Drift) {
	for _, step := range steps {
		var counts []float64
		rates := map[string][]float64{}
		for _, old := range earlier {
			if old.Name != step.Name {
				continue
			}
			counts = append(counts, float64(old.Items))
			for field, n := range old.Filled {
				if old.Items > 0 {
					rates[field] = append(rates[field], float64(n)/float64(old.Items))
				}
			}
		}
		if items, usual := float64(step.Items), median(counts); !ignoreCounts && items < usual*driftShare {
			found = append(found, Drift{step.Name, "", items, usual,
				fmt.Sprintf("the step %s found %.0f items, where earlier runs found %.0f", step.Name, items, usual)})
		}
		for _, field := range slices.Sorted(maps.Keys(step.Filled)) {
			rate, usual := float64(step.Filled[field])/float64(max(step.Items, 1)), median(rates[field])
			if step.Items > 0 && usual >= steadyFill && rate < usual*driftShare {
				found = append(found, Drift{step.Name, field, rate, usual,
					fmt.Sprintf("the field %s of the step %s is filled in %.0f%% of items, where earlier runs had %.0f%%", field, step.Name, 100*rate, 100*usual)})
			}
		}
	}
	return found
}

// median takes the higher of two middle values, and is 0 for none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
