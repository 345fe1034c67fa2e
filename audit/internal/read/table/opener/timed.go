package opener

import (
	"cmp"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// timedTable reads the times of a table together. Only all of them show the order of day and month, a missing
// zone, or digits that were lost.
type timedTable struct{ table.Table }

// timeColumn is a decoded column of times, with how they were written.
type timeColumn struct {
	path    string
	times   trace.Times
	unit    trace.Nanos
	written table.Spelling
}

// Read implements Table.
func (t timedTable) Read(wants []table.Want) (*table.Rows, error) {
	wants = slices.Clone(wants)
	for i := range wants {
		wants[i].Times = &table.TimeReader{Order: table.DayFirst}
	}
	rows, err := t.Table.Read(wants)
	if err == nil && settleSpellings(wants) {
		rows, err = t.Table.Read(wants)
	}
	if err != nil {
		return nil, err
	}
	var columns []timeColumn
	for i, want := range wants {
		if want.Kind == table.Time && rows.Columns[i].Times != nil {
			columns = append(columns, timeColumn{want.Path, rows.Columns[i].Times, want.Unit, want.Times.Spellings()})
		}
	}
	return rows, cmp.Or(t.checkZones(columns), t.checkRounding(columns), t.checkSerials(columns), t.checkIDs(wants))
}

// settleSpellings reports whether the table must be read again, to put the month first or to find the row of a time
// that can't be read.
func settleSpellings(wants []table.Want) (again bool) {
	var all table.Spelling
	for _, want := range wants {
		all |= want.Times.Spellings()
	}
	for _, want := range wants {
		r := want.Times
		switch {
		case all.Has(table.DayFirst):
			r.Refused = table.MonthFirst
		case all.Has(table.MonthFirst):
			r.Order = table.MonthFirst
		default:
			r.Refused = table.EitherFirst
		}
		seen := r.Spellings()
		if seen.Has(table.Zoned) {
			r.Refused |= table.Zoneless
		}
		again = again || seen.Has(r.Refused) || seen.Has(table.EitherFirst) && r.Order == table.MonthFirst
	}
	return again
}

// checkZones takes times with no zone for UTC only where the times beside them bear that out.
func (t timedTable) checkZones(columns []timeColumn) error {
	for _, local := range columns {
		if !local.written.Has(table.Zoneless) {
			continue
		}
		for _, fixed := range columns {
			if fixed.written.Has(table.Zoneless) {
				continue
			}
			if row, apart := zonesApart(local.times, fixed.times); apart {
				return t.Place(row).Errorf("%q has no time zone and %q is on a clock that has one, so the time between them is unknown", local.path, fixed.path).
					Mendf(table.AddZones)
			}
		}
	}
	return nil
}

// zonesApart reports whether every row has its two times about as far apart as a zone can put them, and gives the
// first such row. No zone in use is under an hour from UTC, but a request's own length can make up part of that.
func zonesApart(local, fixed trace.Times) (first int, apart bool) {
	for i := range local {
		if !isUnixTime(local[i]) || !isUnixTime(fixed[i]) {
			continue
		}
		if max(local[i]-fixed[i], fixed[i]-local[i]) < 15*table.Minute {
			return 0, false
		}
		if !apart {
			first, apart = i, true
		}
	}
	return first, apart
}

// isUnixTime is true from the year 2001 on.
func isUnixTime(t trace.Nanos) bool { return t.Known() && t >= 1e9*trace.Second }

// checkRounding refuses times that were rounded until requests fall together. Plain numbers can be a true burst at a
// round time, so they count only when there are many, and no finer time stands beside them.
func (t timedTable) checkRounding(columns []timeColumn) error {
	const many = 10
	coarse := slices.DeleteFunc(slices.Clone(columns), func(c timeColumn) bool { return !c.isCoarse() })
	if len(coarse) < len(columns) || len(coarse) > 0 && len(coarse[0].times) < many {
		coarse = slices.DeleteFunc(coarse, func(c timeColumn) bool { return !c.written.Has(table.Shortened) })
	}
	distinct, count := map[trace.Nanos]bool{}, 0
	for _, c := range coarse {
		for _, at := range c.times {
			if isUnixTime(at) {
				distinct[at] = true
				count++
			}
		}
	}
	if count == 0 || 3*len(distinct) > 2*count {
		return nil
	}
	return t.Place(slices.IndexFunc(coarse[0].times, isUnixTime)).Errorf("%s: the times are rounded to a minute or more, as when a spreadsheet or a 32-bit float drops their last digits", coarse[0].path).
		Mendf(table.AskForOriginal)
}

// isCoarse reports whether the column has only Unix times in whole minutes, hundreds of seconds, or 32-bit floats.
func (c timeColumn) isCoarse() bool {
	fine := func(t trace.Nanos) bool {
		return t > 0 && (!isUnixTime(t) || t%table.Minute != 0 && t%(100*trace.Second) != 0 && !fitsFloat32(t, c.unit))
	}
	if c.written.Has(table.WithSeconds) || slices.ContainsFunc(c.times, fine) || !slices.ContainsFunc(c.times, isUnixTime) {
		return false
	}
	// Rounding leaves six digits, so a plain 1700000000 is an origin that somebody chose.
	return c.written.Has(table.Shortened) || !slices.ContainsFunc(c.times, func(t trace.Nanos) bool { return isUnixTime(t) && t%(1e8*trace.Second) == 0 })
}

// fitsFloat32 reports whether a time is one of the few that a 32-bit float can hold, as it still is once widened.
func fitsFloat32(t, unit trace.Nanos) bool {
	return unit > 0 && t%unit == 0 && trace.Nanos(float32(t/unit)) == t/unit
}

// checkSerials refuses the days since 1900 in which a spreadsheet keeps dates. As seconds, they would put a whole
// run, its ends included, within a twentieth of a second.
func (t timedTable) checkSerials(columns []timeColumn) error {
	const earliest, latest, longest, many = 43000, 50000, 0.05, 10 // The days are those of 2017 to 2036.
	least, most := float64(latest), float64(earliest)
	distinct := map[trace.Nanos]bool{}
	for _, c := range columns {
		for _, at := range c.times {
			if !at.Known() {
				continue
			}
			days := float64(at) / float64(c.unit)
			least, most = min(least, days), max(most, days)
			if least < earliest || most > latest || most-least > longest {
				return nil
			}
			distinct[at] = true
		}
	}
	if len(distinct) < many {
		return nil
	}
	return t.Place(0).Errorf("%s: the times look like a spreadsheet's count of days", columns[0].path).
		Mendf("Write them as 2024-01-31T12:00:00.123Z, " +
			"or as seconds from the start of the run.")
}

// checkIDs refuses long numeric ids that a spreadsheet has made alike, since they would count as retries or duplicates.
func (t timedTable) checkIDs(wants []table.Want) error {
	for _, field := range t.Fields() {
		wanted := slices.ContainsFunc(wants, func(w table.Want) bool { return w.Kind == table.Text && w.Path == field.Path })
		rounded := slices.DeleteFunc(slices.Clone(field.Sample), func(text string) bool {
			return !wanted || !table.SpreadsheetExponent.MatchString(text)
		})
		slices.Sort(rounded)
		if count := len(rounded); len(slices.Compact(rounded)) < count {
			return t.Place(0).Errorf("%s: values such as %s have lost their last digits, as when a spreadsheet saves a long number", field.Path, rounded[0]).
				Mendf(table.AskForOriginal)
		}
	}
	return nil
}
