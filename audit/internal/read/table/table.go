// Package table is the contract between containers of rows and their readers, and parses a cell into a typed value.
// A reader looks at a table's [Field]s, says what it wants of them, and gets whole columns. The containers are in
// textfile and columnar, and opener picks among them. None of them knows a benchmark tool.
package table

import (
	"errors"
	"math"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/fault"
)

// Table is an opened container of rows.
type Table interface {
	// Fields lists the leaf fields. A container without a schema gives those of its first rows.
	Fields() []Field
	// Read decodes the wanted fields of every row. It can be called again.
	Read(wants []Want) (*Rows, error)
	// Place tells where a row, counted from 0, lies.
	Place(row int) fault.Place
}

// Field is a leaf of a table's rows.
type Field struct {
	// Path joins nested names with dots.
	Path string
	// Timed is true when the container itself gives the unit, as for a Parquet timestamp or an Arrow duration.
	Timed bool
	List  bool
	// Opaque is true of a type that no want can take, such as a list of lists.
	Opaque bool
	// Unit is what a row of units below the header says, in lower case.
	Unit string
	// Sample holds the first few values that aren't null, as text.
	Sample []string
}

// Kind is the type to decode a field into.
type Kind uint8

// The kinds, each with the member of Column that it fills.
const (
	Time      Kind = iota // Times: a number in Unit, a timestamp, or date and time as text
	Duration              // Times: a number in Unit, or text with a unit such as "12ms"
	Durations             // Lists
	Count                 // Counts
	Flag                  // Flags
	Text                  // Texts
	Word                  // Words
)

// Want asks for one field.
type Want struct {
	Path string
	Kind Kind
	// Unit is the worth of 1 in a numeric time or duration.
	Unit trace.Nanos
	// Classify turns the text of a Word into its code. A null is 0 without a call. It must be safe for concurrent
	// use, and its error is reported with the row's place.
	Classify func(text []byte) (uint8, error)
	// SeesInfinity hands an infinity to Classify too. Otherwise it is a null.
	SeesInfinity bool

	// Times is nil where each time is taken by itself.
	Times *TimeReader
}

// Column holds a decoded field, in the member that its Kind names. That member is nil when no row has a value.
type Column struct {
	Times  trace.Times
	Lists  trace.Lists
	Counts trace.Counts
	Flags  trace.Flags
	Texts  trace.Texts
	Words  []uint8
}

// Rows is the result of a Read.
type Rows struct {
	Count int
	// Columns stand in the order of the wants.
	Columns []Column
	// Late lists the fields that first appeared after the rows that Fields looked at.
	Late []Field
	// Totals counts the rows of totals that were left out.
	Totals int
	// MayBeCut names the field of a number that ends the file with no line end after it.
	MayBeCut string
}

// IsWord reports whether a cell goes to Classify.
func (w *Want) IsWord(text []byte) bool {
	return !IsNull(text) || w.SeesInfinity && isInfinity(Trim(text))
}

// TextPerValue is how many bytes of text count as one value against a file's limit.
const TextPerValue = 32

// MaxColumn keeps the ends of a column of texts or lists within their type, on any platform.
const MaxColumn = math.MaxInt32

// ErrColumnTooLarge is the cause where a column passes MaxColumn.
var ErrColumnTooLarge = errors.New("the column holds over 2 billion bytes or list entries. Split the trace.")

// ErrNotTable marks a file that is sound, for all that is known, but holds no rows.
var ErrNotTable = errors.New("this is not a table of rows")

// NotTable gives ErrNotTable its file and reason.
func NotTable(path, reason string) error {
	return fault.In(path).Errorf("%w: %s", ErrNotTable, reason).Mendf("Give a trace as Parquet, JSON lines, CSV or Arrow.")
}

// Merge adds what another part shows of a field, and reports whether their types agree. A part in which a column
// has no value may have given it any type.
func (f *Field) Merge(other Field) bool {
	switch {
	case len(other.Sample) == 0:
		return true
	case len(f.Sample) == 0:
		*f = other
		return true
	}
	f.Sample = slices.Concat(f.Sample, other.Sample[:min(len(other.Sample), max(SampleValues-len(f.Sample), 0))])
	return f.Timed == other.Timed && f.List == other.List
}

// Present reports whether some row has a value.
func (c *Column) Present() bool {
	return c.Times != nil || c.Counts != nil || c.Flags != nil || c.Words != nil || c.Texts.Present() || c.Lists.Ends != nil
}
