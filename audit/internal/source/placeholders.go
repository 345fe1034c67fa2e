package source

import (
	"fmt"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// blank makes the values for which placeholder holds absent, and counts them. A column left with none becomes nil.
func blank[S ~[]T, T comparable](column *S, absent T, placeholder func(i int, v T) bool) int {
	blanked, kept := 0, false
	for i, v := range *column {
		switch {
		case v == absent:
		case placeholder(i, v):
			(*column)[i] = absent
			blanked++
		default:
			kept = true
		}
	}
	if !kept {
		*column = nil
	}
	return blanked
}

func noteOn(values int, format string) []string {
	if values == 0 {
		return nil
	}
	return []string{fmt.Sprintf(format, values)}
}

// dropMisnamed unbinds the fields whose values show that their names mean something else: a flag that is never off
// is a setting, as "timeout": 1 is, and a count of retries numbers no attempt where each request has one row.
func (l *layout) dropMisnamed(rows int) {
	ids := l.data(colRequestID).Texts
	l.bindings = slices.DeleteFunc(l.bindings, func(b *binding) bool {
		if b.column.fills() != nil && b.column != colSucceeded {
			return !slices.Contains(b.data.Flags, trace.False) && !slices.Contains(b.data.Flags, trace.NoFlag)
		}
		return b.column == colAttempt && b.rank == vagueName && !triedAgain(ids, b.data.Counts, rows)
	})
}

// triedAgain reports whether a row that counts a retry shares its id with another row.
func triedAgain(ids trace.Texts, retries trace.Counts, rows int) bool {
	if ids.Ends == nil {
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
		n += blank(times, trace.NoTime, func(_ int, v trace.Nanos) bool { return v <= 0 })
	}
	return noteOn(n, "Times of 0 or less among Unix times were read as not recorded (%d in all).")
}

func clearNegativeCounts(t *trace.Trace) []string {
	n := 0
	for _, counts := range []*trace.Counts{&t.InputTokens, &t.OutputTokens, &t.RequestedOutputTokens, &t.CachedTokens, &t.Attempt} {
		n += blank(counts, trace.NoCount, func(_ int, v trace.Count) bool { return v < 0 })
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

// clearFailedDurations drops the 0 or -1 that a harness writes as the timing of a request that got no answer.
func (l *layout) clearFailedDurations(t *trace.Trace) []string {
	n := 0
	for c, times := range map[*column]*trace.Times{colTTFT: &t.TTFT, colE2E: &t.E2E} {
		if b := l.of(c); b != nil {
			n += blank(times, trace.NoTime, func(i int, v trace.Nanos) bool {
				return (v == 0 || v == -b.unit) && t.Outcome[i] > trace.Success
			})
		}
	}
	return noteOn(n, "Durations of 0 or -1 on requests that didn't succeed were read as not recorded (%d in all).")
}
