package figures

import (
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// group is a population from which a latency figure may have been taken.
type group struct {
	name       string
	covers     schema.Population
	misleading bool
	family     *family
	// hasOrdinary is true for a group that holds its family's ordinary requests. gatherOdd appends the values of its others,
	// and counts those requests. Without countsRequests, the group stands for as many requests as it has values.
	hasOrdinary, countsRequests bool
	gatherOdd                   func(values []trace.Nanos) (_ []trace.Nanos, requests int)
	digest                      digest
	// sent counts the requests that a figure over the group's cut of the run should cover. It is nil for the whole run.
	sent func() int
	// strict marks a group that gives a figure only if it gives most others of the timing too. Among so many groups,
	// one would match by chance.
	strict bool
	// plain is true for a group that gives the timing our own meaning.
	plain bool
	// fits reports whether the group may be named, given all the figures of its timing.
	fits func() bool
	// fromFirstSend is the same requests as their users waited for them, where this group times single attempts.
	fromFirstSend *group
}

// digest is what is kept of a group's values. A timing has dozens of groups, each with a value for every request.
type digest struct {
	size, requests int
	// answers is empty where there are no values.
	answers map[statistic]answer
}

func (g *group) sample() *digest {
	g.family.settle()
	return &g.digest
}

// reading is one way to take a timing from a set of rows.
type reading struct {
	name string
	// of is nil where a request gives all its gaps.
	of cohort.Timing
	// usual is the stopwatch that agrees with it on an ordinary request. It is nil where there is none.
	usual func(q *cohort.Requests) cohort.Stopwatch
	// fromSend is true for a timing that starts with the send, and so includes the wait for earlier attempts.
	fromSend bool
}

func each(name string, of cohort.Timing) reading { return reading{name: name, of: of} }

func (r reading) stopwatch(q *cohort.Requests) (w cohort.Stopwatch) {
	if r.usual != nil {
		w = r.usual(q)
	}
	w.Of = r.of
	return w
}

func appendKnown(values []trace.Nanos, value trace.Nanos) []trace.Nanos {
	if !value.Known() {
		return values
	}
	return append(values, value)
}

// shifted moves each request's timing, or shares the shift among its tokens.
func (r reading) shifted(timing string, shift trace.Nanos) reading {
	if shift == 0 || r.of == nil {
		return r
	}
	return each(r.name, func(q *cohort.Requests, i int) trace.Nanos {
		if timing == "tpot" || timing == "itl" {
			return cohort.After(r.of(q, i), shift/trace.Nanos(max(q.OutputTokens.At(i), 2)-1))
		}
		return cohort.After(r.of(q, i), shift)
	})
}

// readings lists the meanings that tools give a timing's name, ours first.
func readings(timing string) []reading {
	pooled := reading{name: ", gaps pooled"}
	averaged := each(", gaps averaged per request", (*cohort.Requests).MeanGap)
	switch timing {
	case "e2e":
		return []reading{{of: (*cohort.Requests).E2EOf, usual: (*cohort.Requests).ToEnd}}
	case "ttft":
		return []reading{{of: (*cohort.Requests).TTFTOf, usual: (*cohort.Requests).ToFirstToken}}
	case "tpot":
		overAll := each(", over all tokens", func(q *cohort.Requests, i int) trace.Nanos { return q.PerToken(i, 0) })
		return []reading{{of: (*cohort.Requests).TPOTOf, usual: (*cohort.Requests).EachToken}, overAll, averaged, pooled}
	}
	return []reading{pooled, averaged, each(", as time per output token", (*cohort.Requests).TPOTOf)}
}

// ofTheAnswer names the reading of TTFT that passes over the tokens of a hedge that lost.
const ofTheAnswer = ", to the answer's own first token"

// populations lists the populations that may give a timing's figures: the stated one first, the misleading ones last.
// Each request's timing is moved by shift, as a tick of the clock may have moved it.
func populations(p *pool, timing string, shift trace.Nanos, questions []question) (groups []*group) {
	reads, ours := readings(timing), 0
	if timing == "e2e" && p.Cohort.ConnectionWait != nil {
		// The tool's own meaning goes first, so that a figure that differs is shown beside its like.
		reads, ours = slices.Insert(reads, 0, each(", without the wait for a connection", (*cohort.Requests).OnceConnected)), 1
	}
	raced := timing == "ttft" && p.Cohort.Lead != nil
	if raced {
		reads = append(reads, each(ofTheAnswer, (*cohort.Requests).AnswersTTFT))
	}
	families := make([]*family, len(reads))
	for k, read := range reads {
		read = read.shifted(timing, shift)
		read.fromSend = timing == "e2e" || (timing == "ttft" && !raced) || read.name == ofTheAnswer
		families[k] = p.newFamily(read, questions)
		groups = slices.Concat(groups, families[k].successGroups(), families[k].endedGroups())
	}
	if timing == "e2e" || timing == "ttft" {
		groups = slices.Concat(groups, families[ours].scheduleGroups(questions), families[ours].endlessGroups())
	}
	if timing != "itl" {
		groups = append(groups, families[ours].paddedGroups()...)
	}
	stated := p.Config.Reported.Population
	order := func(g *group) int {
		switch {
		case g.misleading:
			return 2
		case g.covers != stated && stated != "":
			return 1
		}
		return 0
	}
	slices.SortStableFunc(groups, func(g, h *group) int { return order(g) - order(h) })
	return groups
}

func (f *family) successGroups() []*group {
	if f.usual == trace.Unrecorded {
		return f.variants(f.asRead(), population{"all that ended", "", func(o trace.Outcome) bool { return o == trace.Unrecorded }})
	}
	return f.variants(f.asRead(), successes)
}

// population is the outcomes that a figure covers.
type population struct {
	name   string
	covers schema.Population
	has    func(trace.Outcome) bool
}

var (
	successes      = population{"successes", schema.OfSuccesses, func(o trace.Outcome) bool { return o == trace.Success }}
	withFailures   = population{"successes and failures together", schema.OfEnded, trace.Outcome.Settled}
	withRejections = population{"successes and rejections together", schema.OfEnded, func(o trace.Outcome) bool { return o == trace.Success || o == trace.Rejected }}
)

// endedGroups mix failures in, which is sound only under that label.
func (f *family) endedGroups() []*group {
	if f.Unsuccessful == 0 && len(f.Cohort.Retries) == 0 {
		return nil
	}
	groups := f.variants(f.asRead(), withFailures)
	if rejected := f.Eventual.Rejected.Or(0); rejected > 0 && rejected < f.Unsuccessful {
		groups = append(groups, f.variants(f.asRead(), withRejections)...)
	}
	if f.read.of != nil && f.Config.Reported.Population == schema.OfEnded && f.Untimed() > 0 {
		// A rejection that a coarse clock times as 0 can't be told from a placeholder, and is read as one.
		instant := twist{name: ", untimed ones as zero", of: func(q *cohort.Requests, r oddRequest) trace.Nanos {
			if q.Outcome[r.row].Unsuccessful() {
				return max(r.value, 0)
			}
			return r.value
		}}
		groups = append(groups, f.variants(instant, withFailures)...)
	}
	for _, g := range groups {
		g.misleading = f.Config.Reported.Population != schema.OfEnded
	}
	return groups
}

// scheduleGroups time the successes from when they were due.
func (f *family) scheduleGroups(questions []question) []*group {
	intended := f.Lateness.Intended
	if intended == nil {
		intended = f.Cohort.IntendedAt
	}
	if intended == nil {
		return nil
	}
	w := f.read.stopwatch(f.Cohort.Requests).FromSchedule(intended)
	fromDue := f.newFamily(reading{of: w.Of, usual: func(*cohort.Requests) cohort.Stopwatch { return w }}, questions)
	return []*group{fromDue.statesGroup("successes, from the intended time", schema.OfSuccesses, f.Cohort.OutcomeOf, none, none)}
}

// endlessGroups count every request without an answer as endlessly slow.
func (f *family) endlessGroups() []*group {
	others := f.Seen() - f.Eventual.Success.Or(f.Seen())
	if others <= 0 || others > 2*f.Cohort.Rows {
		return nil
	}
	g := f.statesGroup("all that were sent, with the rest as slower than any success", schema.OfDispatched, f.Cohort.OutcomeOf, none, none)
	answered := g.gatherOdd
	g.gatherOdd = func(values []trace.Nanos) ([]trace.Nanos, int) {
		return answered(append(values, slices.Repeat([]trace.Nanos{trace.MaxTime}, others)...))
	}
	return []*group{g}
}

func none(int) trace.Nanos { return trace.NoTime }

// statesGroup reads the requests that count by their state: a success as the family does, and the others as it is told.
func (f *family) statesGroup(name string, covers schema.Population, state func(int) trace.Outcome, unfinished, failed func(int) trace.Nanos) *group {
	gather := func(values []trace.Nanos) ([]trace.Nanos, int) {
		for _, r := range f.oddOf(f.Cohort.Requests) {
			switch o := state(r.row); {
			case o == trace.Success:
				values = appendKnown(values, r.value)
			case o == trace.Unfinished:
				values = appendKnown(values, unfinished(r.row))
			case o.Unsuccessful():
				values = appendKnown(values, failed(r.row))
			}
		}
		return values, 0
	}
	return f.add(&group{name: name, covers: covers, hasOrdinary: f.usual == trace.Success, gatherOdd: gather})
}

// paddedGroups give a latency to requests that have none.
func (f *family) paddedGroups() (groups []*group) {
	a, c, read := f.Account, f.Cohort, f.read
	zero := func(int) trace.Nanos { return 0 }
	own := func(i int) trace.Nanos { return read.of(c.Requests, i) }
	cut := func(i int) trace.Nanos {
		if t := c.FirstTokenAt.At(i); t.Known() && t <= c.Cutoff && own(i) == c.TTFTOf(i) {
			return own(i)
		}
		return cohort.Between(c.SentAt(i), c.Cutoff, trace.NoTime)
	}
	add := func(name string, state func(int) trace.Outcome, unfinished, failed func(int) trace.Nanos) {
		g := f.statesGroup(name, schema.OfDispatched, state, unfinished, failed)
		g.misleading = true
		groups = append(groups, g)
	}
	states := []func(int) trace.Outcome{c.OutcomeOf}
	if a.AtCutoff != a.Eventual {
		states = append(states, c.AtCutoff)
	}
	for _, state := range states {
		if a.AtCutoff.Unfinished.Or(0) > 0 {
			add("unfinished requests as zero", state, zero, none)
			add("unfinished requests as ended at the cutoff", state, cut, none)
			add("unfinished requests as ended when last seen", state, c.Age, none)
		}
		if a.Unsuccessful > 0 {
			add("failures as zero", state, none, zero)
		}
		if a.AtCutoff.Unfinished.Or(0) > 0 && a.Unsuccessful > 0 {
			add("failures mixed in, and unfinished requests as zero", state, zero, own)
			add("failures mixed in, and unfinished requests as ended at the cutoff", state, cut, own)
			add("failures and unfinished requests as zero", state, zero, zero)
		}
	}
	return groups
}
