package view

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/internal/figure"
	"github.com/traceaudit/traceaudit/internal/lists"
	"github.com/traceaudit/traceaudit/internal/mark"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/schema"
)

// Decision is one of the buyer's claims, with each study's answer. The answers stand in the report's order: none is ranked.
type Decision struct {
	ID      string
	Claim   schema.Claim
	Answers []StudyAnswer
}

// StudyAnswer is what one study says of a claim.
type StudyAnswer struct {
	schema.StudyClaim
	Study Study
	// Deciding is the run that decides the claim, or else comes nearest to it, and Own is its answer.
	Deciding *schema.Run
	Own      *schema.ClaimAnswer
	// copied is true where the deciding run's rows also stand under another system or load.
	copied bool
}

// DecisionsOf has a decision for each claim of the policy.
func DecisionsOf(r *schema.Report) (decisions []Decision) {
	copies := copiedRuns(r)
	for _, s := range StudiesOf(r) {
		for _, c := range s.Claims {
			own := c.AnswerIn(r)
			if !own.Required {
				continue
			}
			at := slices.IndexFunc(decisions, func(d Decision) bool { return d.ID == c.ID && d.Claim.String() == own.Claim.String() })
			if at < 0 {
				at = len(decisions)
				decisions = append(decisions, Decision{ID: c.ID, Claim: own.Claim})
			}
			decisions[at].Answers = append(decisions[at].Answers, StudyAnswer{c, s, &r.Runs[c.Run], own, copies[c.Run]})
		}
	}
	return decisions
}

func copiedRuns(r *schema.Report) map[int]bool {
	copies := map[int]bool{}
	for _, f := range r.Findings {
		if f.Rule != DuplicateRun {
			continue
		}
		for _, run := range f.Runs {
			copies[run] = true
		}
	}
	return copies
}

// noun is what the decision chooses among.
func (d Decision) noun() string {
	offers := map[string]bool{}
	for _, a := range d.Answers {
		offers[a.Study.Offer] = true
	}
	return Either(len(offers) == len(d.Answers) && !offers[""], "offer", "study")
}

// with lists the answers that have a prospect.
func (d Decision) with(p prospect) []StudyAnswer {
	return lists.Where(d.Answers, func(a StudyAnswer) bool { return a.prospect() == p })
}

func namesOf(answers []StudyAnswer) []string {
	return Each(answers, func(a StudyAnswer) string { return a.Study.Name })
}

// Headline says which studies serve the claim and, where none does, how near the others come.
func (d Decision) Headline() string {
	serving := namesOf(d.with(serves))
	if len(d.Answers) == 1 {
		return d.Answers[0].Study.Name + " is " + When(serving == nil, "not ") + "shown to serve " + d.ID + "." + sentence("It", d.Answers)
	}
	n, all := len(serving), words.Of(len(d.Answers), d.noun())
	headline := Either(n == 0, "None", words.Count(n)) + " of " + all + " " + Either(n > 1, "are", "is") + " shown to serve " + d.ID + ifBrief(": ", serving) + "."
	// Once somebody serves or nearly does, those further off are no news.
	found := n > 0
	for _, p := range []prospect{meets, promising, promisingLoop, lighter, misses, fails} {
		like := d.with(p)
		if len(like) == 0 || (found && (p == lighter || n > 0) && p != meets) {
			continue
		}
		headline += sentence(cmp.Or(ifBrief("", namesOf(like)), words.Count(len(like))+When(n > 0, " more")), like)
		found = true
	}
	return headline
}

// ifBrief lists names after a lead, or gives nothing where they would swamp a sentence.
func ifBrief(lead string, names []string) string {
	const longest = 60
	list := listOfNames(names)
	return When(names != nil && len(list) <= longest, lead+list)
}

// Grid has a row for each answer, and the columns of cost where any has one.
func (d Decision) Grid() Grid {
	g := Grid{Header: []string{d.noun(), "evidence", mark.Answer, "limits met up to"}, Numeric: []bool{false, false, false, true}}
	priced := slices.ContainsFunc(d.Answers, StudyAnswer.priced)
	if priced {
		g.AddColumn("cost at that load", true)
		g.AddColumn("cost at your load", true)
	}
	for _, a := range d.Answers {
		answer, _ := a.withFigure()
		row := []string{a.Study.Name, a.Study.Evidence(), answer + a.caveat(), a.Highest()}
		if priced {
			row = append(row, a.cost(a.CostPerGood, !a.HighestLoad.IsKnown()), a.costAtDemand())
		}
		g.Rows = append(g.Rows, row)
	}
	return g
}

func (a StudyAnswer) priced() bool { return a.CostPerGood.IsKnown() || a.CostAtDemand.IsKnown() }

// Notes are the sentences under the grid.
func (d Decision) Notes() (notes []string) {
	var currencies []string
	for _, a := range d.Answers {
		if a.priced() {
			currencies = append(currencies, cmp.Or(strings.ToUpper(a.Currency), "no stated currency"))
		}
		if missed, known := a.MissedAt.Get(); known && missed < a.highestMet().Or(0) {
			notes = append(notes, a.Study.Name+" missed the limits at the lower load of "+a.LoadText(missed)+".")
		}
	}
	slices.Sort(currencies)
	currencies = slices.Compact(currencies)
	return slices.Concat(
		Line(When(slices.ContainsFunc(d.Answers, StudyAnswer.restsOnFigures), ReportedNote)),
		Line(When(currencies != nil, "A cost is that of 1,000 requests that succeed within your limits.")),
		Line(When(len(currencies) > 1, "The costs are in "+words.List(currencies)+", so they can't be compared. Give quotes in one currency under offers.")),
		Line(d.unlikePrompts()), Line(d.unlinkedRuns()), notes)
}

// unlinkedRuns explains why a study that serves the claim can still fail the gate.
func (d Decision) unlinkedRuns() string {
	isOpen := func(c schema.ClaimAnswer) bool { return c.Required && c.ID == d.ID && c.Status == schema.ClaimUntested }
	unlinked := lists.Where(d.with(serves), func(a StudyAnswer) bool {
		return slices.ContainsFunc(a.Study.Members, func(run *schema.Run) bool { return slices.ContainsFunc(run.Claims, isOpen) })
	})
	return When(len(unlinked) > 0, "Other runs of "+someNames(namesOf(unlinked), false)+" leave the demand untested, since nothing says that "+
		"they are one sweep. List them under the policy's offers, or pick the runs to ask with the claim's runs.")
}

// restsOnFigures reports whether the answer's row has a figure that no rows back.
func (a StudyAnswer) restsOnFigures() bool {
	_, reported := a.withFigure()
	return reported || a.HighestLoadAsReported.IsKnown() || a.AsReported.IsKnown()
}

// unlikePrompts warns where the claim leaves the length of prompts open, and the studies differ widely in it.
func (d Decision) unlikePrompts() string {
	const alike = 1.25
	var lengths []float64
	for _, a := range d.Answers {
		if tokens, known := a.Deciding.Work.MeanInputTokens.Else(figure.Float(a.Deciding.Config.Workload.InputTokens)).Get(); known {
			lengths = append(lengths, math.Round(tokens))
		}
	}
	if d.Claim.Workload.InputTokens.IsKnown() || lengths == nil || slices.Max(lengths) <= alike*slices.Min(lengths) {
		return ""
	}
	return "The rows are not like for like: their prompts have " + showCount(slices.Min(lengths)) + " to " + showCount(slices.Max(lengths)) +
		" tokens. State your own lengths under the claim's workload."
}

// Words gives the status, with what the study's own figures make of it.
func (a StudyAnswer) Words() string {
	return AnswerOf(schema.ClaimAnswer{Answer: schema.Answer{Status: a.Status}, AsReported: a.AsReported})
}

// LoadText writes one of the answer's loads.
func (a StudyAnswer) LoadText(load float64) string {
	return Either(a.Load == schema.ByRate, schema.Rate(load).String(), words.Count(int(load))+" in flight")
}

// Highest gives the highest load that rows show, and a higher one that is only reported.
func (a StudyAnswer) Highest() string {
	var loads []string
	if shown, known := a.HighestLoad.Get(); known {
		loads = append(loads, a.LoadText(shown))
	}
	if highest := a.highestMet(); highest.Reported {
		loads = append(loads, ValueText(highest, a.LoadText))
	}
	return cmp.Or(strings.Join(loads, "; "), Either(a.MissedAt.IsKnown(), "no load", Unknown))
}

// costAtDemand tells a demand that was missed, and so has no cost, from a cost that is unknown.
func (a StudyAnswer) costAtDemand() string {
	switch {
	case a.Status == schema.Contradicted:
		return "not met"
	case a.AsReported.Is(schema.Misses):
		return "not met" + Reported
	}
	return a.cost(a.CostAtDemand, a.Status != schema.Supported)
}

// cost is that of 1,000 good requests.
func (a StudyAnswer) cost(each schema.Optional[float64], reported bool) string {
	const requests = 1000
	return ValueText(figure.Value{Optional: each, Reported: reported}, func(v float64) string { return money(v*requests, a.Currency) })
}
