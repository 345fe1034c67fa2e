package measure

import (
	"math"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Backlog tells whether outstanding work kept growing under a steady open load.
type Backlog struct {
	Grew schema.Optional[bool]
	// Rising is a weaker sign: too little for a finding, and enough to doubt that the service kept up.
	Rising bool
	// From and To are the requests outstanding after the first fifth of the sends, and at the last one.
	From, To int
	Over     schema.Seconds
	// Timing names the latency that grew: First and Last are its medians in the first and last block that have one.
	Timing      string
	First, Last schema.Optional[schema.Seconds]
}

const backlogBlocks = 8

// backlog asks for two signs together, since a stable queue wanders enough to give either by itself.
func (r *Run) backlog() (b Backlog) {
	const leastSends = 50
	f := r.flight
	if !r.Timed() || !r.Sends.Whole || !f.whole() || !r.steady() || len(f.sends) < leastSends || !r.level() {
		return b
	}
	sends := f.sends[len(f.sends)/5:]
	b = Backlog{Grew: schema.Known(false), From: f.at(sends[0]), To: f.at(sends[len(sends)-1] - 1), Over: schema.Seconds(span(sends))}
	cv := r.Spacing.CV().Or(1)
	beyondChance := float64(b.To-b.From) > 3.09*math.Sqrt(float64(len(sends))*(cv*cv+1))
	if !beyondChance && float64(b.To) < 1.5*float64(b.From)+leastVisits {
		return b
	}
	young := r.earlyLatency()
	for _, t := range []struct {
		name string
		of   timing
		has  bool
	}{
		{"TTFT", (*requests).ttft, r.Latency.TTFT.Success.P50.IsKnown()},
		{"latency", (*requests).e2e, true},
	} {
		if !t.has {
			continue
		}
		medians := r.cohort.blockMedians(sends, t.of, young)
		if b.Rising = b.Rising || keepsRising(medians, 4); beyondChance && keepsRising(medians, 2) {
			b.Grew, b.Timing, b.First = schema.Known(true), t.name, schema.Known(medians[0].Seconds())
			if last := medians[len(medians)-1]; last != trace.MaxTime {
				b.Last = schema.Known(last.Seconds())
			}
			break
		}
	}
	return b
}

// level reports whether the load is one rate throughout. A schedule is, when its two halves took about as long.
func (r *Run) level() bool {
	if r.Config.Arrival.Mode == schema.Open {
		return true
	}
	sends := r.flight.sends
	early, late := span(sends[:len(sends)/2]), span(sends[len(sends)/2:])
	return late > 0.8*early && early > 0.8*late
}

// blockMedians splits the sends into blocks and returns a timing's median in each. An unfinished request counts as
// slower than any other once it is no longer young, and a rejection not at all.
func (c *cohort) blockMedians(sends trace.Times, of timing, young trace.Nanos) []trace.Nanos {
	var starts trace.Times
	var blocks [backlogBlocks]sample
	for k := range backlogBlocks {
		starts = append(starts, sends[k*len(sends)/backlogBlocks])
	}
	for i := range c.Rows {
		block, value, outcome := countBelow(starts, c.sentAt(i)+1)-1, of(c.requests, i), c.outcome(i)
		if !value.Known() && (outcome == trace.Timeout || (outcome == trace.Unfinished && c.age(i) >= young)) {
			value = trace.MaxTime
		}
		if block >= 0 && value.Known() && outcome != trace.Rejected {
			blocks[block].values = append(blocks[block].values, value)
		}
	}
	var medians []trace.Nanos
	for k := range blocks {
		if blocks[k].len() > 0 {
			medians = append(medians, blocks[k].percentile(0.5))
		}
	}
	return medians
}

// earlyLatency is the p90 of the successes among the first fifth of the sends, which neither a growing queue nor the
// cutoff has had much time to shape.
func (r *Run) earlyLatency() trace.Nanos {
	return r.latencyBefore(r.flight.sends[len(r.flight.sends)/5], 0.9)
}

// keepsRising allows so many inversions among the 28 pairs of blocks, and asks for a growth of 1.5 times. The last
// block may be too young to have a median.
func keepsRising(medians []trace.Nanos, allowed int) bool {
	if len(medians) < backlogBlocks-1 || medians[0] == trace.MaxTime {
		return false
	}
	inversions := 0
	for i, earlier := range medians {
		for _, later := range medians[i+1:] {
			if later < earlier {
				inversions++
			}
		}
	}
	return inversions <= allowed && float64(medians[len(medians)-1]) >= 1.5*float64(medians[0])
}
