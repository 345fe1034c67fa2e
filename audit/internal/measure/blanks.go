package measure

import (
	"math"
	"math/bits"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Blanks count the requests whose fate the rows don't show, though each row is well formed. They have honest causes,
// so they are no fault of the evidence, but a claim can't rest on them.
type Blanks struct {
	// LoneRetries are the requests of which only a later attempt has a row.
	LoneRetries int
	// InstantTokens are the successes with a TTFT of 0, on a clock that could have shown theirs.
	InstantTokens int
	// Twins are the requests of an open load that were sent and ended at the same instants as another.
	Twins int
	// Silence is the longest stretch of an open load without a send, if chance can't explain it. Unseen is the number of
	// requests that were due in it.
	Silence schema.Seconds
	Unseen  int
}

// Blanks takes a pass over the rows, and is only needed where there is a claim.
func (r *Run) Blanks() (b Blanks) {
	if !r.HasRows {
		return b
	}
	r.Workers.Do(func() { b.readSends(r) }, func() { b.readRows(r) })
	return b
}

func (b *Blanks) readRows(r *Run) {
	const ticks = 10
	c := r.Cohort
	timeable := trace.FromSeconds(r.Latency.TTFT.Success.P50.Or(0)) >= ticks*max(r.LatencyTick(), trace.Millisecond)
	for i, attempt := range c.Attempt {
		if attempt > 1 && c.Earlier(i) <= 0 {
			b.LoneRetries++
		}
	}
	if timeable {
		b.InstantTokens = r.ZeroTTFTs
	}
}

func (b *Blanks) readSends(r *Run) {
	cv, declared := account.DeclaredCV(r.Config.Arrival).Get()
	if r.Config.Arrival.Mode == schema.Open && r.Sends.Whole && declared && cv <= 1 && !r.Habits.RateVaries {
		b.Twins = twins(r.Account)
		b.Silence, b.Unseen = silence(r.Sends.Ordinary, r.Flight.SharedTick)
	}
}

// twins counts none where the clock is so coarse, or the load so fast, that requests coincide by chance.
func twins(a *account.Account) int {
	const leastTicks = 20
	sends := a.Flight.Sends
	if !stats.HasTies(sends) || stats.Span(sends) < float64((leastTicks*stats.Resolution(sends)).Seconds())*float64(len(sends)) {
		return 0
	}
	// Only the few sends that tie can be twins, and a sieve of their times passes little else.
	const sieveBits = 18
	sieve := make([]bool, 1<<min(sieveBits, bits.Len(uint(len(sends)))))
	shift := 64 - bits.TrailingZeros(uint(len(sieve)))
	hole := func(t trace.Nanos) uint64 { return uint64(t) * stats.Scatter >> shift }
	for i := 1; i < len(sends); i++ {
		if sends[i] == sends[i-1] {
			sieve[hole(sends[i])] = true
		}
	}
	c := a.Cohort
	var lives [][2]trace.Nanos
	for i, sent := range c.DispatchedAt {
		if sieve[hole(sent)] && c.SentAt(i).Known() && c.EndedAt.At(i).Known() {
			lives = append(lives, [2]trace.Nanos{sent, c.EndedAt[i]})
		}
	}
	slices.SortFunc(lives, func(x, y [2]trace.Nanos) int { return slices.Compare(x[:], y[:]) })
	return len(lives) - len(slices.Compact(lives))
}

// silence finds a gap that Poisson sends have less than once in a million runs. It leaves out the last tenth of the
// sends, where workers finish one by one.
func silence(sends trace.Times, tick trace.Nanos) (lasted schema.Seconds, due int) {
	const alpha = 1e-6
	sends = sends[:len(sends)-len(sends)/10]
	var longest trace.Nanos
	for i := 1; i < len(sends); i++ {
		longest = max(longest, sends[i]-sends[i-1])
	}
	expected := float64(account.RateOf(sends).Or(0)) * float64((longest - tick).Seconds())
	if len(sends) == 0 || expected <= math.Log(float64(len(sends))/alpha) {
		return 0, 0
	}
	return longest.Seconds(), int(expected)
}
