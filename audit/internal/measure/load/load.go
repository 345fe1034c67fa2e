// Package load detects how a run's sends behaved: their rate, their spacing, and whether they waited for answers.
package load

import (
	"sync"

	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/schema"
)

// Load is how a run's load behaved, as opposed to how it was declared.
type Load struct {
	*account.Account
	// Observed is the report's account of the load; the members below it hold the detail.
	Observed   schema.ObservedArrival
	Offered    RateTest
	Implied    ImpliedRate
	Spacing    Spacing
	Dependence Dependence
	Population Population
	Completion Completion
	Backlog    Backlog
}

// Observe runs the tests of how the load was driven. Each may use the results of those before it.
func Observe(a *account.Account) *Load {
	l := &Load{Account: a}
	l.Spacing = testSpacing(l.Account)
	l.Offered = testRate(l)
	l.Implied = testImpliedRate(l)
	// Few loads leave a question that only their sessions can answer.
	users := sync.OnceValue(func() *sessions { return findSessions(a) })
	l.Dependence = findDependence(l, users)
	l.Offered.TailOnly = l.Offered.TailOnly && l.Dependence.Kind == Independent
	l.Population = countPopulation(l, users)
	l.Completion = testCompletion(l)
	l.Backlog = testBacklog(l)

	l.Observed = schema.ObservedArrival{
		Behavior:        behavior(l),
		MeanInFlight:    meanInFlight(l.Account),
		CV:              l.Spacing.Observed,
		Duration:        loadDuration(l),
		ThinkTime:       l.Population.ThinkTime,
		Lag:             l.Lateness.Lag,
		ScheduleRebuilt: l.Lateness.Rebuilt,
		UnseenGap:       l.Offered.Unseen,
		BacklogGrew:     l.Backlog.Grew,
	}
	if l.Flight.Whole() {
		l.Observed.PeakInFlight = schema.Known(l.Flight.ShownPeak())
	}
	return l
}

// ArrivalDriven reports whether the run is evidence about requests that arrive by themselves.
func (l *Load) ArrivalDriven() bool {
	return l.Timed() && l.Sends.Recorded && l.Dependence.Kind == Independent
}

// loadDuration is how long requests kept coming. A load of n requests lasts for n gaps, not n - 1.
func loadDuration(l *Load) schema.Optional[schema.Seconds] {
	a := l.Account
	window, windowed := a.Config.Window.Duration.Get()
	if a.Sends.Whole && len(a.Flight.Sends) > 1 {
		n := float64(len(a.Flight.Sends))
		lasted, pause := schema.Seconds(stats.Span(a.Flight.Sends)*n/(n-1)), schema.Seconds(10*stats.Span(a.Flight.Sends)/(n-1))
		if a.Config.Arrival.Mode == schema.Closed {
			pause += 2 * a.MedianLatency().Or(0)
		}
		// A pause of a few gaps before the window closes is no early stop. What came after it is no part of the load.
		if windowed && lasted+min(pause, lasted) >= window {
			return schema.Known(window)
		}
		return schema.Known(lasted)
	}
	own, known := ownDuration(a).Get()
	// A tool's clock can start with the first answer or stop with the last, a little short of the window.
	if known && (!windowed || own+min(a.MedianLatency().Or(0), own/10) < window*schema.Seconds(1-a.Limits.Rate) || tooFewFor(l, window)) {
		if sending := timeOfSending(a, own); sending > 0 {
			return schema.Known(sending)
		}
		return schema.Optional[schema.Seconds]{} // One round of requests shows no length.
	}
	if !known && (tooFewFor(l, window) || l.Population.Short || l.Population.Thin) {
		return schema.Optional[schema.Seconds]{} // Only the declaration gives a length, and the requests don't fill it.
	}
	return a.Config.Window.Duration
}

// timeOfSending estimates how much of a run without send times passed before its last send. The last answer takes a usual
// latency only where no queue can build up. Behind one it is the longest, and may take nearly all of the run.
func timeOfSending(a *account.Account, length schema.Seconds) schema.Seconds {
	arrival, usual := a.Config.Arrival, length-a.MedianLatency().Or(0)
	// However long the queue, sending went on until one answer before the end.
	surely := length - a.LongestAnswer().Or(length)
	switch rate := arrival.Rate.Or(0); {
	case a.Timed() && a.Steady() && rate > 0 && a.Seen() > 0:
		return min(usual, max(schema.Seconds(float64(a.Seen())/float64(rate)), surely))
	case arrival.Mode == schema.Closed || arrival.Concurrency.IsKnown():
		return usual
	case arrival.Mode == schema.Batch:
		return min(usual, surely)
	}
	tail := a.Latency.E2E.Success.Max.Else(account.Stated(a.Config.Reported.E2E, "max", "p99.9", "p99", "p95", "p90"))
	return min(usual, length-tail.Or(0))
}

// tooFewFor reports whether the requests are too few to have filled a window at their rate.
func tooFewFor(l *Load, window schema.Seconds) bool {
	sent, counted := l.Eventual.Dispatched.Get()
	rate, n := l.Config.Arrival.Rate.Or(0), float64(sent)
	if window <= 0 || !counted || sent == 0 || !l.Timed() || !l.Steady() || rate <= 0 || l.Config.Arrival.Concurrency.IsKnown() {
		return false
	}
	return misses(l.Account, observation{requests: n, seconds: float64(window)}, stats.Renewal{Rate: float64(rate), CV: noiseCV(l, n)}) < 0
}

// ownDuration is the length of a run without send times, by the tool's clock. A window may also be held to the rows' ends.
func ownDuration(a *account.Account) schema.Optional[schema.Seconds] {
	if a.Tally.Duration.IsKnown() || !a.HasRows || a.Cohort.EndedAt == nil || !a.Config.Window.Duration.IsKnown() {
		return a.Tally.Duration
	}
	return schema.Known(schema.Seconds(stats.Span(stats.SortedTimes(a.Cohort.Rows, a.Cohort.EndedAt.At))))
}
