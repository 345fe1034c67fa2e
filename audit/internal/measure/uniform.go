package measure

import (
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Uniform names a timing that is the same in every success.
type Uniform struct {
	// Timing is empty when there is none.
	Timing string
	Value  schema.Seconds
	Rows   int
	// Resolved is false when the clock is too coarse to tell a few milliseconds from none.
	Resolved bool
}

func (r *Run) uniform() (u Uniform) {
	const leastRows = 10
	if !r.HasRows {
		return u
	}
	c := r.cohort
	u.Resolved = r.flight.sharedTick <= trace.Millisecond
	for _, t := range []struct {
		name string
		of   timing
		all  schema.Distribution
	}{{"TTFT", (*requests).ttft, r.Latency.TTFT.Success}, {"e2e", (*requests).e2e, r.Latency.E2E.Success}} {
		most := trace.FromSeconds(t.all.Max.Or(0))
		same := t.all.Count.Or(0) >= leastRows && (u.Resolved || most > 100*r.flight.sharedTick)
		blur := trace.Microsecond
		if t.name == "TTFT" && most > 20*r.flight.sharedTick {
			blur = max(blur, r.flight.sharedTick) // One value, between two readings of a clock.
		}
		for i := 0; same && i < c.Rows; i++ {
			value := t.of(c.requests, i)
			same = c.Outcome[i] != trace.Success || !value.Known() || most-value <= blur
		}
		if same {
			u.Timing, u.Value, u.Rows = t.name, t.all.Max.Or(0), t.all.Count.Or(0)
			break
		}
	}
	return u
}
