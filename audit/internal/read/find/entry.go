package find

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/contain"
	"github.com/traceaudit/traceaudit/audit/internal/read/canonical"
	"github.com/traceaudit/traceaudit/audit/internal/read/printed"
	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/table/textfile"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools"
	"github.com/traceaudit/traceaudit/schema"
)

// kind is what the head of a file shows it to be.
type kind uint8

const (
	otherFile  kind = iota
	toolFile        // a benchmark tool wrote it
	configFile      // its name or its keys are those of a config
	policyFile      // a policy in JSON
	reportFile      // one of our reports
	archiveFile
	emptyFile
	unreadableFile
)

// entry is what is remembered of a file once its head has been seen.
type entry struct {
	located
	kind   kind
	format *source.Format
	role   schema.Role
	// shape is set when its folder is searched, and only for an otherFile.
	shape canonical.Shape
	// holds lists the formats of the results that stand in an otherFile.
	holds []*source.Format
	// notText is set for a file that is named as CSV or JSON and holds NUL bytes, as UTF-16 with no mark does.
	notText bool
	// flat is set for a tool's text summary that has lost its line ends. It is an otherFile.
	flat bool
	// err says why an unreadableFile is one.
	err error
}

func recognise(file located) (e *entry) {
	err := contain.Panic(file.Path, func() error {
		e = byHead(file)
		return nil
	})
	if err != nil {
		return &entry{located: file, kind: unreadableFile, err: err}
	}
	return e
}

func byHead(file located) *entry {
	e := &entry{located: file}
	head, err := textfile.Look(file.largest())
	switch {
	case err != nil:
		e.kind, e.err = unreadableFile, err
	case file.parts != nil:
	case store.IsArchive(head.Head) && isWorkbook(file.Path):
	case store.IsArchive(head.Head):
		e.kind = archiveFile
	case isReport(file.File, head):
		e.kind = reportFile
	case isAuditName(file.Path):
		e.kind = configFile
	case head.Empty():
		e.kind = emptyFile
	case head.Container == textfile.JSON && head.HasAny("fail_on", "waivers", "require_tested") && outlineOf(file.File).isPolicy():
		e.kind = policyFile
	default:
		e.notText = head.Container == textfile.Other && slices.Contains(textExtensions, extensionOf(file.Path))
		e.format, e.role = tools.Recognise(head)
		if e.flat = e.role == schema.SummaryFile && head.Container != textfile.JSON && printed.IsFlattened(head.Head); e.flat {
			e.format, e.role = nil, ""
		}
		if e.format != nil {
			e.kind = toolFile
		} else if looksLikeConfig(file.File, head) && !isSummary(file.File) {
			e.kind = configFile
		}
	}
	return e
}

// looksLikeConfig goes by the keys for JSON, which is also how traces are written, and otherwise by the extension.
func looksLikeConfig(file *store.File, head *textfile.Sniff) bool {
	if extension := strings.ToLower(path.Ext(file.Path)); extension != ".json" {
		return slices.Contains(configExtensions, extension)
	}
	if head.HasAny("arrival.mode", "arrival.rate", "window.duration", "reported", "claims.arrival", "follow_up") {
		// A row of a trace can have a field of such a name too.
		return outlineOf(file).mostlyOurs() && canonical.Survey(file, nil) != canonical.Requests
	}
	if !head.HasAny("trace", "summary", "arrival", "columns", "run", "system", "slo", "workload", "cost", "claims") {
		return false
	}
	_, err := parseConfig(file)
	keys := outlineOf(file)
	return err == nil || keys["trace"] != "" && keys.mostlyOurs() && canonical.Survey(file, nil) != canonical.Requests
}

// isSummary tells a script's results from a config, also from one with a mistake in it.
func isSummary(file *store.File) bool {
	return !outlineOf(file).hasAny("trace", "arrival", "reported", "claims", "columns") && tools.Script.Holds(file)
}

func (e *entry) namedAsEvidence() bool {
	name := unpackedName(e.Path)
	onlyPacked := path.Ext(name) == "" && name != lowerBase(e.Path)
	return onlyPacked || slices.Contains(evidenceExtensions, path.Ext(name)) || isAuditName(name) || e.parts != nil
}

// namedAsTable leaves out .json, which most often holds some program's settings.
func (e *entry) namedAsTable() bool {
	extension := extensionOf(e.name)
	return extension != ".json" && slices.Contains(partExtensions, extension) && !mayBeEmpty(e.name)
}

// mayHaveBeenEvidence judges a file that is empty or can't be read: by its name, and by what comes before the damage.
func (e *entry) mayHaveBeenEvidence() bool {
	if e.namedAsEvidence() || errors.Is(e.err, contain.ErrBug) {
		return true
	}
	head, _ := e.Head() // The entry has this error already.
	start := recognise(located{File: store.FromBytes(e.Path, head)})
	return start.leadsRun() || start.kind == archiveFile || start.kind == otherFile && canonical.Survey(start.File, nil) == canonical.Requests
}

// leadsRun reports whether a tool's file makes a run without the others.
func (e *entry) leadsRun() bool { return e.role == schema.TraceFile || e.role == schema.SummaryFile }

// asTrace is the entry of a file that is read as a canonical trace.
func (e *entry) asTrace() *entry {
	read := *e
	read.format, read.role = &canonical.Format, schema.TraceFile
	return &read
}
