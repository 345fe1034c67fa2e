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
// A row that repeats an id and attempt stays a request of its own. It returns the attempts that it joined, as they
// were, and the rows of those that are retries.
func (q *Requests) fold(w *stats.Workspace, faults *RowFaults) (attempts *Requests, retries []int) {
	var joins []join
	var folded []int
	for rows := range q.byID(q.sharingAnID(w)) {
		j, before := join{first: rows[0], last: rows[0]}, len(folded)
		for k, next := range rows[1:] {
			switch {
			case q.attempt(next) == q.attempt(rows[k]):
				faults.Duplicates.Add(q.RequestID.At(next))
			case q.Outcome[next] == trace.Undispatched:
				folded = append(folded, next)
			case q.answeredBefore(j.last, next), q.failedAfter(j.last, next):
				folded, retries = append(folded, next), append(retries, next)
			default:
				folded, retries = append(folded, j.last), append(retries, next)
				q.Marks[next] |= q.Marks[j.last] & disordered
				j.last, j.earlier = next, After(j.earlier, q.Elapsed(j.last))
			}
		}
		if len(folded) > before {
			j.lead = q.leadOver(j.last, rows)
			joins = append(joins, j)
		}
	}
	if len(joins) == 0 {
		return &Requests{}, nil
	}

	slices.Sort(folded)
	rows := slices.Clone(folded)
	for _, j := range joins {
		rows = append(rows, j.last)
	}
	slices.Sort(rows)
	attempts = q.pick(rows)
	for k, i := range retries {
		retries[k], _ = slices.BinarySearch(rows, i)
	}
	q.earlier = make(sparse, len(joins))
	for _, j := range joins {
		q.apply(j)
	}
	q.remove(folded, w.WorkerPool)
	return attempts, retries
}

// byID parts some rows, among which those of one id stand together, into the rows of each id.
func (q *Requests) byID(rows []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for len(rows) > 0 {
			n := 1
			for n < len(rows) && bytes.Equal(q.RequestID.At(rows[n]), q.RequestID.At(rows[0])) {
				n++
			}
			if !yield(rows[:n]) {
				return
			}
			rows = rows[n:]
		}
	}
}

// join tells how the attempts of a request become one row.
type join struct {
	// first is the row of its first attempt, and last that of the deciding one.
	first, last int
	// earlier is how long the attempts before the deciding one took, and lead is as in [Requests.Lead].
	earlier, lead trace.Nanos
}

// apply makes the row of the deciding attempt stand for the whole request.
func (q *Requests) apply(j join) {
	q.Marks[j.last] |= joined
	if j.first != j.last {
		q.startWith(j.last, j.first, j.earlier)
	}
	if j.lead > 0 {
		q.advanceFirstToken(j.last, j.lead)
	}
}

// leadOver is how long before an answer's first token that of a rival came. Only a rival counts that was still
// streaming when the answer was complete: the tokens of an attempt that broke off were of no use.
func (q *Requests) leadOver(answer int, rivals []int) (lead trace.Nanos) {
	for _, i := range rivals {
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

// startWith moves the start of request k back to its first attempt.
func (q *Requests) startWith(k, first int, earlier trace.Nanos) {
	q.Marks[k] |= retried
	q.earlier[k] = Between(q.DispatchedAt.At(first), q.DispatchedAt.At(k), earlier)
	if q.IntendedAt != nil {
		q.IntendedAt[k] = q.IntendedAt[first]
	}
	if q.DispatchedAt != nil {
		q.DispatchedAt[k] = q.DispatchedAt[first]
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
