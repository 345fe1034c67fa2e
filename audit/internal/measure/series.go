package measure

import (
	"slices"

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

// finder is of for times that mostly fall in the same step as the one before, which saves a division each.
func (s steps) finder() func(t trace.Nanos) int {
	step, from := 0, s.start
	return func(t trace.Nanos) int {
		if uint64(t-from) >= uint64(s.length) {
			step = s.of(t)
			from = s.start + trace.Nanos(step)*s.length
		}
		return step
	}
}

func (s steps) count(n int, at func(i int) trace.Nanos) []int {
	counts, of := make([]int, s.n), s.finder()
	for i := range n {
		if t := at(i); t.Known() {
			counts[of(t)]++
		}
	}
	return counts
}

func (s steps) countSorted(times trace.Times) []int {
	counts, before := make([]int, s.n), 0
	for k := range counts {
		through := len(times)
		if k < s.n-1 {
			through = countBelow(times, s.start+trace.Nanos(k+1)*s.length)
		}
		counts[k], before = through-before, through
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
	s := &schema.Series{Step: by.length.Seconds(), Sent: by.countSorted(f.sends)}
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
		s.InFlight = f.peaks(by, s.Sent)
	}
	return s
}

// peaks gives the most in flight in each step, whose sends are counted in sent.
func (f *flight) peaks(by steps, sent []int) []int {
	peaks, before := make([]int, by.n), 0
	for k := range peaks {
		carried := before - countBelow(f.ends, by.start+trace.Nanos(k)*by.length+f.blur+1)
		peaks[k] = max(carried, f.peakAmong(before, before+sent[k]))
		before += sent[k]
	}
	return peaks
}

func (r *Run) worstLags(by steps) []schema.Optional[schema.Seconds] {
	worst, of := slices.Repeat(trace.Times{trace.NoTime}, by.n), by.finder()
	for i, due := range r.Lateness.intended {
		if sent := r.cohort.sentAt(i); sent.Known() && due.Known() {
			k := of(sent)
			worst[k] = max(worst[k], sent-due)
		}
	}
	lags := make([]schema.Optional[schema.Seconds], by.n)
	for k, lag := range worst {
		if lag.Known() {
			lags[k] = schema.Known(lag.Seconds())
		}
	}
	return lags
}
