package report

import (
	"bufio"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/traceaudit/traceaudit/schema"
)

func writeComparisonText(w *bufio.Writer, c *schema.Comparison, opts Options) error {
	t, v := terminal{w: w, color: opts.Color}, viewOfComparison(c, opts.Details)
	t.hang("", 0, c.Verdict)
	t.println("")
	for _, f := range v.facts {
		t.lines(f.Label, f.Lines)
	}
	for _, g := range v.groups {
		if err := t.group(g); err != nil {
			return err
		}
	}
	if len(v.findings)+len(v.notes) > 0 {
		t.println("")
	}
	for _, f := range v.findings {
		t.hang(f.Level, labelWidth, f.Rule+": "+f.Text+when(opts.Details, " "+f.Ask))
	}
	for _, note := range v.notes {
		t.hang("Reading", labelWidth, note)
	}
	return nil
}

func (t terminal) group(g groupView) error {
	t.println("")
	t.hang("", 0, g.heading)
	// A long name gives way to a number, so that no figure is cut or wrapped.
	const longestName = 26
	var long []string
	for i, table := range slices.Concat(fitted(g.figures, longestName), fitted(g.tests, longestName)) {
		for _, row := range table.rows {
			if name := row[0]; twwidth.Width(plain(name)) > longestName {
				if !slices.Contains(long, name) {
					long = append(long, name)
				}
				row[0] = "[" + number(slices.Index(long, name)+1) + "]" + when(strings.HasSuffix(name, " (!)"), " (!)")
			}
		}
		if i > 0 {
			t.println("")
		}
		if err := t.table(table); err != nil {
			return err
		}
	}
	for i, name := range long {
		t.hang("["+number(i+1)+"]", len(number(len(long)))+3, strings.TrimSuffix(name, " (!)"))
	}
	for _, text := range append([]string{g.verdict}, g.remarks...) {
		t.hang("", 0, text)
	}
	return nil
}

// fitted cuts a grid into parts that fit the screen, each with the first column.
func fitted(g grid, longestName int) (parts []grid) {
	if len(g.rows) == 0 {
		return nil
	}
	const gap, numberedName = len(columnGap), len("[100] (!)")
	width := func(column int) int {
		widest := twwidth.Width(g.header[column])
		for _, row := range g.rows {
			cell := twwidth.Width(plain(row[column]))
			if column == 0 && cell > longestName {
				cell = numberedName
			}
			widest = max(widest, cell)
		}
		return widest
	}
	for from, to := 1, 1; from < len(g.header); from = to {
		for used := width(0); to < len(g.header) && (to == from || used+gap+width(to) <= columns); to++ {
			used += gap + width(to)
		}
		part := grid{header: slices.Concat(g.header[:1], g.header[from:to]), numeric: slices.Concat(g.numeric[:1], g.numeric[from:to])}
		for _, row := range g.rows {
			part.rows = append(part.rows, slices.Concat(row[:1], row[from:to]))
		}
		parts = append(parts, part)
	}
	return parts
}
