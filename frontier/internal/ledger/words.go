package ledger

import "fmt"

// plural returns a count with its noun.
func plural[N int | int64 | float64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", int64(n), noun)
}

// anyOf names each of n things, as in "nothing in any of 3 items".
func anyOf(n int64, noun string) string {
	if n == 1 {
		return "its one " + noun
	}
	return "any of " + plural(n, noun)
}
