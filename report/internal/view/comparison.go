package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/internal/mark"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/schema"
)

// Comparison is a comparison in words and grids, for any format to lay out.
type Comparison struct {
	Facts    []Fact
	Groups   []Group
	Findings []Finding
	Notes    []string
}

// Group is the rows that were measured under like conditions.
type Group struct {
	Heading, Verdict string
	// Figures has a row for each of the group's, and tests may have none.
	Figures, Tests Grid
	Remarks        []string
}

// Finding is a finding of a comparison, whose text names the inputs that it is about.
type Finding struct{ Level, Rule, Text, Ask string }

// ComparisonOf words a comparison. Without details, it keeps to the headline figures.
func ComparisonOf(c *schema.Comparison, details bool) Comparison {
	v := Comparison{Findings: sharedFindings(c.Findings, details), Notes: c.Notes}
	differences := Each(c.Differences, func(d schema.Difference) string { return d.Label + ": " + some(d.Values, "; ", details) })
	unread := Each(c.Errors, func(e schema.InputError) string {
		return When(!strings.Contains(e.Message, e.Path), e.Path+": ") + e.Message
	})
	reported, recomputed := sourcesOf(c, details)
	assumed := assumedByAll(c.Groups)
	v.Facts = stated([]Fact{
		{"Not read", unread},
		{mark.Compared, Line(strings.Join(c.By, ", "))},
		{"Different", differences},
		{"Alike", Line(strings.Join(c.Shared, ", "))},
		{"Assumed", Line(When(len(assumed) > 0, "alike, since no row declares them: "+strings.Join(assumed, ", ")))},
		{"Figures", Line(When(reported && !recomputed, "all as reported by their owners; none could be recomputed") +
			When(recomputed, "recomputed from the rows; latencies cover successes only") + When(reported && recomputed, "; * marks a reported figure"))},
		{"Gate", Line(NewTerms(c.FailOn, c.Policy).String())},
	})
	for i := range c.Groups {
		g := &c.Groups[i]
		metrics := metricsShown(g, c.Metrics, details)
		v.Groups = append(v.Groups, Group{
			Heading: "Group " + words.Count(i+1) + When(g.Title != "", ": "+g.Title), Verdict: g.Verdict,
			Figures: rowGrid(g, metrics, recomputed), Tests: testGrid(g, metrics, details), Remarks: groupRemarks(g, assumed, details),
		})
	}
	return v
}

// some joins the first few of a list, and counts the rest.
func some(list []string, separator string, all bool) string {
	const few = 6
	if all || len(list) <= few+1 {
		return strings.Join(list, separator)
	}
	return strings.Join(list[:few], separator) + " and " + words.Count(len(list)-few) + " more"
}

func sourcesOf(c *schema.Comparison, details bool) (reported, recomputed bool) {
	for _, g := range c.Groups {
		for _, m := range metricsShown(&g, c.Metrics, details) {
			for _, row := range g.Rows {
				support, known := row.Support[m.Key]
				reported, recomputed = reported || support.Reported, recomputed || known && !support.Reported
			}
		}
	}
	return reported, recomputed
}

func assumedByAll(groups []schema.Group) (common []string) {
	for i, g := range groups {
		if i == 0 {
			common = slices.Clone(g.Assumed)
		}
		common = slices.DeleteFunc(common, func(label string) bool { return !slices.Contains(g.Assumed, label) })
	}
	return common
}

// metricsShown keeps failures and cost even where they are unknown, since a reader must see that.
func metricsShown(g *schema.Group, metrics []schema.Metric, details bool) []schema.Metric {
	return slices.DeleteFunc(slices.Clone(metrics), func(m schema.Metric) bool {
		known := slices.ContainsFunc(g.Rows, func(row schema.Row) bool { return row.Figures[m.Key].IsKnown() })
		return m.Key != "failures" && m.Unit != "money" && (!known || !m.Headline && !details && m.Key != g.Lead)
	})
}

// MarkedName is a row's name, with a mark if its figures may flatter.
func MarkedName(row *schema.Row) string { return row.Name + When(len(row.Cautions) > 0, " (!)") }

// AuditOf is the outcome of a row's audit, or "none".
func AuditOf(row *schema.Row) string {
	return Either(row.Passed.IsKnown(), Status(row.Passed.Is(true)), "none")
}

func rowGrid(g *schema.Group, metrics []schema.Metric, markReported bool) Grid {
	table := Grid{Header: []string{"", "evidence", "runs"}, Numeric: []bool{false, false, true}}
	for _, m := range metrics {
		table.AddColumn(m.Label, true)
	}
	for i := range g.Rows {
		row := &g.Rows[i]
		cells := []string{MarkedName(row), string(cmp.Or(row.Evidence, schema.Unverified)), words.Count(len(row.Repeats))}
		for _, m := range metrics {
			cells = append(cells, m.Display(row, row.Figures[m.Key])+When(markReported && row.Support[m.Key].Reported, Reported))
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}

// testGrid gives the spread of repeats. In brief it holds the lead figure, and those in which a test found a difference.
func testGrid(g *schema.Group, metrics []schema.Metric, details bool) Grid {
	table := Grid{Header: []string{"", "figure", "median", "95% interval", "p", "against the first row"}, Numeric: []bool{false, false, true, true, true, false}}
	for _, m := range metrics {
		differs := slices.ContainsFunc(g.Contrasts, func(c schema.Contrast) bool {
			return c.Figure == m.Key && (c.Status == schema.Higher || c.Status == schema.Lower)
		})
		repeated := slices.ContainsFunc(g.Rows, func(row schema.Row) bool { return len(row.Support[m.Key].Values) > 1 })
		if !repeated || !details && !differs && m.Key != g.Lead {
			continue
		}
		for i := range g.Rows {
			row := &g.Rows[i]
			p, outcome := contrastWords(g, m.Key, row)
			table.Rows = append(table.Rows, []string{MarkedName(row), m.Label, m.Display(row, row.Figures[m.Key]), interval(m, row), p, outcome})
		}
	}
	return table
}

func interval(m schema.Metric, row *schema.Row) string {
	if support := row.Support[m.Key]; support.Low.IsKnown() {
		return m.Display(row, support.Low) + " to " + m.Display(row, support.High)
	}
	return "takes 6 runs"
}

// ContrastOf finds the rank test of a figure between the group's first row and another.
func ContrastOf(g *schema.Group, figure, against string) (schema.Contrast, bool) {
	if i := slices.IndexFunc(g.Contrasts, func(c schema.Contrast) bool { return c.Figure == figure && c.Against == against }); i >= 0 {
		return g.Contrasts[i], true
	}
	return schema.Contrast{}, false
}

// contrastWords says how a row stands to the first. A contrast says how the first stands to it, so it is turned round.
func contrastWords(g *schema.Group, figure string, row *schema.Row) (p, outcome string) {
	c, found := ContrastOf(g, figure, row.Name)
	switch {
	case !found:
		return "", ""
	case c.Status == schema.TooFewRepeats:
		return "", fmt.Sprintf("untested: needs %d runs each", c.Needed)
	}
	p = strconv.FormatFloat(c.P.Or(1), 'g', 2, 64)
	if c.Status == schema.NoDifferenceShown {
		return p, "not shown to differ"
	}
	own, first := row.Figures[figure].Or(0), g.Rows[0].Figures[figure].Or(0)
	side := Either(c.Status == schema.Lower, schema.Higher, schema.Lower)
	if figure == "failures" || first == 0 || own == first || own > first != (side == schema.Higher) { // A share of a share misleads.
		return p, string(side)
	}
	return p, fmt.Sprintf("%v %s", schema.Share(math.Abs(own/first-1)), side)
}

func groupRemarks(g *schema.Group, assumedByAll []string, details bool) (remarks []string) {
	for i, row := range g.Rows {
		// The group's verdict gives those of a row that leads.
		if len(row.Cautions) > 0 && (i > 0 || len(g.Contrasts) == 0) {
			remarks = append(remarks, "(!) "+row.Name+": "+strings.Join(row.Cautions, "; ")+".")
		}
		for _, repeat := range row.Repeats {
			if details && repeat.Verdict != "" {
				remarks = append(remarks, repeat.Name+": "+repeat.Verdict)
			}
		}
	}
	own := slices.DeleteFunc(slices.Clone(g.Assumed), func(label string) bool { return slices.Contains(assumedByAll, label) })
	if len(own) > 0 && (len(g.Rows) > 1 || len(g.Rows[0].Repeats) > 1) {
		remarks = append(remarks, "Also assumed alike: "+strings.Join(own, ", ")+".")
	}
	return remarks
}

// sharedFindings gives, in brief, the first finding of each rule and level, and names the other inputs that have one.
func sharedFindings(findings []schema.SharedFinding, details bool) (views []Finding) {
	for i := 0; i < len(findings); {
		f := findings[i]
		var others []string
		for i++; !details && i < len(findings) && findings[i].Rule == f.Rule && Severity(findings[i].Finding) == Severity(f.Finding); i++ {
			others = append(others, findings[i].About...)
		}
		where := func(names []string) string {
			if len(names) > 2 && !details {
				return names[0] + " and " + words.Count(len(names)-1) + " more"
			}
			return strings.Join(names, ", ")
		}
		text := f.Message + " In " + where(f.About) + "." + When(others != nil, " The rule also fires in "+where(others)+".") + When(f.Waived, " Waived: "+f.Waiver)
		views = append(views, Finding{Severity(f.Finding), f.Rule, text, f.Ask})
	}
	return views
}
