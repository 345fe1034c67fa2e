package table

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// Number is a decimal number, kept to 19 significant digits in 12 bytes. The zero value is absent.
type Number struct {
	high, low uint32 // the digits, in halves so that a slice needs no padding
	exponent  int16
	marks     numberMarks
}

// numberMarks share a byte, since the compiler keeps a struct in registers only up to four fields.
type numberMarks uint8

const (
	finiteMark numberMarks = 1 << iota
	infiniteMark
	negativeMark
)

func (n Number) is(marks numberMarks) bool { return n.marks&marks != 0 }

// maxExponent lies beyond the range of a float64.
const maxExponent = 9999

var powersOfTen = [...]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

func (n Number) digits() uint64 { return uint64(n.high)<<32 | uint64(n.low) }

// Float returns the value, which may be infinite. It reports false when there is none.
func (n Number) Float() (float64, bool) {
	var v float64
	switch digits := n.digits(); {
	case !n.is(finiteMark | infiniteMark):
		return 0, false
	case n.is(infiniteMark):
		v = math.Inf(1)
	case digits < 1<<53 && n.exponent <= 0 && int(-n.exponent) < len(powersOfTen):
		v = float64(digits) / float64(powersOfTen[-n.exponent]) // Both are exact, so this rounds once.
	default:
		text := append(strconv.AppendUint(make([]byte, 0, 32), digits, 10), 'e')
		v, _ = strconv.ParseFloat(string(strconv.AppendInt(text, int64(n.exponent), 10)), 64) // Inf past the range
	}
	if n.is(negativeMark) {
		v = -v
	}
	return v, true
}

// Int returns a whole number, also one written as 12.0 or 1e3. It reports false for any other.
func (n Number) Int() (int64, bool) {
	if v, exact, ok := n.scale(1); ok && exact {
		return v, true
	}
	return 0, false
}

// Nanos returns the number times unit, or NoTime when it is absent or lies beyond MaxTime.
func (n Number) Nanos(unit trace.Nanos) trace.Nanos {
	v, _, ok := n.scale(uint64(unit))
	if t := trace.Nanos(v); ok && t <= trace.MaxTime && t >= -trace.MaxTime {
		return t
	}
	return trace.NoTime
}

// scale returns the number times factor, rounded to the nearest integer, if that fits an int64.
func (n Number) scale(factor uint64) (v int64, exact, ok bool) {
	if !n.is(finiteMark) {
		return 0, false, false
	}
	high, low := bits.Mul64(n.digits(), factor)
	for e := n.exponent; e > 0 && high == 0 && low != 0; e-- {
		high, low = bits.Mul64(low, 10)
	}
	exact, up := true, false
	for e := int(-n.exponent); e > 0; e -= len(powersOfTen) - 1 {
		divisor := powersOfTen[min(e, len(powersOfTen)-1)]
		var rest uint64
		if high == 0 {
			low, rest = low/divisor, low%divisor
		} else {
			low, rest = bits.Div64(high%divisor, low, divisor)
			high /= divisor
		}
		exact, up = exact && rest == 0, rest >= divisor/2
	}
	if high != 0 || low > math.MaxInt64 || up && low == math.MaxInt64 {
		return 0, false, false
	}
	v = int64(low)
	if up {
		v++
	}
	if n.is(negativeMark) {
		v = -v
	}
	return v, exact, true
}

// ParseNumber reads a cell. A word for null gives an absent Number, and one for infinity an infinite one.
func ParseNumber(text []byte) (Number, error) {
	text = Trim(text)
	if n, size := ScanNumber(text); size == len(text) {
		return n, nil
	}
	switch {
	case isInfinity(text):
		return Number{marks: infiniteMark | signOf(text)}, nil
	case IsNull(text):
		return Number{}, nil
	}
	return Number{}, BadCell(text, "is not a number. Write digits with a decimal point, or leave it empty.")
}

// NumberIn reads a text that need not be a number. Any other is absent.
func NumberIn(text string) Number {
	n, _ := ParseNumber([]byte(text))
	return n
}

// ScanNumber reads the number that text starts with, and returns its length: 0 when there is none.
func ScanNumber(text []byte) (Number, int) {
	i := 0
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		i = 1
	}
	var digits uint64
	exponent, seen, point := 0, false, false
	for ; i < len(text); i++ {
		d := text[i] - '0'
		if d > 9 {
			if text[i] != '.' || point {
				break
			}
			point = true
			continue
		}
		seen = true
		if digits < 1e18 {
			digits = digits*10 + uint64(d)
		} else {
			exponent++
		}
		if point {
			exponent--
		}
	}
	if !seen {
		return Number{}, 0
	}
	if i < len(text) && text[i]|0x20 == 'e' {
		power, size := scanExponent(text[i:])
		exponent, i = exponent+power, i+size
	}
	exponent = max(min(exponent, maxExponent), -maxExponent)
	return Number{uint32(digits >> 32), uint32(digits), int16(exponent), finiteMark | signOf(text)}, i
}

func signOf(text []byte) numberMarks {
	if text[0] == '-' {
		return negativeMark
	}
	return 0
}

// scanExponent reads such as "e-07", and returns its length: 0 when no digit follows the letter.
func scanExponent(text []byte) (power, size int) {
	sign, first := 1, 1
	if len(text) > 1 && (text[1] == '-' || text[1] == '+') {
		first = 2
		if text[1] == '-' {
			sign = -1
		}
	}
	for i := first; i < len(text) && IsDigit(text[i]); i++ {
		power, size = min(power*10+int(text[i]-'0'), 100*maxExponent), i+1
	}
	return sign * power, size
}

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }
