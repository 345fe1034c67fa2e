package results

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/lexicon"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/read/tidy"
	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/internal/fault"
	"github.com/traceaudit/traceaudit/internal/units"
	"github.com/traceaudit/traceaudit/internal/words"
)

// settle decides what only the rows can tell about a sheet.
func (r *reader) settle() error {
	if r.damage != nil {
		return r.damage
	}
	if err := r.takeUnitsRow(); err != nil {
		return err
	}
	r.leaveOutHeaders()
	r.leaveOutTotals()
	r.leaveOutCopies()
	r.settleUsers()
	r.continueGroups()
	r.leaveOutRemarks()
	r.settleRate()
	if err := r.settleColumns(); err != nil {
		return err
	}
	r.settleMarks()
	return nil
}

// settleUsers takes a column "c" of whole numbers for the concurrency, unless it is one of "a", "b" and "c".
func (r *reader) settleUsers() {
	k := slices.IndexFunc(r.columns, func(c column) bool { return strings.EqualFold(c.label, "c") })
	if k < 0 || r.indexOf(Concurrency) >= 0 || r.hasHeader("b") ||
		slices.ContainsFunc(r.rows, func(row row) bool { return !smallInteger.MatchString(row.cells[k]) }) {
		return
	}
	c := &r.columns[k]
	c.role, c.key, c.term.Key = numberCondition, Concurrency, lexicon.Concurrency
	r.note("%s: %q was read as the concurrency.", r.path, c.header)
}

// settleColumns decides on the columns that no name gave away.
func (r *reader) settleColumns() error {
	for k := range r.columns {
		c := &r.columns[k]
		if c.header == tidy.Variant && r.indexOf(Name) < 0 {
			c.role, c.key = textCondition, Name
		}
		if c.role == unread && (c.header == tidy.Variant || r.partsRows(k)) {
			c.role, c.key = textCondition, ownKey(c.header)
		}
		if c.role == numberCondition && slices.ContainsFunc(r.columns[:k], func(other column) bool { return other.key == c.key }) {
			return fault.In(r.path).Errorf("%q gives a condition that an earlier column gives too", c.header).Mendf("Remove one of them.")
		}
	}
	return nil
}

func (r *reader) noteColumns() {
	var kept, left []string
	severalFigures := r.figureColumns() > 1
	for _, c := range r.columns {
		if header := strconv.Quote(redact.Text(c.header)); c.role == unread || c.role == unitColumn && severalFigures {
			left = append(left, header)
		} else if strings.HasPrefix(c.key, Column) && !IsLength(c.key) {
			kept = append(kept, header)
		}
	}
	if len(kept) > 0 {
		r.note("%s: kept as conditions: %s.", r.path, words.List(kept))
	}
	if len(left) > 0 {
		r.note("%s: not read: %s. Rows that differ only there count as repeats.", r.path, words.List(left))
	}
}

// settleMarks goes by the columns of numbers. Where none shows a decimal mark, the file's own look counts, and then
// a point such as that of 1.450.
func (r *reader) settleMarks() {
	numbers := make([][]string, len(r.columns))
	for k, c := range r.columns {
		for _, row := range r.rows {
			if c.role == figure || c.term.Key != "" && roles[c.term.Key] != textCondition {
				number, _ := lexicon.CutQuantity(row.cells[k])
				numbers[k] = append(numbers[k], number)
			}
		}
	}
	all := slices.Concat(numbers...)
	mark := units.MarkOf(all, r.fileMark.FavoursCommas())
	refused := func(number string) bool {
		_, err := mark.Plain(number, false)
		return err != nil
	}
	if mark == units.PointMark && slices.ContainsFunc(all, refused) { // such as 1.234.567
		mark = units.MixedMarks
	}
	if mark == units.UnknownMark && strings.Contains(strings.Join(all, ""), ".") {
		mark = units.PointMark
	}
	for k := range r.columns {
		r.columns[k].mark = mark
		if !r.typed {
			r.columns[k].mark = mark.In(numbers[k])
		}
	}
}

func (r *reader) indexOf(key string) int {
	return slices.IndexFunc(r.columns, func(c column) bool { return c.key == key })
}

// mayBeCondition is false for a column that describes its row, and for one that is plainly a result.
func (c column) mayBeCondition() bool {
	words := lexicon.Words(c.header)
	return words != "" && !asides.MatchString(words) && !outcomes.MatchString(words)
}

var (
	outcomes     = regexp.MustCompile(`\b(score|accuracy|speedup|std|stdev|stddev|ci\d*|avg|mean|median|min|p\d+|mem|ttft|tpot|itl|tok|tps|latency|throughput|goodput|completed|successful|cost|price|power|memory|util|utili[sz]ation)\b`)
	smallInteger = whole(`\d{1,6}`)
)

// partsRows reports whether a column holds a few short labels, and one system was measured under several of them.
// Numbers are labels where each stands in several rows, as the steps of a sweep do and results don't.
func (r *reader) partsRows(k int) bool {
	const longestLabel = 40
	words := lexicon.Words(r.columns[k].header)
	if words == "" || asides.MatchString(words) || r.columns[k].term.Key != "" {
		return false
	}
	name := r.indexOf(Name)
	labels, first, varies, numbers := map[string]int{}, map[string]string{}, false, false
	for _, row := range r.rows {
		cell, system := row.cells[k], ""
		_, numeric := lexicon.ReadQuantity(cell, units.PointMark)
		numbers = numbers || numeric
		if len(cell) > longestLabel || numeric && !r.columns[k].mayBeCondition() {
			return false
		}
		if name >= 0 {
			system = row.cells[name]
		}
		if !lexicon.IsBlank(cell) {
			labels[cell], first[system] = labels[cell]+1, cmp.Or(first[system], cell)
			varies = varies || first[system] != cell
		}
	}
	return varies && len(labels) < len(r.rows) && (!numbers || slices.Min(slices.Collect(maps.Values(labels))) > 1)
}

// leaveOutTotals removes the rows that sum up others, which would otherwise be ranked as systems.
func (r *reader) leaveOutTotals() {
	name := r.indexOf(Name)
	if name < 0 && r.columns[0].role != figure && r.columns[0].key != Mode && r.columns[0].key != Rate { // "max" is a rate.
		name = 0
	}
	r.rows = slices.DeleteFunc(slices.Clone(r.rows), func(row row) bool {
		sums := name >= 0 && len(r.rows) > 1 && table.IsTotalLabel(lexicon.Words(row.cells[name]))
		if sums {
			r.note("%s: this row sums up others, and was left out.", row.place)
		}
		return sums
	})
}

// continueGroups repeats a name in the first column of a page's table for the rows below it that leave it out.
func (r *reader) continueGroups() {
	first := r.columns[0]
	if !IsDocument(r.path) || first.role != textCondition && (first.role != unread || first.term.Key != "" || !first.mayBeCondition()) {
		return
	}
	for i := 1; i < len(r.rows); i++ {
		r.rows[i].cells[0] = cmp.Or(r.rows[i].cells[0], r.rows[i-1].cells[0])
	}
}

func (r *reader) leaveOutRemarks() {
	for _, row := range r.rows {
		for k, c := range r.columns {
			if c.role == figure || slices.Contains([]lexicon.Key{lexicon.Sent, lexicon.Successes, lexicon.Failures, lexicon.Timeouts}, c.term.Key) {
				row.cells[k] = tidy.WithoutRemark(row.cells[k])
			}
		}
	}
}

// besideUnits is what else a row of units may hold.
var besideUnits = whole(`|units?|tokens?|count|num|usd|eur`)

// isUnitsRow wants a unit under a figure, since a system or a setting can be named like one.
func (r *reader) isUnitsRow(cells []string) (found bool) {
	for k, cell := range cells {
		rest, u := lexicon.CutUnit(lexicon.Words(cell))
		if !lexicon.IsBlank(cell) && !besideUnits.MatchString(rest) {
			return false
		}
		found = found || u != lexicon.Unit{} && r.columns[k].role == figure
	}
	return found
}

// takeUnitsRow reads a first row that holds only units as part of the header.
func (r *reader) takeUnitsRow() error {
	first := r.rows[0]
	if len(r.rows) == 1 || !r.isUnitsRow(first.cells) {
		return nil
	}
	for k, cell := range first.cells {
		c := &r.columns[k]
		switch _, u := lexicon.CutUnit(lexicon.Words(cell)); {
		case c.unit == lexicon.Unit{} && u != lexicon.Unit{}, c.key == Cost && c.currency == "" && !lexicon.IsBlank(cell):
			*c = meaningOf(c.label + " " + cell)
		case u != lexicon.Unit{} && (!u.Fits(c.unit) || u.Divisor != c.unit.Divisor):
			return first.place.Errorf("the unit in this row is not that of its header, %q", c.header).Mendf("Correct one of them.")
		}
	}
	r.rows = r.rows[1:]
	return nil
}
