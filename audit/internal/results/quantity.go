package results

import (
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/lazy"
)

var (
	quantity       = lazy.Regexp(`^[$€]?\s*((?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)\s*(?:(?:±|\+/-)\s*[\d.,]+)?\s*([\pL%/ ]*)$`)
	grouped        = lazy.Regexp(`^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	pointNumber    = lazy.Regexp(`^\d*\.\d+`)
	groupedByPoint = whole(`[1-9]\d{0,2}\.\d{3}`)
)

// marks are the decimal marks that a table shows.
type marks struct {
	// points and commas come from the numbers that can be read only one way.
	points, commas bool
	// likelyPoints comes from one such as 1.450, where the point could also part thousands.
	likelyPoints bool
}

// pointsOnly serves where all that matters is whether a cell holds a number.
var pointsOnly = marks{points: true}

func (m *marks) see(cell string) {
	parts := quantity().FindStringSubmatch(cell)
	switch {
	case parts == nil:
	case groupedByPoint().MatchString(parts[1]):
		m.likelyPoints = true
	case pointNumber().MatchString(parts[1]):
		m.points = true
	case hasDecimalComma(parts[1]):
		m.commas = true
	}
}

func hasDecimalComma(number string) bool {
	return strings.Count(number, ",") == 1 && !grouped().MatchString(number)
}

// readQuantity reads a number with its unit, if it has one. "1,234" is read only in a table with decimal points, and
// "1.234" only in one without decimal commas.
func readQuantity(cell string, m marks) (value float64, u unit, ok bool) {
	parts := quantity().FindStringSubmatch(cell)
	if parts == nil || m.commas && groupedByPoint().MatchString(parts[1]) {
		return 0, u, false
	}
	number, decimalPoints := parts[1], m.points || m.likelyPoints && !m.commas
	switch {
	case grouped().MatchString(number) && (decimalPoints || strings.Count(number, ",") > 1 || strings.Contains(number, ".")):
		number = strings.ReplaceAll(number, ",", "")
	case hasDecimalComma(number) && !decimalPoints:
		number = strings.Replace(number, ",", ".", 1)
	}
	rest, u := cutUnit(wordsOf(parts[2]))
	value, err := strconv.ParseFloat(number, 64)
	const largest = 1e18 // no sum or ratio of such values overflows
	return value, u, err == nil && rest == "" && value <= largest && (value == 0 || value >= 1/largest)
}
