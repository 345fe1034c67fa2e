package measure

import "github.com/traceaudit/traceaudit/audit/internal/trace"

// timing reads one duration of a request.
type timing func(q *requests, i int) trace.Nanos

// stopwatch is a timing, with the two columns whose difference it is for an ordinary success. They may be nil.
type stopwatch struct {
	of       timing
	from, to trace.Times
}

func (q *requests) toEnd() stopwatch { return stopwatch{(*requests).e2e, q.DispatchedAt, q.EndedAt} }

func (q *requests) toFirstToken() stopwatch {
	return stopwatch{(*requests).ttft, q.DispatchedAt, q.FirstTokenAt}
}

// fromSchedule adds the send's lag to a timing.
func fromSchedule(of timing, intended trace.Times) timing {
	return func(q *requests, i int) trace.Nanos {
		return after(between(intended.At(i), q.sentAt(i), trace.NoTime), of(q, i))
	}
}

// successes gathers a timing of the successful requests.
func (q *requests) successes(of timing) *sample {
	return &sample{values: q.timings(make([]trace.Nanos, q.Rows), trace.Success, stopwatch{of: of})}
}

// timings gathers a timing of the requests with one outcome, into a buffer of a value per row.
func (q *requests) timings(buffer []trace.Nanos, outcome trace.Outcome, w stopwatch) []trace.Nanos {
	// Subtracting in place takes half the time of a call for each row.
	direct := outcome == trace.Success && w.from != nil && w.to != nil && q.DispatchedAt != nil
	sends, marks, kept := q.DispatchedAt, q.marks, 0
	for i, o := range q.Outcome {
		if o != outcome {
			continue
		}
		took := trace.NoTime
		if direct && marks[i] == 0 && sends[i].Known() {
			took = between(w.from[i], w.to[i], trace.NoTime)
		}
		if took < 0 || took > trace.MaxTime {
			if took = w.of(q, i); !took.Known() {
				continue
			}
		}
		buffer[kept] = took
		kept++
	}
	return buffer[:kept]
}
