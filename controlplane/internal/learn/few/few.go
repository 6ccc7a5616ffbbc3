// Package few picks the few things that stand for many, which keeps the cost of learning bounded.
package few

// Spread returns at most count of some things, evenly from the first to the last. count is at least 2.
func Spread[T any](all []T, count int) []T {
	if len(all) <= count {
		return all
	}
	some := make([]T, count)
	for i := range some {
		some[i] = all[i*(len(all)-1)/(count-1)]
	}
	return some
}
