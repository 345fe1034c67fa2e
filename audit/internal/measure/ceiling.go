package measure

import (
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Ceiling holds the successes that pile up at one latency, as requests do that a timer cut off.
type Ceiling struct {
	cohort.Incidents
	At schema.Seconds
	// Declared is true when that latency is the declared timeout.
	Declared bool
	// Round is true when it is, at least, a time that a person would set.
	Round bool
}

// band is a range of latencies, with both its ends.
type band struct{ from, to trace.Nanos }

func (b band) holds(c *cohort.Cohort, i int) bool {
	if c.Outcome[i] != trace.Success || c.Marks[i]&cohort.FalseSuccess != 0 {
		return false
	}
	took := c.E2EOf(i)
	return took >= b.from && took <= b.to
}

// A timer fires late by up to promptTimer on an idle client, and by up to busyTimer on a busy one.
const promptTimer, busyTimer = 3 * trace.Millisecond, 25 * trace.Millisecond

// findCeiling looks at the declared timeout, and then at the longest latency. It tries several widths, since a wide
// band would dilute a sharp pile.
func findCeiling(a *account.Account) Ceiling {
	const soonest, declaredAlpha = trace.Second, 1e-4
	longest := trace.FromSeconds(a.Latency.E2E.Success.Max.Or(0))
	if !a.HasRows || longest == 0 {
		return Ceiling{}
	}
	tick, step := a.LatencyTick(), trace.FromSeconds(a.Latency.TPOT.Success.P50.Or(0))
	// A timer can start a little before the send is noted.
	if timeout := trace.FromSeconds(a.Config.Run.Timeout.Or(0)); timeout > 0 && longest >= timeout-timeout/1000-tick {
		for _, late := range []trace.Nanos{max(timeout/200, busyTimer), timeout / 40, promptTimer} {
			b := band{timeout - timeout/1000 - tick, timeout + late + tick}
			if pile := pileIn(a.Cohort, b, declaredAlpha); pile.Count > 0 {
				return Ceiling{Incidents: pile, At: timeout.Seconds(), Declared: true, Round: true}
			}
		}
	}
	if ceiling := lastTokenCeiling(a, longest, step); ceiling.Count > 0 {
		return ceiling
	}
	for _, width := range []trace.Nanos{max(longest/200, busyTimer), promptTimer} {
		if longest < soonest || 2*tick > width {
			break
		}
		if ceiling := undeclaredCeiling(a, band{longest - width, longest}); ceiling.Count > 0 {
			return ceiling
		}
	}
	return Ceiling{}
}

// lastTokenCeiling is for a client that ends an answer at its last token. A timer then leaves its pile in the step of one
// token before the timeout. Answers at a limit on their length pile up too, so these must differ in length and be short.
func lastTokenCeiling(a *account.Account, longest, step trace.Nanos) Ceiling {
	const alpha = 1e-6
	timeout := trace.FromSeconds(a.Config.Run.Timeout.Or(0))
	declared := timeout > 0
	if !declared {
		timeout = (longest - promptTimer + trace.Second - 1) / trace.Second * trace.Second
	}
	c, top := a.Cohort, band{timeout - step - step/2, timeout + promptTimer}
	if step <= 0 || c.OutputTokens == nil || longest < timeout-step/4 || longest > top.to || 2*a.LatencyTick() > step {
		return Ceiling{}
	}
	pile := pileIn(c, top, alpha)
	if pile.Count == 0 || !shortOfLength(a, top, declared) {
		return Ceiling{}
	}
	return Ceiling{Incidents: pile, At: timeout.Seconds(), Declared: declared, Round: declared}
}

// shortOfLength reports whether the answers in a band differ in length, and all lack tokens that were asked for. Without
// a declared timeout they must lack more than a recount of their text would lose.
func shortOfLength(a *account.Account, b band, declared bool) bool {
	c, whole := a.Cohort, a.Limits.Stream.WholeAnswer
	if declared {
		whole = 1
	}
	lengths := map[trace.Count]bool{}
	for i, tokens := range c.OutputTokens {
		if !b.holds(c, i) {
			continue
		}
		asked := float64(a.Config.Workload.OutputTokens.Or(0))
		if own := c.RequestedOutputTokens.At(i); own.Known() {
			asked = float64(own)
		}
		if tokens.Known() && float64(tokens) < whole*asked {
			lengths[tokens] = true
		} else if !declared {
			return false
		}
	}
	return len(lengths) > 2
}

func undeclaredCeiling(a *account.Account, top band) Ceiling {
	const alpha, setting = 1e-6, trace.Second / 2
	pile := pileIn(a.Cohort, top, alpha)
	if pile.Count == 0 {
		return Ceiling{}
	}
	latencies := a.Cohort.Successes((*cohort.Requests).E2EOf).Values
	stats.SortTimes(latencies)
	usual := latencies[len(latencies)-1-pile.Count/2]
	round := (usual+promptTimer)%setting <= busyTimer
	if !standsAlone(latencies, top, round) || !cutByTimer(a, top, round) {
		return Ceiling{}
	}
	return Ceiling{Incidents: pile, At: usual.Seconds(), Round: round}
}

// standsAlone reports whether the pile in a band has no rival among the sorted latencies. A server that answers in
// whole batches has a pile for each number of them. A round ceiling may lie far above a dense body of quick answers.
func standsAlone(latencies trace.Times, b band, round bool) bool {
	rest := latencies[:stats.CountBelow(latencies, b.from)]
	piled, width := len(latencies)-len(rest), b.to-b.from
	near := rest[stats.CountBelow(rest, b.from-b.from/4):]
	return 2*stats.MostWithin(near, width) <= piled && (round || 5*stats.MostWithin(rest, width) <= len(rest))
}

// pileIn returns the successes in a band, if they lie far closer together there than on either side of it.
func pileIn(c *cohort.Cohort, b band, alpha float64) (pile cohort.Incidents) {
	const widths, leastWidths, denser = 10, 3, 5
	width := b.to - b.from
	if width > b.from/2/leastWidths {
		return pile
	}
	side, below, above := widths*min(width, b.from/2/widths), 0, 0
	around := band{b.from - side, b.to + side}
	for i := range c.Rows {
		// The first test is the quicker, and nearly every request fails it.
		if c.Elapsed(i) < around.from || !around.holds(c, i) {
			continue
		}
		switch took := c.E2EOf(i); {
		case took < b.from:
			below++
		case took > b.to:
			above++
		default:
			pile.Add(c.RequestID.At(i))
		}
	}
	beside, ratio := max(below, above), float64(width)/float64(side)
	if 2*above > pile.Count || float64(pile.Count) < denser*ratio*float64(beside) || stats.BinomialTail(pile.Count, pile.Count+beside, ratio/(1+ratio)) >= alpha {
		return cohort.Incidents{}
	}
	return pile
}

// cutByTimer tells a timer from the honest causes of a pile at the top: a latency that hardly varies, answers that
// reach one limit on their length, and requests that a server answers together.
func cutByTimer(a *account.Account, b band, round bool) bool {
	const leastMoments = 5
	c := a.Cohort
	var tokens, ends stats.Sample
	piled, whole, quicker := 0, 0, 0
	for i := range c.Rows {
		if (band{0, b.from - b.from/10}).holds(c, i) {
			quicker++
		}
		if !b.holds(c, i) {
			continue
		}
		piled++
		if n := c.OutputTokens.At(i); n.Known() {
			tokens.Values = append(tokens.Values, trace.Nanos(n))
			if wanted := c.RequestedOutputTokens.At(i); wanted > 0 && n >= wanted {
				whole++
			}
		}
		if end := c.EndedAt.At(i); end.Known() {
			ends.Values = append(ends.Values, end)
		}
	}
	if 4*quicker < a.Eventual.Success.Or(0) || 2*whole > piled {
		return false
	}
	apart := 2*moments(ends.Values, trace.Millisecond) > piled && moments(ends.Values, b.to-b.from) >= leastMoments
	if tokens.Len() == 0 {
		return round && (apart || ends.Len() == 0)
	}
	// Answers at one limit can be counted a little differently, but don't then take the same time to the millisecond.
	varied := 50*tokens.Spread() > tokens.Percentile(0.5) || (slices.Max(tokens.Values) > slices.Min(tokens.Values) && b.to-b.from <= promptTimer)
	return varied && (apart || (round && ends.Len() == 0))
}

// moments counts the groups of times that lie more than a gap apart. It sorts the times.
func moments(times trace.Times, gap trace.Nanos) (n int) {
	stats.SortTimes(times)
	start := trace.NoTime
	for _, t := range times {
		if !start.Known() || t-start > gap {
			n++
			start = t
		}
	}
	return n
}
