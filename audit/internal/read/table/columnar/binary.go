// Package columnar reads Parquet and Arrow files as tables, and writes columns in those formats and as JSON lines.
// Both readers widen a stretch of one field into a vector, which a filler converts into the wanted column.
package columnar

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/internal/fault"
)

// binaryFile is what the Parquet and Arrow tables have in common.
type binaryFile struct {
	file   *store.File
	format string
	Rows   int
	leaves []typedLeaf
	fields func() []table.Field
}

// open reads the file's metadata with load. The sample of its fields is taken on first use.
func (b *binaryFile) open(load func(*io.SectionReader) error, sample func([]table.Field)) error {
	b.fields = sync.OnceValue(func() []table.Field {
		fields := make([]table.Field, len(b.leaves))
		for i, l := range b.leaves {
			fields[i] = table.Field{Path: l.path, List: l.list, Timed: l.form == formInstant || l.form == formSpan, Opaque: l.form == formOpaque}
		}
		samples := b.file.Samples(func() (values [][]string) {
			sample(fields)
			for _, field := range fields {
				values = append(values, field.Sample)
			}
			return values
		})
		for i := range min(len(fields), len(samples)) {
			fields[i].Sample = slices.Clone(samples[i])
		}
		return fields
	})
	return b.with(func(file *io.SectionReader) error {
		return b.explain("", guarded(func() error { return load(file) }))
	})
}

// addRows counts the rows that the file claims. Up to the limit on rows any size will do, since a constant column
// takes next to no bytes.
func (b *binaryFile) addRows(n int64) error {
	switch {
	case n < 0:
		return errMalformed
	case n > max(plausibleCount(b.file.Size()), int64(b.file.Rows()))-int64(b.Rows):
		return b.file.TooManyRows(b.file.Path)
	}
	b.Rows += int(n)
	return nil
}

// Fields implements Table.
func (b *binaryFile) Fields() []table.Field { return b.fields() }

// Place implements Table.
func (b *binaryFile) Place(row int) fault.Place { return fault.Place{Path: b.file.Path, Row: row + 1} }

// with opens the file for the length of one call, since a Table is never closed.
func (b *binaryFile) with(use func(*io.SectionReader) error) error {
	blob, size, err := b.file.Random()
	if err != nil {
		return err
	}
	return errors.Join(use(io.NewSectionReader(blob, 0, size)), blob.Close())
}

// unsupportedError is a sound file that we can't read. It says the cause and the mend.
type unsupportedError string

func (e unsupportedError) Error() string { return string(e) }

// explain gives an error its place and its mend. column is empty when the error concerns the whole file.
func (b *binaryFile) explain(column string, err error) error {
	switch {
	case err == nil || errors.Is(err, store.ErrLimit):
		return err
	case errors.Is(err, errTooManyValues):
		return b.file.TooManyValues(b.file.Path)
	}
	if bad, ok := errors.AsType[*rowFault](err); ok {
		return table.FieldError(b.Place(bad.row), column, bad.cause)
	}
	if _, ok := errors.AsType[unsupportedError](err); !ok {
		err = fmt.Errorf("the %s file is cut off or damaged: %w. Copy or export it again.", b.format, err)
	}
	if column == "" {
		return fault.In(b.file.Path).Wrap(err)
	}
	return table.FieldError(fault.In(b.file.Path), column, err)
}

// plan finds each want's leaf, -1 for one with no values, and allocates the columns of the others.
func (b *binaryFile) plan(wants []table.Want) (*table.Rows, []int, error) {
	if b.Rows > b.file.Rows() {
		return nil, nil, b.file.TooManyRows(b.file.Path)
	}
	rows := &table.Rows{Count: b.Rows, Columns: make([]table.Column, len(wants))}
	leaves := make([]int, len(wants))
	for i, want := range wants {
		leaf, err := findLeaf(b.file.Path, b.leaves, want)
		if err != nil {
			return nil, nil, err
		}
		leaves[i] = leaf
		if leaf >= 0 {
			rows.Columns[i] = allocateColumn(want.Kind, b.Rows)
		}
	}
	return rows, leaves, nil
}

// finished drops the columns in which no row has a value.
func finished(rows *table.Rows, err error) (*table.Rows, error) {
	if err != nil {
		return nil, err
	}
	for i := range rows.Columns {
		if !holdsValue(&rows.Columns[i]) {
			rows.Columns[i] = table.Column{}
		}
	}
	return rows, nil
}
