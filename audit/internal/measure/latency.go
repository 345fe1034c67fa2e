package measure

import (
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// latencyTasks lists a task for each timing that the rows have.
func (r *Run) latencyTasks() (tasks []func()) {
	c, l := r.cohort, &r.Latency
	if c.E2E != nil || (c.DispatchedAt != nil && c.EndedAt != nil) {
		tasks = append(tasks, func() {
			l.E2E = r.latency(c.toEnd(), func(i int) (trace.Nanos, bool) { return c.age(i), false })
			if r.Eventual.Rejected.IsKnown() {
				l.E2E.Rejected = c.distribution(trace.Rejected, c.toEnd())
			}
		})
	}
	streamed := c.TTFT != nil || (c.DispatchedAt != nil && c.FirstTokenAt != nil)
	if streamed {
		tasks = append(tasks, func() {
			l.TTFT = r.latency(c.toFirstToken(), func(i int) (trace.Nanos, bool) {
				if ttft := c.ttft(i); ttft.Known() {
					return ttft, true
				}
				return c.age(i), false
			})
		})
	}
	if streamed && c.OutputTokens != nil {
		tasks = append(tasks, func() {
			l.TPOT = r.latency(stopwatch{of: (*requests).tpot}, func(int) (trace.Nanos, bool) { return 0, false })
		})
	}
	if c.ITL.Ends != nil && c.judged {
		tasks = append(tasks, func() {
			l.ITL.Success = c.gaps(func(i int) bool { return c.Outcome[i] == trace.Success }).distribution()
		})
	}
	return tasks
}

// distribution summarises a timing of the requests with one outcome.
func (c *cohort) distribution(outcome trace.Outcome, w stopwatch) schema.Distribution {
	buffer := c.take(c.Rows)
	defer c.give(buffer)
	return (&sample{values: c.timings(buffer, outcome, w)}).distribution()
}

// gaps pools the gaps between tokens of the chosen requests.
func (q *requests) gaps(chosen func(i int) bool) *sample {
	s := &sample{values: make([]trace.Nanos, 0, len(q.ITL.Values))}
	for i := range q.Rows {
		if chosen(i) && q.marks[i]&disordered == 0 {
			s.values = append(s.values, q.ITL.At(i)...)
		}
	}
	s.values = slices.DeleteFunc(s.values, func(gap trace.Nanos) bool { return !gap.Known() })
	return s
}

// latency summarises one timing. For an unfinished request, soFar gives the least that the timing can be, and
// whether that is already its final value.
func (r *Run) latency(w stopwatch, soFar func(i int) (least trace.Nanos, final bool)) (l schema.Latency) {
	c := r.cohort
	if !r.Eventual.Success.IsKnown() {
		l.Ended = c.distribution(trace.Unrecorded, w)
		return l
	}
	buffer := c.take(c.Rows)
	defer c.give(buffer)
	successes := &sample{values: c.timings(buffer, trace.Success, w)}
	l.Success = successes.distribution()

	// A success whose timing is missing, and a request with no row, can have taken any time.
	open := r.Eventual.Success.Or(0) - successes.len() + r.Tally.Unfinished.Or(0)
	if r.HidesUnfinished() {
		limit, capped := r.Config.Arrival.Concurrency.Get()
		if !capped {
			return l
		}
		open += limit
	}
	if r.HidesFailures() {
		return l
	}
	var atLeast, final []trace.Nanos
	for i := 0; i < c.Rows && r.Eventual.Unfinished.Or(1) > 0; i++ {
		if c.outcome(i) == trace.Unfinished {
			least, done := soFar(i)
			if atLeast = append(atLeast, least); done {
				final = append(final, least)
			}
		}
	}
	sortTimes(atLeast)
	sortTimes(final)
	l.Dispatched = brackets{successes, atLeast, final, open, r.Unsuccessful}.bounds()
	l.Dispatched.Count = r.Eventual.Dispatched
	return l
}

// brackets bounds the percentiles of the time to a successful answer. It assumes nothing about unfinished requests;
// Kaplan-Meier takes them to be like the rest, which under a growing queue they aren't.
type brackets struct {
	successes *sample
	// atLeast holds the least value of each unfinished request, and final those of them that can't grow.
	atLeast, final []trace.Nanos
	open, failed   int
}

func (b brackets) bounds() schema.Bounds {
	return schema.Bounds{P50: b.at(0.5), P90: b.at(0.9), P95: b.at(0.95), P99: b.at(0.99)}
}

func (b brackets) at(p float64) (bound schema.Bound) {
	possible := b.successes.len() + len(b.atLeast) + b.open
	if possible+b.failed == 0 {
		return bound
	}
	k := rank(p, possible+b.failed)
	if k >= possible {
		return schema.Bound{Never: true}
	}
	if k >= b.open {
		bound.AtLeast = schema.Known(b.successes.unionAt(b.atLeast, k-b.open).Seconds())
	}
	if k < b.successes.len()+len(b.final) {
		bound.AtMost = schema.Known(b.successes.unionAt(b.final, k).Seconds())
	}
	return bound
}

// Untimed counts the requests that have an outcome but no duration.
func (r *Run) Untimed() int {
	if !r.HasRows {
		return 0
	}
	n := r.failedWithoutRow().Or(0) + r.Eventual.Success.Or(0) - r.Latency.E2E.Success.Count.Or(0)
	for i, outcome := range r.cohort.Outcome {
		if outcome.Unsuccessful() && !r.cohort.e2e(i).Known() {
			n++
		}
	}
	return n
}

// findLatencyTick is the resolution of the latencies. They share it with the clock unless they were recorded apart.
func (r *Run) findLatencyTick() trace.Nanos {
	if !r.cohort.endsDerived {
		return r.flight.sharedTick
	}
	var divisor trace.Nanos
	for i := 0; i < r.cohort.Rows && divisor != 1; i++ {
		divisor = gcd(divisor, micros(max(r.cohort.e2e(i), 0)))
	}
	if r.Latency.E2E.Success.P50 == r.Latency.E2E.Success.Max && divisor*trace.Microsecond < trace.Second {
		return 0 // One value throughout says nothing of the clock.
	}
	return tickFor(divisor)
}
