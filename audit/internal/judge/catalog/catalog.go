// Package catalog lists every rule of every command: its id, its level, its explanation and what a finding of it puts
// in doubt. It imports no stage, so every stage can name a rule without spelling its id.
//
// To add a rule, give it an entry in rules.go, a check in the stage that can see the fault, and its id in docs/rules.md.
package catalog

import (
	"slices"

	"github.com/traceaudit/traceaudit/schema"
)

// Rule describes one kind of fault in the evidence.
type Rule struct {
	ID    string
	Level schema.Severity
	// Fires says when, Why says what it costs a reader, and Mend what the owner of the evidence can do.
	// The first sentence of Fires stands alone in lists of the rules.
	Fires, Why, Mend string
	// Gist ends the verdict of a run whose worst finding this is.
	Gist string
	// TableOnly marks a rule that only a results table can break.
	TableOnly bool
	// Related marks a rule whose check stands in package relate.
	Related bool
	// Doubts is what a run with this finding can't be trusted to show, and DoubtReason says why in a clause.
	Doubts      Subjects
	DoubtReason string
	// Worsens is the part of Doubts that the fault can make look worse than it was, so that a miss there proves nothing.
	Worsens Subjects
}

// Subjects is a set of the things that a run measures.
type Subjects uint16

// The subjects.
const (
	Rows         Subjects = 1 << iota // which requests there were, and how each ended
	Load                              // what was offered
	Work                              // what the requests asked of the system
	Length                            // whether the answers were as long as the run says
	PromptLength                      // whether the prompts were as long as the run says
	Uncached                          // whether its prompts had to be read, where it does not count those that were cached
	Sustained                         // whether its requests met the full load
	Figures                           // what its owner reports
	E2E
	TTFT
	TPOT
	ITL

	Timings    = E2E | TTFT | TPOT | ITL
	Everything = Rows | Load | Work | Length | PromptLength | Uncached | Sustained | Figures | Timings
)

var all []Rule

// add lists a rule. Go initialises the variables of rules.go from top to bottom, which gives the list its order.
func add(rule Rule) Rule {
	all = append(all, rule)
	return rule
}

// All lists the rules, in the order in which findings of one severity are reported.
func All() []Rule { return slices.Clone(all) }

// Rank is a rule's place in All. A rule of a later release, which a stored report may hold, comes after the others.
func Rank(id string) int {
	if at := slices.IndexFunc(all, func(r Rule) bool { return r.ID == id }); at >= 0 {
		return at
	}
	return len(all)
}

// Find looks a rule up by its id.
func Find(id string) (rule Rule, known bool) {
	if at := Rank(id); at < len(all) {
		return all[at], true
	}
	return Rule{}, false
}

// Explain gives the rules that keep accepts, in the form that reports and the library show.
func Explain(keep func(Rule) bool) (list []schema.Rule) {
	for _, r := range all {
		if keep(r) {
			list = append(list, schema.Rule{ID: r.ID, Level: r.Level, Fires: r.Fires, Why: r.Why, Mend: r.Mend})
		}
	}
	return list
}

// FiredIn reports whether one of the findings is of this rule.
func (r Rule) FiredIn(findings []schema.Finding) bool {
	return slices.ContainsFunc(findings, func(f schema.Finding) bool { return f.Rule == r.ID })
}

// Doubts gives the reasons for which the findings put any of the subjects in doubt. No policy changes them.
func Doubts(findings []schema.Finding, about Subjects) []string {
	return reasons(findings, func(r Rule) bool { return r.Doubts&about != 0 })
}

// Excuses gives the reasons for which the findings could make any of the subjects look worse than it was.
func Excuses(findings []schema.Finding, about Subjects) []string {
	return reasons(findings, func(r Rule) bool { return r.Worsens&about != 0 })
}

func reasons(findings []schema.Finding, applies func(Rule) bool) (list []string) {
	for _, f := range findings {
		if rule, _ := Find(f.Rule); applies(rule) {
			list = append(list, rule.DoubtReason)
		}
	}
	return list
}
