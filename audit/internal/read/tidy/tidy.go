// Package tidy works out which cell of a table is which figure of which run. However the owner laid the table out,
// [Of] gives a row for each run, and headers that package lexicon can read by themselves. Each cell keeps its printed
// text and its place, so that a write-up can be checked cell by cell.
package tidy

import (
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/lexicon"
	"github.com/traceaudit/traceaudit/audit/internal/read/page"
	"github.com/traceaudit/traceaudit/internal/words"
)

// Variant heads the column for the owner's word for a run, where that stood in a header, as "vLLM" in "vLLM TTFT avg".
const Variant = "Variant"

// Table has a row for each run.
type Table struct {
	Headers []string
	Rows    []Row
}

// Row has a cell for each header.
type Row struct {
	Cells []Cell
	// Line is where the run starts. Runs that stood side by side share it.
	Line int
}

// Cell is one value.
type Cell struct {
	// Printed is what a person sees, and Value is the same with any digits that a workbook hides.
	Printed, Value string
	// Line and Column, which counts from 1, are its place in the owner's table. Column is 0 for a value from the text around it.
	Line, Column int
}

func plain(text string, line int) Cell { return Cell{Printed: text, Value: text, Line: line} }

// Of lays out a table. The sections are those of its page, if it has one.
func Of(from page.Table, sections []page.Section) Table {
	t := Table{Headers: slices.Clone(from.Header.Cells)}
	for _, r := range from.Rows {
		row := Row{Line: r.Line, Cells: make([]Cell, len(r.Cells))}
		for k, text := range r.Cells {
			row.Cells[k] = Cell{Printed: text, Value: text, Line: r.LineOf(k), Column: k + 1}
			if r.Stored != nil {
				row.Cells[k].Value = r.Stored[k]
			}
		}
		t.Rows = append(t.Rows, row)
	}
	if len(t.Rows) == 0 || len(t.Headers) == 0 {
		return t
	}
	around := captionsOf(from)
	t.joinSecondHeader()
	t.dropGroupNames()
	t.turn()
	t.nameFromCaption(around)
	t.splitPairs()
	t.continueTimings()
	t.partVariants()
	if slices.ContainsFunc(t.Headers, IsFigure) {
		t.addSections(sections)
		t.addCaptions(around)
	}
	return t
}

var rates = []lexicon.Key{
	lexicon.Throughput, lexicon.Goodput, lexicon.OutputThroughput, lexicon.TotalThroughput, lexicon.TokenThroughput, lexicon.RequestRate,
}

// IsFigure reports whether a label names a latency or a throughput.
func IsFigure(label string) bool {
	term := lexicon.Read(label)
	return term.Key.IsTiming() && term.Statistic != "slo" || slices.Contains(rates, term.Key) || lexicon.Words(label) == "tps"
}

func isKnown(label string) bool { return lexicon.Read(label).Key != "" }

// isStatistic reports whether a label holds a statistic, and at most a unit beside it.
func isStatistic(label string) bool {
	rest, which := lexicon.CutStatistic(lexicon.Words(label))
	rest, _ = lexicon.CutUnit(rest)
	return which != "" && which != "slo" && rest == ""
}

func joined(parts ...string) string {
	return words.Spaced(strings.Join(parts, " "))
}

func (t *Table) column(k int) (texts []string) {
	for _, r := range t.Rows {
		texts = append(texts, r.Cells[k].Value)
	}
	return texts
}

func (t *Table) has(keys ...lexicon.Key) bool {
	return slices.ContainsFunc(t.Headers, func(h string) bool { return slices.Contains(keys, lexicon.Read(h).Key) })
}

// set fills a cell of a row, in a new column if none has that header.
func (t *Table) set(row int, header string, cell Cell) {
	if !slices.Contains(t.Headers, header) {
		t.Headers = append(t.Headers, header)
		for i := range t.Rows {
			t.Rows[i].Cells = append(t.Rows[i].Cells, Cell{})
		}
	}
	t.Rows[row].Cells[slices.Index(t.Headers, header)] = cell
}

// addRun starts a row under the owner's word for it. A word such as "c=8" gives the load.
func (t *Table) addRun(line int, header string, name Cell) (row int) {
	row = len(t.Rows)
	t.Rows = append(t.Rows, Row{Line: line, Cells: make([]Cell, len(t.Headers))})
	rest := name.Value
	if header == Variant {
		for _, s := range statedIn(name.Value) {
			t.set(row, s.header, plain(s.value, name.Line))
			rest = strings.Replace(rest, s.text, "", 1)
		}
	}
	if lexicon.Words(rest) != "" {
		t.set(row, header, name)
	}
	return row
}
