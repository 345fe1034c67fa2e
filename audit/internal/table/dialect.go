package table

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/store"
)

// dialect is how a delimited file was saved.
type dialect struct {
	delimiter rune
	// declared is true when the first line names the delimiter, as Excel's "sep=;" does.
	declared bool
	mark     decimalMark
	// header is nil when the text isn't a table.
	header     []string
	headerLine int
	// width is how many cells most rows have.
	width int
}

// delimiters stand in the order that breaks a tie. The comma is last, since it also occurs in numbers and lists.
const delimiters = "\t;|,"

var sepLine = regexp.MustCompile(`^(?i)"?sep=([\t;|,:^~])"?[\t;|,]*[\r\n]`)

type headRow struct {
	cells []string
	line  int
}

func detectDialect(head []byte) dialect {
	if end := bytes.LastIndexAny(head, "\r\n"); len(head) == store.HeadSize && end > 0 {
		head = head[:end]
	}
	d, candidates := dialect{delimiter: ','}, delimiters
	if match := sepLine.FindSubmatch(head); match != nil {
		d.delimiter, d.declared, candidates = rune(match[1][0]), true, string(match[1])
	}
	var rows []headRow
	best := 0
	for _, delimiter := range candidates {
		if !bytes.ContainsRune(head, delimiter) {
			continue
		}
		parsed := headRows(head, delimiter, d.declared)
		if width, agree := usualWidth(parsed, func(cells []string) int { return len(cells) }); agree > best {
			d.delimiter, d.width, rows, best = delimiter, width, parsed, agree
		}
	}
	if single := headRows(head, ';', d.declared); isOneColumn(single) && (best == 0 || d.delimiter == ',') {
		d.delimiter, d.width, rows = ';', 1, single
		d.setHeader(rows[0])
	} else if row, ok := findHeader(rows); ok {
		d.setHeader(row)
	}
	d.mark = detectMark(rows, d.delimiter)
	return d
}

func (d *dialect) setHeader(row headRow) {
	d.header, d.headerLine = slices.Clone(row.cells), row.line
	d.header[0] = strings.TrimPrefix(d.header[0], "# ")
}

func headRows(head []byte, delimiter rune, declared bool) []headRow {
	var rows []headRow
	for r := newRecords("", bytes.NewReader(head), delimiter); ; {
		cells, err := r.next()
		switch {
		case errors.Is(err, errQuote), err == nil && declared && r.line == 1:
		case err != nil:
			return rows
		default:
			rows = append(rows, headRow{slices.Clone(cells), r.line})
		}
	}
}

// usualWidth returns the most frequent width over 1, the larger in a tie, and how many rows have it.
func usualWidth(rows []headRow, widthOf func([]string) int) (width, agree int) {
	counts := map[int]int{}
	for _, row := range rows {
		w := widthOf(row.cells)
		if w < 2 {
			continue
		}
		if !isComment(row.cells) || width == 0 {
			counts[w]++
		}
		if counts[w] > agree || counts[w] == agree && w > width {
			width, agree = w, counts[w]
		}
	}
	return width, agree
}

// findHeader returns the first row that is as wide as the data and mostly filled, which a title seldom is.
func findHeader(rows []headRow) (headRow, bool) {
	width, agree := usualWidth(rows, func(cells []string) int { return len(cells) })
	used, _ := usualWidth(rows, func(cells []string) int { return len(withoutEmptyEnd(cells)) })
	var wide []headRow
	for _, row := range rows {
		filled := len(slices.DeleteFunc(slices.Clone(row.cells), func(cell string) bool { return cell == "" }))
		// A row of data may be the one that is too long, so a name-like row that is one cell short counts too.
		short := len(rows) == 2 && len(row.cells) > 1 && len(row.cells) == width-1
		if (len(withoutEmptyEnd(row.cells)) >= used || short) && filled*2 >= used {
			wide = append(wide, row)
		}
	}
	for len(wide) > 1 && !slices.ContainsFunc(wide[1].cells, isValue) &&
		(isComment(wide[0].cells) || len(wide[0].cells) != width && len(wide[1].cells) == width) {
		wide = wide[1:]
	}
	if used == 0 || len(wide) == 0 {
		return headRow{}, false
	}
	// In prose and logs, few lines agree on their number of commas.
	below := len(rows) - slices.IndexFunc(rows, func(row headRow) bool { return row.line == wide[0].line })
	return wide[0], agree*3 >= below
}

// isValue reports whether a cell starts as a number or a date does.
func isValue(cell string) bool {
	cell = strings.TrimLeft(cell, "+-.")
	return cell != "" && isDigit(cell[0])
}

var commaNumber = regexp.MustCompile(`^-?\d+,\d+$`)

// isOneColumn knows a list of times, with or without a name on top. Only under a name is a comma a decimal mark.
func isOneColumn(rows []headRow) bool {
	if len(rows) < 2 || len(rows[0].cells) > 1 || strings.ContainsAny(rows[0].cells[0], delimiters) {
		return false
	}
	return !slices.ContainsFunc(rows[1:], func(row headRow) bool {
		_, err := ParseTime(row.cells[0], 1)
		return len(row.cells) > 1 || err != nil && !commaNumber.MatchString(row.cells[0])
	})
}
