package measure

import (
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

func (r *Run) phases() (p schema.Phases) {
	if !r.HasRows {
		return p
	}
	c := r.cohort
	p.ColdStart = coldStart(c.warmups[0])
	if !c.hasBurst {
		return p
	}
	requests, failures := 0, 0
	for i := range c.Rows {
		if c.Phase[i] != trace.Burst || c.Outcome[i] == trace.Undispatched {
			continue
		}
		if requests++; c.Outcome[i] != trace.Success {
			failures++
		}
	}
	if p.BurstRequests = schema.Known(requests); c.judged {
		p.BurstFailures = schema.Known(failures)
	}
	if first, last := c.burstTimes(); last.Known() && r.flight.whole() {
		p.BurstRecovery, p.NotRecoveredWithin = r.flight.recovery(first, last, r.latencyBefore(first, 0.5))
	}
	return p
}

// coldStart is the time to the first token of the first cold request, else its latency. A cold request that failed
// shows no start: then the time runs on to the first one that succeeded.
func coldStart(q *requests) schema.Optional[schema.Seconds] {
	begin, best := trace.MaxTime, -1
	for i := range q.Rows {
		if q.phase(i) != trace.Cold {
			continue
		}
		if q.sentAt(i).Known() {
			begin = min(begin, q.sentAt(i))
		}
		if !q.Outcome[i].Unsuccessful() && q.firstWait(i).Known() && (best < 0 || q.cameFirst(i, best)) {
			best = i
		}
	}
	if best < 0 {
		return schema.Optional[schema.Seconds]{}
	}
	return schema.Known((q.firstWait(best) + between(begin, q.sentAt(best), 0)).Seconds())
}

func (q *requests) firstWait(i int) trace.Nanos {
	if wait := q.ttft(i); wait.Known() {
		return wait
	}
	return q.e2e(i)
}

// cameFirst orders cold requests. Of two that were sent at once, the quicker shows when the service had started.
// Without send times, the one that waited longer was there first.
func (q *requests) cameFirst(a, b int) bool {
	switch {
	case q.sentAt(a) != q.sentAt(b):
		return q.sentAt(a) < q.sentAt(b)
	case q.sentAt(a).Known():
		return q.firstWait(a) < q.firstWait(b)
	}
	return q.firstWait(a) > q.firstWait(b)
}

// latencyBefore is a percentile of the successes sent before t.
func (r *Run) latencyBefore(t trace.Nanos, p float64) trace.Nanos {
	before := r.cohort.successes(func(q *requests, i int) trace.Nanos {
		if q.sentAt(i) >= t {
			return trace.NoTime
		}
		return q.e2e(i)
	})
	if before.len() == 0 {
		return trace.FromSeconds(r.medianLatency().Or(0))
	}
	return before.percentile(p)
}

// recovery runs from a burst's last send until the backlog is down to its usual level, and stays there on average for
// five latencies. Both results are unknown without ordinary load before and after the burst.
func (f *flight) recovery(first, last, latency trace.Nanos) (took, notWithin schema.Optional[schema.Seconds]) {
	end := f.sends[len(f.sends)-1]
	if countBelow(f.sends, first) < leastVisits || len(f.sends)-countBelow(f.sends, last+1) < leastVisits {
		return took, notWithin
	}
	usual := f.usualLevel(f.sends[0], first)
	// Only time under load counts: any backlog drains once the sends stop.
	f.levels(last, end, func(start, _ trace.Nanos, inFlight int) bool {
		if inFlight <= usual && f.mean(start, min(start+5*min(latency, trace.MaxTime/8)+1, end)) <= float64(usual) {
			took = schema.Known((start - last).Seconds())
		}
		return !took.IsKnown()
	})
	if !took.IsKnown() {
		notWithin = schema.Known((end - last).Seconds())
	}
	return took, notWithin
}

// usualLevel is the 95th percentile, over time, of the number in flight.
func (f *flight) usualLevel(from, to trace.Nanos) int {
	var timeAt []trace.Nanos
	f.levels(from, to, func(_, length trace.Nanos, inFlight int) bool {
		for len(timeAt) <= inFlight {
			timeAt = append(timeAt, 0)
		}
		timeAt[inFlight] += length
		return true
	})
	var covered trace.Nanos
	for level, length := range timeAt {
		if covered += length; float64(covered) >= 0.95*float64(to-from) {
			return level
		}
	}
	return f.peak
}

// HasColdPhase reports whether any request is marked as sent to a cold service.
func (r *Run) HasColdPhase() bool {
	return r.HasRows && slices.Contains(r.cohort.warmups[0].Phase, trace.Cold)
}

// HasBurst reports whether part of the load is marked as a burst.
func (r *Run) HasBurst() bool { return r.HasRows && r.cohort.hasBurst }

// burstTimes returns the first and last send of the burst. The last is unknown when there is none.
func (c *cohort) burstTimes() (first, last trace.Nanos) {
	first, last = trace.MaxTime, trace.NoTime
	for i, phase := range c.Phase {
		if sent := c.sentAt(i); phase == trace.Burst && sent.Known() {
			first, last = min(first, sent), max(last, sent)
		}
	}
	return first, last
}

// withoutBurst joins the sends before the burst to those after it.
func (c *cohort) withoutBurst(sends trace.Times) trace.Times {
	first, last := c.burstTimes()
	if !last.Known() {
		return sends
	}
	joined, later := slices.Clone(sends[:countBelow(sends, first)]), sends[countBelow(sends, last+1):]
	if len(joined) == 0 || len(later) == 0 {
		return append(joined, later...)
	}
	shift := later[0] - joined[len(joined)-1]
	for _, t := range later[1:] {
		joined = append(joined, t-shift)
	}
	return joined
}
