package cohort

import (
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// Flight follows the number of requests in flight over time. It holds the one sort of sends and of ends that all
// the tests share.
type Flight struct {
	Sends, Ends trace.Times
	// Tick is the coarser resolution of sends and ends, and SharedTick the finer. Sends on a round schedule look
	// like a coarse clock, so only SharedTick may excuse a late one.
	Tick, SharedTick trace.Nanos
	// Blur is how much too late rounding can make an end seem. Without it 8 workers can look like 9 in flight.
	Blur trace.Nanos
	// Endless counts the requests that ended at a time that wasn't recorded.
	Endless int
	// Fleeting counts the requests that were never seen in flight, since they took no measurable time.
	Fleeting int
	Peak     int
}

// SortSends and SortEnds can run side by side. Settle follows them. Most files are in the order of their sends or
// of their ends, and then that column serves as it is.
func (f *Flight) SortSends(c *Cohort) {
	switch {
	case slices.Contains(c.Outcome, trace.Undispatched):
		f.Sends = c.Sorted(c.Rows, c.SentAt)
	case stats.InOrderAndKnown(c.DispatchedAt):
		f.Sends = c.DispatchedAt
	default:
		f.Sends = c.SortedCopy(c.DispatchedAt)
	}
}

// endsInOrder reports whether every request was sent and then ended, no sooner than the one before.
func (c *Cohort) endsInOrder() bool {
	before := trace.NoTime
	for i, end := range c.EndedAt {
		if sent := c.SentAt(i); !sent.Known() || end < max(sent, before) {
			return false
		}
		before = end
	}
	return before.Known()
}

// SortEnds takes an unfinished request to end when the recording did.
func (f *Flight) SortEnds(c *Cohort) {
	if c.endsInOrder() {
		f.Ends = c.EndedAt
		return
	}
	f.Ends = c.Sorted(c.Rows, func(i int) trace.Nanos {
		sent, end := c.SentAt(i), c.EndedAt.At(i)
		switch {
		case !sent.Known():
			return trace.NoTime
		case end.Known():
			return max(sent, end)
		case c.OutcomeOf(i) == trace.Unfinished:
			return max(sent, c.WatchedUntil)
		}
		f.Endless++
		return sent
	})
}

// Settle works out the clock and the peak.
func (f *Flight) Settle(c *Cohort) {
	sendTick, endTick := stats.Resolution(f.Sends), stats.Resolution(f.Ends[:stats.CountBelow(f.Ends, c.WatchedUntil)])
	sendTick, endTick = max(sendTick, c.Tick), max(endTick, c.Tick)
	if c.EndsDerived && stats.HasTies(f.Sends) {
		// Ends made from coarse sends and fine durations only look fine.
		endTick = max(endTick, sendTick)
	}
	f.Tick, f.SharedTick = max(sendTick, endTick), min(sendTick, endTick)
	if c.EndsDerived && (sendTick <= trace.Millisecond || sendTick <= endTick) {
		f.Blur = f.Tick
	}
	f.Fleeting = f.Endless
	for i := range c.Rows {
		if took := c.Elapsed(i); took.Known() && took <= f.Blur {
			f.Fleeting++
		}
	}
	f.Peak = max(f.PeakAmong(0, len(f.Sends)), min(len(f.Sends), 1))
}

// ShownPeak allows for a fine clock's rounding. With a tick of whole seconds, that would hide requests that did overlap.
func (f *Flight) ShownPeak() int {
	if f.Blur <= stats.CoarsestOdd {
		return f.Peak
	}
	return max((&Flight{Sends: f.Sends, Ends: f.Ends}).PeakAmong(0, len(f.Sends)), 1)
}

// Whole reports whether enough sends have an end for the number in flight to mean something.
func (f *Flight) Whole() bool {
	return f != nil && len(f.Sends) > 0 && f.Endless*2 < len(f.Sends)
}

// Walk visits each send with the number in flight just after it, and the index of the next end.
// An end comes before a send at the same time.
func (f *Flight) Walk(visit func(send, inFlight, nextEnd int)) {
	ended := 0
	for i, sent := range f.Sends {
		for ended < len(f.Ends) && f.Ends[ended]-f.Blur <= sent {
			ended++
		}
		visit(i, i+1-ended, ended)
	}
}

// PeakAmong is the most that were in flight just after one of the sends from one index up to another.
// It asks only whether a send sets a new peak: a branch that the processor predicts, where Walk has one that it can't.
func (f *Flight) PeakAmong(from, to int) (peak int) {
	for i := from; i < to; i++ {
		// With more than peak in flight, end number i - peak is still to come.
		for i >= peak && f.Ends[i-peak]-f.Blur > f.Sends[i] {
			peak++
		}
	}
	return peak
}

// Reaches counts the sends that bring the number in flight to the peak.
func (f *Flight) Reaches() (n int) {
	for i := f.Peak - 1; i >= 0 && i < len(f.Sends); i++ {
		if f.Ends[i+1-f.Peak]-f.Blur > f.Sends[i] {
			n++
		}
	}
	return n
}

// At is the number in flight at t.
func (f *Flight) At(t trace.Nanos) int {
	return stats.CountBelow(f.Sends, t+1) - stats.CountBelow(f.Ends, t+1)
}

// Mean is the time-weighted number in flight between two times.
func (f *Flight) Mean(from, to trace.Nanos) float64 {
	area := float64(f.At(from)) * float64(to-from)
	for _, t := range f.Sends[stats.CountBelow(f.Sends, from+1):stats.CountBelow(f.Sends, to+1)] {
		area += float64(to - t)
	}
	for _, t := range f.Ends[stats.CountBelow(f.Ends, from+1):stats.CountBelow(f.Ends, to+1)] {
		area -= float64(to - t)
	}
	return area / float64(to-from)
}

// Levels visits each stretch between two times in which the number in flight doesn't change, until visit says stop.
func (f *Flight) Levels(from, to trace.Nanos, visit func(start, length trace.Nanos, inFlight int) (more bool)) {
	s, e := stats.CountBelow(f.Sends, from+1), stats.CountBelow(f.Ends, from+1)
	for now := from; now < to; {
		next := to
		if s < len(f.Sends) {
			next = min(next, f.Sends[s])
		}
		if e < len(f.Ends) {
			next = min(next, f.Ends[e])
		}
		if !visit(now, next-now, s-e) {
			return
		}
		for now = next; s < len(f.Sends) && f.Sends[s] <= now; {
			s++
		}
		for e < len(f.Ends) && f.Ends[e] <= now {
			e++
		}
	}
}
