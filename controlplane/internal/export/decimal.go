package export

import (
	"math/big"
	"strconv"
	"strings"
)

const (
	// decimalDigits is the most that decimalBytes hold, which is as far as readers go.
	decimalDigits = 38
	decimalBytes  = 16
	// usualScale is the places of a decimal column, unless a value does not fit. A reader gives
	// several files the type of the first, so the type must not follow the values.
	usualScale = 9
)

// decimal is a JSON number: its digits, with no zero in front, divided by ten to the power of scale.
type decimal struct {
	negative bool
	digits   string
	scale    int
}

func decimalOf(number string) decimal {
	number, negative := strings.CutPrefix(number, "-")
	mantissa, power, _ := strings.Cut(strings.ToLower(number), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponent, _ := strconv.ParseInt(power, 10, 32) // 0 if there is none, and past any decimal if it is out of range
	return decimal{negative, strings.TrimLeft(whole+fraction, "0"), len(fraction) - int(exponent)}
}

// whole returns how many digits stand before the point.
func (d decimal) whole() int { return max(len(d.digits)-d.scale, 0) }

// unscaled returns the number times ten to the power of a scale that is no less than its own.
func (d decimal) unscaled(scale int) *big.Int {
	n, _ := new(big.Int).SetString("0"+d.digits+strings.Repeat("0", scale-d.scale), 10)
	if d.negative {
		n.Neg(n)
	}
	return n
}

// twosComplement returns n in decimalBytes, the highest first.
func twosComplement(n *big.Int) []byte {
	modulus := new(big.Int).Lsh(big.NewInt(1), 8*decimalBytes)
	return new(big.Int).Mod(n, modulus).FillBytes(make([]byte, decimalBytes))
}
