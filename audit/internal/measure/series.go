package measure

import (
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// steps cuts a run into stretches of one length.
type steps struct {
	start, length trace.Nanos
	n             int
}

// newSteps picks a round length, of 1, 2 or 5 times a power of ten, that leaves several requests to a step.
func newSteps(start, end trace.Nanos, requests int) steps {
	const most, fewest, requestsPerStep = 50, 10, 10
	wanted := trace.Nanos(min(max(requests/requestsPerStep, fewest), most))
	for power := trace.Millisecond; ; power *= 10 {
		for _, factor := range []trace.Nanos{1, 2, 5} {
			if length := factor * power; (end-start-1)/length < wanted {
				return steps{start, length, int(max(end-start-1, 0)/length) + 1}
			}
		}
	}
}

func (s steps) of(t trace.Nanos) int { return min(max(int((t-s.start)/s.length), 0), s.n-1) }

func (s steps) count(n int, at func(i int) trace.Nanos) []int {
	counts := make([]int, s.n)
	for i := range n {
		if t := at(i); t.Known() {
			counts[s.of(t)]++
		}
	}
	return counts
}

func (r *Run) series() *schema.Series {
	if !r.Sends.Recorded {
		return nil
	}
	c, f := r.cohort, r.flight
	intended := r.Lateness.intended
	end := max(f.ends[len(f.ends)-1], f.sends[len(f.sends)-1])
	for _, due := range intended {
		end = max(end, due)
	}
	if c.windowed {
		end = max(end, c.cutoff)
	}
	by := newSteps(min(c.start, f.sends[0]), end, len(f.sends))
	s := &schema.Series{Step: by.length.Seconds(), Sent: by.count(len(f.sends), f.sends.At)}
	if c.windowed {
		s.Cutoff = schema.Known((c.cutoff - by.start).Seconds())
	}
	if intended != nil {
		s.Intended, s.Lag = by.count(c.Rows, intended.At), r.worstLags(by)
	}
	if c.judged && f.whole() {
		s.Succeeded = by.count(c.Rows, func(i int) trace.Nanos {
			if c.Outcome[i] != trace.Success {
				return trace.NoTime
			}
			return c.EndedAt.At(i)
		})
	}
	if f.whole() {
		s.InFlight = make([]int, by.n)
		for k := range s.InFlight {
			s.InFlight[k] = max(f.at(by.start+trace.Nanos(k)*by.length+f.blur)-countIn(f.sends, by.start+trace.Nanos(k)*by.length, f.blur), 0)
		}
		f.walk(func(send, inFlight, _ int) {
			k := by.of(f.sends[send])
			s.InFlight[k] = max(s.InFlight[k], inFlight)
		})
	}
	return s
}

// countIn counts the sorted times after t, up to a length later.
func countIn(times trace.Times, t, length trace.Nanos) int {
	return countBelow(times, t+length+1) - countBelow(times, t+1)
}

func (r *Run) worstLags(by steps) []schema.Optional[schema.Seconds] {
	worst := make([]schema.Optional[schema.Seconds], by.n)
	for i, due := range r.Lateness.intended {
		sent := r.cohort.sentAt(i)
		if lag := between(due, sent, trace.NoTime); lag.Known() {
			k := by.of(sent)
			worst[k] = schema.Known(max(lag.Seconds(), worst[k].Or(lag.Seconds())))
		}
	}
	return worst
}
