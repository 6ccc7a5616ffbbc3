package classify

import (
	_ "embed" // for weights.txt
	"strconv"
	"strings"
	"sync"
)

// Kind is what the model chooses among.
type Kind int

// The kinds. Other scores 0, and the rest are weighed against it.
const (
	Other Kind = iota
	Article
	Product
)

// The words of two Shape signals.
const (
	// Bias is on every page.
	Bias = "bias"
	// NoOffer is on a page with no sign at all that it sells something.
	NoOffer = "no offer"
)

// weightsText has a line to a signal: its weights for Article and Product in thousandths, its group
// and its word.
//
//go:embed weights.txt
var weightsText string

type weight struct{ article, product float32 }

var weights = sync.OnceValue(func() map[uint64]weight {
	byKey := make(map[uint64]weight, strings.Count(weightsText, "\n"))
	for line := range strings.Lines(weightsText) {
		if fields := strings.SplitN(strings.TrimSpace(line), " ", 4); fields[0] != "#" {
			// The file is generated, and a test checks its form.
			article, _ := strconv.Atoi(fields[0])
			product, _ := strconv.Atoi(fields[1])
			byKey[keyOf(Group(fields[2][0]), fields[3])] = weight{float32(article), float32(product)}
		}
	}
	return byKey
})

func weigh(signals []Signal) Kind {
	byKey := weights()
	var article, product float32
	for i := range signals {
		w := byKey[signals[i].key]
		article += w.article * signals[i].Value
		product += w.product * signals[i].Value
	}
	switch {
	case product > max(article, 0):
		return Product
	case article > 0:
		return Article
	}
	return Other
}
