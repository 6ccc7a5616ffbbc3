package spend

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Amount is money, in billionths of a US dollar, so that the price of one token is exact.
type Amount int64

const (
	dollar Amount = 1e9
	// MaxDollars bounds a price or a limit, so that no sum of them overflows.
	MaxDollars = 1e6
)

// Dollars returns the amount nearest to usd.
func Dollars(usd float64) Amount { return Amount(math.Round(usd * float64(dollar))) }

// String returns the amount in dollars, with cents and as many more digits as it has: "0.015".
func (a Amount) String() string {
	fraction := strings.TrimRight(fmt.Sprintf("%09d", a%dollar), "0")
	return fmt.Sprintf("%d.%s", a/dollar, fraction+"00"[min(len(fraction), 2):])
}

// ReadPrice returns the dollars that an environment variable gives, or else byDefault.
func ReadPrice(getenv func(string) string, name string, byDefault float64) (Amount, error) {
	text := strings.TrimSpace(getenv(name))
	if text == "" {
		return Dollars(byDefault), nil
	}
	usd, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
	if inRange := usd >= 0 && usd <= MaxDollars; err != nil || !inRange {
		return 0, fmt.Errorf("%s: must be a number of US dollars like 0.015, not %.40q", name, text)
	}
	return Dollars(usd), nil
}
