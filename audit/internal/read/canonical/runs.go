package canonical

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/fault"
	"github.com/traceaudit/traceaudit/schema"
)

// varying returns the conditions that differ between rows.
func (l *layout) varying() []*condition {
	return slices.DeleteFunc(slices.Clone(l.conditions), func(c *condition) bool { return !c.varies.Load() })
}

// runs divides the whole table into the runs that its conditions and markers tell apart. Where something else speaks
// of it as one run, no marker divides it.
func (s *sheet) runs(whole source.Run, spokenFor bool) ([]source.Run, error) {
	varying, groups := s.varying(), [][]int{nil}
	if len(varying) > 0 {
		if err := s.readValues(varying); err != nil {
			return nil, err
		}
		groups = newSplitter(whole.Trace).split(varying)
	}
	var used []*marker
	if !spokenFor {
		groups, used = splitByMarkers(whole.Trace, groups, s.markers)
	}
	runs := make([]source.Run, len(groups))
	for i, rows := range groups {
		run := whole
		if len(groups) > 1 {
			// What a conversion declared was about all of its rows.
			run.Trace, run.Declared, run.Tally = whole.Trace.Select(rows), schema.Config{}, trace.Tally{}
		}
		asked := len(varying)+len(s.markers) == 0
		if id := s.of(colRequestID); id != nil && !asked && s.mayNameSession(id, run.Trace.RequestID, run.Trace.Rows) {
			return nil, fault.In(s.path).Wrap(askAbout([]doubt{sessionDoubt(id)}))
		}
		run.Notes = slices.Concat(whole.Notes, mixedNote(varying, rows), pooledNote(whole.Trace, rows, s.markers))
		runs[i] = s.withLoad(run, rows)
	}
	for _, m := range used {
		varying = append(varying, m.asCondition())
	}
	if len(runs) > 1 {
		labelRuns(runs, groups, varying)
	}
	return runs, nil
}

func (s *sheet) readValues(conditions []*condition) error {
	wants := make([]table.Want, len(conditions))
	for i, c := range conditions {
		wants[i] = table.Want{Path: c.path, Kind: table.Text}
	}
	read, err := s.table.Read(wants)
	if err != nil {
		return err
	}
	for i, c := range conditions {
		c.values = read.Columns[i].Texts
		if c.kind.isLoad() {
			c.values = withoutZeroFractions(c.values)
		}
	}
	return nil
}

// withoutZeroFractions makes one load of 4 and 4.0, which pandas writes once a column has a gap.
func withoutZeroFractions(values trace.Texts) trace.Texts {
	var plain trace.Texts
	for i := range values.Ends {
		plain.Append(bytes.TrimSuffix(values.At(i), []byte(".0")))
	}
	return plain
}

// withLoad declares the load that all the rows of a run name.
func (s *sheet) withLoad(run source.Run, rows []int) source.Run {
	if run.Declared.Arrival.Mode != "" {
		return run
	}
	for _, c := range s.conditions {
		declareLoad(&run.Declared.Arrival, c.kind, c.sharedBy(rows))
	}
	run.ModeImplied = run.Declared.Arrival.Mode != ""
	return run
}

// mixedNote tells of the conditions that still differ within a run.
func mixedNote(varying []*condition, rows []int) []string {
	var names []string
	for _, c := range varying {
		if c.sharedBy(rows) == "" && slices.ContainsFunc(rows, func(i int) bool { return len(c.values.At(i)) > 0 }) {
			names = append(names, strconv.Quote(c.path))
		}
	}
	if names == nil {
		return nil
	}
	return []string{fmt.Sprintf("The rows differ in %s, but not as separate runs do, so they were audited as one run of "+
		"mixed traffic. If they are several runs, %s", strings.Join(names, " and "), howToSplit)}
}

const howToSplit = "number them in a column run_id, or give each a file."

// mayShow reports whether a value can stand in a report. Under an unknown name, even two words may be a prompt.
func (c *condition) mayShow(value string) bool {
	return redact.IsName(value) && (c.kind != ofUnknown || !strings.Contains(value, " ") && redact.Cell(c.path, value) == value)
}

// labelRuns gives each run the values that set it apart.
func labelRuns(runs []source.Run, groups [][]int, varying []*condition) {
	sweep, otherSubject := false, false
	for _, c := range varying {
		values := make([]string, len(groups))
		for i, rows := range groups {
			values[i] = c.sharedBy(rows)
		}
		if !slices.ContainsFunc(values, func(value string) bool { return value != values[0] }) {
			continue
		}
		sweep = sweep || c.kind.isLoad()
		otherSubject = otherSubject || c.kind >= ofModel
		c.label(runs, values)
	}
	for i := range runs {
		runs[i].Sweep = sweep && !otherSubject
	}
}

// label gives each run its value.
func (c *condition) label(runs []source.Run, values []string) {
	hidden := map[string]int{}
	for i, value := range values {
		if value == "" {
			continue
		}
		shown := value
		if !c.mayShow(value) {
			if hidden[value] == 0 {
				hidden[value] = len(hidden) + 1
			}
			shown = "#" + strconv.Itoa(hidden[value])
		} else if c.kind == ofModel {
			runs[i].Declared.System.Model = shown
		}
		addLabel(&runs[i], c.path, shown)
		if c.kind == ofUnknown && stamp.MatchString(value) {
			// It only names the run. As a setting it would part a repeat from the others of its study.
			delete(runs[i].Labels, c.path)
		}
	}
}

// stamp is a hash, a UUID or a date, of which each run has its own.
var stamp = regexp.MustCompile(`(?i)[\da-f]{7}|\d{4}-\d\d-\d\d`)

func addLabel(r *source.Run, name, value string) {
	source.Put(&r.Labels, name, value)
	r.Label = strings.TrimPrefix(r.Label+", "+name+" "+value, ", ")
}

// FollowUpsOf divides a follow-up among the runs of one file, by the ids of their requests. A row that is no run's
// goes to the first, so that it is reported once.
func FollowUpsOf(followUp *trace.Trace, runs []source.Run) ([]*trace.Trace, error) {
	if followUp == nil || len(runs) == 1 {
		return slices.Repeat([]*trace.Trace{followUp}, len(runs)), nil
	}
	const several = -1
	owners := map[string]int{}
	for r, run := range runs {
		for i := 0; run.Trace != nil && i < run.Trace.Rows; i++ {
			id := string(run.Trace.RequestID.At(i))
			if owner, seen := owners[id]; seen && owner != r {
				owners[id] = several
			} else {
				owners[id] = r
			}
		}
	}
	rows := make([][]int, len(runs))
	for i := range followUp.Rows {
		owner := owners[string(followUp.RequestID.At(i))]
		if owner == several {
			return nil, errors.New("several runs have the same request ids, so the follow-up can't be matched to them. " +
				"Give each run a file and a follow-up of its own.")
		}
		rows[owner] = append(rows[owner], i)
	}
	parts := make([]*trace.Trace, len(runs))
	for r := range parts {
		if rows[r] != nil {
			parts[r] = followUp.Select(rows[r])
		}
	}
	return parts, nil
}
