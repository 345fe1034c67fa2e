package find

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/audit/internal/source"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// declare merges the declarations about a run. Later wins: the tool's own files, run.command, the config, --set.
func (u *Unit) declare(e *trace.Evidence, recorded schema.Config) {
	recordedIn := u.declaringFile()
	recorded.Origins = originsOf(recorded, schema.Location{Path: recordedIn})
	owner, explicit := u.configs.merged(), u.layers().merged()
	command := readCommand(e, explicit)
	if e.Habits.HidesReplay && cmp.Or(owner.Arrival.Mode, command.Arrival.Mode) == schema.Schedule {
		recorded.Arrival.Mode = schema.Schedule
		e.Notes = append(e.Notes, recordedIn+" records a replay of given times just as it does an unlimited rate, "+
			"so only the config says that this run was one.")
	}

	e.Conflicts = slices.Concat(conflicts(owner, recorded, recordedIn), conflicts(standing(command, explicit), recorded, recordedIn))
	e.Config = recorded.Overlay(command).Overlay(owner)
	if u.settings != nil {
		e.Config = e.Config.Overlay(u.settings.Config)
	}
	if replaced := replacedFigures(recorded.Reported, e.Config.Reported); len(replaced) > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("The config's figures were audited in place of different ones in %s: %s.",
			recordedIn, strings.Join(replaced, "; ")))
	}
	redact.Config(&e.Config)
}

// readCommand returns what a pasted run.command declares. A command that a tool recorded itself is that tool's to
// read. It needs the text as it was written: redaction takes the values of some flags.
func readCommand(e *trace.Evidence, explicit schema.Config) schema.Config {
	if explicit.Run.Command == "" {
		return schema.Config{}
	}
	command, known := source.ReadCommand(explicit.Run.Command)
	if !known {
		e.Notes = append(e.Notes, "run.command calls no benchmark tool that is known, so no load was read from it.")
		return schema.Config{}
	}
	command.Origins = originsOf(command, explicit.Origins["run.command"])
	return command
}

// standing returns the command's load less the keys that are declared outright.
func standing(command, explicit schema.Config) schema.Config {
	a, over := &command.Arrival, explicit.Arrival
	if over.Mode != "" {
		a.Mode = ""
	}
	if over.Pattern != "" || over.CV.IsKnown() {
		a.Pattern, a.CV = "", schema.Optional[float64]{}
	}
	a.Rate = unless(a.Rate, over.Rate)
	a.Concurrency = unless(a.Concurrency, over.Concurrency)
	a.Requests = unless(a.Requests, over.Requests)
	command.Window.Duration = unless(command.Window.Duration, explicit.Window.Duration)
	return command
}

func unless[T comparable](value, over schema.Optional[T]) schema.Optional[T] {
	if over.IsKnown() {
		return schema.Optional[T]{}
	}
	return value
}

// declaringFile is the tool's file that holds its settings and figures.
func (u *Unit) declaringFile() string {
	for _, e := range slices.Backward(u.files) {
		if e.role == schema.SummaryFile || e.format != u.files[0].format {
			return e.Path
		}
	}
	return u.path
}

// originsOf gives every key of a tool's declaration one place, unless the tool has placed it more exactly.
func originsOf(config schema.Config, at schema.Location) map[string]schema.Location {
	origins := map[string]schema.Location{}
	var place func(prefix string, value json.RawMessage)
	place = func(prefix string, value json.RawMessage) {
		var members map[string]json.RawMessage
		if json.Unmarshal(value, &members) != nil {
			return // a leaf
		}
		for key, member := range members {
			if string(member) != "null" {
				origins[prefix+key] = at
				place(prefix+key+".", member)
			}
		}
	}
	if data, err := json.Marshal(config); err == nil {
		place("", data)
	}
	maps.Copy(origins, config.Origins)
	return origins
}

// rounding is how far two declarations of one number may differ, as 3.33/s and 200/min do.
const rounding = 0.01

func differ[T ~float64](a, b schema.Optional[T]) bool {
	x, y := float64(a.Or(0)), float64(b.Or(0))
	return a.IsKnown() && b.IsKnown() && math.Abs(x-y) > rounding*max(x, y)
}

func short[T ~float64](v T) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v), 'g', 6, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// conflicts lists the load settings that the owner's config and the tool's files both give, differently.
func conflicts(owner, tool schema.Config, path string) []trace.Conflict {
	var all []trace.Conflict
	add := func(conflicting bool, key, declared, recorded string) {
		if conflicting {
			all = append(all, trace.Conflict{Key: key, Declared: declared, Recorded: recorded, RecordedIn: path})
		}
	}
	count := func(key string, a, b schema.Optional[int]) {
		add(a.IsKnown() && b.IsKnown() && a != b, key, strconv.Itoa(a.Or(0)), strconv.Itoa(b.Or(0)))
	}
	a, b := owner.Arrival, tool.Arrival
	add(a.Mode != "" && b.Mode != "" && a.Mode != b.Mode, "arrival.mode", string(a.Mode), string(b.Mode))
	add(differ(a.Rate, b.Rate), "arrival.rate", short(a.Rate.Or(0))+"/s", short(b.Rate.Or(0))+"/s")

	// A gamma pattern with a CV of 1 is Poisson, so patterns are compared by their CV where both have one.
	cvA, cvB := cvOf(a), cvOf(b)
	if a.Pattern != "" && b.Pattern != "" && a.Pattern != b.Pattern {
		add(differ(cvA, cvB) || !cvA.IsKnown() || !cvB.IsKnown(), "arrival.pattern", string(a.Pattern), string(b.Pattern))
	} else {
		add(differ(cvA, cvB), "arrival.cv", short(cvA.Or(0)), short(cvB.Or(0)))
	}
	count("arrival.concurrency", a.Concurrency, b.Concurrency)
	count("arrival.requests", a.Requests, b.Requests)
	long, other := owner.Window.Duration, tool.Window.Duration
	add(differ(long, other), "window.duration", short(long.Or(0))+" s", short(other.Or(0))+" s")
	return all
}

func cvOf(a schema.Arrival) schema.Optional[float64] {
	switch a.Pattern {
	case schema.Constant:
		return a.CV.Else(schema.Known(0.0))
	case schema.Poisson:
		return a.CV.Else(schema.Known(1.0))
	case schema.Gamma:
	}
	return a.CV
}

// figuresOf lists the reported figures by their keys. Latencies are in seconds.
func figuresOf(r schema.Reported) map[string]schema.Stated {
	all := map[string]schema.Stated{}
	for key, figure := range map[string]schema.Optional[schema.Stated]{
		"throughput": r.Throughput, "goodput": r.Goodput, "output_throughput": r.OutputThroughput,
		"capacity": r.Capacity, "error_rate": r.ErrorRate,
	} {
		if v, ok := figure.Get(); ok {
			all[key] = v
		}
	}
	for timing, figures := range map[string]map[string]schema.Stated{"e2e": r.E2E, "ttft": r.TTFT, "tpot": r.TPOT, "itl": r.ITL} {
		for statistic, v := range figures {
			all[timing+"."+statistic] = v
		}
	}
	c := r.Counts
	for key, count := range map[string]schema.Optional[int]{
		"intended": c.Intended, "undispatched": c.Undispatched, "dispatched": c.Dispatched, "success": c.Success,
		"rejected": c.Rejected, "failed": c.Failed, "timeout": c.Timeout, "cancelled": c.Cancelled,
		"unfinished": c.Unfinished, "retries": c.Retries, "warmup": c.Warmup,
	} {
		if n, ok := count.Get(); ok {
			all["counts."+key] = schema.Stated{Value: float64(n)}
		}
	}
	return all
}

func hasFigures(config schema.Config) bool { return len(figuresOf(config.Reported)) > 0 }

// replacedFigures describes the tool's figures that gave way to others which aren't just their rounding.
func replacedFigures(tool, merged schema.Reported) []string {
	var replaced []string
	theirs, audited := figuresOf(tool), figuresOf(merged)
	for _, key := range slices.Sorted(maps.Keys(theirs)) {
		was, now := theirs[key], audited[key]
		if math.Abs(was.Value-now.Value) > max(was.Step, now.Step)/2*(1+1e-9) {
			replaced = append(replaced, fmt.Sprintf("%s is %s there and %s in the config", key, short(was.Value), short(now.Value)))
		}
	}
	return replaced
}
