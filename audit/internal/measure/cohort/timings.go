package cohort

import (
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// Timing reads one duration of a request.
type Timing func(q *Requests, i int) trace.Nanos

// Stopwatch is a timing, with the two columns whose difference it is for an ordinary request that ended. They may be nil.
type Stopwatch struct {
	Of       Timing
	From, to trace.Times
	// tokens is nil unless that difference is shared among a request's tokens after the first.
	tokens trace.Counts
}

// ToEnd times a request from its dispatch to its end.
func (q *Requests) ToEnd() Stopwatch {
	return Stopwatch{Of: (*Requests).E2EOf, From: q.DispatchedAt, to: q.EndedAt}
}

// ToFirstToken times a request from its dispatch to its first token.
func (q *Requests) ToFirstToken() Stopwatch {
	return Stopwatch{Of: (*Requests).TTFTOf, From: q.DispatchedAt, to: q.FirstTokenAt}
}

// EachToken times a request's tokens after the first.
func (q *Requests) EachToken() Stopwatch {
	if q.OutputTokens == nil {
		return Stopwatch{Of: (*Requests).TPOTOf}
	}
	return Stopwatch{Of: (*Requests).TPOTOf, From: q.FirstTokenAt, to: q.EndedAt, tokens: q.OutputTokens}
}

// FromSchedule adds the send's lag to a timing.
func (w Stopwatch) FromSchedule(intended trace.Times) Stopwatch {
	of := w.Of
	w.Of = func(q *Requests, i int) trace.Nanos {
		return After(Between(intended.At(i), q.SentAt(i), trace.NoTime), of(q, i))
	}
	w.From = intended
	return w
}

// Successes gathers a timing of the successful requests.
func (q *Requests) Successes(of Timing) *stats.Sample {
	return &stats.Sample{Values: q.Timings(make([]trace.Nanos, q.Rows), trace.Success, Stopwatch{Of: of})}
}

// Timings gathers a timing of the requests with one outcome, into a buffer of a value per row.
func (q *Requests) Timings(buffer []trace.Nanos, outcome trace.Outcome, w Stopwatch) []trace.Nanos {
	return q.AppendTimings(buffer[:0], outcome, &w, 0, q.Rows)
}

// AppendTimings is like [Requests.Timings] for the rows from one up to another. values must have room for all of them.
func (q *Requests) AppendTimings(values []trace.Nanos, outcome trace.Outcome, w *Stopwatch, from, to int) []trace.Nanos {
	direct := w.From != nil && w.to != nil && q.DispatchedAt != nil && outcome < trace.Unfinished
	for i := from; i < to; i++ {
		if direct {
			values, i = q.appendOrdinary(values, outcome, w, i, to)
		}
		if i == to || q.Outcome[i] != outcome {
			continue
		}
		if took := w.Of(q, i); took.Known() {
			values = append(values, took)
		}
	}
	return values
}

// appendOrdinary subtracts from row i on, and stops at a row that needs the stopwatch's own timing. A loop without calls
// takes half the time.
func (q *Requests) appendOrdinary(values []trace.Nanos, outcome trace.Outcome, w *Stopwatch, i, end int) (_ []trace.Nanos, stop int) {
	n, room, tokens := len(values), values[:cap(values)], w.tokens
	outcomes, sends, marks, from, to := q.Outcome[:end], q.DispatchedAt[:end], q.Marks[:end], w.From[:end], w.to[:end]
	for ; i < end; i++ {
		if outcomes[i] != outcome {
			continue
		}
		took := Between(from[i], to[i], trace.NoTime)
		if marks[i] != 0 || !sends[i].Known() || took < 0 || took > trace.MaxTime {
			break
		}
		if tokens != nil {
			if tokens[i] < 2 {
				continue
			}
			took /= trace.Nanos(tokens[i] - 1)
		}
		room[n] = took
		n++
	}
	return room[:n], i
}

// OnceConnected is the latency less the wait for a connection.
func (q *Requests) OnceConnected(i int) trace.Nanos {
	return After(q.E2EOf(i), -max(q.ConnectionWait.At(i), 0))
}

// MeanGap is the mean of a request's gaps between tokens.
func (q *Requests) MeanGap(i int) trace.Nanos {
	gaps := stats.Sample{Values: withoutUnknown(q.ITL.At(i))}
	if gaps.Len() == 0 {
		return trace.NoTime
	}
	return trace.FromSeconds(gaps.Mean())
}

// Gaps pools the gaps between tokens of the requests with one outcome, into a buffer.
func (q *Requests) Gaps(buffer []trace.Nanos, outcome trace.Outcome) []trace.Nanos {
	gaps := buffer[:0]
	for i, own := range q.Outcome {
		if own == outcome {
			gaps = q.AppendGaps(gaps, i)
		}
	}
	return gaps
}

// AppendGaps appends the known gaps between the tokens of request i.
func (q *Requests) AppendGaps(gaps []trace.Nanos, i int) []trace.Nanos {
	if q.Marks[i]&disordered != 0 {
		return gaps
	}
	return append(gaps, withoutUnknown(q.ITL.At(i))...)
}

// withoutUnknown copies the gaps only if one of them is unknown.
func withoutUnknown(gaps []trace.Nanos) []trace.Nanos {
	if !slices.Contains(gaps, trace.NoTime) {
		return gaps
	}
	return slices.DeleteFunc(slices.Clone(gaps), func(gap trace.Nanos) bool { return !gap.Known() })
}
