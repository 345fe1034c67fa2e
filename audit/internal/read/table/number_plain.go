package table

import (
	"encoding/binary"
	"math/bits"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// Plain is a number as nearly every cell has it: digits with an optional fraction. The zero value is none.
type Plain struct {
	digits uint64
	// Whole and Fraction count the digits before and after the point.
	Whole, Fraction int
}

// Scan reads the plain number that text starts with, and returns its length: 0 when there is none.
func (n *Plain) Scan(text []byte) (size int) {
	n.Fraction = 0
	n.digits, size = scanDigits(text, 0, 0)
	n.Whole = size
	if size > 0 && size+1 < len(text) && text[size] == '.' && IsDigit(text[size+1]) {
		n.digits, size = scanDigits(text, size+1, n.digits)
		n.Fraction = size - n.Whole - 1
	}
	return size
}

// scanDigits appends the digits from an index on to a value, which may overflow, and returns where they end. It takes
// eight bytes at a time (Lemire, "Number parsing at a gigabyte per second").
func scanDigits(text []byte, at int, value uint64) (_ uint64, end int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	// A word may reach past the text into the rest of its buffer, but those bytes are not counted.
	for at+8 <= cap(text) {
		word := binary.LittleEndian.Uint64(text[at:at+8]) ^ '0'*ones
		count := min(bits.TrailingZeros64((word|(word+(0x80-10)*ones))&highs)/8, len(text)-at)
		if count == 0 {
			return value, at
		}
		word <<= (64 - 8*count) & 63
		word = (word*10 + word>>8) & 0x00FF00FF00FF00FF
		word = (word*100 + word>>16) & 0x0000FFFF0000FFFF
		value, at = value*powersOfTen[count]+(word*10000+word>>32)&0xFFFFFFFF, at+count
		if count < 8 {
			return value, at
		}
	}
	for ; at < len(text) && IsDigit(text[at]); at++ {
		value = value*10 + uint64(text[at]-'0')
	}
	return value, at
}

// Scaled is the number times 10 to the power of shift. It reports false where that needs rounding, or may not fit.
func (n Plain) Scaled(shift int) (uint64, bool) {
	if n.Whole == 0 || shift < n.Fraction || n.Whole+shift >= len(powersOfTen) {
		return 0, false
	}
	return n.digits * powersOfTen[shift-n.Fraction], true
}

// ParsePlain is none unless the whole text is a plain number.
func ParsePlain(text []byte) (n Plain) {
	if n.Scan(text) < len(text) {
		return Plain{}
	}
	return n
}

// ShiftOf returns the power of ten that a unit is, or -1.
func ShiftOf(unit trace.Nanos) int {
	switch unit {
	case trace.Second:
		return 9
	case trace.Millisecond:
		return 6
	case trace.Microsecond:
		return 3
	case 1:
		return 0
	default:
		return -1
	}
}
