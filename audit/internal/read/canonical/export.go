package canonical

import (
	"fmt"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/read/table/columnar"
	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Export is a run as the columns of a canonical trace.
type Export struct {
	Columns []columnar.Output
	Rows    int
}

// mostRowless keeps a wild count in a summary from filling the disk.
const mostRowless = 100_000_000

// NewExport lays out a run that has rows. Only the columns in which some row has a value are written.
func NewExport(e *trace.Evidence) (*Export, error) {
	// The requests that were only counted get rows too, after the trace's own.
	outcomes := slices.Clone(e.Trace.Outcome)
	failed := e.Tally.Failed
	if e.Habits.DropsFailures {
		failed = failed.Else(e.Config.Reported.Counts.Failed)
	}
	unfinished := e.Tally.Unfinished
	if !slices.ContainsFunc(e.Trace.Outcome, trace.Outcome.Settled) && slices.Contains(e.Trace.Outcome, trace.Unrecorded) && failed.Or(0) > 0 {
		// Beside rows that have an outcome, those that have none would read as unfinished.
		failed = schema.Optional[int]{}
	}
	for i, n := range []int{failed.Or(0), unfinished.Or(0), e.Tally.Undispatched.Or(0)} {
		outcome := []trace.Outcome{trace.Failed, trace.Unfinished, trace.Undispatched}[i]
		if n > mostRowless {
			return nil, fmt.Errorf("it counts %d %s requests, which is too many to write as rows. Check its summary.", n, outcome)
		}
		outcomes = append(outcomes, slices.Repeat([]trace.Outcome{outcome}, max(n, 0))...)
	}
	x := &Export{Rows: len(outcomes)}
	x.addTrace(e.Trace, outcomes)
	return x, x.addOrigin(e, unrecordedOf(e, failed.IsKnown()))
}

func (x *Export) addTrace(t *trace.Trace, outcomes []trace.Outcome) {
	x.addTexts(colRequestID, t.RequestID)
	x.addCounts(colAttempt, t.Attempt)
	clock := typeOf(t.IntendedAt, t.DispatchedAt, t.FirstTokenAt, t.EndedAt)
	if clock != columnar.AsSeconds && slices.ContainsFunc([]trace.Times{t.IntendedAt, t.DispatchedAt, t.EndedAt}, onUnixClock) {
		clock = columnar.AsInstant
	}
	x.addTimes(colIntended, clock, t.IntendedAt)
	x.addTimes(colDispatched, clock, t.DispatchedAt)
	x.addTimes(colFirstToken, clock, t.FirstTokenAt)
	x.addTimes(colEnded, clock, t.EndedAt)
	x.addTimes(colTTFT, typeOf(t.TTFT), t.TTFT)
	x.addTimes(colE2E, typeOf(t.E2E), t.E2E)
	if t.ITL.Ends != nil {
		x.Columns = append(x.Columns, columnar.Output{Name: colITL.name, Type: columnar.AsSecondsList, List: within(t.Rows, t.ITL.At)})
	}
	addWords(x, colOutcome, outcomes)
	x.addCounts(colStatus, t.HTTPStatus)
	if slices.Contains(t.Errored, trace.True) {
		// The text is never kept, but a success that came with one is false.
		words := [...][]byte{trace.True: []byte("error")}
		x.addText(colError.name, within(t.Rows, func(row int) []byte { return words[t.Errored[row]] }))
	}
	x.addCounts(colInput, t.InputTokens)
	x.addCounts(colOutput, t.OutputTokens)
	x.addCounts(colRequested, t.RequestedOutputTokens)
	x.addCounts(colCached, t.CachedTokens)
	addWords(x, colFinish, t.FinishReason)
	x.addTexts(colSession, t.SessionID)
	addWords(x, colPhase, t.Phase)
	x.addFlags(colQuality, t.QualityOK)
	x.addFlags(colBilled, t.Billed)
}

// typeOf is seconds where those keep every nanosecond, and otherwise whole nanoseconds.
func typeOf(columns ...trace.Times) columnar.OutputType {
	for _, times := range columns {
		if slices.ContainsFunc(times, func(t trace.Nanos) bool { return t.Known() && max(t, -t) >= columnar.ExactInSeconds }) {
			return columnar.AsInteger
		}
	}
	return columnar.AsSeconds
}

// within gives nulls after a column's first rows, as for the rowless requests.
func within[T any](rows int, at func(row int) []T) func(row int) []T {
	return func(row int) []T {
		if row >= rows {
			return nil
		}
		return at(row)
	}
}

func addNumbers[T comparable](x *Export, name string, as columnar.OutputType, values []T, absent T, number func(T) int64) {
	if values == nil {
		return
	}
	x.Columns = append(x.Columns, columnar.Output{Name: name, Type: as, Number: func(row int) (int64, bool) {
		if row >= len(values) {
			return 0, false
		}
		return number(values[row]), values[row] != absent
	}})
}

func (x *Export) addTimes(c *column, as columnar.OutputType, times trace.Times) {
	name := c.name
	if as == columnar.AsInteger {
		name += "_ns"
	}
	addNumbers(x, name, as, times, trace.NoTime, func(t trace.Nanos) int64 { return int64(t) })
}

func (x *Export) addCounts(c *column, counts trace.Counts) {
	addNumbers(x, c.name, columnar.AsInteger, counts, trace.NoCount, func(n trace.Count) int64 { return int64(n) })
}

func (x *Export) addFlags(c *column, flags trace.Flags) {
	addNumbers(x, c.name, columnar.AsBoolean, flags, trace.NoFlag, func(f trace.Flag) int64 { return int64(f - trace.False) })
}

func (x *Export) addText(name string, text func(row int) []byte) {
	x.Columns = append(x.Columns, columnar.Output{Name: name, Type: columnar.AsText, Text: text})
}

// addTexts writes stand-ins for the ids that may be prompts, keys or addresses.
func (x *Export) addTexts(c *column, texts trace.Texts) {
	if texts.Present() {
		x.addText(c.name, within(len(texts.Ends), func(row int) []byte { return redact.ID(texts.At(row)) }))
	}
}

func addWords[T interface {
	~uint8
	fmt.Stringer
}](x *Export, c *column, codes []T) {
	var words [256][]byte
	for _, code := range codes {
		if words[code] == nil {
			words[code] = []byte(code.String())
		}
	}
	if slices.ContainsFunc(words[1:], func(word []byte) bool { return word != nil }) {
		x.addText(c.name, within(len(codes), func(row int) []byte { return words[codes[row]] }))
	}
}
