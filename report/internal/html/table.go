package html

import (
	"slices"

	"github.com/traceaudit/traceaudit/report/internal/chart"
	"github.com/traceaudit/traceaudit/report/internal/view"
)

// longestList bounds each list on a page, and so the page's size.
const longestList = 200

// wholeTable lays out a grid. The columns headed "status" and "evidence" hold words of judgement.
func wholeTable(name, class string, g view.Grid) *chart.Table {
	table := &chart.Table{Name: name, Class: class}
	for i, text := range g.Header {
		table.Header = append(table.Header, chart.Cell{Text: text, Class: view.When(g.Numeric[i], "n")})
	}
	for _, row := range g.Rows {
		cells := slices.Clone(table.Header)
		for i, text := range row {
			cells[i].Text = text
			if g.Header[i] == "status" || g.Header[i] == "evidence" {
				cells[i].Class = "mark " + text
			}
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}

// tableOf lays out the first rows of a grid, and is nil without any.
func tableOf(name, class string, g view.Grid) *chart.Table {
	if len(g.Rows) == 0 {
		return nil
	}
	rows := view.FirstOf(g.Rows, longestList)
	g.Rows = rows.Items
	table := wholeTable(name, class, g)
	table.Note = rows.Note
	return table
}

// cellUnder finds a row's cell by the heading of its column, which the table must have.
func cellUnder(heading string, table *chart.Table, row []chart.Cell) *chart.Cell {
	return &row[slices.IndexFunc(table.Header, func(c chart.Cell) bool { return c.Text == heading })]
}

// narrowTables cuts a grid into tables that fit a sheet of paper. Each repeats the first column, which names the rows.
func narrowTables(name string, g view.Grid) (tables []*chart.Table) {
	const mostColumns = 9
	whole := tableOf(name, "", g)
	if whole == nil {
		return nil
	}
	columns := len(whole.Header) - 1
	parts := (columns + mostColumns - 1) / mostColumns
	for part := range parts {
		cut := func(row []chart.Cell) []chart.Cell {
			return slices.Concat(row[:1], row[1+part*columns/parts:1+(part+1)*columns/parts])
		}
		tables = append(tables, &chart.Table{Name: name, Header: cut(whole.Header), Rows: view.Each(whole.Rows, cut), Note: whole.Note})
	}
	return tables
}
