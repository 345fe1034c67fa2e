package html

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/internal/figure"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/report/internal/chart"
	"github.com/traceaudit/traceaudit/report/internal/view"
	"github.com/traceaudit/traceaudit/schema"
)

// listedMeasures are the figures in a run's row.
var listedMeasures = []view.Measure{view.Sent, view.Failed, view.Throughput}

// runList has a row for each run. The page's script sorts it, and filters it by the rules in the last column.
func (p *plan) runList() *chart.Table {
	figures := view.Each(listedMeasures, func(m view.Measure) chart.Cell { return chart.Cell{Text: m.Label, Class: "n"} })
	table := &chart.Table{Name: "Runs", Class: "sortable", Header: slices.Concat(
		[]chart.Cell{{Text: "run"}, {Text: "evidence"}, {Text: "load"}}, figures, []chart.Cell{{Text: "worst"}, {Text: "findings"}},
	)}
	table.Rows = view.Each(slices.Sorted(slices.Values(p.listed)), p.rowOf)
	reported := slices.ContainsFunc(p.listed, func(i int) bool { return view.AnyReported(figure.Of(&p.report.Runs[i]), listedMeasures) })
	table.Note = strings.TrimSpace(view.When(reported, view.ReportedNote) + " " + p.trimmed("lists %s of the %s runs", len(p.listed), len(p.runs)))
	return table
}

func (p *plan) rowOf(i int) []chart.Cell {
	run := &p.report.Runs[i]
	row := []chart.Cell{
		{ID: idOf("row", i), Text: p.runs[i].name, Anchor: p.runAnchor(i), Aside: p.role(i)},
		{Text: string(run.Evidence), Class: "mark " + string(run.Evidence), Order: strconv.Itoa(slices.Index(evidenceOrder, run.Evidence))},
		loadCell(run.Config.Arrival),
	}
	values := figure.Of(run)
	for _, m := range listedMeasures {
		row = append(row, chart.Cell{Text: view.ValueText(values[m.Name], m.Show), Class: "n"})
	}
	rules := view.Each(run.Findings, func(f schema.Finding) string { return f.Rule })
	return append(row, severityCell(run.Findings), chart.Cell{Text: strings.Join(slices.Compact(rules), ", ")})
}

// role names the claims that a run decides, and is empty for most runs.
func (p *plan) role(i int) string {
	return view.When(len(p.runs[i].decides) > 0, "decides "+strings.Join(p.runs[i].decides, ", "))
}

// loadCell sorts by the kind of load and then by its size, since rates and concurrencies share no scale.
func loadCell(a schema.Arrival) chart.Cell {
	sizes := []schema.Optional[float64]{figure.Float(a.Rate), figure.Float(a.Concurrency), figure.Float(a.Requests)}
	kind := slices.Index([]schema.Mode{schema.Open, schema.Closed, schema.Batch}, a.Mode)
	if kind < 0 || !sizes[kind].IsKnown() {
		return chart.Cell{Text: view.Either(a.Mode == "", "unstated", view.LoadWords(a)), Order: "NaN"}
	}
	return chart.Cell{Text: view.LoadWords(a), Order: fmt.Sprintf("%d %.6g", kind, sizes[kind].Or(0))}
}

// severityCell counts the findings of the worst level. It sorts by level, and then by that count.
func severityCell(findings []schema.Finding) chart.Cell {
	levels := view.Each(findings, view.Severity)
	if len(levels) == 0 {
		return chart.Cell{Text: "none", Order: "9"}
	}
	worst := slices.MinFunc(levels, view.CompareLevels)
	n := len(slices.DeleteFunc(levels, func(level string) bool { return level != worst }))
	return chart.Cell{
		Text: view.Either(worst == "waived", words.Count(n)+" waived", words.Of(n, worst)), Class: "mark " + worst,
		Order: fmt.Sprint(view.CompareLevels(worst, string(schema.Error)), -n),
	}
}
