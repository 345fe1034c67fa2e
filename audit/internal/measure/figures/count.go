package figures

import (
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// ledgerView is one way to count the rows.
type ledgerView struct {
	basis  string
	counts schema.Counts
}

func countFigures(a *account.Account) (figures []Figure) {
	var views []ledgerView
	for place, term := range trace.TermsOf(a.Config.Reported.Counts) {
		n, reported := term.Count.Get()
		if !reported {
			continue
		}
		f := unverifiable("counts."+term.Name, schema.InRequests, schema.Stated{Value: float64(n)}, whyNoRows(a))
		f.Group, f.Term = "counts", term.Name
		if a.HasRows {
			if views == nil {
				views = ledgerViews(a)
			}
			f = recount(a, f, place, n, views)
		}
		figures = append(figures, f)
	}
	return figures
}

func whyNoRows(a *account.Account) string {
	if a.Habits.RowsSampled {
		return "the tool kept only a sample of the rows"
	}
	return "there are no rows to recompute it from"
}

// recount holds a reported count against each view of the rows. place is its index among the terms of a ledger.
func recount(a *account.Account, f Figure, place int, reported int, views []ledgerView) Figure {
	own, known := trace.TermsOf(a.Eventual)[place].Count.Get()
	if !known {
		f.Basis = "the rows can't show this count"
		// Dropped requests can only add to those that have a row.
		if f.Term == "dispatched" && reported < a.Seen() {
			return f.found(schema.Mismatch, float64(a.Seen()), "the rows alone are more")
		}
		if f.Term == "success" && a.RowsMissing() && a.Eventual.Dispatched.IsKnown() && reported > a.Seen() {
			return f.found(schema.Mismatch, float64(a.Seen()), "all the rows together are fewer")
		}
		return f
	}
	for _, view := range views {
		if trace.TermsOf(view.counts)[place].Count.Is(reported) {
			return f.found(schema.Reproduced, float64(reported), view.basis)
		}
		if f.Term == "failed" && view.counts.Failed.IsKnown() && lumped(a, view.counts) == reported {
			return f.found(schema.Reproduced, float64(reported), view.basis+", failures of all kinds together")
		}
	}
	if f.Term == "failed" {
		own = lumped(a, a.Eventual)
	}
	return f.found(schema.Mismatch, float64(own), "the rows give another count")
}

// lumped counts the failures of every kind that isn't reported by itself.
func lumped(a *account.Account, c schema.Counts) int {
	reported := a.Config.Reported.Counts
	n := c.Failed.Or(0)
	for _, kind := range []struct{ own, stated schema.Optional[int] }{
		{c.Rejected, reported.Rejected}, {c.Timeout, reported.Timeout}, {c.Cancelled, reported.Cancelled},
	} {
		if !kind.stated.IsKnown() {
			n += kind.own.Or(0)
		}
	}
	return n
}

func ledgerViews(a *account.Account) []ledgerView {
	c := a.Cohort
	views := []ledgerView{{"the rows", a.Eventual}, {"the rows, at the cutoff", a.AtCutoff}}
	view := func(basis string, chosen cohort.Choice, sets ...*cohort.Requests) {
		var t account.Tally
		for _, q := range sets {
			for i, outcome := range q.Outcome {
				if chosen(q, i) {
					t[outcome]++
				}
			}
		}
		counts := a.CountsOf(&t)
		counts.Intended = schema.Known(t.Sent() + t[len(t)-1])
		views = append(views, ledgerView{basis, counts})
	}
	if a.AtCutoff.Dispatched != a.Eventual.Dispatched {
		view("the rows sent in the window", func(_ *cohort.Requests, i int) bool { return !c.SentLate(i) }, c.Requests)
	}
	// Unless as many were carried into the window as out of it, these views would lose the requests left waiting.
	if a.Edges().Balanced {
		view("the rows that ended in the window", c.EndedInWindow, c.Sets()...)
		view("the rows that lay wholly in the window", c.EndedInWindow, c.Requests)
	}
	if a.FollowUp != nil {
		view("the rows, before the follow-up", cohort.All, c.Recorded()...)
	}
	if a.Eventual.Warmup.Or(0) > 0 {
		view("the rows, warm-up included", cohort.All, c.Sets()...)
		views = append(views, retryViews(a)...)
	}
	if len(c.Retries) > 0 {
		view("the rows, each attempt counted", cohort.IsAttempt, c.Attempts()...)
	}
	if a.Tally.Unfinished.Or(0) > 0 {
		view("the rows, without the requests that were cut off", cohort.All, c.Requests)
	}
	return views
}

// retryViews count all of the warm-up's retries, and none. Ours count those that reach into the run.
func retryViews(a *account.Account) []ledgerView {
	c, warm := a.Cohort, map[string]bool{}
	if len(c.Retries)+c.WarmRetries == 0 {
		return nil
	}
	for i := range c.Warmups[1].Rows {
		warm[string(c.Warmups[1].RequestID.At(i))] = true
	}
	early, all := a.RetriesAmong(slices.DeleteFunc(slices.Clone(c.Retries), func(i int) bool { return warm[string(c.Joined.RequestID.At(i))] }))
	return []ledgerView{
		{"the rows, warm-up included", schema.Counts{Retries: schema.Known(len(c.Retries) + c.WarmRetries + c.LateRetries)}},
		{"the rows, without the warm-up's retries", schema.Counts{Retries: all}},
		{"the rows at the cutoff, without the warm-up's retries", schema.Counts{Retries: early}},
	}
}

// Equation names two numbers of requests that have to agree.
type Equation uint8

// The equations, each with its left and its right side.
const (
	Outcomes       Equation = iota // the reported outcomes, and the requests reported as sent
	SentAndUnsent                  // those reported as sent or unsent, and as intended
	DeclaredLoad                   // those that the load declares, and those reported as intended
	SentBeyondPlan                 // those sent, and those that the load has
)

// BrokenSum is an equation that doesn't hold.
type BrokenSum struct {
	Equation    Equation
	Left, Right int
}

// BrokenSums lists each way in which the reported counts contradict each other or the declared load.
func BrokenSums(a *account.Account) (broken []BrokenSum) {
	c := a.Config.Reported.Counts
	ended, whole := account.SumOfOutcomes(c)
	if sent, ok := c.Dispatched.Get(); ok && (ended > sent || (ended < sent && whole)) {
		broken = append(broken, BrokenSum{Outcomes, ended, sent})
	}
	accounted, whole := c.Dispatched.Or(ended)+c.Undispatched.Or(0), c.Dispatched.IsKnown() && c.Undispatched.IsKnown()
	if intended, ok := c.Intended.Get(); ok && (accounted < intended && whole || accounted > intended && (whole || excess(a, accounted, intended))) {
		broken = append(broken, BrokenSum{SentAndUnsent, accounted, intended})
	}
	if declared, ok := a.Config.Arrival.Requests.Get(); ok && !a.HasRows && c.Intended.Or(declared) != declared {
		broken = append(broken, BrokenSum{DeclaredLoad, declared, c.Intended.Or(0)})
	}
	if sent := a.AtCutoff.Dispatched.Or(a.AtCutoff.Success.Or(0)); len(broken) == 0 && a.Intent != account.NoIntent && !a.MayOutlastWindow() &&
		excess(a, sent-a.Faults.UntiedRetries, a.Planned) {
		broken = append(broken, BrokenSum{SentBeyondPlan, sent, a.Planned})
	}
	return broken
}

// excess reports whether more were sent than planned, beyond a timer's edge and the rate tolerance.
func excess(a *account.Account, sent, planned int) bool {
	edge := 1.0
	if a.Intent == account.RateTimesWindow {
		edge += float64(a.Habits.InitialBurst) + float64(a.Limits.Lag)*float64(a.Rates.Intended.Or(0))
	}
	return float64(sent-planned) > max(edge, a.Limits.Rate*float64(planned))
}
