package trace

import (
	"iter"
	"slices"
)

// column is a column of a trace, whatever it holds. Its methods leave an absent column as it is.
type column interface {
	// pick replaces it with a copy of the given rows.
	pick(rows []int)
	// remove closes it up over the given rows, which are sorted.
	remove(rows []int)
	// dropIfBlank makes it absent if no row has a value.
	dropIfBlank()
}

func (t *Trace) columns() []column {
	return []column{
		&t.RequestID, &t.SessionID, &t.ITL,
		cellsOf(&t.IntendedAt, NoTime), cellsOf(&t.DispatchedAt, NoTime), cellsOf(&t.FirstTokenAt, NoTime), cellsOf(&t.EndedAt, NoTime),
		cellsOf(&t.TTFT, NoTime), cellsOf(&t.E2E, NoTime), cellsOf(&t.ConnectionWait, NoTime), cellsOf(&t.Prompt, NoDigest),
		cellsOf(&t.Attempt, NoCount), cellsOf(&t.HTTPStatus, NoCount), cellsOf(&t.InputTokens, NoCount), cellsOf(&t.OutputTokens, NoCount),
		cellsOf(&t.RequestedOutputTokens, NoCount), cellsOf(&t.CachedTokens, NoCount),
		cellsOf(&t.Errored, NoFlag), cellsOf(&t.QualityOK, NoFlag), cellsOf(&t.Billed, NoFlag),
		cellsOf(&t.FinishReason, NoFinish), cellsOf(&t.Phase, NoPhase),
	}
}

// Doer does tasks, and may run them side by side.
type Doer func(tasks ...func())

// InTurn is the Doer that runs one task after another.
func InTurn(tasks ...func()) {
	for _, task := range tasks {
		task()
	}
}

func (t *Trace) eachColumn(do Doer, work func(column)) {
	var tasks []func()
	for _, c := range t.columns() {
		tasks = append(tasks, func() { work(c) })
	}
	do(tasks...)
}

// Pick returns a copy of the given rows, in that order, with every column that the trace has.
func (t *Trace) Pick(rows []int, do Doer) *Trace {
	part := *t
	part.Rows, part.Outcome = len(rows), Gather(t.Outcome, rows)
	part.eachColumn(do, func(c column) { c.pick(rows) })
	return &part
}

// Select is like [Trace.Pick], but a column in which none of the rows has a value is absent.
func (t *Trace) Select(rows []int) *Trace {
	part := t.Pick(rows, InTurn)
	part.eachColumn(InTurn, column.dropIfBlank)
	return part
}

// Remove takes out the given rows, which are sorted. It works in place, since a copy would double the memory that a
// large run needs.
func (t *Trace) Remove(rows []int, do Doer) {
	t.eachColumn(do, func(c column) { c.remove(rows) })
	t.Rows, t.Outcome = t.Rows-len(rows), Without(t.Outcome, rows)
}

// Gather copies the given rows of a column, which may be absent.
func Gather[S ~[]T, T any](column S, rows []int) S {
	if column == nil {
		return nil
	}
	picked := make(S, len(rows))
	for k, i := range rows {
		picked[k] = column[i]
	}
	return picked
}

// Without closes up a column, which may be absent, over the given sorted rows.
func Without[S ~[]T, T any](column S, rows []int) S {
	if column == nil {
		return nil
	}
	kept := 0
	for from, to := range Stretches(len(column), rows) {
		kept += copy(column[kept:], column[from:to])
	}
	return column[:kept]
}

// Stretches gives the bounds of each stretch of the rows below n that lies between the sorted ones to leave out.
func Stretches(n int, leftOut []int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from := 0
		for _, i := range leftOut {
			if i > from && !yield(from, i) {
				return
			}
			from = i + 1
		}
		if n > from {
			yield(from, n)
		}
	}
}

// cells is a column with one value in each row.
type cells[S ~[]T, T comparable] struct {
	values *S
	blank  T
}

func cellsOf[S ~[]T, T comparable](values *S, blank T) column { return cells[S, T]{values, blank} }

func (c cells[S, T]) pick(rows []int)   { *c.values = Gather(*c.values, rows) }
func (c cells[S, T]) remove(rows []int) { *c.values = Without(*c.values, rows) }

func (c cells[S, T]) dropIfBlank() {
	if !slices.ContainsFunc(*c.values, func(v T) bool { return v != c.blank }) {
		*c.values = nil
	}
}

func (c *Texts) pick(rows []int) {
	if c.width == 0 {
		c.Bytes, c.Ends = pickParts(c.Bytes, c.Ends, rows)
		return
	}
	picked := make([]byte, 0, len(rows)*c.width)
	for _, i := range rows {
		picked = append(picked, c.At(i)...)
	}
	c.Bytes = picked
}

func (c *Texts) remove(rows []int) {
	if c.width == 0 {
		c.Bytes, c.Ends = removeParts(c.Bytes, c.Ends, rows)
		return
	}
	kept := 0
	for from, to := range Stretches(len(c.Bytes)/c.width, rows) {
		kept += copy(c.Bytes[kept:], c.Bytes[from*c.width:to*c.width])
	}
	c.Bytes = c.Bytes[:kept]
}

func (c *Texts) dropIfBlank() {
	if len(c.Bytes) == 0 {
		*c = Texts{}
	}
}

func (c *Lists) pick(rows []int)   { c.Values, c.Ends = pickParts(c.Values, c.Ends, rows) }
func (c *Lists) remove(rows []int) { c.Values, c.Ends = removeParts(c.Values, c.Ends, rows) }

func (c *Lists) dropIfBlank() {
	if len(c.Values) == 0 {
		*c = Lists{}
	}
}

func pickParts[T any](all []T, ends []uint32, rows []int) ([]T, []uint32) {
	if ends == nil {
		return nil, nil
	}
	size := 0
	for _, i := range rows {
		size += len(part(all, ends, i))
	}
	picked, pickedEnds := make([]T, 0, size), make([]uint32, len(rows))
	for k, i := range rows {
		picked = append(picked, part(all, ends, i)...)
		pickedEnds[k] = uint32(len(picked))
	}
	return picked, pickedEnds
}

func removeParts[T any](all []T, ends []uint32, rows []int) ([]T, []uint32) {
	if ends == nil {
		return nil, nil
	}
	var size uint32
	for from, to := range Stretches(len(ends), rows) {
		// The end before a stretch is that of a removed row, so it has not been moved.
		var start uint32
		if from > 0 {
			start = ends[from-1]
		}
		moved := start - size
		size += uint32(copy(all[size:], all[start:ends[to-1]]))
		for i := from; i < to; i++ {
			ends[i] -= moved
		}
	}
	return all[:size], Without(ends, rows)
}
