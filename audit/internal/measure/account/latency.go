package account

import (
	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// latencyTasks lists a task for each timing that the rows have.
func latencyTasks(a *Account) (tasks []func()) {
	c, l := a.Cohort, &a.Latency
	if c.E2E != nil || (c.DispatchedAt != nil && c.EndedAt != nil) {
		tasks = append(tasks, func() {
			l.E2E, _ = summarise(a, c.ToEnd(), func(i int) (trace.Nanos, bool) { return c.Age(i), false })
			if a.Eventual.Rejected.IsKnown() {
				l.E2E.Rejected = distribution(c, trace.Rejected, c.ToEnd())
			}
		})
	}
	streamed := c.TTFT != nil || (c.DispatchedAt != nil && c.FirstTokenAt != nil)
	if streamed {
		tasks = append(tasks, func() {
			l.TTFT, a.ZeroTTFTs = summarise(a, c.ToFirstToken(), func(i int) (trace.Nanos, bool) {
				if ttft := c.TTFTOf(i); ttft.Known() {
					return ttft, true
				}
				return c.Age(i), false
			})
		})
	}
	if streamed && c.OutputTokens != nil {
		tasks = append(tasks, func() {
			l.TPOT, _ = summarise(a, c.EachToken(), func(int) (trace.Nanos, bool) { return 0, false })
		})
	}
	if c.ITL.Ends != nil && c.Judged {
		tasks = append(tasks, func() {
			buffer := c.Take(len(c.ITL.Values))
			defer c.Give(buffer)
			gaps := stats.Sample{Values: c.Gaps(buffer, trace.Success)}
			l.ITL.Success = gaps.Distribution()
		})
	}
	return tasks
}

// distribution summarises a timing of the requests with one outcome.
func distribution(c *cohort.Cohort, outcome trace.Outcome, w cohort.Stopwatch) schema.Distribution {
	buffer := c.Take(c.Rows)
	defer c.Give(buffer)
	return (&stats.Sample{Values: c.Timings(buffer, outcome, w)}).Distribution()
}

// summarise summarises one timing. For an unfinished request, soFar gives the least that the timing can be, and
// whether that is already its final value. It also counts the successes that took no time.
func summarise(a *Account, w cohort.Stopwatch, soFar func(i int) (least trace.Nanos, final bool)) (l schema.Latency, zeros int) {
	c := a.Cohort
	if !a.Eventual.Success.IsKnown() {
		l.Ended = distribution(c, trace.Unrecorded, w)
		return l, zeros
	}
	buffer := c.Take(c.Rows)
	defer c.Give(buffer)
	successes := &stats.Sample{Values: c.Timings(buffer, trace.Success, w)}
	l.Success, zeros = successes.Distribution(), successes.Zeros()

	// A success whose timing is missing, and a request with no row, can have taken any time.
	open := a.Eventual.Success.Or(0) - successes.Len() + a.Tally.Unfinished.Or(0)
	if a.HidesUnfinished() {
		limit, capped := a.Config.Arrival.Concurrency.Get()
		if !capped {
			return l, zeros
		}
		open += limit
	}
	if a.HidesFailures() {
		return l, zeros
	}
	var atLeast, final stats.Sample
	for i := 0; i < c.Rows && a.Eventual.Unfinished.Or(1) > 0; i++ {
		if c.OutcomeOf(i) == trace.Unfinished {
			least, done := soFar(i)
			atLeast.Values = append(atLeast.Values, least)
			if done {
				final.Values = append(final.Values, least)
			}
		}
	}
	l.Dispatched = brackets{stats.Union{Shared: successes, Own: &atLeast}, stats.Union{Shared: successes, Own: &final}, open, a.Unsuccessful}.bounds()
	l.Dispatched.Count = a.Eventual.Dispatched
	return l, zeros
}

// brackets bounds the percentiles of the time to a successful answer. It assumes nothing about unfinished requests;
// Kaplan-Meier takes them to be like the rest, which under a growing queue they aren't.
type brackets struct {
	// Beside the successes, atLeast holds the least value of each unfinished request, and final those that can't grow.
	atLeast, final stats.Union
	open, failed   int
}

func (b brackets) bounds() schema.Bounds {
	return schema.Bounds{P50: b.at(0.5), P90: b.at(0.9), P95: b.at(0.95), P99: b.at(0.99)}
}

func (b brackets) at(p float64) (bound schema.Bound) {
	possible := b.atLeast.Len() + b.open
	if possible+b.failed == 0 {
		return bound
	}
	k := stats.Rank(p, possible+b.failed)
	if k >= possible {
		return schema.Bound{Never: true}
	}
	if k >= b.open {
		bound.AtLeast = schema.Known(b.atLeast.At(k - b.open).Seconds())
	}
	if k < b.final.Len() {
		bound.AtMost = schema.Known(b.final.At(k).Seconds())
	}
	return bound
}

// Untimed counts the requests that have an outcome but no duration.
func (a *Account) Untimed() int {
	if !a.HasRows {
		return 0
	}
	return failedWithoutRow(a).Or(0) + a.untimedFailures + a.Eventual.Success.Or(0) - a.Latency.E2E.Success.Count.Or(0)
}

// findLatencyTick is the resolution of the latencies. They share it with the clock unless they were recorded apart.
func findLatencyTick(a *Account) trace.Nanos {
	if !a.Cohort.EndsDerived {
		return a.Flight.SharedTick
	}
	divisor := commonDivisor(a.Cohort, (*cohort.Requests).E2EOf)
	if a.Latency.E2E.Success.P50 == a.Latency.E2E.Success.Max && divisor*trace.Microsecond < trace.Second {
		return 0 // One value throughout says nothing of the clock.
	}
	return stats.TickFor(divisor)
}

// FirstTokenTick is the resolution of the times to the first token, which may be recorded apart from the latencies.
func (a *Account) FirstTokenTick() trace.Nanos {
	if !a.Cohort.FirstTokensDerived {
		return max(a.LatencyTick(), a.Cohort.Tick)
	}
	return min(a.LatencyTick(), stats.TickFor(commonDivisor(a.Cohort, (*cohort.Requests).TTFTOf)))
}

// commonDivisor is the greatest number of microseconds that divides a timing of every request.
func commonDivisor(c *cohort.Cohort, of cohort.Timing) (divisor trace.Nanos) {
	for i := 0; i < c.Rows && divisor != 1; i++ {
		divisor = stats.GCD(divisor, stats.Micros(max(of(c.Requests, i), 0)))
	}
	return divisor
}

// LongestLatency is that of the rows, else a generous guess from the reported figures.
func (a *Account) LongestLatency() schema.Seconds {
	reported := a.Config.Reported.E2E
	return a.Latency.E2E.Success.Max.Else(Stated(reported, "max")).
		Or(max(1.5*Stated(reported, "p99", "p95").Or(0), 3*Stated(reported, "mean", "p50").Or(0)))
}

// LatencyBefore is a percentile of the successes sent before t.
func (a *Account) LatencyBefore(t trace.Nanos, p float64) trace.Nanos {
	before := a.Cohort.Successes(func(q *cohort.Requests, i int) trace.Nanos {
		if q.SentAt(i) >= t {
			return trace.NoTime
		}
		return q.E2EOf(i)
	})
	if before.Len() == 0 {
		return trace.FromSeconds(a.MedianLatency().Or(0))
	}
	return before.Percentile(p)
}
