package account

import (
	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Sends says how much the evidence tells of when requests were sent.
type Sends struct {
	// Recorded is true when the rows have send times.
	Recorded bool
	// Whole is true when they stand for nearly every request known to be sent, and for nothing else.
	Whole bool
	// Partial is true when some requests have no row, so that more may have been sent.
	Partial bool
	// scheduled is true when the rows record a schedule. Then Due holds its times, sorted.
	scheduled bool
	Due       trace.Times
	// Ordinary holds the send times with the time of a burst cut out.
	Ordinary trace.Times
}

func describeSends(a *Account) Sends {
	s := a.Sends
	s.Partial = a.HidesFailures() || a.HidesUnfinished() || a.RowsMissing()
	if !a.HasRows {
		return s
	}
	timed := len(a.Flight.Sends)
	s.Recorded = timed > 0
	// A retry that can't be tied to its request would pass for an arrival.
	s.Whole = s.Recorded && float64(timed+1) >= 0.99*float64(a.Seen()) && a.Faults.UntiedRetries*100 <= timed
	s.Ordinary = a.Cohort.WithoutBurst(a.Flight.Sends)
	return s
}

// recordsSchedule reports whether the mode has a schedule, and nearly every row its intended time.
func recordsSchedule(a *Account) bool {
	if mode := a.Config.Arrival.Mode; mode == schema.Closed || mode == schema.Batch {
		return false
	}
	due := 0
	for _, t := range a.Cohort.IntendedAt {
		if t.Known() {
			due++
		}
	}
	return due > 0 && float64(due) >= 0.9*float64(a.Cohort.Rows)
}

func sortDue(a *Account) {
	switch c := a.Cohort; {
	case !a.Sends.scheduled:
	case stats.InOrderAndKnown(c.IntendedAt):
		a.Sends.Due = c.IntendedAt
	default:
		a.Sends.Due = c.SortedCopy(c.IntendedAt)
	}
}

// Seen is the number of requests known to have been sent. More were, where the format drops some.
func (a *Account) Seen() int {
	return a.Eventual.Dispatched.Or(a.Eventual.Success.Or(0) + a.Unsuccessful + a.Eventual.Unfinished.Or(0))
}

func workOutRates(a *Account) schema.Rates {
	rates := schema.Rates{Window: a.Config.Window.Duration, Intended: intendedRate(a), Dispatched: dispatchRate(a)}
	duration := a.RunDuration()
	early := a.carriedIn()
	successes := Sum(a.AtCutoff.Success, schema.Known(early.successes))
	rates.Success = Per(successes, duration)
	if successes.Is(0) {
		rates.Success = schema.Known[schema.Rate](0)
	}
	rates.Goodput = Per(Sum(a.Work.AtCutoff.Good, schema.Known(early.good)), duration)
	rates.OutputTokens = Per(Sum(a.Work.AtCutoff.Tokens, schema.Known(early.tokens)), duration)
	return rates
}

// carried is the work that was in flight at a window's start, and ended within it.
type carried struct{ successes, good, tokens int }

// carriedIn makes up for the requests that are in flight at the window's end. Without it, a steady run would seem to
// fall short by its latency's share of the window.
func (a *Account) carriedIn() (sum carried) {
	if !a.HasRows || !a.Cohort.Windowed {
		return sum
	}
	c := a.Cohort
	good, _ := a.Goodness(a.Config.SLO, 0)
	for _, q := range c.Warmups {
		for i, end := range q.EndedAt {
			if !q.Answered(i) || !q.Begin(i).Known() || q.Begin(i) >= c.Start || end <= c.Start || end > c.Cutoff {
				continue
			}
			sum.successes++
			sum.tokens += int(max(q.OutputTokens.At(i), 0))
			if good(q, i) {
				sum.good++
			}
		}
	}
	return sum
}

// Per is a count per second. It is unknown without a count or a positive duration.
func Per(n schema.Optional[int], duration schema.Optional[schema.Seconds]) schema.Optional[schema.Rate] {
	if !n.IsKnown() || duration.Or(0) <= 0 {
		return schema.Optional[schema.Rate]{}
	}
	return schema.Known(schema.Rate(float64(n.Or(0)) / float64(duration.Or(0))))
}

// RunDuration is what a count of completions is divided by: the window, else the run from its first send to its last end.
func (a *Account) RunDuration() schema.Optional[schema.Seconds] {
	if !a.HasRows {
		// A tool's summary counts the successes of all its duration, which may pass the window.
		return a.Tally.Duration.Else(a.Config.Window.Duration)
	}
	if a.Cohort.EndedAt == nil && a.Tally.Duration.IsKnown() && a.Sides.Owner.Duration.IsKnown() {
		// Rows without times can't be cut at a declared window's end, so they too are of all the tool's duration.
		return a.Tally.Duration
	}
	return a.Config.Window.Duration.Else(a.WholeSpan(false)).Else(a.Tally.Duration)
}

// WholeSpan runs from the first send to the last end, with or without the follow-up.
func (a *Account) WholeSpan(followed bool) schema.Optional[schema.Seconds] {
	if !a.Sends.Recorded {
		return schema.Optional[schema.Seconds]{}
	}
	last := trace.NoTime
	for i, end := range a.Cohort.EndedAt {
		if followed || a.Cohort.Marks[i]&cohort.FollowedUp == 0 {
			last = max(last, end)
		}
	}
	if last <= a.Flight.Sends[0] {
		return schema.Optional[schema.Seconds]{}
	}
	return schema.Known((last - a.Flight.Sends[0]).Seconds())
}

func intendedRate(a *Account) schema.Optional[schema.Rate] {
	if declared := a.Config.Arrival.Rate; declared.IsKnown() {
		return declared
	}
	due := a.Sends.Due
	if due == nil {
		due = a.Aligned
	}
	if window := a.Config.Window.Duration; window.IsKnown() && len(due) > 0 {
		end := trace.FromSeconds(window.Or(0))
		if a.Sends.Due != nil {
			end = a.Cohort.Cutoff
		}
		return Per(schema.Known(stats.CountBelow(due, end)), window)
	}
	return RateOf(due)
}

func dispatchRate(a *Account) schema.Optional[schema.Rate] {
	window := a.Config.Window.Duration
	switch {
	case a.Tally.DispatchRate.IsKnown() && !a.Sends.Whole:
		return a.Tally.DispatchRate
	case a.Thinned():
		return RateOf(a.SendsBeforeThinning())
	case window.IsKnown() && a.AtCutoff.Dispatched.IsKnown() && (a.Sends.Recorded || (!a.Habits.SendsAll && !a.MayOutlastWindow())):
		return Per(a.AtCutoff.Dispatched, window)
	case !a.Sends.Whole:
		return schema.Optional[schema.Rate]{}
	case window.IsKnown():
		return Per(schema.Known(stats.CountBelow(a.Flight.Sends, a.Cohort.Cutoff)), window)
	}
	return RateOf(a.Flight.Sends)
}

// Thinned reports whether the last of the paced sends are on record only where their answers came quickly.
func (a *Account) Thinned() bool { return a.Habits.ThinsTail && a.Timed() && a.Sends.Whole }

// SendsBeforeThinning returns the sends that even the longest latency would have left on record.
func (a *Account) SendsBeforeThinning() trace.Times {
	f := a.Flight
	until := f.Ends[len(f.Ends)-1] - trace.FromSeconds(a.LongestLatency())
	return f.Sends[:stats.CountBelow(f.Sends, min(until, a.Cohort.Cutoff)+1)]
}

// MayOutlastWindow reports whether rows with no send times end after the window, and so may have begun after it.
func (a *Account) MayOutlastWindow() bool {
	if !a.HasRows || a.Cohort.EndedAt == nil || a.Cohort.IntendedAt != nil || a.Sends.Recorded {
		return false
	}
	ends := stats.SortedTimes(a.Cohort.Rows, a.Cohort.EndedAt.At)
	return stats.Span(ends) > float64(a.Config.Window.Duration.Or(0))
}

// RateOf counts the gaps between sorted times, per second.
func RateOf(times trace.Times) schema.Optional[schema.Rate] {
	return Per(schema.Known(len(times)-1), schema.Known(schema.Seconds(stats.Span(times))))
}

// DeclaredCV is the CV that a load's pattern implies or its declaration gives.
func DeclaredCV(a schema.Arrival) schema.Optional[float64] {
	switch a.Pattern {
	case schema.Constant:
		return schema.Known(0.0)
	case schema.Poisson:
		return schema.Known(1.0)
	default:
		return a.CV
	}
}
