package learntest

import (
	"os"
	"slices"
	"strings"
)

// Sweeps reports whether tests are to read every site, and not a quick few. TRAWL_SWEEP asks for that.
// It is "open" or "held", for the sites to read, and may go on with other words after commas.
func Sweeps() bool { return os.Getenv("TRAWL_SWEEP") != "" }

// SweepHas reports whether TRAWL_SWEEP has a word.
func SweepHas(word string) bool {
	return slices.Contains(strings.Split(os.Getenv("TRAWL_SWEEP"), ","), word)
}

// SweepsHeld reports whether the held-back sites are read in place of the others. A test then names none of them.
func SweepsHeld() bool { return SweepHas("held") }
