package account

import (
	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Attainment sorts the requests that were sent by whether they succeeded within an SLO.
type Attainment struct {
	Met, Missed int
	// Open counts the requests of which the evidence can't tell.
	Open int
}

// Total is the number of requests.
func (a Attainment) Total() int { return a.Met + a.Missed + a.Open }

// Best is the share that met the SLO if every open request did.
func (a Attainment) Best() float64 { return float64(a.Met+a.Open) / float64(max(a.Total(), 1)) }

type standing uint8

const (
	met standing = iota
	open
	missed
)

// limits is an SLO in the trace's units. An absent limit is NoTime.
type limits struct {
	ttft, tpot, e2e trace.Nanos
	// tick is how near a limit a timing must be for a coarse clock to leave it open.
	tick trace.Nanos
}

func newLimits(slo schema.SLO) limits {
	of := func(limit schema.Optional[schema.Seconds]) trace.Nanos {
		if seconds, ok := limit.Get(); ok {
			return trace.FromSeconds(seconds)
		}
		return trace.NoTime
	}
	return limits{ttft: of(slo.TTFT), tpot: of(slo.TPOT), e2e: of(slo.E2E)}
}

// limitsOf allows for the run's clock.
func (a *Account) limitsOf(slo schema.SLO) limits {
	l := newLimits(slo)
	if tick := a.LatencyTick(); tick > trace.Millisecond {
		l.tick = tick
	}
	return l
}

// Attain holds every request that was sent against an SLO.
func (a *Account) Attain(slo schema.SLO) (sum Attainment) {
	if !a.HasRows {
		return sum
	}
	sum = a.withoutRows()
	l := a.limitsOf(slo)
	for from, i := range newScreen(a.Cohort, l, a.Lateness.Intended).stretches(0, a.Cohort.Rows) {
		sum.Met += i - from
		if i == a.Cohort.Rows || !a.counts(i) {
			continue
		}
		switch a.standingFromSchedule(i, l) {
		case met:
			sum.Met++
		case missed:
			sum.Missed++
		case open:
			sum.Open++
		}
	}
	return sum
}

// counts reports whether request i was sent, and began in the window.
func (a *Account) counts(i int) bool {
	c := a.Cohort
	return c.Outcome[i] != trace.Undispatched && (!c.Windowed || c.Begin(i) < c.Cutoff)
}

// withoutRows sorts the requests that left no row.
func (a *Account) withoutRows() Attainment {
	sum := Attainment{Missed: failedWithoutRow(a).Or(0), Open: a.Tally.Unfinished.Or(0)}
	if a.HidesUnfinished() {
		// A declared cap bounds the requests that were cut off only as far as the rows bear it out.
		sum.Open += max(a.Config.Arrival.Concurrency.Or(a.Cohort.Rows), a.Flight.ShownPeak())
	}
	return sum
}

// standingFromSchedule times a request from its intended time, where that is known. A rebuilt schedule is only a
// reading of the evidence, so it can put a request in doubt but can't make it miss.
func (a *Account) standingFromSchedule(i int, l limits) standing {
	c := a.Cohort
	lag := max(cohort.Between(a.Lateness.Intended.At(i), c.SentAt(i), 0), 0)
	s := standingOf(c, i, l, lag)
	if s == missed && a.Lateness.Rebuilt {
		return max(standingOf(c, i, l, 0), open)
	}
	return s
}

// failed reports whether request i is known to have ended without a good answer.
func failed(c *cohort.Cohort, i int) bool {
	return c.OutcomeOf(i).Unsuccessful() || c.Marks[i]&cohort.FalseSuccess != 0 || c.QualityOK.At(i) == trace.False
}

func standingOf(c *cohort.Cohort, i int, l limits, lag trace.Nanos) standing {
	if failed(c, i) {
		return missed
	}
	outcome := c.OutcomeOf(i)
	ttft, e2e := c.TTFTOf(i), c.E2EOf(i)
	if outcome == trace.Unfinished {
		e2e = c.Age(i)
		if !ttft.Known() && (c.FirstTokenAt != nil || c.TTFT != nil) {
			ttft = e2e
		}
	}
	s := max(within(cohort.After(ttft, lag), l.ttft, l.tick), within(cohort.After(e2e, lag), l.e2e, l.tick))
	// An answer of one token has no time per token to miss.
	if tokens := c.OutputTokens.At(i); tokens != 1 && l.tpot.Known() {
		s = max(s, within(c.TPOTOf(i), l.tpot, l.tick/trace.Nanos(max(tokens, 2)-1)))
	}
	if outcome != trace.Success {
		return max(s, open)
	}
	return s
}

func within(value, limit, tick trace.Nanos) standing {
	switch {
	case !limit.Known():
		return met
	case !value.Known(), value > limit-tick && value < limit+tick:
		return open
	case value > limit:
		return missed
	}
	return met
}

// countGood counts the successes that meet the declared SLO, timed from their dispatch. It is unknown without an
// SLO, or when over 1% of the successes lack a timing that the SLO names.
func countGood(a *Account) (atCutoff, eventual schema.Optional[int]) {
	if a.Config.SLO == (schema.SLO{}) {
		return schema.Optional[int]{}, schema.Optional[int]{}
	}
	c, l := a.Cohort, newLimits(a.Config.SLO)
	early, all, untimed := 0, 0, 0
	for from, i := range newScreen(c, l, nil).stretches(0, c.Rows) {
		early, all = early+i-from, all+i-from
		if i == c.Rows || c.Outcome[i] != trace.Success {
			continue
		}
		switch standingOf(c, i, l, 0) {
		case met:
			all++
			if c.AtCutoff(i) == trace.Success {
				early++
			}
		case open:
			untimed++
		case missed:
		}
	}
	if untimed*100 > a.Eventual.Success.Or(0) && untimed > a.Faults.Disordered.Count {
		return schema.Optional[int]{}, schema.Optional[int]{}
	}
	return schema.Known(early), schema.Known(all)
}
