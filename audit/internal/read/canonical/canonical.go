// Package canonical reads and writes traces that no tool claims: any table with a row per attempt.
//
// A script's JSON may hold several such tables, at any depth (nested.go), with settings and a summary around them
// (around.go). A layout binds the table's fields to the canonical columns, by the config's mapping and then by their names. What
// names and values leave open, such as a unit, is asked of the user and never guessed. The decoded rows then get their
// outcomes, and are split into runs where a field such as the load tells several apart (split.go), or where the rows
// show that a field of an unknown name does (markers.go).
package canonical

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/fault"
	"github.com/traceaudit/traceaudit/schema"
)

// Format reads any table with a row per attempt. What it can read depends on the config's mapping as well as on
// the file, so Survey takes the place of Recognise.
var Format = source.Format{Name: "canonical", Read: readCanonical}

func readCanonical(in source.Input) ([]source.Run, error) {
	sheets, err := openSheets(in)
	if err != nil {
		return nil, err
	}
	for _, s := range sheets {
		if err := s.refuseOthers(); err != nil {
			return nil, err
		}
		if err := s.readSurroundings(); err != nil {
			return nil, err
		}
		if err := s.read(); err != nil {
			return nil, err
		}
	}
	var runs []source.Run
	for _, s := range sheets {
		if err := s.borrowUnits(sheets); err != nil {
			return nil, err
		}
		own, err := s.readRuns(in)
		if err != nil {
			return nil, err
		}
		for i := range own {
			s.describe(&own[i], len(own) == 1)
		}
		runs = append(runs, own...)
		s.made = len(own)
	}
	labelSheets(sheets, runs)
	return runs, nil
}

// refuseOthers turns away a named file whose rows are plainly no requests.
func (s *sheet) refuseOthers() error {
	if _, ok := arrivalLayoutOf(s.fields); ok && len(s.mapping) == 0 {
		return fault.In(s.path).Errorf("this is a list of arrivals with no outcomes, not the record of a run").
			Mendf("Name it in a config as arrival.schedule.")
	}
	if len(s.mapping) > 0 || s.isCertain() {
		return nil
	}
	if field, ok := s.figureOfRun(); ok {
		return fault.In(s.path).Errorf("%q shows that each row sums up a run, so the rows are no requests", field).
			Mendf("Ask for a row per request, or give a run's figures in a config, under reported.")
	}
	return nil
}

// readRuns makes runs of the decoded rows.
func (s *sheet) readRuns(in source.Input) ([]source.Run, error) {
	f := in.First(schema.TraceFile)
	if len(s.missing) > 0 {
		c := s.missing[0]
		return nil, fault.In(f.Path).Wrap(missingField(c, cmp.Or(in.Columns[c.name].From, c.name), s.fields))
	}
	if s.count(colDispatched, colEnded, colE2E, colTTFT, colOutcome, colStatus, colSucceeded) == 0 {
		return nil, fault.In(f.Path).Errorf("no field is known as a request's time, duration or outcome; it has %s. If it holds a row per request, name "+
			"its fields in audit.yaml beside it, as in columns: {dispatched_at: {from: FIELD, unit: ms}, e2e: {from: "+
			"FIELD, unit: ms}, outcome: FIELD}", fieldList(s.fields))
	}
	if s.rows == 0 {
		return nil, fault.In(f.Path).Errorf("the file has no rows").Mendf("Ask for the whole trace.")
	}
	// A time that was cut down to 0 must be seen before it is taken for a placeholder.
	cut := s.endsTooSoon()
	t, notes, err := s.trace()
	if err != nil {
		return nil, err
	}
	notes = slices.Concat(notes, deriveDispatches(t))
	if s.mayBeCut != "" {
		if cut {
			return nil, s.table.Place(t.Rows-1).Errorf("the file ends within a line, and its last %s is too early for its row, so it seems cut off", s.mayBeCut).
				Mendf("Ask for the whole file, or end the line if it is whole.")
		}
		notes = append(notes, fmt.Sprintf("The file has no final line end. If it was cut off, the last row's %s is wrong.", s.mayBeCut))
	}
	if len(in.Files) > 1 {
		notes = append(notes, fmt.Sprintf("The %d part files were read as one run.", len(in.Files)))
	}
	if len(in.Columns) > 0 && s.mapping == nil {
		notes = append(notes, "The config's columns were not used: the trace was converted already.")
	}
	run := source.Run{Trace: t, Columns: s.mappings(), Notes: notes, MappingConflicts: s.mappingConflicts(t)}
	if err := s.readOrigin(&run); err != nil {
		return nil, err
	}
	return s.runs(run, in.Whole || s.around.figures.Figures > 0)
}

// endsTooSoon reports whether the time that may be cut off is before one that it should follow, as it is once it has
// lost digits. The vendor must not be accused of that.
func (s *sheet) endsTooSoon() bool {
	last := s.rows - 1
	precedes := func(c *column, others ...*column) bool {
		b := s.of(c)
		return b != nil && b.field.Path == s.mayBeCut && b.data.Times.At(last) >= 0 &&
			slices.ContainsFunc(others, func(other *column) bool { return b.data.Times[last] < s.data(other).Times.At(last) })
	}
	return precedes(colEnded, colDispatched, colFirstToken) || precedes(colFirstToken, colDispatched) || precedes(colE2E, colTTFT)
}

// ReadFollowUp reads the later outcomes of a trace's requests. The mapping applies where the file has its fields.
func ReadFollowUp(f *store.File, mapping map[string]schema.Column, jobs int) (*trace.Trace, error) {
	s, err := openSheet(f, mapping, jobs)
	if err != nil {
		return nil, err
	}
	if err := s.read(); err != nil {
		return nil, err
	}
	if !s.data(colRequestID).Texts.Present() {
		return nil, fault.In(f.Path).Errorf("a follow-up needs request_id, to say which requests it settles; it has %s", fieldList(s.fields)).
			Mendf("Name the field in the config, as in columns: {request_id: FIELD}")
	}
	if s.count(colEnded, colE2E, colOutcome, colStatus, colSucceeded, colError, colTimedOut) == 0 {
		return nil, fault.In(f.Path).Errorf("a follow-up needs outcome or ended_at; it has %s", fieldList(s.fields)).
			Mendf("Name the field in the config, as in columns: {outcome: FIELD}")
	}
	t, _, err := s.trace()
	return t, err
}

// read decodes the bound fields: again when a useful one turns up late in the file, or a unit is proven.
func (s *sheet) read() error {
	late, err := s.decode()
	if err != nil {
		return err
	}
	if len(late) > 0 {
		s.fields = withLate(s.fields, late)
		wider := bind(s.fields, s.mapping)
		if !s.readsSameFields(wider) || len(wider.conditionsAmong(s.fields)) > len(s.conditions) {
			s.layout = wider
			if _, err := s.decode(); err != nil {
				return err
			}
		}
	}
	for s.proveUnits() || s.proveByOtherFields() {
		if _, err := s.decode(); err != nil {
			return err
		}
	}
	s.dropMisnamed(s.rows)
	return nil
}

func withLate(fields, late []table.Field) []table.Field {
	early := slices.DeleteFunc(slices.Clone(fields), func(f table.Field) bool {
		return slices.ContainsFunc(late, func(l table.Field) bool { return l.Path == f.Path })
	})
	return append(early, late...)
}

func (s *sheet) decode() (late []table.Field, err error) {
	read := slices.DeleteFunc(slices.Clone(s.bindings), func(b *binding) bool { return b.column == colMoment })
	wants := make([]table.Want, len(read))
	for i, b := range read {
		b.data = table.Column{}
		wants[i], err = b.want()
		if err != nil {
			return nil, fault.In(s.path).Wrap(err)
		}
		if s.wordsAsText && (b.column == colOutcome || b.column == colPhase) {
			wants[i].Kind = table.Text
		}
	}
	s.conditions = s.conditionsAmong(s.fields)
	for _, c := range s.conditions {
		wants = append(wants, c.watch())
	}
	rows, err := s.readWithMarkers(wants)
	if err != nil {
		return nil, err
	}
	for i, b := range read {
		b.data = rows.Columns[i]
		if b.column.kind == table.Flag && len(b.values) > 0 {
			b.data.Flags = wordsAs[trace.Flag](b.data.Words)
		}
	}
	for i, c := range s.conditions {
		if slices.Contains(rows.Columns[len(read)+i].Words, 0) {
			c.varies.Store(true)
		}
	}
	s.rows, s.totals, s.mayBeCut = rows.Count, rows.Totals, rows.MayBeCut
	return rows.Late, nil
}

// readWithMarkers reads the markers beside the wants. No fault of a field with an unknown name may stop the audit.
func (s *sheet) readWithMarkers(wants []table.Want) (*table.Rows, error) {
	markers, all := s.markersAmong(s.fields), slices.Clone(wants)
	for _, m := range markers {
		all = append(all, m.watch())
	}
	s.markers = nil
	rows, err := s.table.Read(all)
	if err != nil && len(markers) > 0 {
		return s.table.Read(wants)
	}
	for i, m := range markers {
		if m.codes = rows.Columns[len(wants)+i].Words; m.varies() {
			s.markers = append(s.markers, m)
		}
		if rows.MayBeCut == m.path {
			rows.MayBeCut = ""
		}
	}
	return rows, err
}

func (b *binding) want() (want table.Want, err error) {
	want = table.Want{Path: b.field.Path, Kind: b.column.kind, Unit: b.unit}
	if len(b.values) > 0 && want.Kind == table.Flag {
		want.Kind = table.Word
	}
	switch {
	case want.Kind == table.Word:
		want.Classify, err = b.classifier()
	case len(b.values) > 0:
		err = errors.New("columns." + b.column.name + " holds no words, so it can't have values. Remove them from the config.")
	}
	return want, err
}

func wordsAs[T ~uint8](words []uint8) []T {
	if !slices.ContainsFunc(words, func(w uint8) bool { return w != 0 }) {
		return nil
	}
	typed := make([]T, len(words))
	for i, w := range words {
		typed[i] = T(w)
	}
	return typed
}

// trace hands the decoded columns over, and returns notes on the values that it didn't take as written.
func (s *sheet) trace() (*trace.Trace, []string, error) {
	if err := s.doubts(s.rows); err != nil {
		return nil, nil, fault.In(s.path).Wrap(err)
	}
	t := &trace.Trace{
		Rows:      s.rows,
		RequestID: s.data(colRequestID).Texts, Attempt: s.data(colAttempt).Counts,
		IntendedAt: s.data(colIntended).Times, DispatchedAt: s.data(colDispatched).Times,
		FirstTokenAt: s.data(colFirstToken).Times, EndedAt: s.data(colEnded).Times,
		TTFT: s.data(colTTFT).Times, E2E: s.data(colE2E).Times, ITL: s.data(colITL).Lists,
		HTTPStatus:  s.data(colStatus).Counts,
		InputTokens: s.data(colInput).Counts, OutputTokens: s.data(colOutput).Counts,
		RequestedOutputTokens: s.data(colRequested).Counts, CachedTokens: s.data(colCached).Counts,
		FinishReason: wordsAs[trace.Finish](s.data(colFinish).Words),
		SessionID:    s.data(colSession).Texts, Phase: wordsAs[trace.Phase](s.data(colPhase).Words),
		QualityOK: s.data(colQuality).Flags, Billed: s.data(colBilled).Flags,
	}
	t.Phase = mark(t.Phase, t.Rows, s.data(colWarmup).Flags, trace.Warmup)
	notes := clearZeroTimes(t)
	timesArePlain := answersFollowSends(t)
	if !timesArePlain {
		notes = append(notes, s.clearNeverTimes(t)...)
	}
	notes = slices.Concat(notes, clearNegativeCounts(t), countAttemptsFromOne(t))
	notes = append(notes, noteOn(s.totals, "Rows of totals or averages at the end of the table were left out (%d in all).")...)
	if err := s.settleOutcomes(t); err != nil {
		return nil, nil, err
	}
	if err := s.refuseEndlessSuccesses(t); err != nil {
		return nil, nil, err
	}
	return t, slices.Concat(notes, s.clearEmptyDurations(t, timesArePlain), preferFineDurations(t), s.flagsAloneNote(), s.momentNote()), nil
}

// deriveDispatches fills in the send times of a trace that gives ends and durations instead. It does so for every
// sent row or for none, since a part of the sends would understate their rate.
func deriveDispatches(t *trace.Trace) []string {
	if t.DispatchedAt != nil || t.EndedAt == nil || t.E2E == nil {
		return nil
	}
	sends := make(trace.Times, t.Rows)
	for i, end := range t.EndedAt {
		switch {
		case t.Outcome[i] == trace.Undispatched:
			sends[i] = trace.NoTime
		case end.Known() && t.E2E[i].Known():
			sends[i] = (end - t.E2E[i]).Bounded()
		default:
			return nil
		}
	}
	t.DispatchedAt = sends
	return []string{"Send times were worked out as each request's end less its duration."}
}
