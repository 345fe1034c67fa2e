package columnar

import (
	"errors"
	"math"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// valueRun is a stretch of one field: a Parquet page, or part of an Arrow batch. It has a slot for each row, or
// for each element of a row's list.
type valueRun struct {
	values *vector
	// dictionary is not 0 when values is a dictionary, and changes when that does.
	dictionary int
	// picks holds each slot's place in values, or noPick.
	picks []int32
	// repeats is nil unless the field is a list. It is 0 for the slot that opens a row.
	repeats []byte
}

const noPick = -1

// filler writes the runs of one field into its column. firstRow is the first row that the run opens.
type filler func(run *valueRun, firstRow int) error

// rowFault is a value that can't be converted.
type rowFault struct {
	row   int
	cause error
}

func (f *rowFault) Error() string { return f.cause.Error() }

// allocateColumn makes room for all rows, so that stretches of them can be filled side by side.
func allocateColumn(kind table.Kind, rows int) (c table.Column) {
	switch kind {
	case table.Time, table.Duration:
		c.Times = make(trace.Times, rows)
	case table.Durations:
		c.Lists.Ends = make([]uint32, rows)
	case table.Count:
		c.Counts = make(trace.Counts, rows)
	case table.Flag:
		c.Flags = make(trace.Flags, rows)
	case table.Text:
		c.Texts.Ends = make([]uint32, rows)
	case table.Word:
		c.Words = make([]uint8, rows)
	}
	return c
}

// fillsInOrder is true for the kinds whose rows lie end to end in one buffer.
func fillsInOrder(kind table.Kind) bool { return kind == table.Text || kind == table.Durations }

// holdsValue reports whether any row has a value.
func holdsValue(c *table.Column) bool {
	return len(c.Texts.Bytes) > 0 || len(c.Lists.Values) > 0 ||
		slices.ContainsFunc(c.Times, trace.Nanos.Known) || slices.ContainsFunc(c.Counts, trace.Count.Known) ||
		slices.ContainsFunc(c.Flags, func(f trace.Flag) bool { return f != trace.NoFlag }) ||
		slices.ContainsFunc(c.Words, func(w uint8) bool { return w != 0 })
}

// newFiller holds a column of texts or lists to so many values.
func newFiller(c *table.Column, t valueType, want table.Want, values int64) filler {
	switch want.Kind {
	case table.Durations:
		return listFiller(&c.Lists, nanosConverter(t, want), int(min(values, table.MaxColumn)))
	case table.Text:
		return textFiller(&c.Texts, int(min(values*table.TextPerValue, table.MaxColumn)))
	case table.Count:
		general := fixedFiller(c.Counts, trace.NoCount, throughText(table.ParseCount))
		if t.form != formInt {
			return general
		}
		return withFastPath(c.Counts, plainCounts, general)
	case table.Flag:
		return fixedFiller(c.Flags, trace.NoFlag, throughText(table.ParseFlag))
	case table.Word:
		return wordFiller(c.Words, wordConverter(want))
	default:
		general := fixedFiller(c.Times, trace.NoTime, nanosConverter(t, want))
		if t.form != formFloat || want.Unit <= 0 {
			return general
		}
		return withFastPath(c.Times, func(out []trace.Nanos, run *valueRun) bool { return plainNanos(out, run, want.Unit) }, general)
	}
}

// withFastPath tries a loop with no call for each value, and leaves a run with any unusual one to the general filler.
func withFastPath[T any](column []T, plain func(out []T, run *valueRun) bool, general filler) filler {
	return func(run *valueRun, firstRow int) error {
		if plain(column[firstRow:][:len(run.picks)], run) {
			return nil
		}
		return general(run, firstRow)
	}
}

func plainCounts(out []trace.Count, run *valueRun) bool {
	ints := run.values.ints
	for i, pick := range run.picks {
		out[i] = trace.NoCount
		if pick != noPick {
			if ints[pick] > math.MaxInt32 || ints[pick] < -math.MaxInt32 {
				return false
			}
			out[i] = trace.Count(ints[pick])
		}
	}
	return true
}

func plainNanos(out []trace.Nanos, run *valueRun, unit trace.Nanos) bool {
	floats, scale := run.values.floats, float64(unit)
	for i, pick := range run.picks {
		if pick == noPick {
			out[i] = trace.NoTime
			continue
		}
		nanos := floats[pick] * scale
		out[i] = trace.Nanos(math.RoundToEven(nanos))
		exact := math.Abs(nanos) < exactBelow
		if !exact {
			out[i], exact = printedNanos(floats[pick], unit)
		}
		if !exact {
			return false
		}
	}
	return true
}

// fixedFiller converts a dictionary's entry once, and only when a row uses it: an unused one may be anything.
func fixedFiller[T any](column []T, absent T, convert converter[T]) filler {
	type entry struct {
		value T
		known bool
	}
	var entries []entry
	dictionary := 0
	return func(run *valueRun, firstRow int) (err error) {
		if run.dictionary != dictionary && run.dictionary != 0 {
			dictionary, entries = run.dictionary, resized(entries, run.values.len())
			clear(entries)
		}
		out := column[firstRow:][:len(run.picks)]
		for i, pick := range run.picks {
			switch {
			case pick == noPick:
				out[i] = absent
			case run.dictionary == 0:
				out[i], err = convert(run.values, int(pick))
			case entries[pick].known:
				out[i] = entries[pick].value
			default:
				out[i], err = convert(run.values, int(pick))
				entries[pick] = entry{out[i], true}
			}
			if err != nil {
				return &rowFault{firstRow + i, err}
			}
		}
		return nil
	}
}

// wordFiller gives a row that holds a list, such as one of errors, the first code in it that is not 0.
func wordFiller(column []uint8, convert converter[uint8]) filler {
	single := fixedFiller(column, 0, convert)
	return func(run *valueRun, firstRow int) error {
		if run.repeats == nil {
			return single(run, firstRow)
		}
		row := firstRow - 1
		for i, pick := range run.picks {
			if run.repeats[i] == 0 {
				row++
			}
			if pick == noPick || column[row] != 0 {
				continue
			}
			code, err := convert(run.values, int(pick))
			if err != nil {
				return &rowFault{row, err}
			}
			column[row] = code
		}
		return nil
	}
}

func textFiller(column *trace.Texts, limit int) filler {
	return func(run *valueRun, firstRow int) error {
		if plainTexts(column, run, firstRow, limit) {
			return nil
		}
		for i, pick := range run.picks {
			row := firstRow + i
			if pick != noPick {
				if text := run.values.text(int(pick)); !table.IsNull(text) {
					column.Bytes = append(withRoom(column.Bytes, len(text), row+1, len(column.Ends), limit), table.Trim(text)...)
				}
			}
			if len(column.Bytes) > limit {
				return pastLimit(row, limit)
			}
			column.Ends[row] = uint32(len(column.Bytes))
		}
		return nil
	}
}

// plainTexts copies a run in one piece. It reports false unless each row has its own text, which needs no tidying.
func plainTexts(column *trace.Texts, run *valueRun, firstRow, limit int) bool {
	v, n := run.values, len(run.picks)
	if v.form != formText || run.dictionary != 0 || v.len() != n || len(column.Bytes)+len(v.bytes) > limit {
		return false
	}
	ends, base := column.Ends[firstRow:][:n], uint32(len(column.Bytes))-v.offsets[0]
	for i, pick := range run.picks {
		if text := v.bytes[v.offsets[i]:v.offsets[i+1]]; pick == noPick || !table.IsTrimmed(text) || len(text) <= table.LongestNull && table.IsNull(text) {
			return false
		}
		ends[i] = base + v.offsets[i+1]
	}
	column.Bytes = append(withRoom(column.Bytes, len(v.bytes), firstRow+n, len(column.Ends), limit), v.bytes[v.offsets[0]:v.offsets[n]]...)
	return true
}

// listFiller leaves out a list's null elements, and takes a lone value for a list of one.
func listFiller(column *trace.Lists, convert converter[trace.Nanos], limit int) filler {
	return func(run *valueRun, firstRow int) error {
		row := firstRow - 1
		for i, pick := range run.picks {
			if run.repeats == nil || run.repeats[i] == 0 {
				row++
			}
			if pick != noPick {
				gap, err := convert(run.values, int(pick))
				if err != nil {
					return &rowFault{row, err}
				}
				if gap.Known() {
					column.Values = append(withRoom(column.Values, 1, row+1, len(column.Ends), limit), gap)
				}
			}
			if len(column.Values) > limit {
				return pastLimit(row, limit)
			}
			column.Ends[row] = uint32(len(column.Values))
		}
		return nil
	}
}

var errTooManyValues = errors.New("too many values")

func pastLimit(row, limit int) error {
	if limit < table.MaxColumn {
		return errTooManyValues
	}
	return &rowFault{row, table.ErrColumnTooLarge}
}

// withRoom grows a buffer that can't take more to what all rows will need, going by the rows that it then holds. That
// spares the copies, and the garbage, of growing step by step.
func withRoom[T any](buffer []T, more, held, rows, limit int) []T {
	const enoughToJudge, margin, boldestGrowth, leastGrowth = 1024, 1.02, 256, 0.02
	need := len(buffer) + more
	if need <= cap(buffer) || held < enoughToJudge {
		return buffer
	}
	growth := min(max(margin*float64(rows-held)/float64(held), leastGrowth), boldestGrowth)
	return append(make([]T, 0, max(int(min((1+growth)*float64(need), float64(limit))), need)), buffer...)
}
