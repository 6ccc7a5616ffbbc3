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
	// oddValues is how many unconverted values to an item any run may have, such as a few "on request" among prices.
	oddValues = 0.1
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
		var olds []Step
		rates := map[string][]float64{}
		for _, old := range earlier {
			if old.Name != step.Name {
				continue
			}
			counts, olds = append(counts, float64(old.Items)), append(olds, old)
			for field, n := range old.Filled {
				if old.Items > 0 {
					rates[field] = append(rates[field], float64(n)/float64(old.Items))
				}
			}
		}
		if items, usual := float64(step.Items), median(counts); !ignoreCounts && items < usual*driftShare {
			found = append(found, Drift{step.Name, "", items, usual,
				fmt.Sprintf("the step %s found %s, where earlier runs found %.0f", step.Name, plural(items, "item"), usual)})
		}
		if step.Items > 0 {
			found = append(found, fieldDrift(step, olds, rates)...)
		}
	}
	return found
}

// fieldDrift takes the earlier steps, and each field's fill rates in them.
func fieldDrift(step Step, olds []Step, rates map[string][]float64) (found []Drift) {
	fields := slices.AppendSeq(slices.Collect(maps.Keys(step.Filled)), maps.Keys(step.Unconverted))
	slices.Sort(fields)
	for _, field := range slices.Compact(fields) {
		outer := step.outerField(field)
		d := Drift{Step: step.Name, Field: field, Value: float64(step.Filled[outer]) / float64(step.Items), Usual: median(rates[outer])}
		u, hasUnconverted := step.Unconverted[field]
		switch {
		case d.Usual < steadyFill:
			continue
		case field == outer && d.Value < d.Usual*driftShare:
			d.Message = fmt.Sprintf("the field %s of the step %s is filled in %.0f%% of items, where earlier runs had %.0f%%", field, step.Name, 100*d.Value, 100*d.Usual)
			if hasUnconverted {
				d.Message += "; " + u.String()
			}
		case usedToConvert(field, step, olds):
			d.Message = fmt.Sprintf("the field %s of the step %s used to convert, and now %s", field, step.Name, u)
		default:
			continue
		}
		found = append(found, d)
	}
	return found
}

// usedToConvert reports whether a field has many unconverted values, and far more than it usually has.
func usedToConvert(field string, step Step, olds []Step) bool {
	var shares []float64
	for _, old := range olds {
		if old.Items > 0 {
			shares = append(shares, float64(old.Unconverted[field].Count)/float64(old.Items))
		}
	}
	count := step.Unconverted[field].Count
	share := float64(count) / float64(step.Items)
	return count >= min(minItems, step.Items) && share > oddValues && median(shares) < share*driftShare
}

// median takes the higher of two middle values, and is 0 for none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
