package tidy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/lexicon"
	"github.com/traceaudit/traceaudit/internal/lists"
)

// joinSecondHeader takes a first row of statistics or figures' names into the header. An empty header above one
// continues the header to its left.
func (t *Table) joinSecondHeader() {
	below := t.Rows[0].Cells
	names := func(c Cell) bool { return isStatistic(c.Value) || IsFigure(c.Value) && !isUnit(c.Value) }
	first := slices.IndexFunc(below, names)
	underGroups := !t.hasFigure() && lists.Count(below, func(c Cell) bool { return isKnown(c.Value) && !isUnit(c.Value) }) > 1
	if len(t.Rows) == 1 || first < 0 || !slices.ContainsFunc(below[first+1:], names) && !underGroups ||
		slices.ContainsFunc(below, func(c Cell) bool { return lexicon.IsQuantity(c.Value) && !names(c) }) {
		return
	}
	above := ""
	for k, cell := range below {
		if t.Headers[k] != "" || !names(cell) {
			above = t.Headers[k]
		}
		t.Headers[k] = joined(slices.Compact([]string{above, cell.Value})...)
	}
	t.Rows = t.Rows[1:]
}

// groupName is a word above several columns that changes the meaning of none.
var groupName = regexp.MustCompile(`(?i)^(details|values|results|metrics|performance|settings|setup|config|configuration|parameters|conditions) `)

// dropGroupNames reads "Settings Concurrency", which two rows of a header gave, as "Concurrency".
func (t *Table) dropGroupNames() {
	for k, header := range t.Headers {
		if bare := groupName.ReplaceAllString(header, ""); bare != header && !isKnown(header) && isKnown(bare) {
			t.Headers[k] = bare
		}
	}
}

// continueTimings reads "TTFT mean | p50 | p99" as three statistics of one latency. Each needs its own unit.
func (t *Table) continueTimings() {
	for k := 1; k < len(t.Headers); k++ {
		if _, unit := lexicon.CutUnit(lexicon.Words(t.Headers[k])); !isStatistic(t.Headers[k]) || unit.IsRate() {
			continue
		}
		if left := lexicon.Read(t.Headers[k-1]); left.Key.IsTiming() && left.Statistic != "" && left.Statistic != "slo" {
			t.Headers[k] = joined(strings.ToUpper(string(left.Key)), t.Headers[k])
		}
	}
}

func isUnit(text string) bool {
	rest, unit := lexicon.CutUnit(lexicon.Words(text))
	return rest == "" && unit != lexicon.Unit{}
}

const aStatistic = `(?:mean|avg|average|median|min|max|p\d+(?:\.\d+)?)`

var (
	statistics  = regexp.MustCompile(`(?i)` + aStatistic + `(?: */ *` + aStatistic + `\b)+`)
	closingUnit = regexp.MustCompile(`\([^()]*\)$`)
)

// PartsOf gives the labels of a header such as "TTFT p50/p99 (ms)" or "ISL/OSL", and nothing for any other.
func PartsOf(header string) (labels []string) {
	if several := statistics.FindString(header); several != "" {
		for which := range strings.SplitSeq(several, "/") {
			labels = append(labels, joined(strings.Replace(header, several, which, 1)))
		}
		return labels
	}
	if !strings.Contains(header, "/") || isKnown(header) {
		return nil
	}
	unit := closingUnit.FindString(header)
	for _, wall := range []string{" / ", "/"} {
		labels = strings.Split(strings.TrimSuffix(header, unit), wall)
		for k := range labels {
			labels[k] = joined(labels[k], unit)
		}
		if len(labels) > 1 && !slices.ContainsFunc(labels, func(label string) bool { return !isKnown(label) }) {
			return labels
		}
	}
	return nil
}

// splitPairs gives a column to each of the figures that share a cell.
func (t *Table) splitPairs() {
	for k := len(t.Headers) - 1; k >= 0; k-- {
		labels := PartsOf(t.Headers[k])
		if labels == nil {
			continue
		}
		t.Headers = slices.Replace(t.Headers, k, k+1, labels...)
		for i, r := range t.Rows {
			t.Rows[i].Cells = slices.Replace(r.Cells, k, k+1, r.Cells[k].split(len(labels))...)
		}
	}
}

// split gives empty cells unless there are n parts. The unit of "12 / 30 ms" holds for both.
func (c Cell) split(n int) []Cell {
	cells, parts := make([]Cell, n), strings.Split(c.Value, " / ")
	if len(parts) != n {
		parts = strings.Split(c.Value, "/")
	}
	if len(parts) != n {
		return cells
	}
	_, shared := lexicon.CutQuantity(strings.TrimSpace(parts[n-1]))
	for k, part := range parts {
		part = strings.TrimSpace(part)
		cells[k] = Cell{Printed: part, Value: part, Line: c.Line, Column: c.Column}
		if number, unit := lexicon.CutQuantity(part); number != "" && unit == "" && isUnit(shared) {
			cells[k].Value += " " + shared
		}
	}
	return cells
}
