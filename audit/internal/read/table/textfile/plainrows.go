package textfile

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/traceaudit/traceaudit/audit/internal/read/table"
)

// readPlain is the short way through delimited text as programs write it: each row is one whole line, and no cell needs
// its quotes. It takes the lines side by side, and gives up at any other row and at any fault.
func (t *delimitedTable) readPlain(wants []table.Want, sources []int) (*assembly, error) {
	all := NewAssembly(wants)
	p := pass[*plainRows]{
		file:       t.file,
		newDecoder: func() *plainRows { return &plainRows{Batch: NewBatch(wants), table: t, sources: sources} },
		join: func(rows *plainRows, used int, end error) error {
			all.expect(rows.Batch, used, t.file.Size())
			if err := all.add(rows.Batch, t.file); err != nil {
				return err
			}
			return end
		},
	}
	return all, p.overLines(t.jobs)
}

// plainRows decodes chunks of delimited lines into a batch.
type plainRows struct {
	*Batch
	table   *delimitedTable
	sources []int
	cells   [][]byte
	scratch []byte
}

func (p *plainRows) decode(c *chunk) error {
	p.reset()
	if !utf8.Valid(c.text) || bytes.Count(c.text, []byte("\r")) != bytes.Count(c.text, []byte("\r\n")) {
		return errUnusual
	}
	quoted, longest := bytes.IndexByte(c.text, '"') >= 0, p.table.file.Line()
	for line, rest := c.first, c.text; len(rest) > 0; line++ {
		end := bytes.IndexByte(rest, '\n')
		if end < 0 || end >= longest {
			return errUnusual
		}
		row := bytes.TrimSuffix(rest[:end], []byte("\r"))
		rest = rest[end+1:]
		if line <= p.table.dialect.headerLine || len(row) == 0 {
			continue
		}
		p.split(row)
		if quoted && !p.unquote() || !p.isRecord() {
			return errUnusual
		}
		if err := p.addRecord(line); err != nil {
			return err
		}
	}
	return nil
}

func (p *plainRows) split(row []byte) {
	cells, delimiter := p.cells[:0], byte(p.table.dialect.delimiter)
	for end := bytes.IndexByte(row, delimiter); end >= 0; end = bytes.IndexByte(row, delimiter) {
		cells, row = append(cells, row[:end]), row[end+1:]
	}
	cells = append(cells, row)
	p.cells = cells
}

// unquote takes the quotes from around the cells. It reports false where one stands anywhere else.
func (p *plainRows) unquote() bool {
	for i, cell := range p.cells {
		if n := len(cell); n >= 2 && cell[0] == '"' && cell[n-1] == '"' {
			p.cells[i] = cell[1 : n-1]
		}
		if bytes.IndexByte(p.cells[i], '"') >= 0 {
			return false
		}
	}
	return true
}

// isRecord is false for whatever may be a blank row, a comment, a total, or the header of a file that was joined on.
func (p *plainRows) isRecord() bool {
	header, first := p.table.dialect.header, table.Trim(p.cells[0])
	switch {
	case len(p.cells) != len(header):
		return false
	case len(first) == 0:
		return header[0] != "" && slices.ContainsFunc(p.cells, func(cell []byte) bool { return len(table.Trim(cell)) > 0 })
	case first[0] == '#', first[0] == '`', bytes.HasPrefix(first, []byte("\ufeff")), bytes.EqualFold(first, []byte(header[0])):
		return false
	}
	return slices.ContainsFunc(first, table.IsDigit) || !table.IsTotalLabel(string(first))
}

func (p *plainRows) addRecord(line int) (err error) {
	p.AddRow(line)
	for column, source := range p.sources {
		if source < 0 || len(p.cells[source]) == 0 {
			continue
		}
		cell, mark := p.cells[source], p.table.dialect.markOf(source)
		switch kind := p.wants[column].Kind; {
		case kind == table.Text || kind == table.Word:
			err = p.Set(column, table.Trim(cell))
		case mark.FavoursCommas() || !p.setPlain(column, table.ParsePlain(cell)):
			err = p.setCell(mark, column, string(table.Trim(cell)), &p.scratch)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
