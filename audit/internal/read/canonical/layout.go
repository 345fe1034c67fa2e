package canonical

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/units"
	"github.com/traceaudit/traceaudit/internal/utf8text"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/schema"
)

// binding is a field that is read as a column.
type binding struct {
	meaning
	field  table.Field
	values map[string]string
	unit   trace.Nanos
	basis  unitBasis
	// rivals are the fields with as good a claim to the column.
	rivals []string
	// displaced are the fields that a mapped one is read in place of, though their own names mean the column.
	displaced []*binding
	// overruled holds the words whose plain meaning the mapping goes against, and whether a row has each.
	overruled map[string]*atomic.Bool
	// data is filled by the read.
	data table.Column
}

// layout says which fields of a table are which columns.
type layout struct {
	// bindings stand in the order of knownColumns. Only the error can have several.
	bindings []*binding
	// missing lists the mapped columns whose field the table lacks.
	missing []*column
	// conditions are the other fields that may tell runs apart. They are filled by the read.
	conditions []*condition
	// markers are the fields of unknown names that have a few values. They are filled by the read too.
	markers []*marker
}

// bind takes the mapping first, and then the best of the remaining names for each other column.
func bind(fields []table.Field, mapping map[string]schema.Column) *layout {
	l := &layout{}
	candidates := map[*column][]*binding{}
	taken := map[string]bool{}
	for _, c := range canonicalColumns {
		mapped, ok := mapping[c.name]
		if !ok {
			continue
		}
		found := fieldsAt(fields, cmp.Or(mapped.From, c.name), c == colError)
		if len(found) == 0 {
			l.missing = append(l.missing, c)
		}
		for _, f := range found {
			taken[f.Path] = true
			b := &binding{meaning: meaning{c, mappedName}, field: f, values: mapped.Values, unit: trace.Nanos(units.TimeInName(mapped.Unit))}
			candidates[c] = append(candidates[c], b)
		}
	}
	for _, f := range fields {
		if m, ok := meaningOf(f.Path); ok && !taken[f.Path] && fits(m, f) {
			candidates[m.column] = append(candidates[m.column], &binding{meaning: m, field: f})
		}
	}
	moveNumericStatus(candidates)
	dropNeedless(candidates)
	moveLoneTime(candidates)
	for _, c := range knownColumns {
		l.bindings = append(l.bindings, best(candidates[c])...)
	}
	for _, b := range l.bindings {
		b.chooseUnit()
	}
	l.shareUnixUnit()
	return l
}

// fieldsAt finds a mapped field, in any letter case. For an error, an object stands for all its members.
func fieldsAt(fields []table.Field, path string, members bool) []table.Field {
	if i := slices.IndexFunc(fields, func(f table.Field) bool { return f.Path == path }); i >= 0 && !members {
		return fields[i : i+1]
	}
	return slices.DeleteFunc(slices.Clone(fields), func(f table.Field) bool {
		inside := members && strings.HasPrefix(strings.ToLower(f.Path), strings.ToLower(path)+".")
		return !inside && !strings.EqualFold(f.Path, path)
	})
}

// fits rules out a field whose values show that its name means something else. A canonical name always fits, so
// that a wrong value under it is an error.
func fits(m meaning, f table.Field) bool {
	if m.rank == canonicalName && m.column.fills() == nil && m.column != colITL {
		return true
	}
	switch c := m.column; {
	case c == colError && m.rank == vagueName:
		return !f.Opaque
	case c == colITL:
		return f.List || len(f.Sample) == 0 || strings.HasPrefix(f.Sample[0], "[")
	case f.List:
		return c == colError || c == colFinish
	case c == colOutcome && m.rank == vagueName:
		return slices.ContainsFunc(f.Sample, func(s string) bool { e, ok := endingOf([]byte(s)); return ok && e != 0 })
	case c == colStatus && m.rank == vagueName:
		return allOf(f.Sample, func(s string) bool { e, ok := endingOf([]byte(s)); return ok && e >= unanswered })
	case c == colAttempt && m.rank == vagueName:
		return allOf(f.Sample, func(s string) bool { return strings.Trim(s, "0123456789.") == "" })
	case c.fills() != nil:
		return allOf(f.Sample, func(s string) bool { _, ok := flagOf([]byte(s)); return ok })
	case c.timed():
		// One stray word among the times is an error at its line, and no reason to do without the column.
		return allOf(f.Sample, func(s string) bool { return s == "" }) ||
			slices.ContainsFunc(f.Sample, func(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) })
	}
	return true
}

func allOf(sample []string, ok func(string) bool) bool {
	return !slices.ContainsFunc(sample, func(s string) bool { return !ok(s) })
}

// moveNumericStatus reads a "status" of numbers as the HTTP status where another field gives the outcome.
func moveNumericStatus(candidates map[*column][]*binding) {
	outcomes := candidates[colOutcome]
	for i, b := range outcomes {
		asStatus := meaning{colStatus, vagueName}
		if len(outcomes) > 1 && b.rank >= usualName && len(b.field.Sample) > 0 && fits(asStatus, b.field) {
			b.meaning = asStatus
			candidates[colStatus] = append(candidates[colStatus], b)
			candidates[colOutcome] = slices.Delete(outcomes, i, i+1)
			return
		}
	}
}

// dropNeedless passes over loose names where surer ones already time the requests.
func dropNeedless(candidates map[*column][]*binding) {
	isLoose := func(b *binding) bool { return b.rank == looseName }
	has := func(c *column) bool {
		return slices.ContainsFunc(candidates[c], func(b *binding) bool { return !isLoose(b) })
	}
	if has(colDispatched) && has(colEnded) {
		candidates[colE2E] = slices.DeleteFunc(candidates[colE2E], isLoose)
	}
	if !has(colDispatched) || !has(colEnded) || !has(colE2E) { // Only these can show that an arrival is a due time.
		candidates[colIntended] = slices.DeleteFunc(candidates[colIntended], isLoose)
	}
	if has(colFirstToken) {
		candidates[colTTFT] = slices.DeleteFunc(candidates[colTTFT], isLoose)
	}
}

// moveLoneTime reads "time" as the latency where nothing else times the answers, and its values are no clock's.
func moveLoneTime(candidates map[*column][]*binding) {
	moments := candidates[colMoment]
	timed := slices.ContainsFunc([]*column{colDispatched, colEnded, colE2E, colTTFT}, func(c *column) bool { return len(candidates[c]) > 0 })
	if timed || len(moments) != 1 || len(candidates[colOutput]) == 0 {
		return
	}
	b := moments[0]
	name, _ := splitUnit(source.NameWords(b.field.Path))
	size, numeric := largestNumber(b.field.Sample)
	rises := slices.IsSortedFunc(b.field.Sample, func(x, y string) int { return cmp.Compare(sizeOf(x), sizeOf(y)) })
	if slices.Equal(name, []string{"time"}) && numeric && size < earliestUnix && !rises {
		b.meaning = meaning{colE2E, looseName}
		candidates[colE2E], candidates[colMoment] = moments, nil
	}
}

// best picks among the fields that could be one column. Those of an error add to each other, so all are read.
func best(candidates []*binding) []*binding {
	if len(candidates) == 0 {
		return nil
	}
	slices.SortStableFunc(candidates, func(a, b *binding) int { return int(a.rank) - int(b.rank) })
	first := candidates[0]
	for _, b := range candidates {
		if first.rank == mappedName && (b.rank == canonicalName || b.rank == usualName) {
			first.displaced = append(first.displaced, b)
		}
	}
	if first.column == colError {
		return slices.DeleteFunc(candidates, func(b *binding) bool { return first.rank == mappedName && b.rank != mappedName })
	}
	for _, b := range candidates[1:] {
		if b.rank == first.rank && first.column != colMoment && first.column.fills() == nil {
			first.rivals = append(first.rivals, b.field.Path)
		}
	}
	return candidates[:1]
}

// dropMisnamed unbinds the fields whose values show that their names mean something else. A count of retries numbers
// no attempt where each request has one row.
func (l *layout) dropMisnamed(rows int) {
	ids, timed := l.data(colRequestID).Texts, l.count(colE2E, colEnded) > 0
	if b := l.of(colIntended); b != nil && b.rank == looseName && !l.timesFromArrival(rows) {
		l.bindings = slices.DeleteFunc(l.bindings, func(other *binding) bool { return other == b })
	}
	l.bindings = slices.DeleteFunc(l.bindings, func(b *binding) bool {
		// A loose name is no reason to stop the audit with a question, unless it is the latency.
		unsure := b.rank == looseName && b.column != colE2E && (len(b.rivals) > 0 || b.basis == doubtfulUnit) && timed
		return unsure || b.isSetting() || b.column == colAttempt && b.rank == vagueName && !triedAgain(ids, b.data.Counts, rows)
	})
}

// timesFromArrival reports whether the file's own latency runs from a request's arrival, which is before its start.
// That arrival is when it was due. Otherwise it may be when a server or an answer saw it.
func (l *layout) timesFromArrival(rows int) bool {
	const rounding = trace.Second / 500
	arrivals, starts := l.data(colIntended).Times, l.data(colDispatched).Times
	ends, spans := l.data(colEnded).Times, l.data(colE2E).Times
	return mostRows(rows, func(i int) (holds, counts bool) {
		arrival, start, end, span := arrivals.At(i), starts.At(i), ends.At(i), spans.At(i)
		gap := end - arrival - span
		return arrival <= start && max(gap, -gap) <= rounding, arrival.Known() && start.Known() && end.Known() && span.Known()
	})
}

// isSetting reports whether a flag that is never off describes the run, as "timeout": 1 and "warmup": true do.
func (b *binding) isSetting() bool {
	words := source.NameWords(b.field.Path)
	named := slices.Contains(words, "timeout") && !slices.Contains(words, "is")
	numeric := allOf(b.field.Sample, func(s string) bool { return strings.HasPrefix(s, "1") })
	if b.column != colWarmup && (b.column != colTimedOut || !named || !numeric) {
		return false
	}
	return !slices.Contains(b.data.Flags, trace.False) && !slices.Contains(b.data.Flags, trace.NoFlag)
}

// of returns the binding of a column, or nil.
func (l *layout) of(c *column) *binding {
	for _, b := range l.bindings {
		if b.column == c {
			return b
		}
	}
	return nil
}

// count tells how many of the columns the layout has.
func (l *layout) count(columns ...*column) int {
	n := 0
	for _, c := range columns {
		if l.of(c) != nil {
			n++
		}
	}
	return n
}

// data returns what was read for a column, which is empty when the layout lacks it.
func (l *layout) data(c *column) *table.Column {
	if b := l.of(c); b != nil {
		return &b.data
	}
	return &table.Column{}
}

// readsSameFields reports whether reading other would decode just what l does.
func (l *layout) readsSameFields(other *layout) bool {
	return slices.EqualFunc(l.bindings, other.bindings, func(a, b *binding) bool {
		return a.column == b.column && a.field.Path == b.field.Path && len(a.rivals) == len(b.rivals)
	})
}

// mappings lists the fields that were not read under their own name, or not in seconds.
func (l *layout) mappings() []schema.Mapping {
	var list []schema.Mapping
	for _, b := range l.bindings {
		m := schema.Mapping{Column: b.column.name, From: b.field.Path}
		switch {
		case b.column == colMoment, l.saysNothing(b):
			continue
		case b.column.fills() != nil:
			m.Column = b.column.fills().name
		case b.column == colOutcome && holdsOnlyStatuses(b.data.Words):
			m.Column = colStatus.name
		case b.column.timed() && b.basis != selfEvident:
			m.Unit = unitName(b.unit)
		}
		if m.From != m.Column || m.Unit != "" && m.Unit != "s" || len(b.values) > 0 {
			list = append(list, m)
		}
	}
	return list
}

// saysNothing reports whether a field that was bound by its name gave its column no value. An empty error is one.
func (l *layout) saysNothing(b *binding) bool {
	if marksFailure(b.column) {
		return l.hasOnlyFlags() && !l.flagsFailures()
	}
	return b.rank != mappedName && b.column != colError && !b.data.Present()
}

func holdsOnlyStatuses(words []uint8) bool {
	return words != nil && !slices.ContainsFunc(words, func(w uint8) bool { return w != 0 && ending(w) < unanswered })
}

// missingField explains a mapping that names no field.
func missingField(c *column, from string, fields []table.Field) error {
	var names []string // each field's path, and then its last part
	for _, f := range fields {
		names = append(names, f.Path, f.Path[strings.LastIndexByte(f.Path, '.')+1:])
	}
	mend := "It has " + fieldList(fields) + "."
	if name, near := words.Nearest(from, names); near {
		mend = fmt.Sprintf("Did you mean %q?", fields[slices.Index(names, name)/2].Path)
	}
	if !utf8.ValidString(strings.Join(names, " ")) {
		mend = "In its header, " + utf8text.ErrEncoding.Error()
	}
	return fmt.Errorf("the config maps %s from %q, but the file has no such field. %s", c.name, from, mend)
}

// fieldList names the first fields. The header of a CSV that has none is a row of data, so long names are left out.
func fieldList(fields []table.Field) string {
	const most = 12
	names := map[string]bool{}
	for _, f := range fields {
		if len(names) < most && len(f.Path) <= source.LongestWord && redact.IsName(f.Path) {
			names[strconv.Quote(f.Path)] = true
		}
	}
	list := strings.Join(slices.Sorted(maps.Keys(names)), ", ")
	switch others := len(fields) - len(names); {
	case len(names) == 0:
		return "no named field"
	case others > 0:
		return fmt.Sprintf("%s and %d more", list, others)
	}
	return list
}
