package textfile

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/internal/fault"
	"github.com/traceaudit/traceaudit/internal/units"
	"github.com/traceaudit/traceaudit/internal/utf8text"
)

// delimitedTable reads CSV, TSV and their kin, under a header.
type delimitedTable struct {
	file    *store.File
	jobs    int
	dialect dialect
	fields  table.FieldSet
	lines   lineIndex
	// trimmed means that a row of units, and rows of totals, are no records.
	trimmed bool
	// openEnded means that a pass has found no line end after the last row.
	openEnded bool
	// hasUnits means that a row of units stands below the header.
	hasUnits bool
}

// OpenDelimited leaves a fault in the rows for Read, so that the caller can tell damaged evidence from other files.
func OpenDelimited(f *store.File, d dialect, trimmed bool, jobs int) table.Table {
	t := &delimitedTable{file: f, jobs: jobs, dialect: d, trimmed: trimmed}
	fields, rows, read := make([]table.Field, len(d.header)), 0, 0
	around, _ := t.eachRecord(func(cells []string, line int) error {
		for i := range min(len(cells), len(fields)) {
			describeCell(d.markOf(i), &fields[i], cells[i])
		}
		t.lines.note(rows, line)
		rows, read = rows+1, read+lengthOf(cells)
		if rows == table.SampleRows || read >= table.SampleText {
			return errStopped
		}
		return nil
	})
	t.hasUnits = around.units != nil
	for i, name := range d.header {
		if i < len(around.units) {
			fields[i].Unit = unitIn(around.units[i])
		}
		fields[i].Path = name
		if name != "" {
			t.fields.Add(fields[i])
		}
	}
	return t
}

// DecimalMark gives the mark of a delimited file. It reports false for a table whose numbers are typed.
func DecimalMark(t table.Table) (units.Mark, bool) {
	if delimited, ok := t.(*delimitedTable); ok {
		return delimited.dialect.mark, true
	}
	return units.UnknownMark, false
}

func describeCell(m units.Mark, field *table.Field, cell string) {
	if len(field.Sample) == table.SampleValues {
		return
	}
	if strings.HasPrefix(cell, "[") && strings.HasSuffix(cell, "]") {
		field.List = true
		_ = eachPlainEntry(m, cell, field.SampleEntry) // A list of other things than scalars has no sample.
		return
	}
	if plain, err := plainCell(m, cell, false); err == nil {
		cell = plain
	}
	field.AddSample([]byte(cell))
}

func (t *delimitedTable) Fields() []table.Field { return t.fields.List }

func (t *delimitedTable) Place(row int) fault.Place { return fault.At(t.file.Path, t.lines.line(row)) }

// eachRow yields the rows below the header, each with a cell for every name.
func (t *delimitedTable) eachRow(yield func(cells []string, line int) error) (err error) {
	header := t.dialect.header
	names := withoutEmptyEnd(header)
	t.openEnded, err = t.dialect.each(t.file, func(cells []string, line int) error {
		used := withoutEmptyEnd(cells)
		// A cell too many is taken for an empty column only where the file's rows end in one as a rule.
		fits := len(cells) >= len(names) && len(used) <= len(header) && len(cells) <= max(len(header), t.dialect.width)
		switch {
		case line <= t.dialect.headerLine, isComment(cells) && (!fits || len(used) == 1), repeats(used, names):
			return nil
		case !fits:
			return fault.At(t.file.Path, line).Errorf("the row has %d cells and the header %d", len(cells), len(header)).
				Mendf("Mend the row, or ask for the whole file.")
		}
		return yield(cells, line)
	})
	return err
}

// repeats knows the header of another file that was joined to this one.
func repeats(cells, names []string) bool {
	return slices.EqualFunc(cells, names, func(cell, name string) bool {
		return strings.EqualFold(strings.TrimPrefix(strings.TrimPrefix(cell, "\ufeff"), "# "), name)
	})
}

// lengthOf is about the bytes that a row took in its file.
func lengthOf(cells []string) int {
	n := len(cells)
	for _, cell := range cells {
		n += len(cell)
	}
	return n
}

func (t *delimitedTable) Read(wants []table.Want) (*table.Rows, error) {
	sources, err := t.sources(wants)
	if err != nil {
		return nil, err
	}
	if !t.hasUnits {
		if all, err := t.readPlain(wants, sources); err == nil {
			t.lines = all.lines
			return &all.Rows, nil
		}
	}
	return t.readAny(wants, sources)
}

func (t *delimitedTable) readAny(wants []table.Want, sources []int) (*table.Rows, error) {
	all, b := NewAssembly(wants), NewBatch(wants)
	var scratch []byte
	used := 0
	around, err := t.eachRecord(func(cells []string, line int) error {
		if used >= chunkSize {
			all.expect(b, used, t.file.Size())
			if err := all.add(b, t.file); err != nil {
				return err
			}
			b.reset()
			used = 0
		}
		used += lengthOf(cells)
		b.AddRow(line)
		for column, source := range sources {
			if source < 0 {
				continue
			}
			if err := b.setCell(t.dialect.markOf(source), column, cells[source], &scratch); err != nil {
				return table.FieldError(fault.At(t.file.Path, line), t.dialect.header[source], err)
			}
		}
		return nil
	})
	if err == nil {
		err = all.add(b, t.file)
	}
	if err != nil {
		return nil, err
	}
	t.lines, all.Totals = all.lines, around.totals
	for column, source := range sources {
		kind := wants[column].Kind
		if t.openEnded && source == len(t.dialect.header)-1 && (kind == table.Time || kind == table.Duration || kind == table.Count) {
			all.MayBeCut = wants[column].Path
		}
	}
	return &all.Rows, nil
}

// sources returns the cell that each want takes: -1 for none.
func (t *delimitedTable) sources(wants []table.Want) ([]int, error) {
	sources := slices.Repeat([]int{-1}, len(wants))
	for i, name := range withoutEmptyEnd(t.dialect.header) {
		for _, column := range table.Wanting(wants, name) {
			if path := wants[column].Path; path != name && t.fields.Has(path) {
				continue
			}
			if !utf8.ValidString(name) {
				return nil, fault.At(t.file.Path, t.dialect.headerLine).Wrap(utf8text.ErrEncoding)
			}
			if sources[column] >= 0 {
				return nil, fault.At(t.file.Path, t.dialect.headerLine).Wrap(table.BadCell([]byte(name), "names two columns. Keep one of them."))
			}
			sources[column] = i
		}
	}
	return sources, nil
}

func (b *Batch) setCell(m units.Mark, column int, cell string, scratch *[]byte) (err error) {
	if !utf8.ValidString(cell) {
		return utf8text.ErrEncoding
	}
	switch kind := b.wants[column].Kind; kind {
	case table.Durations:
		return eachPlainEntry(m, cell, func(entry []byte) error { return b.Set(column, entry) })
	case table.Time, table.Duration, table.Count, table.Flag:
		*scratch = append((*scratch)[:0], cell...)
		if !m.FavoursCommas() && b.setPlain(column, table.ParsePlain(*scratch)) {
			return nil
		}
		cell, err = plainCell(m, cell, kind == table.Count)
		if err != nil {
			return err
		}
	case table.Text, table.Word:
	}
	*scratch = append((*scratch)[:0], cell...)
	return b.Set(column, *scratch)
}
