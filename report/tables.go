package report

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/tw"

	"github.com/traceaudit/traceaudit/schema"
)

// grid is a table of text, for any format to lay out.
type grid struct {
	header []string
	rows   [][]string
	// numeric marks the columns that align right.
	numeric []bool
}

// cellConfig has tablewriter align the columns, and leave their text as it is.
func (g grid) cellConfig() tw.CellConfig {
	align := make([]tw.Align, len(g.header))
	for i := range align {
		if align[i] = tw.AlignLeft; g.numeric[i] {
			align[i] = tw.AlignRight
		}
	}
	return tw.CellConfig{Alignment: tw.CellAlignment{PerColumn: align}, Formatting: tw.CellFormatting{AutoFormat: tw.Off, AutoWrap: tw.WrapNone}}
}

type timing struct {
	// key starts the names of its figures.
	key, name string
	perToken  bool
	schema.Latency
}

func timings(run *schema.Run) []timing {
	l := run.Latency
	return []timing{
		{"e2e", "end to end", false, l.E2E}, {"ttft", "first token", false, l.TTFT}, {"tpot", "per token", true, l.TPOT}, {"itl", "token gaps", true, l.ITL},
	}
}

// latencyGrid gives each timing by population. In brief it leaves out the rows that say what another row does.
func latencyGrid(run *schema.Run, details bool) grid {
	g := grid{header: []string{"Latency", "over", "count", "p50", "p90", "p99"}, numeric: []bool{false, false, true, true, true, true}}
	for _, t := range timings(run) {
		name := t.name
		add := func(population string, n schema.Optional[int], p50, p90, p99 string) {
			g.rows, name = append(g.rows, []string{name, population, count(n), p50, p90, p99}), ""
		}
		measured := func(population string, d schema.Distribution) {
			if d.Count.Or(0) > 0 {
				add(population, d.Count, shown(d.P50), shown(d.P90), shown(d.P99))
			}
		}
		measured("successes", t.Success)
		measured("all that ended", t.Ended)
		b := t.Dispatched
		if b.P99 != (schema.Bound{}) && (details || (b.Count != t.Success.Count && !t.perToken && run.Eventual.Success != run.Eventual.Dispatched)) {
			add("all sent", b.Count, bound(b.P50), bound(b.P90), bound(b.P99))
		}
		if details || fired(run, "late-dispatch") {
			measured("successes, from due", t.FromIntended)
		}
		measured("rejections", t.Rejected)
	}
	return g
}

// figureGrid sets the reported figures beside ours. In brief, a long list keeps only those that need a look, and
// the headline ones; hidden counts the rest.
func figureGrid(run *schema.Run, details bool) (g grid, hidden []schema.Figure) {
	const most = 8
	g = grid{header: []string{"Figure", "reported", "ours", "status", "basis"}, numeric: []bool{false, true, true, false, false}}
	figures := slices.Clone(run.Figures)
	if !details && len(figures) > most {
		ranked := slices.Clone(figures)
		slices.SortStableFunc(ranked, func(a, b schema.Figure) int { return interest(b) - interest(a) })
		hidden = ranked[most-2:]
		figures = slices.DeleteFunc(figures, func(f schema.Figure) bool { return !slices.Contains(ranked[:most-2], f) })
	}
	for _, f := range figures {
		ours := unknown
		if value, ok := f.Recomputed.Get(); ok {
			ours = f.Display(value)
		}
		g.rows = append(g.rows, []string{f.Name, f.Display(f.Reported), ours, string(f.Status), f.Basis})
	}
	return g, hidden
}

func interest(f schema.Figure) int {
	headline := []string{"output_throughput", "tpot.p99", "ttft.p50", "e2e.p50", "ttft.p99", "e2e.p99", "error_rate", "goodput", "capacity", "throughput"}
	score := slices.Index(headline, f.Name)
	if f.Status == schema.Mismatch || f.Status == schema.Misleading {
		score += 2 * len(headline)
	}
	return score
}

// summarise counts figures by status: "12 reproduced, 3 unverifiable".
func summarise(figures []schema.Figure) string {
	var parts []string
	for _, status := range []schema.FigureStatus{schema.Mismatch, schema.Misleading, schema.Reproduced, schema.Unverifiable} {
		if n := len(slices.DeleteFunc(slices.Clone(figures), func(f schema.Figure) bool { return f.Status != status })); n > 0 {
			parts = append(parts, number(n)+" "+string(status))
		}
	}
	return strings.Join(parts, ", ")
}
