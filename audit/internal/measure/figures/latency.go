package figures

import (
	"cmp"
	"slices"
	"sync"

	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// reportedTiming is the reported figures of one timing.
type reportedTiming struct {
	name    string
	figures map[string]schema.Stated
}

func reportedTimings(a *account.Account) []reportedTiming {
	p := a.Config.Reported
	return []reportedTiming{{"e2e", p.E2E}, {"ttft", p.TTFT}, {"tpot", p.TPOT}, {"itl", p.ITL}}
}

// search holds the populations that may give one timing's figures.
type search struct {
	timing string
	groups []*group
	// tick is the resolution of the timing, before it is shared among a request's tokens.
	tick trace.Nanos
	// faster and slower give the same groups, with each request moved by a tick.
	faster, slower func() []*group
}

// latencyFigures takes one timing at a time, since each needs a buffer of a value per row.
func latencyFigures(a *account.Account) (figures []Figure) {
	requests := sync.OnceValue(func() *pool { return newPool(a) })
	for _, t := range reportedTimings(a) {
		figures = append(figures, timingFigures(a, requests, t)...)
	}
	return figures
}

func timingFigures(a *account.Account, requests func() *pool, t reportedTiming) (figures []Figure) {
	var questions []question
	for _, name := range inOrder(t.figures) {
		reported, slack := t.figures[name], a.Habits.Slack
		questions = append(questions, question{statistic(name), reported, a.Habits.Percentile, slack.Rank, float64(slack.Fixed[t.name].Seconds())})
	}
	s := search{timing: t.name}
	if a.HasRows && len(questions) > 0 {
		s.groups, s.tick = populations(requests(), t.name, 0, questions), tickOf(a, t.name)
		s.faster = sync.OnceValue(func() []*group { return populations(requests(), t.name, -s.tick, questions) })
		s.slower = sync.OnceValue(func() []*group { return populations(requests(), t.name, s.tick, questions) })
		s.weigh(a, questions)
	}
	for _, q := range questions {
		figures = append(figures, latencyFigure(a, s, q))
	}
	return figures
}

// weigh judges each population by all the figures of its timing. Where an honest one gives them all, no other honest one
// gives any by chance. A misleading one must give them all, unless the tool is known to mix failures in.
func (s search) weigh(a *account.Account, questions []question) {
	given := func(g *group) (n int) {
		for _, q := range questions {
			if _, _, ok := q.match(g, s.tolerance(a, q)); ok {
				n++
			}
		}
		return n
	}
	givesAll := slices.ContainsFunc(s.groups, func(g *group) bool { return !g.misleading && given(g) == len(questions) })
	for _, g := range s.groups {
		least := 0
		switch {
		case g.misleading && a.Habits.Covers == schema.OfEnded:
		case g.misleading, givesAll:
			least = len(questions)
		case g.strict:
			least = len(questions)/2 + 1
		}
		g.fits = sync.OnceValue(func() bool { return least == 0 || given(g) >= least })
	}
}

func latencyFigure(a *account.Account, s search, q question) Figure {
	timing, stat, reported, groups := s.timing, q.stat, q.reported, s.groups
	f := unverifiable(timing+"."+string(stat), schema.InSeconds, reported, whyNoRows(a))
	f.Group, f.Term = timing, string(stat)
	if p, _ := stat.position(); stat[0] == 'p' {
		f.P = p
	}
	f.Covers = cmp.Or(a.Config.Reported.Population, a.Habits.Covers)
	if f.Covers == schema.OfSuccesses {
		f.Requests = a.Eventual.Success
	} else if f.Covers != "" {
		f.Requests = schema.Known(a.Seen())
	}
	f.Successes, f.Sent = a.Eventual.Success.Or(a.Seen()), a.Seen()
	f.Declared = declared(a, f.Name, reported, func() honestValues { return s.honestValues(a, q) })
	if !a.HasRows {
		return f
	}

	honest := slices.IndexFunc(groups, func(g *group) bool { return !g.misleading && g.covers != schema.OfDispatched && g.sample().size > 0 })
	hasHonest := honest >= 0
	if !hasHonest && a.Eventual.Success.Or(1) > 0 {
		f.Basis = "the rows lack this timing"
		return f
	}
	if g, value, how := s.findBasis(a, q); g != nil {
		f.describe(g, q)
		if !g.misleading || (a.Habits.Covers == schema.OfEnded && harmless(a, q, value, groups)) {
			return f.found(schema.Reproduced, value, g.name+how)
		}
		f.Status, f.Basis = schema.Misleading, g.name
		if hasHonest {
			f.Recomputed = schema.Known(q.own(groups[honest]))
		}
		return f
	}
	if !hasHonest || !recomputable(a, timing) {
		f.Basis = "the rows lack this timing"
		return f
	}
	ours := q.own(groups[honest])
	switch overAll := a.Config.Reported.Population == schema.OfDispatched; {
	case overAll && f.P > 1-float64(a.Unsuccessful)/float64(a.Seen()):
		f.Status, f.Basis = schema.Mismatch, "too many requests failed for that percentile of all that were sent to exist"
	case overAll && a.Eventual.Unfinished.Or(0) > 0 && reported.Value > ours:
		f.Basis = "it depends on requests that have no known end"
	case s.withinTick(a, q):
		f.Basis = tooCoarse
	default:
		f.FromFirstSend = s.ifPerAttempt(q)
		return f.found(schema.Mismatch, ours, "no known way of calculating it matches")
	}
	return f
}

// ifPerAttempt gives the figure from the first send where the reported one is near that of single attempts, as their
// average over repeats is.
func (s search) ifPerAttempt(q question) schema.Optional[float64] {
	const near = 0.25
	for _, g := range s.groups {
		if g.fromFirstSend == nil || g.misleading || g.fromFirstSend.sample().size == 0 {
			continue
		}
		if _, _, ok := q.match(g, near); ok {
			return schema.Known(q.own(g.fromFirstSend))
		}
	}
	return schema.Optional[float64]{}
}

// describe notes the requests behind a figure that a group gives.
func (f *Figure) describe(g *group, q question) {
	f.Covers, f.Requests = g.covers, schema.Known(g.sample().requests)
	if g.sent != nil && g.sent() > 0 {
		f.Successes, f.Sent = g.sample().requests, g.sent()
	}
	if g.fromFirstSend != nil && g.fromFirstSend.sample().size > 0 {
		f.FromFirstSend = schema.Known(q.own(g.fromFirstSend))
	}
}

// findBasis returns the group that gives a figure, or nil. The stated population has the first try. After it, a basis
// that gives every digit beats one that only comes within tolerance and a tick of the clock. An honest basis within
// tolerance beats a misleading one, unless the tool is known to mix failures in.
func (s search) findBasis(a *account.Account, q question) (found *group, value float64, how string) {
	groups := s.groups
	stated := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		return g.misleading || g.covers != schema.OfEnded
	})
	for _, candidates := range [][]*group{stated, groups} {
		for _, tolerance := range []float64{1e-6, s.tolerance(a, q)} {
			found, value, how = q.firstMatch(candidates, tolerance)
			if found == nil {
				continue
			}
			if found.misleading && a.Habits.Covers != schema.OfEnded {
				if honest, near, by := honestNear(q, groups, a.Limits.Figure); honest != nil {
					return honest, near, by
				}
			}
			return found, value, how
		}
	}
	return nil, 0, ""
}

// honestValues gives the figure over the successes of each cut: the first by every convention, the others by the two
// usual ones. There are none where it would leave out many requests without saying so.
func (s search) honestValues(a *account.Account, q question) (h honestValues) {
	if a.Config.Reported.Population != schema.OfSuccesses && float64(a.Seen()-a.Eventual.Success.Or(a.Seen())) >= a.Limits.LeftOut*float64(a.Seen()) {
		return h
	}
	for k, g := range s.groups {
		if !g.plain || g.covers != schema.OfSuccesses || g.sample().size == 0 {
			continue
		}
		values := q.values(g)
		if len(h.bases) == 0 && s.tick > trace.Millisecond {
			h.blur = (q.own(s.slower()[k]) - q.own(s.faster()[k])) / 2
		}
		if q.stat[0] != 'p' {
			h.bases = append(h.bases, basis{g.name, values[0]})
			continue
		}
		if len(h.bases) > 0 {
			values = values[:trace.Linear+1]
		}
		for c, value := range values {
			h.bases = append(h.bases, basis{g.name + ", " + conventions[c].name, value})
		}
	}
	return h
}

// recomputable reports whether the rows hold the timing itself, and not just a neighbour that shares its name.
func recomputable(a *account.Account, timing string) bool {
	switch timing {
	case "itl":
		return a.Cohort.ITL.Ends != nil
	case "tpot":
		return a.Latency.TPOT.Success.P50.IsKnown() || a.Latency.TPOT.Ended.P50.IsKnown()
	}
	return true
}

// firstMatch returns the first group that gives the figure within tolerance, or nil.
func (q question) firstMatch(groups []*group, tolerance float64) (found *group, value float64, how string) {
	for _, g := range groups {
		if value, how, ok := q.match(g, tolerance); ok && g.fits() {
			return g, value, how
		}
	}
	return nil, 0, ""
}

func honestNear(q question, groups []*group, tolerance float64) (found *group, value float64, how string) {
	return q.firstMatch(slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return g.misleading }), tolerance)
}

// harmless reports whether a tool's habit of mixing failures in leaves the figure about where an honest basis puts it.
func harmless(a *account.Account, q question, value float64, groups []*group) bool {
	q.reported.Value = value
	return slices.ContainsFunc(groups, func(g *group) bool {
		if g.misleading {
			return false
		}
		_, _, near := q.match(g, a.Limits.Mixed)
		return near
	})
}
