// Package writeup reads a page, a workbook or a CSV file as the tables that a reader sees, for package published to check.
package writeup

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/page"
	"github.com/traceaudit/traceaudit/audit/internal/read/printed"
	"github.com/traceaudit/traceaudit/audit/internal/read/results"
	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/tidy"
	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/schema"
)

// Read gives a file's tables of numbers, with only what a report may show.
func Read(f *store.File, named bool) (schema.WriteUp, error) {
	w := schema.WriteUp{Path: f.Path, Named: named, Tables: []schema.WriteUpTable{}}
	p, err := results.AsPage(f)
	if err != nil {
		return w, err
	}
	tables := p.Tables
	for _, section := range slices.Concat(p.Sections, p.Blocks) {
		tables = append(tables, pasted(section)...)
	}
	for _, block := range p.Blocks {
		tables = append(tables, drawn(block)...)
	}
	slices.SortStableFunc(tables, func(a, b page.Table) int { return compareLines(f, a, b) })
	for _, t := range tables {
		if len(t.Header.Cells) > 0 && slices.ContainsFunc(t.Rows, hasNumber) {
			w.Tables = append(w.Tables, shown(t))
		}
	}
	w.SHA256, err = f.SHA256()
	return w, err
}

// compareLines keeps the order of a workbook, whose sheets each count their own rows.
func compareLines(f *store.File, a, b page.Table) int {
	if page.KindOf(f.Path) == page.NoPage {
		return 0
	}
	return a.Header.Line - b.Header.Line
}

var startsAsNumber = regexp.MustCompile(`^[^\pL\d]*\d`)

func hasNumber(row page.Row) bool { return slices.ContainsFunc(row.Cells, startsAsNumber.MatchString) }

// pasted makes tables of the "label: value" lines of a section. Each needs two figures, and a label that recurs starts the next.
func pasted(section page.Section) (tables []page.Table) {
	var seen map[string]bool
	for _, fact := range printed.Facts(section.Lines) {
		if !startsAsNumber.MatchString(fact.Value) {
			continue
		}
		if seen == nil || seen[fact.Label] {
			seen = map[string]bool{}
			tables = append(tables, page.Table{Headings: headingsOf(section), Header: page.Row{Line: fact.Line, Cells: []string{"", "Value"}}})
		}
		last := &tables[len(tables)-1]
		seen[fact.Label], last.Rows = true, append(last.Rows, page.Row{Line: fact.Line, Cells: []string{fact.Label, fact.Value}})
	}
	return slices.DeleteFunc(tables, func(t page.Table) bool {
		isFigure := func(row page.Row) bool { return tidy.IsFigure(row.Cells[0]) }
		first := slices.IndexFunc(t.Rows, isFigure)
		return first < 0 || !slices.ContainsFunc(t.Rows[first+1:], isFigure)
	})
}

// drawn gives the tables that a tool drew within a block.
func drawn(block page.Section) []page.Table {
	tables := printed.Grids(block.Lines)
	for i := range tables {
		tables[i].Headings, tables[i].Above = headingsOf(block), titleOf(tables[i])
	}
	return tables
}

// titleOf gives the line that is centred above a drawn table. The other lines of a block are a log, and no caption.
func titleOf(t page.Table) []page.Line {
	if n := len(t.Above); n > 0 && strings.HasPrefix(t.Above[n-1].Text, "  ") {
		return []page.Line{{Text: strings.TrimSpace(t.Above[n-1].Text), Number: t.Above[n-1].Number}}
	}
	return nil
}

func headingsOf(section page.Section) []string {
	if section.Heading.Text == "" {
		return nil
	}
	return []string{section.Heading.Text}
}

// pathsIn keeps the links to files beside the page, without their queries. Other addresses stay out of the report.
func pathsIn(links []string) (paths []string) {
	for _, link := range links {
		if u, err := url.Parse(link); err == nil && u.Scheme == "" && u.Host == "" && u.Path != "" {
			paths = append(paths, redact.Cell("", u.Path))
		}
	}
	return paths
}

func shown(t page.Table) schema.WriteUpTable {
	s := schema.WriteUpTable{Line: t.Header.Line, Caption: redact.Cell("", tidy.CaptionOf(t).Text), Header: []string{}, Damaged: t.Damage != nil}
	for _, heading := range t.Headings {
		s.Headings = append(s.Headings, redact.Cell("", heading))
	}
	for _, header := range t.Header.Cells {
		s.Header = append(s.Header, redact.Cell("", header))
	}
	for _, from := range t.Rows {
		row := schema.WriteUpRow{Line: from.Line, Cells: make([]string, len(s.Header)), Links: pathsIn(from.Links)}
		for k := range min(len(row.Cells), len(from.Cells)) {
			row.Cells[k] = redact.Cell(t.Header.Cells[k], from.Cells[k])
		}
		if slices.ContainsFunc(from.Lines, func(line int) bool { return line != from.Line }) {
			row.Lines = from.Lines
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}
