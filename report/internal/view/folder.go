package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/internal/figure"
	"github.com/traceaudit/traceaudit/internal/lists"
	"github.com/traceaudit/traceaudit/internal/mark"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/schema"
)

// A folder is a report of several runs, seen by its studies.
type folder struct {
	*schema.Report
	decisions []Decision
	details   bool
	// shared holds the first run's findings, other than errors, that every run has at the same level.
	shared []schema.Finding
}

// folderBlocks gives the overview of a report's studies with its errors, and then the studies' own tables.
func folderBlocks(r *schema.Report, decisions []Decision, details bool) (overview, tables []Block) {
	f := folder{r, decisions, details, findingsOfAll(r.Runs)}
	studies := StudiesOf(r)
	kept, rest := foremost(studies, limit(mostStudies, details), f.weight)
	list := Block{Grid: f.studyGrid(kept)}
	if f.oneEvidence() {
		list.Grid.dropShared("evidence")
	}
	if rest != nil {
		faulted := lists.Count(rest, f.hasError)
		list.Notes = []string{leftOut(words.Count(len(rest)) + words.Verb(len(rest), " more study", " more studies") + When(faulted > 0, ", of which "+words.Count(faulted)+" with errors"))}
	}
	if len(studies) < len(r.Runs) {
		list.Notes = append(list.Notes, "A study is the runs of one system on one workload.")
	}
	tables = Each(kept, f.studyBlock)
	if first := slices.IndexFunc(kept, f.showsReported); first >= 0 {
		tables[first].Notes = append([]string{ReportedNote}, tables[first].Notes...)
	}
	tables = append(tables, Block{Grid: ruleGrid(r)}, Block{Grid: toolGrid(r)})
	return []Block{{Facts: append([]Fact{{mark.Gate, Line(f.gate())}}, f.facts()...)}, list, {Facts: f.errors()}}, tables
}

func findingsOfAll(runs []schema.Run) []schema.Finding {
	shared := slices.DeleteFunc(slices.Clone(runs[0].Findings), func(f schema.Finding) bool { return Severity(f) == string(schema.Error) })
	for i := range runs {
		shared = slices.DeleteFunc(shared, func(f schema.Finding) bool { return !slices.ContainsFunc(runs[i].Findings, like(f)) })
	}
	return Each(lists.GroupBy(shared, func(f schema.Finding) string { return f.Rule }), func(same []schema.Finding) schema.Finding { return same[0] })
}

func like(f schema.Finding) func(schema.Finding) bool {
	return func(other schema.Finding) bool { return other.Rule == f.Rule && Severity(other) == Severity(f) }
}

func (f folder) oneEvidence() bool {
	return !slices.ContainsFunc(f.Runs, func(run schema.Run) bool { return run.Evidence != f.Runs[0].Evidence })
}

func (f folder) gate() string {
	return TermsOf(f.Report).String() + When(f.failsUntested(), " A run that leaves a demand untested fails the gate.")
}

// facts gives the terms, what holds for every run, and the answers to the claims that no decision covers.
func (f folder) facts() []Fact {
	var everywhere []string
	for _, say := range []func(*schema.Run) []string{system, func(run *schema.Run) []string { return Line(EvidenceLine(run)) }} {
		first := say(&f.Runs[0])
		if !slices.ContainsFunc(f.Runs, func(run schema.Run) bool { return !slices.Equal(say(&run), first) }) {
			everywhere = append(everywhere, first...)
		}
	}
	if rules := Each(f.shared, func(f schema.Finding) string { return f.Rule + " (" + Severity(f) + ")" }); rules != nil {
		everywhere = append(everywhere, "findings: "+strings.Join(rules, ", "))
	}
	skipped := NotAudited(&schema.Report{Skipped: f.Skipped})
	facts := []Fact{
		{"Runs", Line(When(f.decisions != nil, strings.TrimSpace(Headline(f.Report)+" "+skipped)))},
		{"All runs", everywhere},
	}
	demands := slices.DeleteFunc(demandsOf(f.Runs), func(demand Demand) bool {
		return slices.ContainsFunc(f.decisions, func(d Decision) bool { return d.ID == demand.ID && d.Claim.String() == demand.Words })
	})
	shown := demands[:min(len(demands), limit(mostClaims, f.details))]
	for _, d := range shown {
		facts = append(facts, Fact{mark.Demand, d.Lines(f.details)})
	}
	return stated(append(facts, Fact{mark.Demand, Line(When(len(shown) < len(demands), leftOut(words.Of(len(demands)-len(shown), "more claim"))))}))
}

// news lists a study's errors and warnings, the worst first, without those that are said elsewhere: a finding of every
// run, and an answer of the decision.
func (f folder) news(s Study) (findings []schema.Finding) {
	for _, run := range s.Members {
		for _, finding := range run.Findings {
			if !finding.Waived && finding.Severity != schema.Note && !f.decided(run, finding) && !slices.ContainsFunc(f.shared, like(finding)) {
				findings = append(findings, finding)
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b schema.Finding) int { return CompareLevels(Severity(a), Severity(b)) })
	return findings
}

// decided reports whether a finding only repeats that the run leaves a claim of the decision open. The same rule fires
// for a required test, which only its location tells apart.
func (f folder) decided(run *schema.Run, finding schema.Finding) bool {
	return f.decisions != nil && finding.Rule == ClaimUntested && slices.ContainsFunc(run.Claims, func(c schema.ClaimAnswer) bool {
		return c.Required && c.Status == schema.ClaimUntested && (len(f.Settings.Policy.RequireTested) == 0 || c.Location == finding.Location)
	})
}

func (f folder) failsUntested() bool {
	return slices.ContainsFunc(f.Runs, func(run schema.Run) bool {
		return slices.ContainsFunc(run.Findings, func(finding schema.Finding) bool { return f.decided(&run, finding) && f.FailOn.Fails(finding) })
	})
}

func (f folder) hasError(s Study) bool {
	news := f.news(s)
	return news != nil && news[0].Severity == schema.Error
}

// weight puts first the studies that may serve the first demand, then those with errors, and then the larger ones.
func (f folder) weight(s Study) int {
	const hopeful, faulted = -1 << 28, -1 << 24
	weight := Either(f.hasError(s), faulted, 0) - len(s.Runs)
	if f.decisions != nil && slices.ContainsFunc(f.decisions[0].Answers, func(a StudyAnswer) bool { return a.Study.Runs[0] == s.Runs[0] && a.prospect() <= promisingLoop }) {
		weight += hopeful
	}
	return weight
}

func (f folder) studyGrid(studies []Study) Grid {
	g := Grid{Header: []string{"study", "runs", "load", "evidence", mark.WorstFinding}, Numeric: []bool{false, true, false, false, false}}
	quiet := Either(f.decisions != nil || slices.ContainsFunc(f.shared, func(f schema.Finding) bool { return Severity(f) == string(schema.Warning) }), "no other", "none")
	for _, s := range studies {
		worst := quiet
		if rules := lists.GroupBy(f.news(s), func(f schema.Finding) string { return f.Rule }); rules != nil {
			worst = rules[0][0].Rule + When(len(rules) > 1, " +"+words.Count(len(rules)-1))
		}
		g.Rows = append(g.Rows, []string{s.Name, words.Count(len(s.Runs)), s.Range() + s.alsoVaries(), s.Evidence(), worst})
	}
	return g
}

// alsoVaries names what differs among a study's runs, beyond what its range shows.
func (s Study) alsoVaries() string {
	ranged := Either(s.Members[0].Config.Arrival.Mode == schema.Closed, schema.ByConcurrency, schema.ByRate)
	var others []string
	for _, key := range s.Varies {
		if key != string(ranged) && key != "arrival.requests" {
			others = append(others, strings.ReplaceAll(strings.TrimPrefix(key, "arrival."), "_", " "))
		}
	}
	return When(others != nil, "; "+words.List(others)+words.Verb(len(others), " varies", " vary"))
}

// errors has a fact for each rule that is an error in some run: its first message, and the other runs.
func (f folder) errors() (facts []Fact) {
	type fired struct {
		schema.Finding
		run string
	}
	var all []fired
	bystanders := f.bystanders()
	for i, name := range ShortNames(f.Runs) {
		for _, finding := range f.Runs[i].Findings {
			if finding.Rule == ClaimContradicted && bystanders[i] {
				continue
			}
			if Severity(finding) == string(schema.Error) && !f.decided(&f.Runs[i], finding) {
				all = append(all, fired{finding, name})
			}
		}
	}
	for _, group := range lists.GroupBy(all, func(f fired) string { return f.Rule }) {
		first, others := group[0], slices.Compact(Each(group, func(f fired) string { return f.run }))[1:]
		// The first run's numbers must not seem to be those of the others.
		also := Either(slices.ContainsFunc(group, func(f fired) bool { return f.Message != first.Message }), " The rule also fires in ", " Also in ")
		facts = append(facts, Fact{string(schema.Error), []string{
			first.Rule + " in " + first.run + ": " + first.Message + OldMark(first.Finding) + When(len(others) > 0, also+someNames(others, f.details)+"."),
		}})
	}
	return facts
}

// bystanders finds the runs that contradict no claim themselves, and only carry the answer of a run of their study
// whose own error is listed.
func (f folder) bystanders() map[int]bool {
	isListed := func(finding schema.Finding) bool {
		return finding.Rule == ClaimContradicted && Severity(finding) == string(schema.Error)
	}
	found := map[int]bool{}
	for _, s := range f.Studies {
		listed := map[string]bool{}
		for _, i := range s.Runs {
			for _, c := range f.Runs[i].Claims {
				if c.Status == schema.Contradicted && c.Alone == nil && slices.ContainsFunc(f.Runs[i].Findings, isListed) {
					listed[c.ID] = true
				}
			}
		}
		for _, i := range s.Runs {
			found[i] = !slices.ContainsFunc(f.Runs[i].Claims, func(c schema.ClaimAnswer) bool {
				return c.Status == schema.Contradicted && (c.Alone == nil || !listed[c.ID])
			})
		}
	}
	return found
}

// lowestAndHighest keeps what a study's table shows of a list that has an entry for each of its runs.
func lowestAndHighest[T any](all []T, details bool) []T {
	surplus := len(all) - limit(mostRuns, details)
	if surplus <= 0 {
		return all
	}
	return slices.Concat(all[:mostRuns/2], all[mostRuns/2+surplus:])
}

// showsReported reports whether a study's table has a figure that no rows back.
func (f folder) showsReported(s Study) bool {
	measures := s.Measures()
	return slices.ContainsFunc(lowestAndHighest(s.Values, f.details), func(values map[string]figure.Value) bool { return AnyReported(values, measures) })
}

// studyBlock is a study's table.
func (f folder) studyBlock(s Study) Block {
	b := Block{Title: s.Name, Grid: s.Grid()}
	if evidence, shared := b.Grid.dropShared("evidence"); shared && !f.oneEvidence() {
		b.Title += " (" + cmp.Or(evidence, Unknown) + ")"
	}
	b.Grid.Rows = lowestAndHighest(b.Grid.Rows, f.details)
	if surplus := len(s.Members) - len(b.Grid.Rows); surplus > 0 {
		b.Notes = append(b.Notes, leftOut(words.Of(surplus, "run")+" from the middle"))
	}
	return b
}
