package measure

import (
	"testing"

	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

func TestCostColdStartAndServed(t *testing.T) {
	const s = trace.Second
	e := &trace.Evidence{Trace: &trace.Trace{
		Rows:         5,
		DispatchedAt: trace.Times{0, 10 * s, 11 * s, 12 * s, 13 * s},
		EndedAt:      trace.Times{7 * s, 11 * s, 12 * s, 13 * s, 14 * s},
		Phase:        []trace.Phase{trace.Cold, trace.Steady, trace.Steady, trace.Steady, trace.Steady},
		Outcome:      []trace.Outcome{trace.Success, trace.Success, trace.Rejected, trace.Failed, trace.Success},
	}}
	e.Config.Cost.PerRequest = schema.Known(2.0)
	r, err := Measure(e, account.NewThresholds(schema.Tolerance{}), 1)
	if err != nil {
		t.Fatal(err)
	}
	// The two successes pay for the failure too, but not for the rejection or the cold request.
	if !r.Cost.PerSuccess.Is(3) || !r.AssumesBilling() {
		t.Errorf("a success costs %v, want 3 by assumption", r.Cost.PerSuccess)
	}
	if !r.Phases.ColdStart.Is(7) {
		t.Errorf("the cold start took %v, want 7 s", r.Phases.ColdStart)
	}
	if !r.Served.Is(false) {
		t.Errorf("served is %v, though half of the requests got no answer", r.Served)
	}
}

// The rows are rearranged in place, so a second measure must find the attempts, the warm-up and the window as they were.
func TestARunIsTheSameWhenMeasuredAgain(t *testing.T) {
	const s = trace.Second
	e := &trace.Evidence{Trace: &trace.Trace{
		Rows:         7,
		Attempt:      trace.Counts{1, 1, 1, 2, 1, 2, 1},
		DispatchedAt: trace.Times{0, 5 * s, 10 * s, 12 * s, 13 * s, 11 * s, 14 * s},
		EndedAt:      trace.Times{1 * s, 6 * s, 11 * s, 14 * s, 14 * s, 12 * s, 15 * s},
		Phase:        []trace.Phase{trace.Warmup, trace.Steady, trace.Steady, trace.Steady, trace.Steady, trace.Steady, trace.Steady},
		Outcome:      []trace.Outcome{trace.Success, trace.Failed, trace.Failed, trace.Success, trace.Success, trace.Success, trace.Failed},
	}}
	for _, id := range []string{"a", "early", "a", "a", "bb", "early", "ccc"} {
		e.Trace.RequestID.Append([]byte(id))
	}
	e.Config.Window.Start, e.Config.Cost.PerRequest = schema.Known(schema.Instant(10*s)), schema.Known(1.0)
	limits := account.NewThresholds(schema.Tolerance{})
	first, err := Measure(e, limits, 1)
	if err != nil {
		t.Fatal(err)
	}
	for name, r := range map[string]*Run{"first": first, "again": first.Under(limits)} {
		if c := r.Eventual; !c.Dispatched.Is(3) || !c.Success.Is(2) || !c.Warmup.Is(2) || !c.Retries.Is(2) {
			t.Errorf("%s: the counts are %+v, want 3 sent, 2 successes, 2 of warm-up and 2 retries", name, c)
		}
		// Request a waited from 10 s to 14 s. Five attempts were sent in the window, with the retry of the early request.
		if !r.Latency.E2E.Success.Max.Is(4) || !r.Cost.PerSuccess.Is(2.5) {
			t.Errorf("%s: the longest latency is %v and a success costs %v, want 4 s and 2.5", name, r.Latency.E2E.Success.Max, r.Cost.PerSuccess)
		}
	}
}
