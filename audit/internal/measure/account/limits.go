package account

import (
	"math"
	"sync"

	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// CountWithin holds the requests against one limit of a claim. It differs from Attain in that a request which the
// client gave up is unresolved, unless it had passed a limit of patience by then.
func (a *Account) CountWithin(slo, patience schema.SLO) schema.LimitCount {
	c, l, waited := a.Cohort, a.limitsOf(slo), a.limitsOf(patience)
	blank, halfway := newTally(a), a.halfwayTo(slo)
	t, near, quick := blank, blank, newScreen(c, halfway, a.Lateness.Intended)
	var adding sync.Mutex
	c.Divide(c.Rows, func(from, to int) {
		part, nearPart, passed := blank, blank, blank
		for first, i := range quick.stretches(from, to) {
			passed.addMet(first, i)
			switch {
			case i == to || !a.counts(i):
			case a.gaveUp(i):
				part.add(i, a.standingWhenGivenUp(i, waited), 1)
			case failed(c, i):
				part.fail(i, 1)
			default:
				s := a.standingFromSchedule(i, halfway)
				nearPart.add(i, s, 1)
				if s != met {
					s = a.standingFromSchedule(i, l)
				}
				part.add(i, s, 1)
			}
		}
		adding.Lock()
		defer adding.Unlock()
		t.merge(&part)
		t.merge(&passed)
		near.merge(&nearPart)
		near.merge(&passed)
	})
	count := t.total(1)
	switch {
	case a.Timed():
		count.NearClumping = a.clumping(near.blocks[:])
	case a.Config.Arrival.Mode == schema.Closed:
		// Users who all start at once make a slow first wave, which doesn't come again.
		count.NearClumping = a.clumping(near.blocks[1:])
	}
	return count
}

// halfwayTo moves each limit halfway to the median. A queue whose spells reach that far has others that pass the limit,
// though a short run may hold none of them.
func (a *Account) halfwayTo(slo schema.SLO) limits {
	halfway := func(limit schema.Optional[schema.Seconds], timing schema.Latency) schema.Optional[schema.Seconds] {
		if most, named := limit.Get(); named {
			return schema.Known((most + min(timing.Success.P50.Or(most), most)) / 2)
		}
		return limit
	}
	return a.limitsOf(schema.SLO{TTFT: halfway(slo.TTFT, a.Latency.TTFT), TPOT: halfway(slo.TPOT, a.Latency.TPOT), E2E: halfway(slo.E2E, a.Latency.E2E)})
}

// clumping is rounded, to keep the last bits of a float out of the report.
func (a *Account) clumping(blocks []stats.Block) float64 {
	return math.Round(100*stats.Clumping(blocks, a.Limits.Clumping)) / 100
}

// CountGapsWithin holds the gaps between tokens against a limit. A request without gaps of its own stands for the mean
// number: as misses if it failed, and otherwise unresolved.
func (a *Account) CountGapsWithin(limit schema.Seconds) schema.LimitCount {
	c, most := a.Cohort, trace.FromSeconds(limit)
	usual := max(a.Latency.ITL.Success.Count.Or(0)/max(a.Eventual.Success.Or(0), 1), 1)
	t := newTally(a)
	for i := range c.Rows {
		gaps := c.ITL.At(i)
		switch {
		case !a.counts(i):
		case failed(c, i) && !a.gaveUp(i):
			t.fail(i, usual)
		case c.OutcomeOf(i) != trace.Success, len(gaps) == 0 && c.OutputTokens.At(i) != 1:
			t.add(i, open, usual)
		default:
			for _, gap := range gaps {
				t.add(i, within(gap, most, 0), 1)
			}
		}
	}
	count := t.total(usual)
	// A failure is one event, however many gaps it stands for.
	count.Failed = 0
	return count
}

// gaveUp reports whether it was the client that ended a request: it cancelled it, or its own timeout ran out.
func (a *Account) gaveUp(i int) bool {
	const firstError, clientClosed, nearly = 400, 499, 0.02
	c := a.Cohort
	if status := c.HTTPStatus.At(i); status >= firstError && status != clientClosed {
		return false
	}
	switch c.Outcome[i] {
	case trace.Timeout, trace.Cancelled:
		return true
	case trace.Failed:
		timeout, declared := a.Config.Run.Timeout.Get()
		return declared && c.E2EOf(i).Known() && math.Abs(float64(c.E2EOf(i).Seconds()-timeout)) <= nearly*float64(timeout)
	default:
		return false
	}
}

// standingWhenGivenUp is missed where a request had passed a limit by then. Without any limit, a timeout is a miss.
func (a *Account) standingWhenGivenUp(i int, l limits) standing {
	c := a.Cohort
	if !l.ttft.Known() && !l.tpot.Known() && !l.e2e.Known() && c.Outcome[i] != trace.Cancelled {
		return missed
	}
	waited := c.E2EOf(i)
	if timeout, declared := a.Config.Run.Timeout.Get(); declared && !waited.Known() && c.Outcome[i] == trace.Timeout {
		waited = trace.FromSeconds(timeout)
	}
	// A timeout that equals the limit shows that the answer would have come after it.
	waited = cohort.After(waited, trace.Millisecond)
	ttft := c.TTFTOf(i)
	if !ttft.Known() && (c.FirstTokenAt != nil || c.TTFT != nil) {
		ttft = waited
	}
	return max(within(ttft, l.ttft, l.tick), within(waited, l.e2e, l.tick), open)
}

// tally counts standings, and keeps the misses by the stretch of time in which their requests began.
type tally struct {
	account *Account
	count   schema.LimitCount
	blocks  [20]stats.Block
	// first and last are the earliest and latest begin. They are unknown in a trace without times.
	first, last trace.Nanos
}

func newTally(a *Account) tally {
	t := tally{account: a, first: a.Cohort.Start, last: trace.NoTime}
	// Rows are mostly in the order of time, so from the last one back few can be later.
	for i := a.Cohort.Rows - 1; i >= 0; i-- {
		if max(a.Cohort.IntendedAt.At(i), a.Cohort.DispatchedAt.At(i)) > t.last && a.counts(i) {
			t.last = max(t.last, a.Cohort.Begin(i))
		}
	}
	return t
}

func (t *tally) merge(other *tally) {
	t.count.Met += other.count.Met
	t.count.Missed += other.count.Missed
	t.count.Failed += other.count.Failed
	t.count.Unresolved += other.count.Unresolved
	for k, block := range other.blocks {
		t.blocks[k].Trials += block.Trials
		t.blocks[k].Misses += block.Misses
	}
}

func (t *tally) fail(i, n int) {
	t.count.Failed += n
	t.add(i, missed, n)
}

func (t *tally) add(i int, s standing, n int) {
	misses := 0
	switch s {
	case met:
		t.count.Met += n
	case open:
		t.count.Unresolved += n
	case missed:
		t.count.Missed += n
		misses = n
	}
	if begin := t.account.Cohort.Begin(i); begin.Known() && t.hasBlocks() {
		block := t.blockOf(begin)
		block.Trials += n
		block.Misses += misses
	}
}

// addMet adds the rows from one up to another, which a screen has passed.
func (t *tally) addMet(from, to int) {
	t.count.Met += to - from
	if !t.hasBlocks() {
		return
	}
	sends, intended := t.account.Cohort.DispatchedAt, t.account.Cohort.IntendedAt
	for i := from; i < to; i++ {
		begin := intended.At(i)
		if !begin.Known() {
			begin = sends[i]
		}
		t.blockOf(begin).Trials++
	}
}

func (t *tally) hasBlocks() bool { return t.first.Known() && t.last > t.first }

func (t *tally) blockOf(begin trace.Nanos) *stats.Block {
	at := int(float64(begin-t.first) / float64(t.last-t.first) * float64(len(t.blocks)))
	return &t.blocks[min(max(at, 0), len(t.blocks)-1)]
}

// total adds the requests that have no row, each with a weight.
func (t *tally) total(weight int) schema.LimitCount {
	rowless := t.account.withoutRows()
	t.count.Missed += weight * rowless.Missed
	t.count.Failed += weight * rowless.Missed
	t.count.Unresolved += weight * rowless.Open
	t.count.Clumping, t.count.NearClumping = t.account.clumping(t.blocks[:]), 1
	return t.count
}

// LengthsSent are the mean lengths of all prompts, and of the answers asked for, however the requests ended.
func (a *Account) LengthsSent() (input, output schema.Optional[float64]) {
	if !a.HasRows {
		return input, output
	}
	mean := func(lengths trace.Counts) schema.Optional[float64] {
		var total Total
		windowed, outcomes := a.Cohort.Windowed, a.Cohort.Outcome
		for i, tokens := range lengths {
			// Some tools write a length of 0 for a request that failed.
			if tokens > 0 && outcomes[i] != trace.Undispatched && (!windowed || a.counts(i)) {
				total.Add(tokens)
			}
		}
		return total.mean()
	}
	return mean(a.Cohort.InputTokens), mean(a.Cohort.RequestedOutputTokens)
}
