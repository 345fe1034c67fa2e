package account

import (
	"math"

	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Intent says where the number of intended requests comes from.
type Intent uint8

// The sources of the intended count.
const (
	NoIntent Intent = iota
	DeclaredCount
	RecordedIntent // the rows, or the tool's own count of what it didn't send
	RateTimesWindow
)

// Ledger holds the two sums, at the cutoff and eventually.
type Ledger struct {
	AtCutoff, Eventual schema.Counts
	Intent             Intent
	// Planned is the intended count as its source gives it, which more sends than that don't raise.
	Planned int
	// Unsuccessful counts the requests known to have ended without an answer, of whatever kind.
	Unsuccessful int
	// Unexplained counts the requests of a summary that were sent and have no stated outcome.
	Unexplained int
	// OpenIDs names some of the requests that stay unfinished.
	OpenIDs []string
	// untimedFailures counts the rows that ended without an answer, and have no duration.
	untimedFailures int
}

// Tally counts requests by outcome.
type Tally [trace.Undispatched + 1]int

// Sent counts all but the undispatched requests.
func (t *Tally) Sent() int {
	return t[trace.Unrecorded] + t[trace.Success] + t.unsuccessful() + t[trace.Unfinished]
}

func (t *Tally) unsuccessful() int {
	return t[trace.Rejected] + t[trace.Failed] + t[trace.Timeout] + t[trace.Cancelled]
}

func countRows(a *Account) Ledger {
	c := a.Cohort
	var atCutoff, eventual Tally
	var open cohort.Incidents
	due, untimed := 0, 0
	for i := range c.Rows {
		o := c.OutcomeOf(i)
		eventual[o]++
		if c.Outlived {
			atCutoff[c.AtCutoff(i)]++
		}
		if o == trace.Unfinished {
			open.Add(c.RequestID.At(i))
		}
		if o.Unsuccessful() && !c.E2EOf(i).Known() {
			untimed++
		}
		if !c.Windowed || c.Begin(i) < c.Cutoff {
			due++
		}
	}
	if !c.Outlived {
		atCutoff = eventual
	}
	unsent := a.Tally.Undispatched
	recorded := c.IntendedAt != nil || eventual[trace.Undispatched] > 0 || unsent.IsKnown()
	for _, t := range []*Tally{&atCutoff, &eventual} {
		t[trace.Failed] += failedWithoutRow(a).Or(0)
		t[trace.Unfinished] += a.Tally.Unfinished.Or(0)
	}
	rowless := failedWithoutRow(a).Or(0) + a.Tally.Unfinished.Or(0) + unsent.Or(0)
	warmup := c.Warmups[0].Rows + c.Warmups[1].Rows

	l := Ledger{AtCutoff: a.CountsOf(&atCutoff), Eventual: a.CountsOf(&eventual), Unsuccessful: eventual.unsuccessful(), OpenIDs: open.Examples}
	l.untimedFailures = untimed
	l.AtCutoff.Warmup, l.Eventual.Warmup = schema.Known(warmup), schema.Known(warmup)
	l.AtCutoff.Retries, l.Eventual.Retries = a.RetriesAmong(c.Retries)

	ever := 0
	switch requests, declared := a.Config.Arrival.Requests.Get(); {
	case declared:
		l.Intent, l.Planned = DeclaredCount, requests
		// An owner may count the warm-up among its requests; then nothing is missing.
		if warmup > 0 && requests == c.Rows+rowless+warmup {
			l.Planned -= warmup
		}
		// A smaller declared count doesn't undo what the evidence records as unsent.
		if eventual[trace.Undispatched]+unsent.Or(0) > 0 && a.Sides.Owner.Requests.IsKnown() {
			l.Planned = max(l.Planned, due+rowless)
		}
	case recorded:
		l.Intent, l.Planned, ever = RecordedIntent, due+rowless, c.Rows+rowless
	default:
		l.Intent, l.Planned = plannedByClock(a)
	}
	if l.Intent != NoIntent {
		setIntended(&l.AtCutoff, l.Planned)
		setIntended(&l.Eventual, max(l.Planned, ever))
	}
	return l
}

// failedWithoutRow is the number of failures that a format drops, where another file shows it.
func failedWithoutRow(a *Account) schema.Optional[int] {
	if a.Habits.DropsFailures {
		return a.Tally.Failed.Else(a.Config.Reported.Counts.Failed)
	}
	return a.Tally.Failed
}

// HidesFailures reports whether requests may have failed without a sign in the evidence.
func (a *Account) HidesFailures() bool {
	if a.Habits.SendsAll && !a.HasRows && a.Config.Arrival.Requests.IsKnown() {
		return false // All that didn't succeed failed.
	}
	// A count that only the config gives can't vouch for rows that hold nothing but successes.
	onTrust := a.HasRows && !a.Tally.Failed.IsKnown() && a.Sides.OwnersWord("counts.failed")
	return (a.Habits.DropsFailures || a.Habits.DropsSomeFailures) && (onTrust || !failedWithoutRow(a).IsKnown())
}

// HidesUnfinished reports whether requests may have been cut off without a sign in the evidence.
func (a *Account) HidesUnfinished() bool {
	return a.Habits.DropsUnfinished && !a.Tally.Unfinished.IsKnown()
}

// CountsOf turns a tally into a ledger, with unknown for all that the format can't show.
func (a *Account) CountsOf(t *Tally) (c schema.Counts) {
	if !a.HidesFailures() && !a.HidesUnfinished() {
		c.Dispatched = schema.Known(t.Sent())
	}
	if !a.Cohort.Judged && t[trace.Unrecorded] > 0 {
		return c
	}
	c.Success = schema.Known(t[trace.Success])
	if !a.HidesUnfinished() {
		c.Unfinished = schema.Known(t[trace.Unfinished])
	}
	if !a.HidesFailures() || !a.Habits.DropsFailures {
		c.Rejected = schema.Known(t[trace.Rejected])
	}
	if !a.HidesFailures() {
		c.Failed, c.Timeout = schema.Known(t[trace.Failed]), schema.Known(t[trace.Timeout])
		c.Cancelled = schema.Known(t[trace.Cancelled])
	}
	return c
}

// RetriesAmong counts those that were sent from the start on, whenever their request began.
func (a *Account) RetriesAmong(retries []int) (atCutoff, eventual schema.Optional[int]) {
	c := a.Cohort
	if a.Faults.UntiedRetries > 0 {
		return schema.Optional[int]{}, schema.Optional[int]{}
	}
	early, all := 0, c.LateRetries
	for _, i := range retries {
		if sent := c.Joined.SentAt(i); !sent.Known() || sent >= c.Start {
			all++
			if sent <= c.Cutoff {
				early++
			}
		}
	}
	return schema.Known(early), schema.Known(all)
}

// plannedByClock counts the requests that a schedule file, or a constant rate, puts in the window.
func plannedByClock(a *Account) (Intent, int) {
	duration, windowed := a.Config.Window.Duration.Get()
	if len(a.Aligned) > 0 {
		if !windowed {
			return RecordedIntent, len(a.Aligned)
		}
		return RecordedIntent, stats.CountBelow(a.Aligned, trace.FromSeconds(duration))
	}
	rate, known := a.Config.Arrival.Rate.Get()
	if !known || !windowed || !a.Timed() || !DeclaredCV(a.Config.Arrival).Is(0) || !a.Steady() {
		return NoIntent, 0
	}
	const mostExact = 1 << 53
	return RateTimesWindow, int(min(math.Round(float64(rate)*float64(duration)), mostExact))
}

// Steady reports whether one rate describes the whole run.
func (a *Account) Steady() bool {
	return !a.Habits.RateVaries && (a.Cohort == nil || !a.Cohort.Bursty)
}

// setIntended completes the first sum. The intended count is never below the dispatched one.
func setIntended(c *schema.Counts, planned int) {
	c.Intended = schema.Known(max(planned, c.Dispatched.Or(c.Success.Or(0))))
	if sent, known := c.Dispatched.Get(); known {
		c.Undispatched = schema.Known(max(planned-sent, 0))
	}
}

// UnsentByJitter reports whether the requests unsent at the cutoff are no more than a timer's edge explains.
func (a *Account) UnsentByJitter() bool {
	c, unsent := a.Cohort, a.AtCutoff.Undispatched.Or(0)
	if a.Sends.Due != nil && c.Windowed {
		lastMoment := c.Cutoff - trace.FromSeconds(a.Lateness.Limit)
		for i, due := range c.IntendedAt {
			if due >= lastMoment && due < c.Cutoff && c.AtCutoff(i) == trace.Undispatched {
				unsent--
			}
		}
		return unsent <= 0
	}
	edge := 1 + float64(a.Lateness.Limit)*float64(a.Rates.Intended.Or(0))
	return float64(unsent) <= edge && (a.Intent == RateTimesWindow || (a.HasRows && a.Eventual.Undispatched.Is(0)))
}

// RowsMissing reports whether more requests are reported than the trace has. What the rows lack is then no sign of
// what wasn't sent.
func (a *Account) RowsMissing() bool {
	reported := a.Config.Reported.Counts
	most := a.Seen() + a.Eventual.Warmup.Or(0) + a.Eventual.Retries.Or(0)
	return a.HasRows && (reported.Success.Or(0) > most || (a.Eventual.Dispatched.IsKnown() && reported.Dispatched.Or(0) > most))
}

// Sum is unknown when any of the counts is.
func Sum(counts ...schema.Optional[int]) schema.Optional[int] {
	sum := 0
	for _, n := range counts {
		if !n.IsKnown() {
			return n
		}
		sum += n.Or(0)
	}
	return schema.Known(sum)
}
