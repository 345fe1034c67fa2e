package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/schema"
)

// runGrid has a row for each run.
func runGrid(r *schema.Report) grid {
	const nameWidth = 32
	g := grid{header: []string{"Run", "", "load", "sent", "succeeded", "worst finding"}, numeric: []bool{false, false, false, true, true, false}}
	names := shortNames(r.Runs)
	for i := range r.Runs {
		run := &r.Runs[i]
		g.rows = append(g.rows, []string{shorten(names[i], nameWidth), status(run.Passed), briefLoad(run.Config.Arrival),
			count(run.Eventual.Dispatched), count(run.Eventual.Success), worstFinding(run)})
	}
	return g
}

func worstFinding(run *schema.Run) string {
	if len(run.Findings) == 0 || run.Findings[0].Waived || run.Findings[0].Severity == schema.Note {
		return "none"
	}
	more := tally(run, schema.Error) + tally(run, schema.Warning) - 1
	return run.Findings[0].Rule + when(more > 0, " +"+number(more))
}

func briefLoad(a schema.Arrival) string {
	switch {
	case a.Mode == schema.Open && a.Rate.IsKnown():
		return "open " + shown(a.Rate)
	case a.Mode == schema.Closed && a.Concurrency.IsKnown():
		return "closed " + count(a.Concurrency)
	}
	return cmp.Or(string(a.Mode), "unstated")
}

// shortNames drops the folders that all the runs' names start with, and a file name that they all end in.
func shortNames(runs []schema.Run) []string {
	parts := make([][]string, len(runs))
	for i := range runs {
		parts[i] = strings.Split(runs[i].Name, "/")
	}
	shared := func(at func(p []string) string) bool {
		return !slices.ContainsFunc(parts, func(p []string) bool { return len(p) < 2 || at(p) != at(parts[0]) })
	}
	for len(parts) > 0 && shared(func(p []string) string { return p[0] }) {
		for i := range parts {
			parts[i] = parts[i][1:]
		}
	}
	sameFile := shared(func(p []string) string { return p[len(p)-1] })
	names := make([]string, len(runs))
	for i, p := range parts {
		if sameFile {
			p = p[:len(p)-1]
		}
		names[i] = strings.Join(p, "/")
	}
	return names
}

// shorten cuts a name in its middle, since both its folder and its last part tell runs apart.
func shorten(name string, width int) string {
	runes := []rune(name)
	if len(runes) <= width {
		return name
	}
	head := (width - 1) * 3 / 5
	return string(runes[:head]) + "…" + string(runes[len(runes)-(width-1-head):])
}

// ruleGrid counts the runs in which each rule fired, the worst and commonest first.
func ruleGrid(r *schema.Report) grid {
	type key struct{ level, rule string }
	runs := map[key]int{}
	for i := range r.Runs {
		for _, f := range r.Runs[i].Findings {
			runs[key{severity(f), f.Rule}]++
		}
	}
	levels := []string{"error", "warning", "note", "waived"}
	g := grid{header: []string{"Level", "runs", "rule"}, numeric: []bool{false, true, false}}
	for _, k := range slices.SortedFunc(maps.Keys(runs), func(a, b key) int {
		return cmp.Or(slices.Index(levels, a.level)-slices.Index(levels, b.level), runs[b]-runs[a], cmp.Compare(a.rule, b.rule))
	}) {
		g.rows = append(g.rows, []string{k.level, number(runs[k]), k.rule})
	}
	return g
}
