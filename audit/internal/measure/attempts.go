package measure

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// fold joins a request's attempts into one row, which starts as the first did and ends as the last did.
// A row that repeats an id and attempt stays a request of its own. The retries are returned as rows of attempts.
func (w *workshop) fold(attempts *requests, faults *RowFaults) (logical *requests, retries []int) {
	shared := attempts.sharingAnID(w)
	slices.SortFunc(shared, attempts.byRequest)

	firstOf := map[int]int{}         // the first attempt, by the last one
	earlier := map[int]trace.Nanos{} // how long the earlier attempts took, by the last one
	folded := make(map[int]bool, len(shared)/2)
	for start := 0; start < len(shared); {
		first, last := shared[start], shared[start]
		id := attempts.RequestID.At(first)
		for start++; start < len(shared) && bytes.Equal(attempts.RequestID.At(shared[start]), id); start++ {
			switch next := shared[start]; {
			case attempts.attempt(next) == attempts.attempt(shared[start-1]):
				faults.Duplicates.add(id)
			case attempts.Outcome[next] == trace.Undispatched:
				folded[next] = true
			default:
				folded[last], firstOf[next] = true, first
				earlier[next] = after(earlier[last], attempts.elapsed(last))
				attempts.marks[next] |= attempts.marks[last] & disordered
				retries, last = append(retries, next), next
			}
		}
	}
	if len(folded) == 0 {
		return attempts, nil
	}

	rows := make([]int, 0, attempts.Rows-len(folded))
	for i := range attempts.Rows {
		if !folded[i] {
			rows = append(rows, i)
		}
	}
	logical = attempts.pick(rows)
	for k, last := range rows {
		if first, retried := firstOf[last]; retried {
			logical.startWith(k, attempts, first, earlier[last])
		}
	}
	return logical, retries
}

// startWith moves the start of request k back to its first attempt.
func (q *requests) startWith(k int, attempts *requests, first int, earlier trace.Nanos) {
	if q.IntendedAt != nil {
		q.IntendedAt[k] = attempts.IntendedAt[first]
	}
	if q.DispatchedAt != nil {
		q.DispatchedAt[k] = attempts.DispatchedAt[first]
	}
	if q.E2E != nil {
		q.E2E[k] = after(earlier, q.E2E[k])
	}
	if q.TTFT != nil {
		q.TTFT[k] = after(earlier, q.TTFT[k])
	}
	if q.outOfOrder(k, trace.Millisecond) {
		q.marks[k] |= disordered
	}
}

// after adds two durations, of which either may be unknown.
func after(a, b trace.Nanos) trace.Nanos {
	if !a.Known() || !b.Known() {
		return trace.NoTime
	}
	return (a + b).Bounded()
}

func (q *requests) attempt(i int) trace.Count {
	if n := q.Attempt.At(i); n.Known() {
		return n
	}
	return 1
}

func (q *requests) byRequest(a, b int) int {
	return cmp.Or(
		bytes.Compare(q.RequestID.At(a), q.RequestID.At(b)),
		cmp.Compare(q.attempt(a), q.attempt(b)),
		cmp.Compare(q.sentAt(a), q.sentAt(b)),
		cmp.Compare(q.EndedAt.At(a), q.EndedAt.At(b)),
		cmp.Compare(q.Outcome[a], q.Outcome[b]),
	)
}

// untiedRetries counts the later attempts that have no id.
func (q *requests) untiedRetries() (n int) {
	for i, attempt := range q.Attempt {
		if attempt > 1 && len(q.RequestID.At(i)) == 0 {
			n++
		}
	}
	return n
}
