package cohort

import (
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// mark notes something about a row that its columns don't say.
type mark uint8

// The marks.
const (
	disordered   mark = 1 << iota // its times contradict each other
	FalseSuccess                  // labelled a success, with an error or no output
	FollowedUp                    // its outcome comes from the follow-up
	stillOpen                     // the follow-up saw it unfinished
	joined                        // it shares its id with other rows, and [Cohort.Joined] has them all
	retried                       // its deciding attempt is not its first
)

// Requests is a trace whose times have been completed from its durations, with a mark for each row.
type Requests struct {
	trace.Trace
	Marks []mark
	// Tick is that of a clock of whole seconds or of float32 numbers, and 0 for any other.
	Tick trace.Nanos
	// earlier holds, for each request that is marked as retried, what [Requests.Earlier] gives.
	earlier sparse
	// Lead is how long before the deciding attempt a hedge that lost gave its first token. It is nil where none did.
	Lead trace.Times
}

func newRequests(t *trace.Trace, workers stats.WorkerPool) *Requests {
	q := &Requests{Trace: *t, Marks: make([]mark, t.Rows), Tick: coarseTick(t)}
	q.DispatchedAt = filled(q.DispatchedAt, q.EndedAt, q.E2E, -1)
	q.EndedAt = filled(q.EndedAt, q.DispatchedAt, q.E2E, 1)
	q.FirstTokenAt = filled(q.FirstTokenAt, q.DispatchedAt, q.TTFT, 1)

	slack := q.orderSlack()
	workers.Divide(q.Rows, func(from, to int) {
		for i := from; i < to; i++ {
			// Nearly every row has its three times in order.
			sent, first := q.DispatchedAt.At(i), q.FirstTokenAt.At(i)
			if sent.Known() && sent <= first && first <= q.EndedAt.At(i) {
				continue
			}
			if q.Outcome[i] != trace.Undispatched && q.outOfOrder(i, slack) {
				q.Marks[i] |= disordered
			}
		}
	})
	return q
}

// orderSlack is how long after its end a request's first token can seem to come. Rounding keeps times in order, but a
// duration and a time are rounded separately.
func (q *Requests) orderSlack() trace.Nanos {
	if q.TTFT != nil || q.E2E != nil {
		return max(q.Tick, trace.Millisecond)
	}
	return trace.Microsecond
}

// filled returns times, with each gap filled by from + sign * offset where both are known.
func filled(times, from, offset trace.Times, sign trace.Nanos) trace.Times {
	if from == nil || offset == nil {
		return times
	}
	out := make(trace.Times, len(from))
	for i := range out {
		out[i] = times.At(i)
		if !out[i].Known() && from[i].Known() && offset[i].Known() {
			out[i] = (from[i] + sign*offset[i]).Bounded()
		}
	}
	return out
}

func (q *Requests) outOfOrder(i int, slack trace.Nanos) bool {
	e2e, ttft := q.Elapsed(i), Between(q.DispatchedAt.At(i), q.FirstTokenAt.At(i), q.TTFT.At(i))
	switch {
	case e2e.Known() && e2e < 0, ttft.Known() && ttft < 0:
		return true
	case e2e.Known() && ttft.Known():
		return ttft > e2e+slack
	}
	first, end := q.FirstTokenAt.At(i), q.EndedAt.At(i)
	return first.Known() && end.Known() && first > end+slack
}

// Between returns to - from, or fallback when either is unknown.
func Between(from, to, fallback trace.Nanos) trace.Nanos {
	if from.Known() && to.Known() {
		return to - from
	}
	return fallback
}

// Elapsed is the time from dispatch to end, whatever the outcome.
func (q *Requests) Elapsed(i int) trace.Nanos {
	return Between(q.DispatchedAt.At(i), q.EndedAt.At(i), q.E2E.At(i))
}

// SentAt is unknown for a request that was never sent, whatever its row says.
func (q *Requests) SentAt(i int) trace.Nanos {
	if q.Outcome[i] == trace.Undispatched {
		return trace.NoTime
	}
	return q.DispatchedAt.At(i)
}

// Begin is when the request was due, else when it was sent.
func (q *Requests) Begin(i int) trace.Nanos {
	if due := q.IntendedAt.At(i); due.Known() {
		return due
	}
	return q.SentAt(i)
}

// Earlier is how long after its first send a request's deciding attempt was sent.
func (q *Requests) Earlier(i int) trace.Nanos {
	if q.Marks[i]&retried == 0 {
		return 0
	}
	return q.earlier.at(i)
}

// E2EOf is unknown for a request that hasn't ended.
func (q *Requests) E2EOf(i int) trace.Nanos {
	if q.Marks[i]&disordered != 0 || q.Outcome[i] >= trace.Unfinished {
		return trace.NoTime
	}
	return q.Elapsed(i)
}

// TTFTOf is the time from dispatch to the first token.
func (q *Requests) TTFTOf(i int) trace.Nanos {
	if q.Marks[i]&disordered != 0 {
		return trace.NoTime
	}
	return Between(q.DispatchedAt.At(i), q.FirstTokenAt.At(i), q.TTFT.At(i))
}

// AnswersTTFT runs to the first token of the attempt that answered, even if a hedge that lost gave one sooner.
func (q *Requests) AnswersTTFT(i int) trace.Nanos { return After(q.TTFTOf(i), max(q.Lead.At(i), 0)) }

// TPOTOf is the time per output token after the first.
func (q *Requests) TPOTOf(i int) trace.Nanos { return q.PerToken(i, 1) }

// PerToken divides the time after the first token by the output tokens, less skipped.
func (q *Requests) PerToken(i int, skipped trace.Count) trace.Nanos {
	tokens := q.OutputTokens.At(i)
	if tokens <= skipped {
		return trace.NoTime
	}
	e2e, ttft := q.E2EOf(i), q.AnswersTTFT(i)
	if !e2e.Known() || !ttft.Known() {
		return trace.NoTime
	}
	return max(e2e-ttft, 0) / trace.Nanos(tokens-skipped)
}

// LastEvent is the latest time at which something happened.
func (q *Requests) LastEvent() trace.Nanos {
	last := trace.NoTime
	for _, column := range []trace.Times{q.DispatchedAt, q.FirstTokenAt, q.EndedAt} {
		for _, t := range column {
			last = max(last, t)
		}
	}
	return last
}

// PhaseOf returns row i's phase, also where the column is absent.
func (q *Requests) PhaseOf(i int) trace.Phase {
	if q.Phase == nil {
		return trace.NoPhase
	}
	return q.Phase[i]
}

// pick copies the given rows.
func (q *Requests) pick(rows []int, workers stats.WorkerPool) *Requests {
	return &Requests{Trace: *q.Pick(rows, workers.Do), Marks: trace.Gather(q.Marks, rows), Tick: q.Tick,
		Lead: trace.Gather(q.Lead, rows), earlier: q.earlier.pick(rows)}
}

// remove takes out the given rows, which are sorted.
func (q *Requests) remove(rows []int, workers stats.WorkerPool) {
	q.Remove(rows, workers.Do)
	q.Marks, q.Lead, q.earlier = trace.Without(q.Marks, rows), trace.Without(q.Lead, rows), q.earlier.without(rows)
}

// setAside moves the chosen rows into a set of their own.
func (q *Requests) setAside(chosen func(i int) bool, workers stats.WorkerPool) *Requests {
	var rows []int
	for i := range q.Rows {
		if chosen(i) {
			rows = append(rows, i)
		}
	}
	if len(rows) == 0 {
		return &Requests{}
	}
	aside := q.pick(rows, workers)
	q.remove(rows, workers)
	return aside
}
