package measure

import (
	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/load"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// ReuseSign is how a run shows that a cache answered its prompts.
type ReuseSign uint8

// The signs, of which the most direct one is given.
const (
	NoReuse        ReuseSign = iota
	CountedReuse             // the rows or the summary count cached tokens
	RepeatedPrompt           // requests carry the prompt of an earlier one
	SteppedTTFT              // an opening stretch got its first tokens far sooner than the rest
)

// Reuse is a sign of more cache hits than the workload declares.
type Reuse struct {
	Sign ReuseSign
	// Share is the part of the input that the sign concerns.
	Share float64
	// Requests counts the repeats or the opening stretch, and Others the rest.
	Requests, Others int
	// Quick and Slow are the median TTFT of those two, and 0 where there is none.
	Quick, Slow schema.Seconds
}

func findReuse(l *load.Load) Reuse {
	if l.Habits.CountsSessions || l.Habits.SharesPrefix || account.NamesPrefix(l.Config) {
		return Reuse{}
	}
	var r Reuse
	switch share, counted := l.Work.CachedShare.Get(); {
	case share >= l.Limits.Reused:
		r = Reuse{Sign: CountedReuse, Share: share}
	case !counted && l.HasRows:
		if r = repeatedPrompts(l.Account); r.Sign == NoReuse {
			r = steppedTTFT(l)
		}
	}
	declared, stated := l.Config.Workload.CachedShare.Get()
	if r.Sign == NoReuse || (stated && r.Share <= float64(declared)+l.Limits.CacheSlack) || (l.HasRows && hasConversations(&l.Cohort.Trace)) {
		return Reuse{}
	}
	return r
}

// hasConversations reports whether a session has several requests, each of which may hold the turns before it.
func hasConversations(t *trace.Trace) bool {
	seen := map[string]bool{}
	for i := range t.Rows {
		id := t.SessionID.At(i)
		if seen[string(id)] {
			return true
		}
		seen[string(id)] = len(id) > 0
	}
	return false
}

// repeatedPrompts is quiet where enough new prompts were answered as soon as the repeats: no cache shows then.
func repeatedPrompts(a *account.Account) Reuse {
	c := a.Cohort
	if c.Prompt == nil || a.Work.MeanInputTokens.Or(a.Limits.CachedPrompt) < a.Limits.CachedPrompt {
		return Reuse{}
	}
	firstSent := map[trace.Digest]trace.Nanos{}
	for _, q := range c.Sets() {
		for i, prompt := range q.Prompt {
			if first, seen := firstSent[prompt]; q.Outcome[i] == trace.Success && (!seen || q.DispatchedAt.At(i) < first) {
				firstSent[prompt] = q.DispatchedAt.At(i)
			}
		}
	}
	var r Reuse
	var repeats, fresh part
	for i, prompt := range c.Prompt {
		if prompt == trace.NoDigest || c.Outcome[i] != trace.Success {
			continue
		}
		count, into := &r.Others, &fresh
		if c.DispatchedAt.At(i) > firstSent[prompt] {
			count, into = &r.Requests, &repeats
		}
		*count++
		if ttft := c.TTFTOf(i); ttft > 0 {
			into.ttft.Values = append(into.ttft.Values, ttft)
		}
	}
	r.Share = float64(r.Requests) / float64(max(a.Eventual.Success.Or(0), 1))
	r.Quick, r.Slow = repeats.median().Seconds(), fresh.median().Seconds()
	noQuicker := fresh.ttft.Len() >= a.Limits.LeastCompared && float64(r.Slow) < a.Limits.Quicker*float64(r.Quick)
	if r.Share < a.Limits.Reused || r.Requests < a.Limits.LeastCompared || noQuicker {
		return Reuse{}
	}
	r.Sign = RepeatedPrompt
	return r
}

// steppedTTFT looks for one sharp step up under an unchanged load. The quick stretch must outlast two waves, since the
// first wave of a loop is quick wherever the later ones queue.
func steppedTTFT(l *load.Load) Reuse {
	o, limits := orderOf(l.Account), l.Limits
	wave, known := l.Observed.PeakInFlight.Else(l.Config.Arrival.Concurrency).Get()
	edge := max(2*wave, limits.LeastCompared)
	varies := l.HasBurst() || l.Habits.RateVaries || l.Habits.PopulationVaries || l.Backlog.Grew.Is(true)
	length := l.Work.MeanInputTokens.Or(float64(l.Config.Workload.InputTokens.Or(0)))
	if !known || varies || o.sends < edge+limits.LeastCompared || length < limits.TimedPrompt || !l.Latency.TTFT.Success.P90.IsKnown() {
		return Reuse{}
	}
	opening := o.part(0, edge).median()
	if opening == 0 || float64(l.Latency.TTFT.Success.P90.Or(0)) < limits.Step*float64(opening.Seconds()) {
		return Reuse{}
	}
	// Were there one step, as many sends would come before it as were quick.
	between, at := trace.Nanos(float64(opening)*limits.Step/2), 0
	o.successes(0, o.sends, func(i int) {
		if l.Cohort.TTFTOf(i) < between {
			at++
		}
	})
	share := float64(at) / float64(o.sends)
	if at < edge || share < limits.CacheSlack || o.sends-at < limits.LeastCompared ||
		!o.part(at, at+edge).slowerBy(limits.Step, o.part(at-edge, at), l.Account) {
		return Reuse{}
	}
	quick, slow := o.part(0, at), o.part(at, o.sends)
	if !slow.slowerBy(limits.Step, quick, l.Account) || slow.ttft.Percentile(0.1) < between || loadRose(o, at) {
		return Reuse{}
	}
	return Reuse{Sign: SteppedTTFT, Share: share, Requests: quick.ttft.Len(), Others: slow.ttft.Len(),
		Quick: quick.median().Seconds(), Slow: slow.median().Seconds()}
}

// loadRose reports whether the sends from a place on came faster, or in a closed loop from more users, than those before.
func loadRose(o sendOrder, at int) bool {
	const much = 1.5
	if !o.Sends.Recorded {
		return o.Config.Arrival.Mode != schema.Closed // Nothing shows that it didn't.
	}
	f := o.Flight
	if o.Config.Arrival.Mode == schema.Closed {
		return float64(f.Peak) > much*float64(f.PeakAmong(0, at/2))
	}
	before, after := f.Sends[at]-f.Sends[0], f.Sends[o.sends-1]-f.Sends[at-1]
	return float64(o.sends-at)*float64(before) > much*float64(at)*float64(after)
}
