package measure

import (
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// flight follows the number of requests in flight over time. It holds the one sort of sends and of ends that all
// the tests share.
type flight struct {
	sends, ends trace.Times
	// tick is the coarser resolution of sends and ends, and sharedTick the finer. Sends on a round schedule look
	// like a coarse clock, so only sharedTick may excuse a late one.
	tick, sharedTick trace.Nanos
	// blur is how much too late rounding can make an end seem. Without it 8 workers can look like 9 in flight.
	blur trace.Nanos
	// endless counts the requests that ended at a time that wasn't recorded.
	endless int
	// fleeting counts the requests that were never seen in flight, since they took no measurable time.
	fleeting int
	peak     int
}

// sortSends and sortEnds can run side by side. settle follows them. Most files are in the order of their sends or
// of their ends, and then that column serves as it is.
func (f *flight) sortSends(c *cohort) {
	if f.sends = c.DispatchedAt; !inOrderAndKnown(f.sends) || slices.Contains(c.Outcome, trace.Undispatched) {
		f.sends = c.sorted(c.Rows, c.sentAt)
	}
}

// endsInOrder reports whether every request was sent and then ended, no sooner than the one before.
func (c *cohort) endsInOrder() bool {
	before := trace.NoTime
	for i, end := range c.EndedAt {
		if sent := c.sentAt(i); !sent.Known() || end < max(sent, before) {
			return false
		}
		before = end
	}
	return before.Known()
}

func (f *flight) sortEnds(c *cohort) {
	if c.endsInOrder() {
		f.ends = c.EndedAt
		return
	}
	f.ends = c.sorted(c.Rows, func(i int) trace.Nanos {
		sent, end := c.sentAt(i), c.EndedAt.At(i)
		switch {
		case !sent.Known():
			return trace.NoTime
		case end.Known():
			return max(sent, end)
		case c.outcome(i) == trace.Unfinished:
			return max(sent, c.watchedUntil)
		}
		f.endless++
		return sent
	})
}

// settle works out the clock and the peak.
func (f *flight) settle(c *cohort) {
	sendTick, endTick := resolution(f.sends), resolution(f.ends[:countBelow(f.ends, c.watchedUntil)])
	if c.endsDerived && hasTies(f.sends) {
		// Ends made from coarse sends and fine durations only look fine.
		endTick = max(endTick, sendTick)
	}
	f.tick, f.sharedTick = max(sendTick, endTick), min(sendTick, endTick)
	if c.endsDerived && (sendTick <= trace.Millisecond || sendTick <= endTick) {
		f.blur = f.tick
	}
	f.fleeting = f.endless
	for i := range c.Rows {
		if took := c.elapsed(i); took.Known() && took <= f.blur {
			f.fleeting++
		}
	}
	f.peak = f.peakAmong(0, len(f.sends))
	f.peak = max(f.peak, min(len(f.sends), 1))
}

// shownPeak allows for a fine clock's rounding. With a tick of whole seconds, that would hide requests that did overlap.
func (f *flight) shownPeak() int {
	if f.blur <= coarsestOdd {
		return f.peak
	}
	return max((&flight{sends: f.sends, ends: f.ends}).peakAmong(0, len(f.sends)), 1)
}

func hasTies(times trace.Times) bool {
	for i := 1; i < len(times); i++ {
		if times[i] == times[i-1] {
			return true
		}
	}
	return false
}

// whole reports whether enough sends have an end for the number in flight to mean something.
func (f *flight) whole() bool {
	return f != nil && len(f.sends) > 0 && f.endless*2 < len(f.sends)
}

// walk visits each send with the number in flight just after it, and the index of the next end.
// An end comes before a send at the same time.
func (f *flight) walk(visit func(send, inFlight, nextEnd int)) {
	ended := 0
	for i, sent := range f.sends {
		for ended < len(f.ends) && f.ends[ended]-f.blur <= sent {
			ended++
		}
		visit(i, i+1-ended, ended)
	}
}

// peakAmong is the most that were in flight just after one of the sends from one index up to another.
// It asks only whether a send sets a new peak: a branch that the processor predicts, where walk has one that it can't.
func (f *flight) peakAmong(from, to int) (peak int) {
	for i := from; i < to; i++ {
		// With more than peak in flight, end number i - peak is still to come.
		for i >= peak && f.ends[i-peak]-f.blur > f.sends[i] {
			peak++
		}
	}
	return peak
}

// reaches counts the sends that bring the number in flight to the peak.
func (f *flight) reaches() (n int) {
	for i := f.peak - 1; i >= 0 && i < len(f.sends); i++ {
		if f.ends[i+1-f.peak]-f.blur > f.sends[i] {
			n++
		}
	}
	return n
}

// at is the number in flight at t.
func (f *flight) at(t trace.Nanos) int { return countBelow(f.sends, t+1) - countBelow(f.ends, t+1) }

// mean is the time-weighted number in flight between two times.
func (f *flight) mean(from, to trace.Nanos) float64 {
	area := float64(f.at(from)) * float64(to-from)
	for _, t := range f.sends[countBelow(f.sends, from+1):countBelow(f.sends, to+1)] {
		area += float64(to - t)
	}
	for _, t := range f.ends[countBelow(f.ends, from+1):countBelow(f.ends, to+1)] {
		area -= float64(to - t)
	}
	return area / float64(to-from)
}

// levels visits each stretch between two times in which the number in flight doesn't change, until visit says stop.
func (f *flight) levels(from, to trace.Nanos, visit func(start, length trace.Nanos, inFlight int) (more bool)) {
	s, e := countBelow(f.sends, from+1), countBelow(f.ends, from+1)
	for now := from; now < to; {
		next := to
		if s < len(f.sends) {
			next = min(next, f.sends[s])
		}
		if e < len(f.ends) {
			next = min(next, f.ends[e])
		}
		if !visit(now, next-now, s-e) {
			return
		}
		for now = next; s < len(f.sends) && f.sends[s] <= now; {
			s++
		}
		for e < len(f.ends) && f.ends[e] <= now {
			e++
		}
	}
}

// meanInFlight is over the whole run. Without send times it is the sum of the latencies over the tool's duration.
func (r *Run) meanInFlight() schema.Optional[float64] {
	if f := r.flight; f.whole() {
		if last := f.ends[len(f.ends)-1]; last > f.sends[0] {
			return schema.Known(f.mean(f.sends[0], last))
		}
	}
	busy, known := r.busyTime().Get()
	if duration := r.Tally.Duration.Or(0); known && duration > 0 {
		return schema.Known(float64(busy / duration))
	}
	return schema.Optional[float64]{}
}

// busyTime is the sum of all latencies. It is unknown when over 5% of the requests have none.
func (r *Run) busyTime() schema.Optional[schema.Seconds] {
	mean, timed := stated(r.Config.Reported.E2E, "mean"), r.Eventual.Success.Or(0)
	if r.HasRows {
		all := collect(r.cohort.Rows, r.cohort.e2e)
		if timed = all.len(); timed > 0 {
			mean = schema.Known(all.mean())
		}
	}
	if !mean.IsKnown() || timed == 0 || float64(timed) < 0.95*float64(r.Seen()) {
		return schema.Optional[schema.Seconds]{}
	}
	return schema.Known(mean.Or(0) * schema.Seconds(timed))
}
