package table

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/fault"
)

// FieldError puts the place and the field's name in front of a parser's error.
func FieldError(place fault.Place, field string, err error) error {
	return place.Errorf("%s: %w", field, err)
}

// BadCell quotes only a harmless value, since any other may be a prompt or a key in the wrong column.
func BadCell(text []byte, complaint string) error {
	if !redact.Quotable(text) {
		return fmt.Errorf("a text of %d bytes %s", len(text), complaint)
	}
	return fmt.Errorf("%q %s", text, complaint)
}

// Trim is bytes.TrimSpace, but faster where there is nothing to trim.
func Trim(text []byte) []byte {
	if IsTrimmed(text) {
		return text
	}
	return bytes.TrimSpace(text)
}

// IsTrimmed reports whether text starts and ends with a visible ASCII character.
func IsTrimmed(text []byte) bool {
	return len(text) > 0 && text[0]-'!' <= '~'-'!' && text[len(text)-1]-'!' <= '~'-'!'
}

// lower folds a short ASCII word into buffer. A longer text gives "?", which is no word.
func lower(buffer *[12]byte, text []byte) []byte {
	if len(text) > len(buffer) {
		return append(buffer[:0], '?')
	}
	for i, c := range text {
		if c-'A' < 26 {
			c |= 0x20
		}
		buffer[i] = c
	}
	return buffer[:len(text)]
}

// LongestNull is the length of the longest word for no value.
const LongestNull = len("-infinity")

// IsNull reports whether a cell says that it has no value.
func IsNull(text []byte) bool {
	// An id or a long word is told by its length, which is more regular than its last character.
	if n := len(text); n > LongestNull && IsTrimmed(text) || n > 0 && IsDigit(text[n-1]) {
		return false
	}
	var buffer [12]byte
	switch string(lower(&buffer, Trim(text))) {
	case "", "-", "null", "none", "nil", "<nil>", "nan", "-nan", "nat", "na", "<na>", "n/a", "#n/a", `\n`,
		"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity":
		return true
	}
	return false
}

func isInfinity(text []byte) bool {
	var buffer [12]byte
	word := string(bytes.TrimLeft(lower(&buffer, text), "+-"))
	return word == "inf" || word == "infinity"
}

// TimeIn reads a number in unit, or a date and time. Any other text gives NoTime.
func TimeIn(text string, unit trace.Nanos) trace.Nanos {
	var alone *TimeReader
	t, _ := alone.Parse([]byte(text), unit)
	return t
}

// ParseDuration reads a number in unit, or text with its own unit such as "12ms". A word for null gives NoTime.
func ParseDuration(text []byte, unit trace.Nanos) (trace.Nanos, error) {
	return ParseNanos(text, unit, parseElapsed)
}

// ParseNanos reads the forms that times and durations share, and leaves any other text to otherwise.
func ParseNanos(text []byte, unit trace.Nanos, otherwise func([]byte) (trace.Nanos, error)) (trace.Nanos, error) {
	if v, ok := ParsePlain(text).Scaled(ShiftOf(unit)); ok && v <= uint64(trace.MaxTime) {
		return trace.Nanos(v), nil
	}
	text = Trim(text)
	if n, size := ScanNumber(text); size == len(text) {
		return numberNanos(n, text, unit)
	}
	if IsNull(text) {
		return trace.NoTime, nil
	}
	if t, ok := ScanUnits(text); ok {
		return bounded(t, text)
	}
	return otherwise(text)
}

func parseElapsed(text []byte) (trace.Nanos, error) {
	if t, ok := scanElapsed(text); ok {
		return bounded(t, text)
	}
	return trace.NoTime, BadCell(text, `is not a duration. Write a number, or one with a unit such as "12ms".`)
}

func numberNanos(n Number, text []byte, unit trace.Nanos) (trace.Nanos, error) {
	switch {
	case !n.is(finiteMark):
		return trace.NoTime, nil
	case unit <= 0:
		return trace.NoTime, BadCell(text, "is a number with no unit. Give the column's unit under columns in the config.")
	}
	return bounded(n.Nanos(unit), text)
}

// bounded takes NoTime as the mark of a value that didn't fit.
func bounded(t trace.Nanos, text []byte) (trace.Nanos, error) {
	if t > trace.MaxTime || t < -trace.MaxTime {
		return trace.NoTime, BadCell(text, "is out of range, over 146 years from zero. Check the value and the column's unit.")
	}
	return t, nil
}

// ParseCount reads a whole number. A word for null gives NoCount.
func ParseCount(text []byte) (trace.Count, error) {
	n, err := ParseNumber(text)
	if err == nil && !n.is(finiteMark) {
		return trace.NoCount, nil
	}
	v, ok := n.Int()
	if !ok || v > math.MaxInt32 || v < -math.MaxInt32 {
		return trace.NoCount, BadCell(text, "is not a count. Write a whole number below 2 billion, or leave it empty.")
	}
	return trace.Count(v), nil
}

// FlagIn reads a boolean as programs, databases and the spreadsheets of several languages write it. Any other text
// gives NoFlag.
func FlagIn(text []byte) trace.Flag {
	var buffer [12]byte
	switch string(lower(&buffer, Trim(text))) {
	case "true", "t", "yes", "y", "1", "1.0", "1,0", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "sant", "prawda":
		return trace.True
	case "false", "f", "no", "n", "0", "0.0", "0,0", "falsch", "faux", "falso", "onwaar", "falskt", "fałsz", "faŁsz":
		return trace.False
	}
	return trace.NoFlag
}

// ParseFlag is FlagIn with an error for a text that is neither a boolean nor a word for null.
func ParseFlag(text []byte) (trace.Flag, error) {
	flag := FlagIn(text)
	if flag != trace.NoFlag || IsNull(text) {
		return flag, nil
	}
	return trace.NoFlag, BadCell(text, "is not a boolean. Write true or false, or leave it empty.")
}

var totalLabel = regexp.MustCompile(`(?i)^((grand |sub[ -]?)?totals?|sum|summe|gesamt|average|avg|mean|median|geomean):?$`)

// IsTotalLabel reports whether a cell names a row that sums up the others. No label has a digit, which spares nearly
// every row the pattern.
func IsTotalLabel(cell string) bool {
	return cell != "" && !IsDigit(cell[len(cell)-1]) && !strings.ContainsAny(cell, "0123456789") && totalLabel.MatchString(cell)
}
