package find

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/traceaudit/traceaudit/audit/internal/contain"
	"github.com/traceaudit/traceaudit/audit/internal/read/canonical"
	"github.com/traceaudit/traceaudit/audit/internal/read/naming"
	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools"
	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/fault"
	"github.com/traceaudit/traceaudit/schema"
)

// Read reads the unit's runs. Its error has the place of the fault.
func (u *Unit) Read(ctx context.Context) ([]*trace.Evidence, error) {
	if err := cmp.Or(u.err, ctx.Err()); err != nil {
		return nil, err
	}
	// A file keeps its hash, so describing the unit works them out beside the parsing.
	var hashing errgroup.Group
	hashing.Go(func() error { return contain.Panic(u.path, func() error { return u.Describe(io.Discard) }) })
	all, err := u.read()
	if err := cmp.Or(err, hashing.Wait()); err != nil {
		return nil, err
	}
	return all, nil
}

func (u *Unit) read() ([]*trace.Evidence, error) {
	mapping := u.layers().merged().Columns
	runs, err := u.readRuns(mapping)
	if err != nil {
		return nil, err
	}
	shared, err := u.readAttached(mapping)
	if err != nil {
		return nil, err
	}
	followUps, err := canonical.FollowUpsOf(shared.FollowUp, runs)
	if err != nil {
		return nil, fault.In(u.path).Wrap(err)
	}
	if len(runs) > 1 && u.files[0].format == &canonical.Format && hasFigures(u.layers().merged()) {
		return nil, fault.In(u.path).Errorf("the table holds %d runs, such as %q, so the config's reported figures can't be matched to one",
			len(runs), runs[len(runs)-1].Label).
			Mendf("Give each run a file and a config of its own, or remove the key reported.")
	}
	var all []*trace.Evidence
	for i, run := range runs {
		if err := u.admit(run, shared.FollowUp != nil); err != nil {
			return nil, err
		}
		e := shared
		e.FollowUp = followUps[i]
		e.Format = cmp.Or(run.Format, e.Format)
		e.Trace, e.Habits, e.Tally, e.Columns = run.Trace, run.Habits, run.Tally, run.Columns
		e.Line = run.Line
		e.Leftovers = run.Leftovers
		e.Labels, e.MappingConflicts = u.labelled(run.Labels), run.MappingConflicts
		day := run.Day()
		e.Date = source.KnownIf(day != "", day)
		e.Notes = slices.Concat(run.Notes, u.notes(run, mapping))
		own, labels, err := u.narrowedTo(run, runs).withNames()
		if err != nil {
			return nil, err
		}
		if run.ModeImplied && own.statesMode() {
			run.Declared.Arrival.Mode = ""
		}
		if len(labels) > 0 {
			maps.Copy(labels, e.Labels)
			e.Labels = labels
		}
		e.Notes = append(e.Notes, own.unfitNames()...)
		own.declare(&e, run.Declared)
		if len(runs) > 1 && u.files[0].format == &canonical.Format {
			// One config stands beside the whole table, and must not make one model's rows answer for another.
			e.Config.System.Model = cmp.Or(run.Declared.System.Model, e.Config.System.Model)
		}
		e.Name = own.name(e.Config.Run.Name, runs, i)
		own.place(&e)
		e.Retold, e.Incidental = u.Retold() && run.Trace == nil, u.incidental
		if run.Sweep {
			e.Sweep = u.path
		}
		all = append(all, &e)
	}
	return all, nil
}

// admit refuses a run that has too many rows, or no ids by which to match its follow-up.
func (u *Unit) admit(run source.Run, followedUp bool) error {
	if followedUp && (run.Trace == nil || !run.Trace.RequestID.Present()) {
		return fault.In(u.path).Errorf("the run has no rows with a request_id, so the follow-up %s can't be matched to it", u.followUp.Path).
			Mendf("Name the field in the config, as in columns: {request_id: FIELD}, or leave the follow-up out.")
	}
	if run.Trace != nil && u.files[0].parts == nil && run.Trace.Rows > u.files[0].Rows() {
		return u.files[0].TooManyRows(u.path)
	}
	return nil
}

// place gives a run its files, and what their paths and the files that repeat it say of its load.
func (u *Unit) place(e *trace.Evidence) {
	for _, file := range u.everyFile() {
		sum, _ := file.SHA256() // Read reports the error.
		e.Files = append(e.Files, schema.File{Path: file.Path, Role: file.role, SHA256: sum})
	}
	if loan, ok := u.loans[e.Name]; ok {
		loan.settle(e)
	}
	if e.Config.Names == "" {
		proposal := naming.For(u.path)
		e.ProposedNames, e.ProposedMode = proposal.Pattern, proposal.Mode
	}
}

// statesMode reports whether a config, or a command in it, says how requests arrived.
func (u *Unit) statesMode() bool {
	config := u.layers().merged()
	command, _ := tools.ReadCommand(config.Run.Command)
	return cmp.Or(config.Arrival.Mode, command.Arrival.Mode) != ""
}

// narrowedTo returns the unit as one of its runs sees it, without the files that hold only other runs. The run's own
// files come first, so that its name and its findings point at them, unless all the runs share a trace.
func (u *Unit) narrowedTo(run source.Run, runs []source.Run) *Unit {
	if len(run.Own) == 0 {
		return u
	}
	var own []*entry
	for _, file := range run.Own {
		i := slices.IndexFunc(u.files, func(e *entry) bool { return e.File == file })
		if i >= 0 {
			own = append(own, u.files[i])
		}
	}
	shared := slices.DeleteFunc(slices.Clone(u.files), func(e *entry) bool {
		return slices.ContainsFunc(runs, func(other source.Run) bool { return slices.Contains(other.Own, e.File) })
	})
	lead := 0
	if len(shared) > 0 && shared[0].role == schema.TraceFile {
		lead = 1
	}
	narrowed := *u
	narrowed.files = slices.Concat(shared[:lead], own, shared[lead:])
	narrowed.path = narrowed.files[0].Path
	return &narrowed
}

// readRuns reads the main file with its partners, and then a summary that another tool wrote about it.
func (u *Unit) readRuns(mapping map[string]schema.Column) ([]source.Run, error) {
	if len(u.files) == 0 {
		return []source.Run{{}}, nil
	}
	own, foreign := u.files, []*entry(nil)
	if last := len(own) - 1; own[last].format != own[0].format {
		own, foreign = own[:last], own[last:]
	}
	runs, err := u.readGroup(own, mapping)
	if err != nil || foreign == nil {
		return runs, err
	}
	summaries, err := u.readGroup(foreign, nil)
	if err != nil {
		return nil, err
	}
	if len(runs) > 1 || len(summaries) > 1 {
		return nil, fault.In(foreign[0].Path).Errorf("there are several runs, so the summary can't be matched to the trace %s", u.path).
			Mendf("Give one run a file.")
	}
	run, summary := &runs[0], summaries[0]
	run.Declared = run.Declared.Overlay(summary.Declared)
	run.Tally.Duration, run.Tally.DurationImplied = summary.Tally.Duration, summary.Tally.DurationImplied
	run.Tally.DurationStep = summary.Tally.DurationStep
	// How the figures were reached is the summary's habit; what the rows leave out stays the trace's.
	h := summary.Habits
	run.Habits.Percentile, run.Habits.Covers, run.Habits.Slack = h.Percentile, h.Covers, h.Slack
	run.Habits.LumpsFailures, run.Habits.TimesFromSchedule, run.Habits.Unverifiable = h.LumpsFailures, h.TimesFromSchedule, h.Unverifiable
	return runs, nil
}

func (u *Unit) readGroup(files []*entry, mapping map[string]schema.Column) ([]source.Run, error) {
	runs, err := files[0].format.Read(u.input(files, mapping))
	if err == nil && len(runs) == 0 {
		err = fault.In(files[0].Path).Errorf("the file holds no run").Mendf("Ask for the results of a finished benchmark.")
	}
	return runs, err
}

func (u *Unit) input(files []*entry, mapping map[string]schema.Column) source.Input {
	config := u.layers().merged()
	in := source.Input{Columns: mapping, Setup: config.Run, Jobs: u.jobs}
	in.Whole = hasFigures(config) || config.Window != schema.Window{} || config.Arrival.Requests.IsKnown() ||
		len(files) < len(u.files) || u.schedule.File != nil || u.followUp.File != nil
	for _, e := range files {
		for _, file := range e.stored() {
			in.Files = append(in.Files, source.File{File: file.File, Role: e.role})
		}
	}
	return in
}

// readAttached reads what the unit's runs share.
func (u *Unit) readAttached(mapping map[string]schema.Column) (e trace.Evidence, err error) {
	e.Format = canonical.Format.Name
	if len(u.files) > 0 {
		e.Format = u.files[0].format.Name
	}
	if u.followUp.File != nil {
		e.FollowUp, err = canonical.ReadFollowUp(u.followUp.File, mapping, u.jobs)
	}
	if err == nil && u.schedule.File != nil {
		e.Schedule, err = canonical.ReadSchedule(u.schedule.File, u.jobs)
	}
	if len(u.demands) > 0 {
		e.Demands = map[string]trace.Traffic{}
	}
	for _, d := range u.demands {
		if err == nil && e.Demands[d.key].Times == nil {
			e.Demands[d.key], err = canonical.ReadTraffic(d.File, u.jobs)
		}
	}
	return e, err
}

// notes tells of what lay at hand and was not used.
func (u *Unit) notes(run source.Run, mapping map[string]schema.Column) []string {
	var notes []string
	if len(mapping) > 0 && len(u.files) > 0 && !u.Retold() && u.files[0].format != &canonical.Format {
		notes = append(notes, fmt.Sprintf("The config's columns were not used: the file has the layout of %s.", u.files[0].format.Name))
	}
	if len(u.files) > 1 && u.files[1].role == schema.SummaryFile && u.layers().merged().Summary == "" &&
		tools.PairedByChance(u.files[0].format, u.files[0].Path, u.files[1].Path) {
		notes = append(notes, fmt.Sprintf("%s was taken for the summary of this trace, as the only one beside it. "+
			"Their names differ: if they are of different runs, part them.", u.files[1].Path))
	}
	if u.followUp.File == nil && run.Trace != nil && slices.Contains(run.Trace.Outcome, trace.Unfinished) {
		for _, e := range u.nearFollowUps {
			notes = append(notes, fmt.Sprintf("%s looks like a follow-up, and was not used: name it with --follow-up or follow_up.", e.Path))
		}
	}
	return notes
}

// name tells run i from the others of the audit.
func (u *Unit) name(declared string, runs []source.Run, i int) string {
	name := cmp.Or(declared, u.path)
	if u.label != "" && declared == "" {
		name += " with " + u.label
	}
	if u.Retold() && u.files[0].format != u.files[0].holds[0] {
		name += " [" + u.format() + "]"
	}
	if len(runs) == 1 {
		return name
	}
	label := redact.Text(runs[i].Label)
	for j, other := range runs {
		if label == "" || j != i && other.Label == runs[i].Label {
			name = fmt.Sprintf("%s #%d", name, i+1)
			break
		}
	}
	if label == "" {
		return name
	}
	return name + " (" + label + ")"
}

// DraftColumns drafts the column mapping of a canonical trace. The draft is empty for a tool's own files.
func (u *Unit) DraftColumns() (canonical.ColumnDraft, error) {
	if u.err != nil || len(u.files) == 0 || u.files[0].format != &canonical.Format {
		return canonical.ColumnDraft{}, u.err
	}
	return canonical.DraftColumns(u.input(u.files[:1], nil))
}

// Describe writes all that decides what the unit reads as, apart from the options: its files with their hashes and
// parts, and what lies beside them that its notes would mention.
func (u *Unit) Describe(w io.Writer) error {
	if u.err != nil {
		return u.err
	}
	files := map[string]string{}
	for _, file := range u.everyFile() {
		sum, err := file.SHA256()
		if err != nil {
			return err
		}
		files[file.Path] = sum
	}
	var near []string
	for _, e := range u.nearFollowUps {
		near = append(near, e.Path)
	}
	var named []map[string]string
	for _, l := range u.layers() {
		named = append(named, l.match(u.files, u.root))
	}
	_, err := fmt.Fprintf(w, "%q %q %q %t %q %q %q %#v", u.path, u.label, u.format(), u.incidental, files, near, named, u.loans)
	return err
}
