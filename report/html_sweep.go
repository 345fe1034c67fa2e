package report

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/traceaudit/traceaudit/schema"
)

// sweepRuns are the runs that one benchmark made at several loads.
type sweepRuns struct {
	name  string
	runs  []*schema.Run
	names []string
}

type sweepView struct {
	Name, Note string
	Charts     []chart
	Table      *htmlTable
}

func sweepsOf(r *schema.Report, names []string) (sweeps []*sweepRuns) {
	byName := map[string]*sweepRuns{}
	for i := range r.Runs {
		run := &r.Runs[i]
		if run.Sweep == "" {
			continue
		}
		s := byName[run.Sweep]
		if s == nil {
			s = &sweepRuns{name: run.Sweep}
			byName[run.Sweep], sweeps = s, append(sweeps, s)
		}
		s.runs, s.names = append(s.runs, run), append(s.names, names[i])
	}
	return slices.DeleteFunc(sweeps, func(s *sweepRuns) bool { return len(s.runs) < 2 })
}

// view draws open and closed loops apart, since their loads share no scale.
func (s *sweepRuns) view() sweepView {
	v := sweepView{Name: s.name, Table: tableOf("Runs of the sweep", "", s.grid())}
	drawn := 0
	for _, load := range []sweepLoad{
		{schema.Open, chartScale{label: "intended requests per second"}, func(run *schema.Run) float64 { return plotted(run.Rates.Intended) }},
		{schema.Closed, chartScale{label: "requests outstanding (closed loop)", whole: true},
			func(run *schema.Run) float64 { return plotted(run.Arrival.Declared.Concurrency) }},
	} {
		runs := slices.DeleteFunc(slices.Clone(s.runs), func(run *schema.Run) bool {
			return !run.Arrival.Declared.Mode.Is(load.mode) || !drawable(load.of(run))
		})
		runs, _ = firstOf(runs, longestList)
		slices.SortStableFunc(runs, func(a, b *schema.Run) int { return cmp.Compare(load.of(a), load.of(b)) })
		if len(runs) > 1 {
			v.Charts, drawn = append(v.Charts, load.charts(runs)...), drawn+len(runs)
		}
	}
	v.Note = when(drawn > 0 && drawn < len(s.runs),
		fmt.Sprintf("The charts show the %s of its %s runs whose loads share a scale.", number(drawn), number(len(s.runs))))
	return v
}

func (s *sweepRuns) grid() grid {
	g := grid{
		header:  []string{"run", "load", "sent", "succeeded", "of those sent", "successes timed", "p50", "p99", "kept up"},
		numeric: []bool{false, false, true, true, true, true, true, true, false},
	}
	for i, run := range s.runs {
		e2e, served := run.Latency.E2E.Success, run.Served
		g.rows = append(g.rows, []string{s.names[i], briefLoad(run.Config.Arrival), shown(run.Rates.Dispatched), shown(run.Rates.Success),
			shown(succeededShare(run)), count(e2e.Count), shown(e2e.P50), shown(e2e.P99),
			cmp.Or(when(served.Is(true), "yes"), when(served.Is(false), "no"), unknown)})
	}
	return g
}

func succeededShare(run *schema.Run) (share schema.Optional[schema.Share]) {
	if succeeded, ok := run.Eventual.Success.Get(); ok && run.Eventual.Dispatched.Or(0) > 0 {
		return schema.Known(schema.Share(float64(succeeded) / float64(run.Eventual.Dispatched.Or(0))))
	}
	return share
}

// sweepLoad is a way to measure the load of runs of one mode.
type sweepLoad struct {
	mode  schema.Mode
	scale chartScale
	of    func(*schema.Run) float64
}

func (load sweepLoad) charts(runs []*schema.Run) []chart {
	column := func(value func(*schema.Run) float64) []float64 {
		values := make([]float64, len(runs))
		for i, run := range runs {
			values[i] = value(run)
		}
		return values
	}
	over := func(y chartScale, lines ...chartLine) lineChart {
		return lineChart{x: load.scale, y: y, xs: column(load.of), lines: lines}
	}
	ends := func(say func(*schema.Run) string) string {
		first, last := runs[0], runs[len(runs)-1]
		return fmt.Sprintf("%s at the lowest load (%s), and %s at the highest (%s).", say(first), briefLoad(first.Config.Arrival), say(last), briefLoad(last.Config.Arrival))
	}
	dots := pen{ink: "green", mark: draw.CircleGlyph{}}

	rate := over(chartScale{label: "requests per second"},
		chartLine{"sent", pen{ink: "blue", dashes: sentPen.dashes, mark: draw.SquareGlyph{}}, column(func(r *schema.Run) float64 { return plotted(r.Rates.Dispatched) })},
		chartLine{"succeeded", dots, column(func(r *schema.Run) float64 { return plotted(r.Rates.Success) })})
	if load.mode == schema.Open {
		rate.lines = slices.Insert(rate.lines, 0, chartLine{"intended", intendedPen, rate.xs})
	}
	charts := rate.chart("Success rate by load", "The success rate is "+ends(func(r *schema.Run) string { return shown(r.Rates.Success) }), nil)

	charts = append(charts, over(chartScale{label: "end to end", seconds: true},
		chartLine{"p50 of successes", dots, column(func(r *schema.Run) float64 { return plotted(r.Latency.E2E.Success.P50) })},
		chartLine{"p99 of successes", pen{ink: "purple", dashes: []vg.Length{6, 4}, mark: draw.PyramidGlyph{}},
			column(func(r *schema.Run) float64 { return plotted(r.Latency.E2E.Success.P99) })},
	).chart("Latency by load", "The p99 is "+ends(func(r *schema.Run) string {
		return shown(r.Latency.E2E.Success.P99) + " over " + count(r.Latency.E2E.Success.Count) + " successes"
	}), nil)...)

	shares := column(func(r *schema.Run) float64 { return 100 * plotted(succeededShare(r)) })
	if slices.ContainsFunc(shares, func(share float64) bool { return share < 100 }) {
		charts = append(charts, over(chartScale{label: "% of those sent"}, chartLine{"known to have succeeded", dots, shares}).chart(
			"Share that succeeded, by load", "The share is "+ends(func(r *schema.Run) string { return shown(succeededShare(r)) }), nil)...)
	}
	return charts
}
