package account

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// The times and limits are small numbers, so that many requests lie right at a limit.
func TestTheScreenPassesOnlyRequestsThatMeetTheLimits(t *testing.T) {
	passed := 0
	rapid.Check(t, func(t *rapid.T) {
		const rows = 200
		between := func(least, most int) trace.Nanos {
			if n := rapid.IntRange(least-1, most).Draw(t, "nanoseconds"); n >= least {
				return trace.Nanos(n)
			}
			return trace.NoTime
		}
		all := &trace.Trace{Rows: rows}
		for i := range trace.Nanos(rows) {
			all.IntendedAt, all.DispatchedAt = append(all.IntendedAt, cohort.After(i, between(-3, 3))), append(all.DispatchedAt, cohort.After(i, between(0, 2)))
			all.FirstTokenAt, all.EndedAt = append(all.FirstTokenAt, cohort.After(i, between(1, 8))), append(all.EndedAt, cohort.After(i, between(6, 16)))
			all.Outcome = append(all.Outcome, rapid.SampledFrom([]trace.Outcome{trace.Success, trace.Success, trace.Failed, trace.Unfinished}).Draw(t, "outcome"))
			all.OutputTokens = append(all.OutputTokens, rapid.SampledFrom([]trace.Count{2, 3, 5, 1, 0, trace.NoCount}).Draw(t, "tokens"))
			all.QualityOK = append(all.QualityOK, rapid.SampledFrom([]trace.Flag{trace.NoFlag, trace.True, trace.False}).Draw(t, "quality"))
		}
		e := &trace.Evidence{Trace: all}
		e.Config.Arrival.Mode, e.Config.Window.Duration = schema.Open, schema.Known[schema.Seconds](150e-9)
		a, err := New(e, NewThresholds(schema.Tolerance{}), 1)
		if err != nil {
			t.Fatal(err)
		}
		a.Lateness.Intended = a.Cohort.IntendedAt
		l := limits{ttft: between(0, 9), e2e: between(5, 18), tpot: between(0, 6), tick: max(between(0, 2), 0)}
		for from, to := range newScreen(a.Cohort, l, a.Lateness.Intended).stretches(0, rows) {
			for i := from; i < to; i++ {
				passed++
				if !a.counts(i) || a.standingFromSchedule(i, l) != met || a.Cohort.AtCutoff(i) != trace.Success {
					t.Fatalf("row %d was passed under %+v", i, l)
				}
			}
		}
	})
	if passed == 0 {
		t.Error("no request was passed")
	}
}
