package cohort

import (
	"bytes"
	"cmp"
	"iter"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// fold joins a request's attempts into one row, which starts as the first did. It ends with the first success, so that
// a hedge that lost takes nothing from it, and otherwise as the attempt that ended last did.
// A row that repeats an id and attempt stays a request of its own. It returns a copy of the rows that it marks as
// joined or removes, and the retries among those.
func (q *Requests) fold(w *stats.Workspace, faults *RowFaults) (attempts *Requests, retries []int) {
	// The rows of a request lie far apart in a large trace, and side by side in the copy.
	rows := q.sharingAnID(w)
	attempts = q.pick(rows, w.WorkerPool)
	room := len(rows) / 2
	joins, folded, retries := make([]join, 0, room), make([]int, 0, room), make([]int, 0, room)
	for from, to := range attempts.requests() {
		j := join{first: from, last: from}
		for next := from + 1; next < to; next++ {
			switch {
			case attempts.attempt(next) == attempts.attempt(next-1):
				faults.Duplicates.Add(attempts.RequestID.At(next))
			case attempts.Outcome[next] == trace.Undispatched:
				folded = append(folded, rows[next])
			case attempts.answeredBefore(j.last, next), attempts.failedAfter(j.last, next):
				folded, retries = append(folded, rows[next]), append(retries, next)
			default:
				folded, retries = append(folded, rows[j.last]), append(retries, next)
				attempts.Marks[next] |= attempts.Marks[j.last] & disordered
				j.last, j.earlier = next, After(j.earlier, attempts.Elapsed(j.last))
			}
		}
		j.row, j.lead = rows[j.last], attempts.leadOver(j.last, from, to)
		joins = append(joins, j)
	}
	if len(folded) == 0 {
		return &Requests{}, nil
	}

	for k, i := range rows {
		q.Marks[i] = attempts.Marks[k] | joined
	}
	slices.SortFunc(joins, func(a, b join) int { return a.row - b.row })
	q.earlier = newSparse(len(joins))
	for _, j := range joins {
		if j.first != j.last {
			q.startWith(attempts, j)
		}
		if j.lead > 0 {
			q.advanceFirstToken(j.row, j.lead)
		}
	}
	slices.Sort(folded)
	q.remove(folded, w.WorkerPool)
	return attempts, retries
}

// requests gives the bounds of each stretch of rows with one id.
func (q *Requests) requests() iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from := 0
		for to := 1; to <= q.Rows; to++ {
			if to < q.Rows && bytes.Equal(q.RequestID.At(to), q.RequestID.At(from)) {
				continue
			}
			if !yield(from, to) {
				return
			}
			from = to
		}
	}
}

// join tells how the attempts of a request become one row.
type join struct {
	// first and last are its first and its deciding attempt in the copy, and row is the deciding one in the trace.
	first, last, row int
	// earlier is how long the attempts before the deciding one took, and lead is as in [Requests.Lead].
	earlier, lead trace.Nanos
}

// leadOver is how long before an answer's first token that of a rival came. Only a rival counts that was still
// streaming when the answer was complete: the tokens of an attempt that broke off were of no use.
func (q *Requests) leadOver(answer, from, to int) (lead trace.Nanos) {
	for i := from; i < to; i++ {
		streaming := (q.Answered(i) || q.Outcome[i] == trace.Cancelled) && Between(q.EndedAt.At(answer), q.EndedAt.At(i), -1) >= 0
		if q.Answered(answer) && streaming && q.attempt(i) != q.attempt(answer) && q.Marks[i]&disordered == 0 {
			lead = max(lead, Between(q.FirstTokenAt.At(i), q.FirstTokenAt.At(answer), 0))
		}
	}
	return lead
}

// advanceFirstToken moves the first token of request k forward.
func (q *Requests) advanceFirstToken(k int, lead trace.Nanos) {
	if q.Lead == nil {
		q.Lead = make(trace.Times, q.Rows)
	}
	q.Lead[k] = lead
	q.FirstTokenAt[k] -= lead
}

// answeredBefore reports whether attempt a gave a real answer, and attempt b gave none sooner.
func (q *Requests) answeredBefore(a, b int) bool {
	return q.Answered(a) && (!q.Answered(b) || Between(q.EndedAt.At(a), q.EndedAt.At(b), 0) >= 0)
}

// failedAfter reports whether neither attempt gave an answer, and attempt a was still waiting when its hedge b ended.
func (q *Requests) failedAfter(a, b int) bool {
	return q.Outcome[a].Unsuccessful() && q.Outcome[b].Unsuccessful() && Between(q.EndedAt.At(b), q.EndedAt.At(a), 0) > 0
}

// Answered reports whether row i is a success with output, no error and no failed check.
func (q *Requests) Answered(i int) bool {
	return q.Outcome[i] == trace.Success && q.Errored.At(i) != trace.True && q.OutputTokens.At(i) != 0 && q.QualityOK.At(i) != trace.False
}

// startWith moves the start of a request back to its first attempt. It must be called in the order of the rows.
func (q *Requests) startWith(attempts *Requests, j join) {
	k, earlier := j.row, j.earlier
	q.Marks[k] |= retried
	q.earlier.add(k, Between(attempts.DispatchedAt.At(j.first), attempts.DispatchedAt.At(j.last), earlier))
	if q.IntendedAt != nil {
		q.IntendedAt[k] = attempts.IntendedAt[j.first]
	}
	if q.DispatchedAt != nil {
		q.DispatchedAt[k] = attempts.DispatchedAt[j.first]
	}
	if q.E2E != nil {
		q.E2E[k] = After(earlier, q.E2E[k])
	}
	if q.TTFT != nil {
		q.TTFT[k] = After(earlier, q.TTFT[k])
	}
	if q.outOfOrder(k, max(q.orderSlack(), trace.Millisecond)) {
		q.Marks[k] |= disordered
	}
}

// After adds two durations, of which either may be unknown.
func After(a, b trace.Nanos) trace.Nanos {
	if !a.Known() || !b.Known() {
		return trace.NoTime
	}
	return (a + b).Bounded()
}

func (q *Requests) attempt(i int) trace.Count {
	if n := q.Attempt.At(i); n.Known() {
		return n
	}
	return 1
}

func (q *Requests) byRequest(a, b int) int {
	return cmp.Or(
		bytes.Compare(q.RequestID.At(a), q.RequestID.At(b)),
		cmp.Compare(q.attempt(a), q.attempt(b)),
		cmp.Compare(q.SentAt(a), q.SentAt(b)),
		cmp.Compare(q.EndedAt.At(a), q.EndedAt.At(b)),
		cmp.Compare(q.Outcome[a], q.Outcome[b]),
	)
}

// untiedRetries counts the later attempts that have no id.
func (q *Requests) untiedRetries() (n int) {
	for i, attempt := range q.Attempt {
		if attempt > 1 && len(q.RequestID.At(i)) == 0 {
			n++
		}
	}
	return n
}
