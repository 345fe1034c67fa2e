package canonical

import (
	"fmt"
	"math"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

func noteOn(values int, format string) []string {
	if values == 0 {
		return nil
	}
	return []string{fmt.Sprintf(format, values)}
}

// triedAgain reports whether a row that counts a retry shares its id with another row.
func triedAgain(ids trace.Texts, retries trace.Counts, rows int) bool {
	if !ids.Present() {
		return false
	}
	retried := map[string]int{}
	for i, n := range retries {
		if n > 0 {
			retried[string(ids.At(i))] = i
		}
	}
	for i := range rows {
		if row, ok := retried[string(ids.At(i))]; ok && row != i {
			return true
		}
	}
	return false
}

// clearZeroTimes drops the 0 or -1 that stands for "never" among Unix times.
func clearZeroTimes(t *trace.Trace) []string {
	if !onUnixClock(t.DispatchedAt) {
		return nil
	}
	n := 0
	for _, times := range []*trace.Times{&t.IntendedAt, &t.DispatchedAt, &t.FirstTokenAt, &t.EndedAt} {
		n += source.Blank(times, trace.NoTime, func(_ int, v trace.Nanos) bool { return v <= 0 })
	}
	return noteOn(n, "Times of 0 or less among Unix times were read as not recorded (%d in all).")
}

func clearNegativeCounts(t *trace.Trace) []string {
	n := 0
	for _, counts := range []*trace.Counts{&t.InputTokens, &t.OutputTokens, &t.RequestedOutputTokens, &t.CachedTokens, &t.Attempt} {
		n += source.Blank(counts, trace.NoCount, func(_ int, v trace.Count) bool { return v < 0 })
	}
	return noteOn(n, "Negative token counts and attempt numbers were read as not recorded (%d in all).")
}

func countAttemptsFromOne(t *trace.Trace) []string {
	if !slices.Contains(t.Attempt, 0) {
		return nil
	}
	for i, attempt := range t.Attempt {
		if attempt.Known() {
			t.Attempt[i] = max(attempt, attempt+1)
		}
	}
	return []string{"Attempts are numbered from 0, so 1 was added to each."}
}

// answersFollowSends reports whether every first token and end comes after its send, and after 0. None of them is then a
// placeholder, and one pass has shown it.
func answersFollowSends(t *trace.Trace) bool {
	for i := range t.Rows {
		from, first, end := max(t.DispatchedAt.At(i), 0), t.FirstTokenAt.At(i), t.EndedAt.At(i)
		if first <= from && first.Known() || end <= from && end.Known() {
			return false
		}
	}
	return true
}

// clearNeverTimes drops the 0 or -1 that stands for a first token that never came, on a clock that starts near 0.
// It does the same for the end of a request that no word calls a success.
func (l *layout) clearNeverTimes(t *trace.Trace) []string {
	never := func(c *column, i int, v trace.Nanos) bool {
		return (v == 0 || v == -l.of(c).unit) && t.DispatchedAt.At(i) >= v
	}
	n := source.Blank(&t.FirstTokenAt, trace.NoTime, func(i int, v trace.Nanos) bool { return v <= 0 && never(colFirstToken, i, v) })
	words, succeeded := l.data(colOutcome).Words, l.data(colSucceeded).Flags
	n += source.Blank(&t.EndedAt, trace.NoTime, func(i int, v trace.Nanos) bool {
		return v <= 0 && never(colEnded, i, v) && t.DispatchedAt[i] > v &&
			trace.Outcome(source.Entry(words, i)) != trace.Success && succeeded.At(i) != trace.True
	})
	return noteOn(n, "A first token or an end at 0 or -1, before its request was sent, was read as not recorded (%d in all).")
}

// clearEmptyDurations drops the 0 or -1 that a harness writes where it took no timing. Left in, it would count as
// the fastest answer of the run.
func (l *layout) clearEmptyDurations(t *trace.Trace, timesArePlain bool) []string {
	n := 0
	if b := l.of(colTTFT); b != nil {
		n += blankZeros(&t.TTFT, t, func(i int, v trace.Nanos) bool { return v == -b.unit || countsFromNever(t, i, v) })
	}
	if b := l.of(colE2E); b != nil {
		n += blankZeros(&t.E2E, t, func(i int, v trace.Nanos) bool {
			return (v == -b.unit || countsFromNever(t, i, v)) && t.Outcome[i] != trace.Success
		})
	}
	if !timesArePlain {
		n += blankInstant(&t.FirstTokenAt, t) + blankInstant(&t.EndedAt, t)
	}
	return noteOn(n, "Durations of 0 or -1, which stand for a timing that was not taken, were read as not recorded (%d in all).")
}

// countsFromNever reports whether a duration is 0 less its request's start, as when a harness subtracts from a time
// that it never set. Only a start far from 0 tells that from a clock that went back.
func countsFromNever(t *trace.Trace, i int, duration trace.Nanos) bool {
	start := t.DispatchedAt.At(i)
	return start.Known() && start > 1000*trace.Second && max(start+duration, -start-duration) <= trace.Second
}

// preferFineDurations drops the ends and first tokens that a clock of whole seconds gave, where a duration beside them
// says the same more exactly. Otherwise a latency of 0.4 s would be read as 0 or 1.
func preferFineDurations(t *trace.Trace) []string {
	if t.E2E == nil && t.TTFT == nil || hasFractions(t.DispatchedAt) || !onUnixClock(t.DispatchedAt) {
		return nil
	}
	n := blankCoarse(&t.EndedAt, t.DispatchedAt, t.E2E) + blankCoarse(&t.FirstTokenAt, t.DispatchedAt, t.TTFT)
	return noteOn(n, "Times in whole seconds gave way to the more exact durations beside them (%d in all).")
}

func blankCoarse(times *trace.Times, starts, durations trace.Times) int {
	if hasFractions(*times) || !hasFractions(durations) {
		return 0
	}
	return source.Blank(times, trace.NoTime, func(i int, v trace.Nanos) bool {
		apart := v - starts[i] - durations[i]
		return starts[i].Known() && durations[i].Known() && max(apart, -apart) <= trace.Second
	})
}

func hasFractions(times trace.Times) bool {
	return slices.ContainsFunc(times, func(v trace.Nanos) bool { return v.Known() && v%trace.Second != 0 })
}

// blankZeros drops the placeholders, and each 0 that isn't a short answer on a coarse clock.
func blankZeros(durations *trace.Times, t *trace.Trace, placeholder func(i int, v trace.Nanos) bool) int {
	empty := slices.Contains(*durations, 0) && zeroStandsApart(t.Rows, durations.At)
	return source.Blank(durations, trace.NoTime, func(i int, v trace.Nanos) bool {
		return v == 0 && (empty || t.Outcome[i] > trace.Success) || v < 0 && placeholder(i, v)
	})
}

// blankInstant drops the times at which a success is said to be answered in the very instant of its sending.
func blankInstant(times *trace.Times, t *trace.Trace) int {
	instant := func(i int, v trace.Nanos) bool { return v == t.DispatchedAt.At(i) && t.Outcome[i] == trace.Success }
	found := false
	for i, v := range *times {
		found = found || v.Known() && instant(i, v)
	}
	elapsed := func(i int) trace.Nanos {
		if !times.At(i).Known() || !t.DispatchedAt[i].Known() || t.Outcome[i] != trace.Success {
			return trace.NoTime
		}
		return times.At(i) - t.DispatchedAt[i]
	}
	if !found || !zeroStandsApart(t.Rows, elapsed) {
		return 0
	}
	return source.Blank(times, trace.NoTime, instant)
}

// zeroStandsApart reports whether all other durations are several ticks of their clock, so that 0 is no rounding.
func zeroStandsApart(rows int, duration func(i int) trace.Nanos) bool {
	tick, least := trace.Second, trace.MaxTime
	for i := range rows {
		if v := duration(i); v > 0 {
			least = min(least, v)
			for v%tick != 0 {
				tick /= 10
			}
		}
	}
	// The clock of Windows ticks every 16 ms, whatever digits are written.
	return least != trace.MaxTime && least > max(2*tick, 20*trace.Millisecond)
}

// refuseEndlessSuccesses stops at a success whose end is infinite. Read as not recorded, as it is for other outcomes,
// it would take the slowest requests out of every percentile.
func (s *sheet) refuseEndlessSuccesses(t *trace.Trace) error {
	untimed := func(i int) bool {
		return t.Outcome[i] == trace.Success && !t.EndedAt.At(i).Known() && !t.E2E.At(i).Known()
	}
	first := 0
	for first < t.Rows && !untimed(first) {
		first++
	}
	for _, c := range []*column{colEnded, colE2E} {
		b := s.of(c)
		if b == nil || first == t.Rows {
			continue
		}
		rows, err := s.table.Read([]table.Want{{Path: b.field.Path, Kind: table.Word, SeesInfinity: true, Classify: markInfinity}})
		if err != nil {
			return err
		}
		for i, infinite := range rows.Columns[0].Words {
			if infinite != 0 && untimed(i) {
				return s.table.Place(i).Errorf("%q is infinite, though the request counts as a success", b.field.Path).
					Mendf("If it never ended, give it the outcome timeout or unfinished. If it did, write its time.")
			}
		}
	}
	return nil
}

func markInfinity(text []byte) (uint8, error) {
	n, _ := table.ParseNumber(text) // Any other text is no infinity.
	if v, _ := n.Float(); math.IsInf(v, 0) {
		return 1, nil
	}
	return 0, nil
}
