package measure

import (
	"math"

	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// TokenSign is a reason to think that the recorded first token is not when the model began to write.
type TokenSign uint8

// The signs.
const (
	NoTokenSign TokenSign = iota
	// Instant is a first token that took next to no time, in answers that took long.
	Instant
	// QuickerThanLater is a first token that took less than a later one, though the prompt must be read before it.
	QuickerThanLater
	// WaitInFirstGap and WaitInWriting are a wait that follows the first token: in the gaps, or in the sum of them.
	WaitInFirstGap
	WaitInWriting
	// Buffered is an answer whose tokens came all at once, at its end, so that they were written before the first.
	Buffered
)

// TokenTiming tells whether the first token marks the start of the text.
type TokenTiming struct {
	Sign TokenSign
	// Usual holds medians, or means where OfMeans is true.
	Usual
	OfMeans bool
	// Wait is the usual wait after the first token, and Step the usual time of a token, for the signs of a wait.
	Wait, Step schema.Seconds
}

// leastTimed is the fewest answers whose median shows a habit of the client.
const leastTimed = 20

func tokenTiming(a *account.Account) (t TokenTiming) {
	if !a.HasRows {
		return reportedTokenTiming(a)
	}
	if l := a.Latency; l.TTFT.Success.P50.IsKnown() && a.Flight.SharedTick <= trace.Millisecond {
		usual := Usual{l.TTFT.Success.P50.Or(0), l.E2E.Success.P50.Or(0), l.TPOT.Success.P50}
		t = rowsTokenTiming(a, usual)
		t.Usual = usual
	}
	return t
}

func rowsTokenTiming(a *account.Account, u Usual) TokenTiming {
	const flat = 3
	first := a.Latency.TTFT.Success
	many, early := first.Count.Or(0) >= leastTimed, u.tooEarly()
	switch {
	case many && quickerThanLater(a, first.P90.Or(0), u.TPOT.Or(0)):
		return TokenTiming{Sign: QuickerThanLater}
	case early != NoTokenSign || !many:
		return TokenTiming{Sign: early}
	case u.allAtOnce(a.Limits.Stream, a.Work.MeanOutputTokens.Or(0)):
		return TokenTiming{Sign: Buffered}
	case a.Cohort.ITL.Ends != nil:
		return waitInFirstGap(a.Cohort, a.Limits.Stream, u.TTFT)
	case first.P90.Or(0) < flat*u.TTFT:
		return waitInWriting(a, u.TTFT)
	}
	return TokenTiming{}
}

// reportedTokenTiming looks in a summary for the signs that need no rows. A sign must hold however the figures were
// rounded. A TTFT of 0 is no timing at all.
func reportedTokenTiming(a *account.Account) TokenTiming {
	reported, statistic := a.Config.Reported, "p50"
	if _, stated := reported.TTFT[statistic]; !stated {
		statistic = "mean"
	}
	ttft, tpot, e2e := reported.TTFT[statistic], reported.TPOT[statistic], reported.E2E[statistic]
	if ttft.Value <= 0 || tpot.Value <= 0 || a.Work.Recount.Disputed {
		return TokenTiming{}
	}
	tokens := answerLength(a).Or(0)
	if e2e.Value <= 0 {
		later := max(tokens-1, 0)
		e2e = schema.Stated{Value: ttft.Value + later*tpot.Value, Step: ttft.Step + later*tpot.Step}
	}
	t := TokenTiming{Sign: Usual{atMost(ttft), atLeast(e2e), schema.Known(atLeast(tpot))}.tooEarly(), OfMeans: statistic == "mean"}
	late := Usual{atLeast(ttft), atMost(e2e), schema.Known(atMost(tpot))}
	if a.Eventual.Success.Or(leastTimed) >= leastTimed && ttft.Value <= e2e.Value && late.allAtOnce(a.Limits.Stream, tokens) {
		t.Sign = Buffered
	}
	t.Usual = Usual{schema.Seconds(ttft.Value), schema.Seconds(e2e.Value), schema.Known(schema.Seconds(tpot.Value))}
	return t
}

// Usual holds the timings of a typical answer.
type Usual struct {
	TTFT, E2E schema.Seconds
	TPOT      schema.Optional[schema.Seconds]
}

func (u Usual) tooEarly() TokenSign {
	const instant, quick = 0.002, 0.010
	switch {
	case u.TTFT < quick && u.TTFT < u.TPOT.Or(0)/4:
		return QuickerThanLater
	case u.TTFT < instant && u.E2E > 100*instant:
		return Instant
	}
	return NoTokenSign
}

func (u Usual) allAtOnce(limits account.StreamLimits, tokens float64) bool {
	return u.TTFT >= schema.Seconds(limits.LateShare)*u.E2E && u.TPOT.Or(limits.QuickestStep) < limits.QuickestStep && tokens >= limits.LateTokens
}

// quickerThanLater reports whether nearly all first tokens came sooner than a model can give one. It takes a step like
// any other token, and only a short or cached prompt on a machine of its own makes that step much the quicker.
func quickerThanLater(a *account.Account, ttft, tpot schema.Seconds) bool {
	const longPrompt, stepAndWait = 500, 1.5
	uncached := 1 - a.Work.CachedShare.Or(float64(a.Config.Workload.CachedShare.Or(0)))
	long := a.Work.MeanInputTokens.Or(float64(a.Config.Workload.InputTokens.Or(0)))*uncached >= longPrompt
	return ttft < tpot/2 || (long && ttft < tpot) || (ttft < stepAndWait*tpot && ignoresPrompt(a.Cohort, uncached))
}

// ignoresPrompt reports whether prompts with hundreds of tokens more took no longer to read.
func ignoresPrompt(c *cohort.Cohort, uncached float64) bool {
	const moreTokens, quickestToken = 250, 2 * trace.Microsecond
	buffer := c.Take(c.Rows)
	defer c.Give(buffer)
	ends, known := byLength(c, buffer, c.InputTokens, (*cohort.Requests).TTFTOf)
	more := uncached * (ends.many - ends.few)
	return known && more >= moreTokens && float64(ends.long.Percentile(0.5)-ends.short.Percentile(0.5)) < more*float64(quickestToken)
}

// extremes holds a timing of the shortest and the longest quarter of the successes, and the median length of each.
type extremes struct {
	short, long stats.Sample
	few, many   float64
}

// byLength keeps its samples at the two ends of a buffer of a value per row.
func byLength(c *cohort.Cohort, buffer []trace.Nanos, tokens trace.Counts, of cohort.Timing) (e extremes, known bool) {
	if tokens == nil {
		return e, false
	}
	outcomes, lengths := c.Outcome[:len(tokens)], &stats.Sample{Values: buffer[:0]}
	for i, n := range tokens {
		if outcomes[i] == trace.Success && n >= 2 {
			lengths.Values = append(lengths.Values, trace.Nanos(n))
		}
	}
	if lengths.Len() == 0 {
		return e, false
	}
	e.few, e.many = float64(lengths.Percentile(0.125)), float64(lengths.Percentile(0.875))
	shortTo, longFrom := lengths.Percentile(0.25), lengths.Percentile(0.75)
	e.short.Values, e.long.Values = buffer[:0], buffer[len(buffer):]
	for i, length := range tokens {
		n := trace.Nanos(length)
		if outcomes[i] != trace.Success || n < 2 || (n > shortTo && n < longFrom) {
			continue
		}
		switch took := of(c.Requests, i); {
		case !took.Known():
		case n <= shortTo:
			e.short.Values = append(e.short.Values, took)
		default:
			e.long.Values = buffer[len(buffer)-e.long.Len()-1:]
			e.long.Values[0] = took
		}
	}
	return e, e.short.Len() >= leastTimed && e.long.Len() >= leastTimed
}

// waitInFirstGap compares each answer's first gap with the mean of its others, which clumps of tokens don't shorten.
func waitInFirstGap(c *cohort.Cohort, limits account.StreamLimits, ttft schema.Seconds) TokenTiming {
	var firsts, others stats.Sample
	for i := range c.Rows {
		gaps := c.ITL.At(i)
		if c.Outcome[i] != trace.Success || len(gaps) < limits.FirstGapOf || !gaps[0].Known() {
			continue
		}
		var sum float64
		for _, gap := range gaps[1:] {
			sum += float64(max(gap, 0).Seconds())
		}
		firsts.Values = append(firsts.Values, gaps[0])
		others.Values = append(others.Values, trace.FromSeconds(schema.Seconds(sum/float64(len(gaps)-1))))
	}
	if firsts.Len() < leastTimed {
		return TokenTiming{}
	}
	wait, step := firsts.Percentile(0.5).Seconds(), others.Percentile(0.5).Seconds()
	if limits.LongWait.Reached(wait, step, ttft) || limits.ShortWait.Reached(wait, step, ttft) {
		return TokenTiming{Sign: WaitInFirstGap, Wait: wait, Step: step}
	}
	return TokenTiming{}
}

// waitInWriting draws a line through the time after the first token, from the shortest answers to the longest. Where
// the first token is real, an answer of no further tokens would take no further time.
func waitInWriting(a *account.Account, ttft schema.Seconds) TokenTiming {
	const longer, deviations = 2, 4
	buffer := a.Cohort.Take(a.Cohort.Rows)
	defer a.Cohort.Give(buffer)
	e, known := byLength(a.Cohort, buffer, a.Cohort.OutputTokens, (*cohort.Requests).TPOTOf)
	if !known || e.many < longer*e.few {
		return TokenTiming{}
	}
	// The time per token is step + wait / (tokens - 1).
	excess, weight := (e.short.Percentile(0.5) - e.long.Percentile(0.5)).Seconds(), schema.Seconds(1/(e.few-1)-1/(e.many-1))
	wait := excess / weight
	step := e.long.Percentile(0.5).Seconds() - wait/schema.Seconds(e.many-1)
	least := (excess - deviations*schema.Seconds(math.Hypot(errorOfMedian(&e.short), errorOfMedian(&e.long)))) / weight
	if step <= 0 || least < ttft || !a.Limits.Stream.ShortWait.Reached(wait, step, ttft) {
		return TokenTiming{}
	}
	return TokenTiming{Sign: WaitInWriting, Wait: wait, Step: step}
}

// errorOfMedian is the standard error in seconds, from the distance between the quartiles.
func errorOfMedian(s *stats.Sample) float64 {
	return 0.93 * float64(s.Spread().Seconds()) / math.Sqrt(float64(s.Len()))
}
