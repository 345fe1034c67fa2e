package cohort

import "github.com/traceaudit/traceaudit/audit/internal/trace"

// Choice picks requests from any of the cohort's sets.
type Choice func(q *Requests, i int) bool

// Sets lists the requests that count, and then the two kinds of warm-up.
func (c *Cohort) Sets() []*Requests { return []*Requests{c.Requests, c.Warmups[0], c.Warmups[1]} }

// Recorded lists the requests outside a phase of warm-up as the trace itself has them: before any follow-up, and with
// those that began before the window.
func (c *Cohort) Recorded() []*Requests { return []*Requests{c.recorded, c.Warmups[1]} }

// Attempts lists the sets in which [IsAttempt] chooses every attempt of the recorded requests.
func (c *Cohort) Attempts() []*Requests { return append(c.Recorded(), c.Joined) }

// IsAttempt chooses the rows that stand for one attempt each.
func IsAttempt(q *Requests, i int) bool { return q.Marks[i]&joined == 0 }

// All chooses every request.
func All(*Requests, int) bool { return true }

// Sum adds up the worth of the chosen requests, those of the warm-up included.
func (c *Cohort) Sum(chosen Choice, worth func(q *Requests, i int) int) (sum int) {
	for _, q := range c.Sets() {
		for i := range q.Rows {
			if chosen(q, i) {
				sum += worth(q, i)
			}
		}
	}
	return sum
}

// Count is the number of the chosen requests, those of the warm-up included.
func (c *Cohort) Count(chosen Choice) int {
	return c.Sum(chosen, func(*Requests, int) int { return 1 })
}

// SentInWindow chooses the requests that count and were sent by the cutoff, whenever they ended.
func (c *Cohort) SentInWindow(q *Requests, i int) bool {
	return q == c.Requests && q.Outcome[i] != trace.Undispatched && !c.SentLate(i)
}

// EndedInWindow chooses the requests that ended in the window, whenever they were sent.
func (c *Cohort) EndedInWindow(q *Requests, i int) bool {
	end := q.EndedAt.At(i)
	return q.Outcome[i].Settled() && end.Known() && end >= c.Start && end <= c.Cutoff
}

// InFlightAt chooses the requests that were sent before t, and had not ended by then.
func InFlightAt(t trace.Nanos) Choice {
	return func(q *Requests, i int) bool {
		sent := q.SentAt(i)
		return sent.Known() && sent < t && (q.EndedAt.At(i) > t || q.Outcome[i] == trace.Unfinished)
	}
}
