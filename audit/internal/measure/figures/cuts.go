package figures

import (
	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// cut is a part of the run over which a figure may have been taken.
type cut struct {
	name string
	sets []*cohort.Requests
	// chosen is nil for all the requests of the sets.
	chosen cohort.Choice
	// sent counts the requests that a figure over this part should cover. It is nil for all that were sent.
	sent   func() int
	strict bool
}

// cuts lists the run as eventually known, and each other part that its window, follow-up and warm-up allow.
func cuts(a *account.Account) []cut {
	c := a.Cohort
	own := []*cohort.Requests{c.Requests}
	list := []cut{{sets: own}}
	inWindow := func() int { return a.AtCutoff.Dispatched.Or(0) }
	// The requests that any window's end catches in flight are not held against it.
	settled := func() int { return inWindow() - a.Edges().Passing }
	byCutoff := func(_ *cohort.Requests, i int) bool { return c.AtCutoff(i) == c.OutcomeOf(i) }
	if a.AtCutoff != a.Eventual {
		if succeededOnlyInWindow(c) {
			list[0].sent = inWindow
		}
		list = append(list, cut{" sent in the window", own, c.SentInWindow, inWindow, false}, cut{" by the cutoff", own, byCutoff, settled, false})
	}
	carried := func(q *cohort.Requests, i int) bool { return q != c.Requests && c.EndedInWindow(q, i) }
	if c.Outlived && a.Eventual.Warmup.Or(0) > 0 {
		list = append(list, cut{" that ended in the window", c.Sets(), c.EndedInWindow, func() int { return settled() + c.Count(carried) }, true})
	}
	if a.FollowUp != nil {
		list = append(list, cut{" before the follow-up", own, func(q *cohort.Requests, i int) bool { return q.Marks[i]&cohort.FollowedUp == 0 }, a.Seen, false})
	}
	if a.Work.False.Count > 0 {
		list = append(list, cut{name: " with output", sets: own, chosen: func(q *cohort.Requests, i int) bool { return q.Marks[i]&cohort.FalseSuccess == 0 }})
	}
	if a.Eventual.Warmup.Or(0) > 0 {
		list = append(list, cut{name: ", warm-up included", sets: c.Sets()})
	}
	return list
}

// twist is a way to read the odd requests of a family, given its own reading of them.
type twist struct {
	name string
	of   func(q *cohort.Requests, r oddRequest) trace.Nanos
	// fromSend is as in a reading.
	fromSend bool
}

func (f *family) asRead() twist {
	return twist{f.read.name, func(_ *cohort.Requests, r oddRequest) trace.Nanos { return r.value }, f.read.fromSend}
}

// cutGroup holds a cut's requests whose outcome is in a population.
func (f *family) cutGroup(part cut, read twist, in population) *group {
	gather := func(values []trace.Nanos) (_ []trace.Nanos, requests int) {
		for _, q := range part.sets {
			for _, r := range f.oddOf(q) {
				if !in.has(q.Outcome[r.row]) || (part.chosen != nil && !part.chosen(q, r.row)) {
					continue
				}
				requests++
				if f.read.of == nil {
					values = q.AppendGaps(values, r.row)
				} else {
					values = appendKnown(values, read.of(q, r))
				}
			}
		}
		return values, requests
	}
	return f.add(&group{
		name: in.name + part.name + read.name, covers: in.covers, sent: part.sent, strict: part.strict, plain: read.name == "" || read.name == ofTheAnswer,
		hasOrdinary: in.has(f.usual), countsRequests: true, gatherOdd: gather,
	})
}

// variants lists a population in each cut of the run, timed from the first send and then by the attempt.
func (f *family) variants(read twist, in population) (groups []*group) {
	for _, part := range f.cuts {
		groups = append(groups, f.cutGroup(part, read, in))
	}
	if len(f.Cohort.Retries) == 0 {
		return groups
	}
	attempts := f.cutGroup(cut{name: ", each attempt timed alone", sets: f.Cohort.Attempts(), chosen: cohort.IsAttempt}, read, in)
	groups = append(groups, attempts)
	if !read.fromSend {
		return groups
	}
	attempts.fromFirstSend = groups[0]
	deciding := twist{name: read.name + ", timed from the attempt that answered", of: func(q *cohort.Requests, r oddRequest) trace.Nanos {
		return cohort.Between(q.Earlier(r.row), r.value, r.value)
	}}
	for k, part := range f.cuts {
		g := f.cutGroup(part, deciding, in)
		g.fromFirstSend, g.strict, g.plain = groups[k], true, groups[k].plain
		groups = append(groups, g)
	}
	return groups
}

// succeededOnlyInWindow reports whether a figure over all successes is also one over those sent in the window.
func succeededOnlyInWindow(c *cohort.Cohort) bool {
	for i, outcome := range c.Outcome {
		if outcome == trace.Success && c.SentLate(i) {
			return false
		}
	}
	return true
}
