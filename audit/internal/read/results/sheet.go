package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/page"
	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/read/table/opener"
	"github.com/traceaudit/traceaudit/audit/internal/read/table/textfile"
	"github.com/traceaudit/traceaudit/audit/internal/read/table/xlsx"
	"github.com/traceaudit/traceaudit/audit/internal/read/tidy"
	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/internal/fault"
	"github.com/traceaudit/traceaudit/internal/units"
	"github.com/traceaudit/traceaudit/schema"
)

// sheet is a table as text, with a row for each run.
type sheet struct {
	path    string
	columns []column
	rows    []row
	// section tells it from the other tables of its page.
	section, heading string
	damage           error
	mapping          map[string]schema.Column
	// fileMark is the decimal mark that a delimited file shows as a whole.
	fileMark units.Mark
	// typed is true for JSON, Parquet and Arrow, whose numbers have no thousands marks.
	typed bool
}

func (s sheet) figureColumns() (n int) {
	for _, c := range s.columns {
		if c.role == figure {
			n++
		}
	}
	return n
}

type row struct {
	place fault.Place
	cells []string
	// lines has the line of each cell.
	lines []int
}

func sheetOf(path string, t tidy.Table, placeOf func(line int) fault.Place) sheet {
	s := sheet{path: path}
	for _, header := range t.Headers {
		s.columns = append(s.columns, meaningOf(header))
	}
	for _, from := range t.Rows {
		r := row{place: placeOf(from.Line)}
		for _, cell := range from.Cells {
			r.cells, r.lines = append(r.cells, cell.Value), append(r.lines, placeOf(max(cell.Line, 1)).Line)
		}
		s.rows = append(s.rows, r)
	}
	return s
}

// readSheets reads the tables of a workbook or a page, or the one table of any other file.
func readSheets(f *store.File) ([]sheet, error) {
	switch {
	case xlsx.Named(f.Path):
		tables, err := xlsx.Read(f)
		return sheetsOf(f, &page.Page{Tables: tables}), err
	case page.KindOf(f.Path) == page.NoPage:
		return readContainer(f)
	}
	p, err := page.Read(f)
	switch {
	case err != nil:
		return nil, err
	case len(p.Tables) == 0 && !IsDocument(f.Path): // Plain text may be delimited.
		return readContainer(f)
	}
	return sheetsOf(f, p), nil
}

func sheetsOf(f *store.File, p *page.Page) (sheets []sheet) {
	for _, t := range tidy.OfPage(p) {
		s := sheetOf(f.Path, t.Table, func(line int) fault.Place { return fault.At(f.Path, line) })
		s.damage, s.section = t.Damage, fmt.Sprintf("(line %d)", t.Line)
		if n := len(t.Headings); n > 0 {
			s.heading = redact.Text(t.Headings[n-1])
			s.section = s.heading + " " + s.section
		}
		sheets = append(sheets, s)
	}
	return sheets
}

// columnsOf reads only the header of a file that is one table.
func columnsOf(f *store.File) (columns []column) {
	if t, err := opener.Open(f, 1); err == nil {
		for _, header := range headersOf(t.Fields()) {
			columns = append(columns, meaningOf(header))
		}
	}
	return columns
}

// headersOf leaves out the lists.
func headersOf(fields []table.Field) (headers []string) {
	for _, field := range fields {
		if !field.List {
			headers = append(headers, strings.TrimSpace(field.Path+" "+field.Unit))
		}
	}
	return headers
}

// AsPage gives the tables of a page, a workbook or any other table as they stand, with the lines of the file.
func AsPage(f *store.File) (*page.Page, error) {
	switch {
	case xlsx.Named(f.Path):
		tables, err := xlsx.Read(f)
		return &page.Page{Tables: tables}, err
	case page.KindOf(f.Path) != page.NoPage:
		return page.Read(f)
	}
	t, grid, err := readGrid(f)
	if err != nil {
		return nil, err
	}
	grid.Header.Line = 1
	for i := range grid.Rows {
		grid.Rows[i].Line = cmp.Or(t.Place(i).Line, i+1)
	}
	return &page.Page{Tables: []page.Table{grid}}, nil
}

// readGrid reads a file that is one table. Its rows are numbered from 1.
func readGrid(f *store.File) (table.Table, page.Table, error) {
	t, err := opener.Open(f, 1)
	if err != nil {
		return nil, page.Table{}, err
	}
	fields, doubled := withoutDoubles(f, t)
	t, rows, err := readTexts(f, fields)
	if err == nil && len(rows.Late) > 0 {
		fields = slices.Concat(fields, rows.Late)
		t, rows, err = readTexts(f, fields)
	}
	if err != nil {
		return nil, page.Table{}, err
	}
	headers := headersOf(fields)
	grid := page.Table{Header: page.Row{Cells: slices.Concat(headers, doubled)}}
	for i := range rows.Count {
		r := page.Row{Line: i + 1} // Not every container has lines.
		for k := range headers {
			r.Cells = append(r.Cells, strings.TrimSpace(string(rows.Columns[k].Texts.At(i))))
		}
		r.Cells = append(r.Cells, make([]string, len(doubled))...)
		grid.Rows = append(grid.Rows, r)
	}
	return t, grid, nil
}

func readContainer(f *store.File) ([]sheet, error) {
	t, grid, err := readGrid(f)
	if err != nil {
		return nil, err
	}
	s := sheetOf(f.Path, tidy.Of(grid, nil), func(number int) fault.Place { return t.Place(number - 1) })
	mark, delimited := textfile.DecimalMark(t)
	s.fileMark, s.typed = mark, !delimited
	return []sheet{s}, nil
}

// readTexts reads every field but the lists.
func readTexts(f *store.File, fields []table.Field) (table.Table, *table.Rows, error) {
	t, err := opener.Open(page.ForColumns(f, len(fields)), 1)
	if err != nil {
		return nil, nil, err
	}
	var wants []table.Want
	for _, field := range fields {
		if !field.List {
			wants = append(wants, table.Want{Path: field.Path, Kind: table.Text})
		}
	}
	rows, err := t.Read(wants)
	return t, rows, err
}
