package account

import (
	"iter"
	"math"

	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// screen passes the requests that plainly meet some limits, in a loop without calls. That is nearly all of them, so few
// need [standingOf]. A request that it passes also began and succeeded before the cutoff.
type screen struct {
	*cohort.Requests
	// due is what a request is timed from, if that is before its send. begun is what must lie before the cutoff.
	due, begun, firstToken  trace.Times
	ttft, e2e, tpot, cutoff trace.Nanos
}

// newScreen times the requests from their intended times, which may be nil.
func newScreen(c *cohort.Cohort, l limits, intended trace.Times) *screen {
	or := func(column, other trace.Times) trace.Times {
		if column == nil {
			return other
		}
		return column
	}
	most := func(limit trace.Nanos) trace.Nanos {
		if !limit.Known() {
			return math.MaxInt64
		}
		return limit - l.tick
	}
	s := &screen{Requests: c.Requests, due: or(intended, c.DispatchedAt), begun: or(c.IntendedAt, c.DispatchedAt), firstToken: c.EndedAt,
		ttft: most(l.ttft), e2e: most(l.e2e), tpot: trace.NoTime, cutoff: c.Cutoff}
	if l.ttft.Known() || l.tpot.Known() {
		s.firstToken = c.FirstTokenAt
	}
	if l.tpot.Known() {
		const fitsAnyCount = math.MaxInt64 / math.MaxInt32
		s.tpot = min(max(most(l.tpot), -1), fitsAnyCount)
	}
	return s
}

// stretches parts the rows from one up to another. It gives each stretch that passes, which may be empty. The row at
// which a stretch ends has not passed, unless it is the last bound.
func (s *screen) stretches(from, to int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from < to {
			stop := s.pass(from, to)
			if !yield(from, stop) {
				return
			}
			from = stop + 1
		}
	}
}

// pass returns the first row from i on that doesn't pass, or else end.
func (s *screen) pass(i, end int) int {
	if s.DispatchedAt == nil || s.EndedAt == nil || s.firstToken == nil {
		return i
	}
	outcomes, marks, sends, ends := s.Outcome[:end], s.Marks[:end], s.DispatchedAt[:end], s.EndedAt[:end]
	due, begun, firstTokens := s.due[:end], s.begun[:end], s.firstToken[:end]
	for ; i < end; i++ {
		sent, first, ended := sends[i], firstTokens[i], ends[i]
		if outcomes[i] != trace.Success || marks[i] != 0 || s.QualityOK.At(i) == trace.False ||
			!sent.Known() || first < sent || ended < first || max(ended, begun[i]) >= s.cutoff {
			break
		}
		if due[i].Known() {
			sent = min(sent, due[i])
		}
		if first-sent > s.ttft || ended-sent > s.e2e {
			break
		}
		if s.tpot.Known() && (s.OutputTokens.At(i) < 2 || ended-first > s.tpot*trace.Nanos(s.OutputTokens[i]-1)) {
			break
		}
	}
	return i
}
