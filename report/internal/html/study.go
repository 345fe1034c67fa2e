package html

import (
	"slices"

	"github.com/traceaudit/traceaudit/report/internal/chart"
	"github.com/traceaudit/traceaudit/report/internal/view"
	"github.com/traceaudit/traceaudit/schema"
)

// studyView is one study's part of a page.
type studyView struct {
	ID, Name string
	Table    *chart.Table
	Charts   []chart.Chart
	Notes    []string
}

// studyList has a row for each study.
func (p *plan) studyList(o view.Overview) *chart.Table {
	table := tableOf("Studies", "", o.Grid)
	if table == nil {
		return nil
	}
	for i, row := range table.Rows {
		p.markStudy(table, row, o.Studies[i])
	}
	return table
}

// markStudy links a study's row to its table, and colours its evidence by the worst run.
func (p *plan) markStudy(table *chart.Table, row []chart.Cell, s view.Study) {
	row[0].Anchor = p.studyAnchor(p.runs[s.Runs[0]].study)
	cellUnder("evidence", table, row).Class = "mark " + string(worstEvidence(s))
}

func (p *plan) studiesInFull() (studies view.Excerpt[studyView]) {
	for at, s := range p.sections {
		if s.table {
			studies.Items = append(studies.Items, p.viewOfStudy(at))
		}
	}
	studies.Note = p.trimmed("has the tables of %s of the %s studies", len(studies.Items), len(p.studies))
	return studies
}

// viewOfStudy names each row by its load, and links it to its run.
func (p *plan) viewOfStudy(at int) studyView {
	s := p.studies[at]
	v := studyView{ID: idOf("study", at), Name: s.Name, Table: wholeTable("Runs of "+s.Name, "", s.Grid())}
	var rows [][]chart.Cell
	measures, reported := s.Measures(), false
	for n, row := range v.Table.Rows {
		i := s.Runs[n]
		row[0].Anchor, row[0].Aside = p.runAnchor(i), p.role(i)
		if n < longestList || p.details || p.call(i) == 0 {
			rows = append(rows, row)
			reported = reported || view.AnyReported(s.Values[n], measures)
		}
	}
	v.Table.Rows, v.Table.Note = rows, p.trimmed("lists %s of the study's %s runs", len(rows), len(s.Runs))
	v.Notes = view.Line(view.When(reported, view.ReportedNote))
	switch {
	case p.sections[at].charts:
		v.Charts = studyCharts(s, p.decisions)
	case len(s.Runs) > 1:
		v.Notes = append(v.Notes, "To stay small, this page leaves out the study's charts. --details draws all.")
	}
	return v
}

// evidenceOrder has the words for evidence, the worst first.
var evidenceOrder = []schema.Evidence{schema.Faulty, schema.Unverified, schema.Sound}

func worstEvidence(s view.Study) schema.Evidence {
	return slices.MinFunc(s.Members, func(a, b *schema.Run) int {
		return slices.Index(evidenceOrder, a.Evidence) - slices.Index(evidenceOrder, b.Evidence)
	}).Evidence
}
