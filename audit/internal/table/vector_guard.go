package table

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/traceaudit/traceaudit/audit/internal/store"
)

// A binary file states its own counts and lengths, and the libraries allocate what it states. These bounds tie each
// claim to the bytes that are really there, with room for compression far better than a measured trace allows.

// maxSchemaDepth is the nesting that Arrow's own readers accept.
const maxSchemaDepth = 64

// plausibleCount bounds the rows or values that so many stored bytes can hold.
func plausibleCount(stored int64) int64 { return min(1<<22+64*stored, math.MaxInt32) }

// plausibleSize bounds what so many stored bytes can expand to.
func plausibleSize(stored int64) int64 { return max(stored, min(1<<26+1024*stored, math.MaxInt32)) }

var (
	errEndsEarly  = errors.New("it ends early")
	errOverclaims = errors.New("it claims more data than its size can hold")
	errMalformed  = errors.New("its structure is malformed")
)

// guarded turns a panic into an error. Both libraries panic on malformed input, and so does any index that a
// damaged file puts out of range.
func guarded(decode func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = errMalformed
			if e, ok := cause.(error); ok && errors.Is(e, errOverclaims) {
				err = errOverclaims
			}
		}
	}()
	return decode()
}

// binaryFile is what the Parquet and Arrow tables have in common.
type binaryFile struct {
	file   *store.File
	format string
	rows   int
	leaves []typedLeaf
}

// Place implements Table.
func (b *binaryFile) Place(row int) string { return fmt.Sprintf("%s: row %d", b.file.Path, row+1) }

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
	if err == nil {
		return nil
	}
	if errors.Is(err, errTooManyValues) {
		return b.file.TooManyValues(b.file.Path)
	}
	if fault, ok := errors.AsType[*rowFault](err); ok {
		return fieldError(b.Place(fault.row), column, fault.cause)
	}
	place := b.file.Path
	if column != "" {
		place += ": " + column
	}
	if _, ok := errors.AsType[unsupportedError](err); ok {
		return fmt.Errorf("%s: %w", place, err)
	}
	return fmt.Errorf("%s: the %s file is cut off or damaged: %w. Copy or export it again.", place, b.format, err)
}

// plan finds each want's leaf, -1 for one with no values, and allocates the columns of the others.
func (b *binaryFile) plan(wants []Want) (*Rows, []int, error) {
	if b.rows > b.file.Rows() {
		return nil, nil, b.file.TooManyRows(b.file.Path)
	}
	rows := &Rows{Count: b.rows, Columns: make([]Column, len(wants))}
	leaves := make([]int, len(wants))
	for i, want := range wants {
		leaf, err := findLeaf(b.file.Path, b.leaves, want)
		if err != nil {
			return nil, nil, err
		}
		if leaves[i] = leaf; leaf >= 0 {
			rows.Columns[i] = allocateColumn(want.Kind, b.rows)
		}
	}
	return rows, leaves, nil
}

func dropEmptyColumns(rows *Rows) *Rows {
	for i := range rows.Columns {
		if !holdsValue(&rows.Columns[i]) {
			rows.Columns[i] = Column{}
		}
	}
	return rows
}

// readRange reads n bytes into the memory of buffer, once it is sure that the file has them.
func readRange(file *io.SectionReader, buffer []byte, offset, n int64) ([]byte, error) {
	if offset < 0 || n < 0 || n > file.Size()-offset {
		return nil, errEndsEarly
	}
	buffer = resized(buffer, int(n))
	if got, err := file.ReadAt(buffer, offset); got < len(buffer) {
		return nil, err
	}
	return buffer, nil
}
