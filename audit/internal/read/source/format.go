// Package source is what a tool's reader is written with. docs/architecture.md says how to add one.
//
// A Format (format.go) turns Files (files.go) into Runs (run.go). The rest helps to fill in a run:
//   - rows.go builds its trace, and namedrow.go reads rows from a delimited file;
//   - errorclass.go and status.go tell how a request ended;
//   - figures.go reads the figures that the tool reported, and load.go its settings;
//   - cut.go guards against a file that was cut off within its last value.
package source

import (
	"github.com/traceaudit/traceaudit/audit/internal/read/command"
	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/table/textfile"
	"github.com/traceaudit/traceaudit/schema"
)

// Format is the layout that one tool writes.
type Format struct {
	// Name is the report's format.
	Name string
	// Recognise tells from the head of a file whether it is this tool's, and which part it plays. A trace or a
	// summary makes a run; a log or a settings file only joins one. A file that holds both rows and figures is a trace.
	Recognise func(*textfile.Sniff) (schema.Role, bool)
	// Holds is for a format that no head gives away, such as results printed in a log. It may read the whole file.
	Holds func(*store.File) bool
	// Group splits the tool's files in one folder into those that are read together. When it is nil, their names decide.
	Group func(Files) []Files
	// SideFolders names the subfolders in which the tool repeats the run of the folder above. They hold no runs.
	SideFolders []string
	// LeavesEmpty holds the stems of the files that the tool creates even with nothing to put in them.
	LeavesEmpty []string
	// Read reads one group. Its errors carry their place, from package fault.
	Read func(Input) ([]Run, error)
	// Command reads the tool's command line.
	Command command.Reader
}

// Input is what a Format reads.
type Input struct {
	// Files holds a trace or a summary, or both, and whatever came with them.
	Files
	// Columns is the config's column mapping. A tool with a layout of its own has no use for it.
	Columns map[string]schema.Column
	// Setup is what the owner says of how the tool was run. It holds credentials, so none of its text may be shown.
	Setup schema.Setup
	// Whole means that a config or another file speaks of all the rows as one run, as reported figures do.
	Whole bool
	// Jobs is how many goroutines the reader may keep busy.
	Jobs int
}
