package table

import (
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/lazy"
)

// decimalMark is what a delimited file puts before a fraction. It settles whether "1,234" is near one or a thousand.
type decimalMark uint8

const (
	unknownMark decimalMark = iota
	pointMark
	commaMark
	likelyCommaMark // no number shows it, but the delimiter is a semicolon
)

func (m decimalMark) favoursCommas() bool { return m == commaMark || m == likelyCommaMark }

var (
	// The two ways to read a number, each with optional groups of thousands.
	pointStyle = lazy.Regexp(`^[-+]?([1-9]\d{0,2}([,'’ \x{a0}\x{202f}]\d{3})+|\d+)(\.\d+)?([eE][-+]?\d+)?$`)
	commaStyle = lazy.Regexp(`^[-+]?([1-9]\d{0,2}([.'’ \x{a0}\x{202f}]\d{3})+|\d*)(,\d+)?([eE][-+]?\d+)?$`)

	fromPointStyle = strings.NewReplacer(",", "", "'", "", "’", "", " ", "", "\u00a0", "", "\u202f", "")
	fromCommaStyle = strings.NewReplacer(",", ".", ".", "", "'", "", "’", "", " ", "", "\u00a0", "", "\u202f", "")
)

// detectMark goes by the numbers that can be read only one way. With none, a semicolon implies decimal commas.
func detectMark(rows []headRow, delimiter rune) decimalMark {
	var points, commas bool
	for _, row := range rows {
		for _, cell := range row.cells {
			if !points && strings.Contains(cell, ".") {
				points = pointStyle().MatchString(cell) && !commaStyle().MatchString(cell)
			}
			if !commas && strings.Contains(cell, ",") {
				commas = commaStyle().MatchString(cell) && !pointStyle().MatchString(cell)
			}
		}
	}
	switch {
	case points && !commas:
		return pointMark
	case commas && !points:
		return commaMark
	case !points && delimiter == ';':
		return likelyCommaMark
	}
	return unknownMark
}

// plain rewrites a number with a decimal point and no groups, and leaves other text as it is.
// whole says that the cell must be a whole number.
func (m decimalMark) plain(cell string, whole bool) (string, error) {
	// The usual cells are settled without a regular expression.
	if digits := strings.TrimLeft(cell, "+-.,"); digits == "" || !isDigit(digits[0]) {
		return cell, nil
	}
	pointed := cell
	if m.favoursCommas() {
		pointed = strings.Replace(cell, ",", ".", 1)
	}
	doubtful := strings.Contains(cell, ".") && (m == commaMark || whole && m == likelyCommaMark)
	if _, size := scanNumber([]byte(pointed)); size == len(pointed) && !doubtful {
		return pointed, nil
	}
	return m.regroup(cell, whole)
}

func (m decimalMark) regroup(cell string, whole bool) (string, error) {
	asPoint, asComma := pointStyle().MatchString(cell), commaStyle().MatchString(cell)
	if asPoint && asComma {
		switch hasComma := strings.Contains(cell, ","); {
		case !hasComma && !strings.Contains(cell, "."):
		case m == pointMark:
			asComma = false
		case m != unknownMark && (hasComma || whole):
		case whole && !strings.HasSuffix(cell, "000"):
			asComma = false
		default:
			return "", badCell([]byte(cell), "is ambiguous: its mark may be for decimals or for thousands. "+
				"Save the file with decimal points and no thousands separators.")
		}
	}
	switch {
	case asComma:
		return fromCommaStyle.Replace(cell), nil
	case asPoint:
		return fromPointStyle.Replace(cell), nil
	case m.favoursCommas() && strings.Count(cell, ",") == 1 && !strings.Contains(cell, "."): // as in "1,5 ms"
		if _, ok := scanUnits([]byte(strings.Replace(cell, ",", ".", 1))); ok {
			return strings.Replace(cell, ",", ".", 1), nil
		}
	}
	return cell, nil
}
