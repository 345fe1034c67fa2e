package cohort

import (
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// follow settles open requests with their later outcomes.
func (c *Cohort) follow(later *Requests) {
	const absent, leftOut = -1, -2
	key := c.joinKey(later)
	rowOf := make(map[string]int, later.Rows)
	order := make([]int, later.Rows)
	for j := range later.Rows {
		rowOf[string(key(later.RequestID.At(j)))], order[j] = absent, j
	}
	for _, q := range []*Requests{c.Warmups[0], c.Warmups[1], c.Requests} {
		for i := range q.Rows {
			id := key(q.RequestID.At(i))
			if _, named := rowOf[string(id)]; !named || len(id) == 0 {
				continue
			}
			rowOf[string(id)] = leftOut
			if q == c.Requests {
				rowOf[string(id)] = i
			}
		}
	}

	c.Requests = c.writable(later)
	c.followedUntil, c.Outlived = later.LastEvent(), true
	slices.SortFunc(order, later.byRequest)
	for _, j := range order {
		id := later.RequestID.At(j)
		switch i := rowOf[string(key(id))]; {
		case i == absent:
			c.Faults.UnknownIDs.Add(id)
		case i == leftOut:
		case later.attempt(j) > c.attempt(i) && later.Outcome[j] != trace.Undispatched:
			c.LateRetries++
			if !c.Answered(i) {
				c.settle(i, later, j)
			}
		case !c.Outcome[i].Settled():
			c.settle(i, later, j)
		case later.Outcome[j].Settled() && later.Outcome[j] != c.Outcome[i] && later.attempt(j) == c.attempt(i):
			c.Faults.Changed.Add(id)
		}
	}
}

// joinKey returns what ids are matched by. Where either file is a conversion that holds stand-ins, it is the id as a
// conversion writes it. That costs a hash for each row, which other files are spared.
func (c *Cohort) joinKey(later *Requests) func(id []byte) []byte {
	for _, q := range []*Requests{c.Warmups[0], c.Warmups[1], c.Requests, later} {
		if redact.HoldsStandIn(q.RequestID.Bytes) {
			return redact.ID
		}
	}
	return func(id []byte) []byte { return id }
}

// settle gives request i the state of the follow-up's row j.
func (c *Cohort) settle(i int, later *Requests, j int) {
	if later.Outcome[j] == trace.Undispatched {
		return
	}
	if c.Outcome[i] == trace.Undispatched && c.DispatchedAt != nil {
		c.DispatchedAt[i] = later.DispatchedAt.At(j)
	}
	if !later.Outcome[j].Settled() {
		c.Outcome[i] = trace.Unfinished
		c.Marks[i] |= stillOpen
		return
	}
	// The follow-up can't take back time that the trace saw pass. A retry's durations come after that time, and those
	// of the same attempt take it in.
	earlier, seen := trace.Nanos(0), max(c.Elapsed(i), 0)
	if later.attempt(j) > c.attempt(i) {
		earlier = seen
	}
	c.Outcome[i], c.Attempt[i] = later.Outcome[j], max(later.attempt(j), c.attempt(i))
	c.Marks[i] |= FollowedUp

	sent := c.DispatchedAt.At(i)
	c.E2E[i], c.EndedAt[i] = After(earlier, later.E2E.At(j)), later.EndedAt.At(j)
	if !c.EndedAt[i].Known() {
		c.EndedAt[i] = After(sent, c.E2E[i])
	}
	if took := c.Elapsed(i); took >= 0 && took < seen && c.Outcome[i] == trace.Success && earlier == 0 {
		c.E2E[i], c.EndedAt[i] = seen, After(sent, seen)
	}
	if ttft, first := After(earlier, later.TTFT.At(j)), later.FirstTokenAt.At(j); first.Known() || ttft.Known() {
		c.TTFT[i], c.FirstTokenAt[i] = ttft, first
		if !first.Known() {
			c.FirstTokenAt[i] = After(sent, ttft)
		}
	}
	if tokens := later.OutputTokens.At(j); tokens.Known() {
		c.OutputTokens[i] = tokens
	}
	if quality := later.QualityOK.At(j); quality != trace.NoFlag {
		c.QualityOK[i] = quality
	}
	c.Errored[i] = later.Errored.At(j)
	if c.outOfOrder(i, trace.Millisecond) {
		c.Marks[i] |= disordered
	}
}

// writable copies the columns that a follow-up can change, and makes those that settle needs.
func (q *Requests) writable(later *Requests) *Requests {
	w := &Requests{Trace: q.Trace, Marks: slices.Clone(q.Marks), Tick: q.Tick, earlier: q.earlier, Lead: q.Lead}
	w.Outcome, w.DispatchedAt = slices.Clone(q.Outcome), slices.Clone(q.DispatchedAt)
	w.Attempt = owned(q.Attempt, q.Rows, trace.NoCount, true)
	w.EndedAt = owned(q.EndedAt, q.Rows, trace.NoTime, true)
	w.E2E = owned(q.E2E, q.Rows, trace.NoTime, true)
	w.Errored = owned(q.Errored, q.Rows, trace.NoFlag, true)
	streamed := later.TTFT != nil || later.FirstTokenAt != nil
	w.FirstTokenAt = owned(q.FirstTokenAt, q.Rows, trace.NoTime, streamed)
	w.TTFT = owned(q.TTFT, q.Rows, trace.NoTime, streamed)
	w.OutputTokens = owned(q.OutputTokens, q.Rows, trace.NoCount, later.OutputTokens != nil)
	w.QualityOK = owned(q.QualityOK, q.Rows, trace.NoFlag, later.QualityOK != nil)
	return w
}

// owned returns a copy of a column that will change, made of blanks if the column is absent.
func owned[S ~[]T, T any](column S, rows int, blank T, changes bool) S {
	switch {
	case !changes:
		return column
	case column == nil:
		return slices.Repeat(S{blank}, rows)
	}
	return slices.Clone(column)
}
