package source

import (
	"fmt"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/store"
	"github.com/traceaudit/traceaudit/audit/internal/table"
)

// namedRow is a row of a delimited file, whose cells go by their header in lower case.
type namedRow struct {
	columns map[string]int
	cells   []string
	line    int
	// garbled is the first column that was read as a number and holds none.
	garbled string
}

// text returns the cell under the first of the names that the header has.
func (r *namedRow) text(names ...string) string {
	for _, name := range names {
		if i, ok := r.columns[name]; ok {
			return entry(r.cells, i)
		}
	}
	return ""
}

func (r *namedRow) number(names ...string) table.Number {
	n, err := table.ParseNumber([]byte(r.text(names...)))
	if err != nil && r.garbled == "" {
		r.garbled = names[0]
	}
	return n
}

// eachNamedRow yields the rows below the header. One that is short, or garbled where a number is read, is an error.
func eachNamedRow(file *store.File, head *table.Sniff, yield func(*namedRow) error) error {
	row, width := namedRow{columns: map[string]int{}}, 0
	return table.EachRow(file, func(cells []string, line int) error {
		if line == head.HeaderLine {
			for i, name := range cells {
				if name != "" {
					row.columns[strings.ToLower(name)], width = i, i+1
				}
			}
		}
		if line <= head.HeaderLine {
			return nil
		}
		if len(cells) < width || strings.Join(cells[width:], "") != "" {
			return fmt.Errorf("%s:%d: the row has %d cells, and the header %d. Ask for the whole file, as the tool wrote it.", file.Path, line, len(cells), width)
		}
		row.cells, row.line = cells, line
		err := yield(&row)
		if row.garbled != "" {
			return fmt.Errorf("%s:%d: the cell under %q is no number. Ask for the file as the tool wrote it.", file.Path, line, row.garbled)
		}
		return err
	})
}
