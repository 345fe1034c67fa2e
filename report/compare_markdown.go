package report

import (
	"bufio"

	"github.com/traceaudit/traceaudit/schema"
)

// writeComparisonMarkdown puts the findings before the groups, so that a size limit never cuts them and leaves a table.
func writeComparisonMarkdown(w *bufio.Writer, c *schema.Comparison, opts Options) error {
	s, v := newMDSheet(roomFor(opts)), viewOfComparison(c, opts.Details)
	s.paragraph("## traceaudit: comparison")
	s.paragraph(inert(c.Verdict, longestSentence))
	var facts, findings []string
	for _, f := range v.facts {
		for _, text := range f.Lines {
			facts = append(facts, "- **"+f.Label+":** "+inert(text, longestSentence))
		}
	}
	for _, f := range v.findings {
		findings = append(findings, "- **"+inert(f.Level, longestCell)+"** "+inert(f.Rule+": "+f.Text, longestSentence))
	}
	s.list("", "line", facts)
	s.list("Findings", "finding", findings)
	s.list("How the inputs were read", "note", bullets(v.notes))
	const roomForGroup = 4 * longestSentence
	for _, g := range v.groups {
		if s.room < roomForGroup {
			s.omit("group", 1)
			continue
		}
		s.paragraph("### " + inert(g.heading, longestSentence))
		s.paragraph(inert(g.verdict, longestSentence))
		s.table("row", g.figures)
		s.table("test", g.tests)
		s.list("", "remark", bullets(g.remarks))
	}
	return s.finish(w)
}
