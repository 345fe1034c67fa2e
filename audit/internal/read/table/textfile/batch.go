package textfile

import (
	"math"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/fault"
)

// Batch holds the wanted cells of some consecutive rows of a text file. Its buffers are reused.
type Batch struct {
	wants   []table.Want
	Columns []table.Column
	// Valued marks the columns in which some row has a value.
	Valued    []bool
	lines     []int
	lastWords []word
	// times and counts point to the columns of those kinds, which are most, and others lists the rest.
	times  []*trace.Times
	counts []*trace.Counts
	others []int
}

// NewBatch returns a batch with no rows.
func NewBatch(wants []table.Want) *Batch {
	b := &Batch{wants: wants, Columns: make([]table.Column, len(wants)), Valued: make([]bool, len(wants)), lastWords: make([]word, len(wants))}
	for i, want := range wants {
		switch want.Kind {
		case table.Time, table.Duration:
			b.times = append(b.times, &b.Columns[i].Times)
		case table.Count:
			b.counts = append(b.counts, &b.Columns[i].Counts)
		default:
			b.others = append(b.others, i)
		}
	}
	return b
}

func (b *Batch) reset() {
	for i := range b.Columns {
		c := &b.Columns[i]
		c.Times, c.Counts, c.Flags, c.Words = c.Times[:0], c.Counts[:0], c.Flags[:0], c.Words[:0]
		c.Texts = trace.Texts{Bytes: c.Texts.Bytes[:0], Ends: c.Texts.Ends[:0]}
		c.Lists = trace.Lists{Values: c.Lists.Values[:0], Ends: c.Lists.Ends[:0]}
	}
	clear(b.Valued)
	b.lines = b.lines[:0]
}

// AddRow adds a row in which every value is unknown.
func (b *Batch) AddRow(line int) {
	b.lines = append(b.lines, line)
	for _, times := range b.times {
		*times = append(*times, trace.NoTime)
	}
	for _, counts := range b.counts {
		*counts = append(*counts, trace.NoCount)
	}
	for _, i := range b.others {
		switch c := &b.Columns[i]; b.wants[i].Kind {
		case table.Text:
			c.Texts.Append(nil)
		case table.Word:
			c.Words = append(c.Words, 0)
		case table.Durations:
			c.Lists.Append(nil)
		default:
			c.Flags = append(c.Flags, trace.NoFlag)
		}
	}
}

// setPlain is the short way of Set, for a plain number in a numeric column. It reports false for anything else.
func (b *Batch) setPlain(column int, n table.Plain) bool {
	c, want, row := &b.Columns[column], &b.wants[column], len(b.lines)-1
	switch want.Kind {
	case table.Time, table.Duration:
		if v, ok := n.Scaled(table.ShiftOf(want.Unit)); ok && v <= uint64(trace.MaxTime) {
			c.Times[row], b.Valued[column] = trace.Nanos(v), true
			return true
		}
	case table.Count:
		if v, ok := n.Scaled(0); ok && v <= math.MaxInt32 {
			c.Counts[row], b.Valued[column] = trace.Count(v), true
			return true
		}
	default:
	}
	return false
}

// Set parses a cell of the last row. For a list, it adds one entry.
func (b *Batch) Set(column int, text []byte) (err error) {
	c, want, row := &b.Columns[column], &b.wants[column], len(b.lines)-1
	var valued bool
	switch want.Kind {
	case table.Time:
		c.Times[row], err = want.Times.Parse(text, want.Unit)
		valued = c.Times[row].Known()
	case table.Duration:
		c.Times[row], err = table.ParseDuration(text, want.Unit)
		valued = c.Times[row].Known()
	case table.Durations:
		var gap trace.Nanos
		gap, err = table.ParseDuration(text, want.Unit)
		if gap.Known() {
			c.Lists.Values, valued = append(c.Lists.Values, gap), true
			c.Lists.Ends[row]++
		}
	case table.Count:
		c.Counts[row], err = table.ParseCount(text)
		valued = c.Counts[row].Known()
	case table.Flag:
		c.Flags[row], err = table.ParseFlag(text)
		valued = c.Flags[row] != trace.NoFlag
	case table.Text:
		valued = !table.IsNull(text)
		if valued {
			c.Texts.Bytes = append(c.Texts.Bytes, table.Trim(text)...)
			c.Texts.Ends[row] = uint32(len(c.Texts.Bytes))
		}
	case table.Word:
		c.Words[row], valued, err = b.classify(column, text)
	}
	b.Valued[column] = b.Valued[column] || valued
	return err
}

// word is a text with its code.
type word struct {
	text []byte
	code uint8
}

// classify remembers each column's last word, since most rows repeat it.
func (b *Batch) classify(column int, text []byte) (code uint8, isWord bool, err error) {
	last, want := &b.lastWords[column], &b.wants[column]
	if len(text) > 0 && string(text) == string(last.text) {
		return last.code, true, nil
	}
	if !want.IsWord(text) {
		return 0, false, nil
	}
	code, err = want.Classify(table.Trim(text))
	if err == nil {
		*last = word{append(last.text[:0], text...), code}
	}
	return code, true, err
}

// assembly joins batches, in the file's order, into whole columns.
type assembly struct {
	table.Rows
	lines lineIndex
	// Expected is a guess at the final count of rows. With a good one no column is ever copied.
	Expected int
}

// NewAssembly returns an assembly with no rows.
func NewAssembly(wants []table.Want) *assembly {
	return &assembly{Rows: table.Rows{Columns: make([]table.Column, len(wants))}}
}

// expect guesses the rows of a file of size bytes from its first batch, which took used bytes of it.
func (a *assembly) expect(first *Batch, used int, size int64) {
	if a.Count == 0 && used > 0 {
		a.Expected = int(float64(len(first.lines)) * float64(size) / float64(used) * 1.02)
	}
}

func (a *assembly) add(b *Batch, f *store.File) error {
	if err := a.AddColumns(b, len(b.lines), f); err != nil {
		return err
	}
	for _, line := range b.lines {
		a.lines.note(a.Count, line)
		a.Count++
	}
	return nil
}

// AddColumns leaves it to the caller to count the rows.
func (a *assembly) AddColumns(b *Batch, rows int, f *store.File) error {
	if total := a.Count + rows; total > f.Rows() {
		return f.TooManyRows(f.Path)
	} else if total > a.Expected {
		a.Expected = total + a.Count/2
	}
	a.Expected = min(a.Expected, f.Rows())
	for i, want := range b.wants {
		whole, part := &a.Columns[i], &b.Columns[i]
		if len(whole.Texts.Bytes)+len(part.Texts.Bytes)+len(whole.Lists.Values)+len(part.Lists.Values) > table.MaxColumn {
			return table.FieldError(fault.In(f.Path), want.Path, table.ErrColumnTooLarge)
		}
		if int64((len(whole.Texts.Bytes)+len(part.Texts.Bytes))/table.TextPerValue+len(whole.Lists.Values)+len(part.Lists.Values)) > f.Values() {
			return f.TooManyValues(f.Path)
		}
		switch valued := b.Valued[i]; want.Kind {
		case table.Time, table.Duration:
			whole.Times = joinCells(a, whole.Times, part.Times, valued, trace.NoTime)
		case table.Count:
			whole.Counts = joinCells(a, whole.Counts, part.Counts, valued, trace.NoCount)
		case table.Flag:
			whole.Flags = joinCells(a, whole.Flags, part.Flags, valued, trace.NoFlag)
		case table.Word:
			whole.Words = joinCells(a, whole.Words, part.Words, valued, 0)
		case table.Text:
			whole.Texts.Ends = joinEnds(a, whole.Texts.Ends, part.Texts.Ends, valued, len(whole.Texts.Bytes))
			whole.Texts.Bytes = joinValues(a, whole.Texts.Bytes, part.Texts.Bytes, rows)
		case table.Durations:
			whole.Lists.Ends = joinEnds(a, whole.Lists.Ends, part.Lists.Ends, valued, len(whole.Lists.Values))
			whole.Lists.Values = joinValues(a, whole.Lists.Values, part.Lists.Values, rows)
		}
	}
	return nil
}

// joinCells leaves a column nil until a row has a value.
func joinCells[S ~[]E, E any](a *assembly, whole, part S, valued bool, unknown E) S {
	if whole == nil && !valued {
		return nil
	}
	if len(whole)+len(part) > cap(whole) {
		whole = append(make(S, 0, a.Expected), whole...)
	}
	for len(whole) < a.Count {
		whole = append(whole, unknown)
	}
	return append(whole, part...)
}

func joinEnds(a *assembly, whole, part []uint32, valued bool, base int) []uint32 {
	for i := range part {
		part[i] += uint32(base)
	}
	return joinCells(a, whole, part, valued, 0)
}

func joinValues[E any](a *assembly, whole, part []E, rows int) []E {
	if need := len(whole) + len(part); need > cap(whole) {
		guess := float64(need) / float64(a.Count+rows) * float64(a.Expected)
		whole = append(make([]E, 0, max(int(min(guess, table.MaxColumn)), need+len(whole)/4)), whole...)
	}
	return append(whole, part...)
}

// lineIndex finds the line of a row. It keeps only the rows that don't stand right below the row before.
type lineIndex []rowLine

type rowLine struct{ row, line int }

func (x *lineIndex) note(row, line int) {
	if n := len(*x); n == 0 || (*x)[n-1].line-(*x)[n-1].row != line-row {
		*x = append(*x, rowLine{row, line})
	}
}

func (x lineIndex) line(row int) int {
	after, _ := slices.BinarySearchFunc(x, row+1, func(mark rowLine, row int) int { return mark.row - row })
	if after == 0 {
		return row + 1
	}
	return x[after-1].line + row - x[after-1].row
}
