package letter

import (
	"fmt"
	"slices"

	"github.com/traceaudit/traceaudit/internal/glob"
	"github.com/traceaudit/traceaudit/internal/lists"
	"github.com/traceaudit/traceaudit/report/internal/view"
	"github.com/traceaudit/traceaudit/schema"
)

// asks is false for a claim whose glob names other runs, which may be another vendor's.
func asks(c *schema.ClaimAnswer, run *schema.Run) bool { return glob.CoversRun(c.Claim.Runs, run) }

// studyClaims lists the answers of all the studies.
func studyClaims(r *schema.Report) (all []schema.StudyClaim) {
	for _, s := range r.Studies {
		all = append(all, s.Claims...)
	}
	return slices.DeleteFunc(all, func(c schema.StudyClaim) bool { return !asks(c.AnswerIn(r), &r.Runs[c.Run]) })
}

// demands has a paragraph for each of the buyer's claims, which names the runs that show it to be met.
func demands(r *schema.Report, names []string) []string {
	var stated []string
	shownBy := map[string][]string{}
	for _, c := range studyClaims(r) {
		own := c.AnswerIn(r)
		if !own.Required {
			continue
		}
		demand := fmt.Sprintf("Our target %q is: %v.", c.ID, own.Claim)
		if !slices.Contains(stated, demand) {
			stated = append(stated, demand)
		}
		if c.Status == schema.Supported {
			shownBy[demand] = append(shownBy[demand], names[c.Run])
		}
	}
	return view.Each(stated, func(demand string) string {
		return demand + view.When(shownBy[demand] != nil, " As we read the results, it is met in "+someOf(shownBy[demand], false)+".")
	})
}

// claimQuestions asks about each claim that a study leaves untested or contradicts, unless the policy has let that go.
func claimQuestions(r *schema.Report, names []string) (list questionList) {
	for _, c := range withoutOtherWork(r, studyClaims(r)) {
		run, own := &r.Runs[c.Run], c.AnswerIn(r)
		rule := view.Either(c.Status == schema.Contradicted, view.ClaimContradicted, view.ClaimUntested)
		at := slices.IndexFunc(run.Findings, func(f schema.Finding) bool { return f.Rule == rule && !f.Waived })
		if c.Status == schema.Supported || at < 0 {
			continue
		}
		target := fmt.Sprintf("the target %q", c.ID) + view.When(!own.Required, fmt.Sprintf(" (%v)", own.Claim))
		q := &question{request: view.Either(c.Status == schema.Contradicted, forCause, forClaim), runs: []int{c.Run},
			level: slices.Index(urgency, run.Findings[at].Severity), citesRuns: true, command: c.Command.Or("")}
		q.seen = []string{"As we read it, " + names[c.Run] + " does not reach " + target + ".", ownReason(own)}
		if c.Status == schema.ClaimUntested {
			q.seen[0] = "We can't yet tell whether the service meets " + target + ". The nearest run is " + names[c.Run] + "."
		}
		if c.Status == schema.ClaimUntested && own.Ask != "" {
			q.ask = "It would help us if you could " + lowerFirst(own.Ask)
		}
		if q.command != "" {
			q.settings = []string{"This command makes such a run, once you add your server's address and set any variable:"}
		}
		list = append(list, q)
	}
	return list
}

// withoutOtherWork drops a study of another workload where one of the same system already speaks for the claim, since
// the one run that would settle it need be asked for only once.
func withoutOtherWork(r *schema.Report, all []schema.StudyClaim) (kept []schema.StudyClaim) {
	type subject struct {
		claim  string
		system schema.System
	}
	subjectOf := func(c schema.StudyClaim) subject {
		return subject{c.ID + c.AnswerIn(r).Claim.String(), r.Runs[c.Run].Config.System}
	}
	spokenFor := map[subject]bool{}
	for _, c := range all {
		if !view.OnOtherWork(c.AnswerIn(r)) {
			spokenFor[subjectOf(c)] = true
		}
	}
	for _, c := range all {
		if !view.OnOtherWork(c.AnswerIn(r)) || !spokenFor[subjectOf(c)] {
			kept = append(kept, c)
			spokenFor[subjectOf(c)] = true
		}
	}
	return kept
}

// ownReason is empty where other runs had a say, because the reason then names them by their whole paths.
func ownReason(c *schema.ClaimAnswer) string { return view.When(c.Alone == nil, c.Reason) }

// withoutStudiedClaims leaves each run the claims that are put to it, and for which no study speaks.
func withoutStudiedClaims(r *schema.Report) []*schema.Run {
	runs := view.Each(r.Runs, func(run schema.Run) *schema.Run {
		run.Claims = lists.Where(run.Claims, func(c schema.ClaimAnswer) bool { return asks(&c, &run) })
		return &run
	})
	for _, s := range r.Studies {
		for _, i := range s.Runs {
			if len(s.Claims) > 0 {
				runs[i].Claims = nil
			}
		}
	}
	return runs
}

// addQuickened asks about the loads of a sweep that were quicker than a lighter one.
func (l *questionList) addQuickened(r *schema.Report) {
	for _, f := range r.Findings {
		if f.Rule != view.CacheReuse || f.Waived {
			continue
		}
		for _, i := range f.Runs {
			l.add(forCache, i, f.Severity, "First tokens seem to have come sooner than under a lighter load.")
		}
	}
}

// copyQuestions asks about rows that stand twice, and never says where else. The runs whose copies are somebody else's
// share one question.
func copyQuestions(r *schema.Report, names []string) (list questionList) {
	var elsewhere *question
	named := func(runs []int) string {
		return "The records of " + someOf(view.Each(runs, func(i int) string { return names[i] }), false) + " seem to be the same"
	}
	for _, f := range r.Findings {
		if f.Rule != view.DuplicateRun || f.Waived || f.Runs == nil {
			continue
		}
		q := &question{request: forOwnRows, seen: []string{named(f.Runs) + "."}, runs: f.Runs, level: slices.Index(urgency, f.Severity), citesRuns: true}
		switch {
		case len(f.Runs) > 1:
			list = append(list, q)
			continue
		case elsewhere == nil:
			elsewhere, list = q, append(list, q)
		default:
			elsewhere.runs = slices.Concat(elsewhere.runs, f.Runs)
		}
		elsewhere.seen = []string{named(elsewhere.runs) + " as those of " + view.Either(len(elsewhere.runs) == 1, "another run", "other runs") + " that we hold."}
	}
	return list
}
