// Package memory decides what a pool of browsers does as memory runs short. The pool may not be
// what is using it, so no plan stops all work: the worst leaves one tab.
package memory

import "math"

// Level is how short memory is.
type Level int

// The levels begin at 70%, 85% and above 95% of the container's limit, or else of the machine's memory.
const (
	Normal Level = iota
	Warning
	Critical
	Emergency
)

func (l Level) String() string { return [...]string{"normal", "warning", "critical", "emergency"}[l] }

// Plan is what a pool may and must do.
type Plan struct {
	Level Level
	// Tabs is the number of tabs in use beyond which no task is given one.
	Tabs int
	// Grow allows another browser beside one that works.
	Grow bool
	// Shed closes idle tabs, restarts the largest browser, and takes no batch while there is work in hand.
	Shed bool
	// Evict closes the busy tab of the lowest priority.
	Evict bool
}

// Decide returns the plan for a pool that is meant for the given number of tabs and has busy in use.
func Decide(percentUsed float64, tabs, busy int) Plan {
	switch {
	case percentUsed > 95:
		return Plan{Level: Emergency, Tabs: 1, Shed: true, Evict: busy > 1}
	case percentUsed >= 85:
		return Plan{Level: Critical, Tabs: 1, Shed: true}
	case percentUsed >= 70:
		return Plan{Level: Warning, Tabs: max(1, tabs/2)}
	}
	return Plan{Level: Normal, Tabs: math.MaxInt, Grow: true}
}
