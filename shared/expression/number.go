package expression

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A number is a json.Number until it is calculated with, and from then on an exact fraction.
const (
	// maxDigits bounds a number's length and its exponent.
	maxDigits = 400
	maxBits   = maxDigits * 10 / 3
	// exactPlaces is the most decimal places that are written in full, and roundedDigits how many
	// significant digits are kept of a longer fraction.
	exactPlaces   = 30
	roundedDigits = 15
)

func whole(n int) json.Number { return json.Number(strconv.Itoa(n)) }

func isNumber(value any) bool {
	switch value.(type) {
	case json.Number, *big.Rat:
		return true
	}
	return false
}

func numberCost(x *big.Rat) int { return stepCost/2 + x.Num().BitLen() + x.Denom().BitLen() }

// number returns a fraction that must not be changed.
func (r *run) number(user string, value any) *big.Rat {
	x, ok := value.(*big.Rat)
	if !ok {
		x = parseNumber(string(as[json.Number](user, value)))
	}
	r.spend(1, numberCost(x))
	return x
}

func parseNumber(text string) *big.Rat {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return new(big.Rat).SetInt64(n)
	}
	exponent := 0
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		exponent, _ = strconv.Atoi(text[i+1:]) // too large a one gives the largest int
	}
	if len(text) > maxDigits || exponent > maxDigits || exponent < -maxDigits {
		fail("the number %.20s… has over %d digits", text, maxDigits)
	}
	if strings.Trim(text, "0123456789+-.eE") == "" {
		if x, ok := new(big.Rat).SetString(text); ok {
			return x
		}
	}
	fail("%.40q is not a number", text)
	return nil
}

func (r *run) integer(user string, value any) int {
	x := r.number(user, value)
	if !x.IsInt() || !x.Num().IsInt64() {
		fail("%s needs a whole number of up to 18 digits, not %.40s", user, decimal(x))
	}
	return int(x.Num().Int64())
}

func fromFloat(f float64) *big.Rat {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		fail("the result is not a finite number")
	}
	return parseNumber(strconv.FormatFloat(f, 'e', roundedDigits-1, 64))
}

// bounded keeps a long calculation from growing without end.
func bounded(x *big.Rat) *big.Rat {
	if x.Num().BitLen()-x.Denom().BitLen() > maxBits {
		fail("a number has grown to over %d digits", maxDigits)
	} else if x.Denom().BitLen() > maxBits {
		f, _ := x.Float64()
		return fromFloat(f)
	}
	return x
}

// decimal writes a fraction with no exponent and no trailing zeros.
func decimal(x *big.Rat) string {
	if places, exact := x.FloatPrec(); exact && places <= exactPlaces {
		return x.FloatString(places)
	}
	f, _ := x.Float64()
	if f == 0 {
		return "0"
	}
	magnitude := min(math.Floor(math.Log10(math.Abs(f))), roundedDigits)
	places := max(roundedDigits-1-int(magnitude), 2)
	return strings.TrimSuffix(strings.TrimRight(x.FloatString(places), "0"), ".")
}

func truncate(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Quo(x.Num(), x.Denom())) }
func floor(x *big.Rat) *big.Rat    { return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())) }
func negate(x *big.Rat) *big.Rat   { return new(big.Rat).Neg(x) }
func ceil(x *big.Rat) *big.Rat     { return negate(floor(negate(x))) }

func calculate(operator string, x, y *big.Rat) *big.Rat {
	z := new(big.Rat)
	if y.Sign() == 0 && (operator == "/" || operator == "%") {
		fail("division by zero")
	}
	switch operator {
	case "+":
		z.Add(x, y)
	case "-":
		z.Sub(x, y)
	case "*":
		z.Mul(x, y)
	case "/":
		z.Quo(x, y)
	case "%":
		z.Sub(x, z.Mul(y, truncate(z.Quo(x, y))))
	default:
		z = power(x, y)
	}
	return bounded(z)
}

// power is exact for a whole exponent, if the result is short enough.
func power(x, y *big.Rat) *big.Rat {
	n := new(big.Int).Abs(y.Num())
	if !y.IsInt() || x.Sign() == 0 || n.BitLen() > 16 || int(n.Int64())*max(x.Num().BitLen(), x.Denom().BitLen()) > maxBits {
		base, _ := x.Float64()
		exponent, _ := y.Float64()
		return fromFloat(math.Pow(base, exponent))
	}
	z := new(big.Rat).SetFrac(new(big.Int).Exp(x.Num(), n, nil), new(big.Int).Exp(x.Denom(), n, nil))
	if y.Sign() < 0 {
		z.Inv(z)
	}
	return z
}
