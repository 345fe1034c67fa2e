package find

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/canonical"
	"github.com/traceaudit/traceaudit/audit/internal/read/results"
	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/table/textfile"
	"github.com/traceaudit/traceaudit/internal/fault"
	"github.com/traceaudit/traceaudit/schema"
)

// unitsAt finds what one path of the command line holds.
func (f *finder) unitsAt(ctx context.Context, name string) ([]*Unit, error) {
	if name == "-" {
		return f.fromStdin(ctx)
	}
	if strings.Contains(name, "://") {
		return f.unitsAtURL(ctx, name)
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return f.search(ctx, f.tree(name), ".")
	}
	outer, inner := splitAtFile(filepath.ToSlash(name), isFileOnDisk)
	return f.unitsOf(ctx, f.tree(filepath.Dir(outer)), filepath.Base(outer), inner)
}

// splitAtFile parts a path such as results.zip/run1 after its file. The second part is empty for an ordinary path.
func splitAtFile(name string, isFile func(string) bool) (outer, inner string) {
	for outer = path.Clean(name); outer != path.Dir(outer); outer = path.Dir(outer) {
		if isFile(outer) {
			return outer, inner
		}
		inner = path.Join(path.Base(outer), inner)
	}
	return name, ""
}

// unitsOf finds what a named file holds, or what lies at inner within it.
func (f *finder) unitsOf(ctx context.Context, t *tree, name, inner string) ([]*Unit, error) {
	t.exclude = f.opts.Exclude
	e, d := t.entry(ctx, name), t.folder(path.Dir(name))
	e.lookInForeignConfig()
	switch {
	case e.kind == archiveFile:
		return f.searchArchive(ctx, e, f.configBeside(d, []*entry{e}), cmp.Or(inner, "."))
	case inner != "" && e.err == nil:
		return nil, fault.In(e.Path + "/" + inner).Errorf("no such file or folder").Mendf("Check the path.")
	case e.kind == configFile:
		return f.unitsLedBy(ctx, e, d.config(e.name)), nil
	}
	groups, err := f.groupsWith(ctx, e, f.mappingWith(f.configBeside(d, []*entry{e})))
	var units []*Unit
	for _, group := range groups {
		if e.holds != nil {
			units = append(units, f.namedResults(ctx, d, group))
		} else {
			units = append(units, f.unit(group, f.configBeside(d, group)))
		}
	}
	return units, err
}

func (f *finder) tree(dir string) *tree {
	key := slashed(dir)
	if f.trees[key] == nil {
		f.trees[key] = f.disk.tree(dir)
	}
	return f.trees[key]
}

// groupsWith returns a named file with the files of its tool that belong to it. It has to be evidence.
func (f *finder) groupsWith(ctx context.Context, e *entry, mapping map[string]schema.Column) ([][]*entry, error) {
	if e.kind == toolFile && e.tree != nil {
		if groups := e.tree.folder(path.Dir(e.name)).groupsHolding(ctx, e.name, f.opts.Jobs); len(groups) > 0 {
			return groups, nil
		}
	}
	if e.kind == otherFile {
		e.shape = canonical.Survey(e.largest(), mapping)
		e.lookForResults()
		if e.isFlattened() {
			return nil, fault.In(e.Path).Errorf("no run could be read from this file").Mendf("%s", flattened)
		}
		if e.holds == nil && e.shape != canonical.Requests && results.IsDocument(e.Path) {
			e.holds = []*source.Format{&results.Format} // It says why the file gives no run.
		}
	}
	switch {
	case e.holds != nil:
		return e.asResults(), nil
	case e.kind == otherFile:
		if reason := e.whyNoPrintedRun(); reason != "" {
			return nil, fault.In(e.Path).Errorf("no run could be read from this log").Mendf("%s", reason)
		}
		return [][]*entry{{e.asTrace()}}, nil
	case e.kind == toolFile && e.leadsRun():
		return [][]*entry{{e}}, nil
	}
	return nil, e.fault()
}

// fault says why a file can't lead a run.
func (e *entry) fault() error {
	switch e.kind {
	case unreadableFile:
		return e.err
	case emptyFile:
		return fault.In(e.Path).Errorf("%w", textfile.ErrEmpty).Mendf("Ask for it again.")
	case policyFile, reportFile:
		return fault.In(e.Path).Errorf("this is a traceaudit report or policy, not evidence").Mendf("Name the trace instead.")
	case configFile:
		return fault.In(e.Path).Errorf("this is a config, where a trace or a tool's summary is needed").
			Mendf("Name that file instead.")
	case archiveFile:
		return fault.In(e.Path).Errorf("this is an archive, where one file is needed").Mendf("Unpack it first.")
	case toolFile:
		return fault.In(e.Path).Errorf("this %s file of %s is no run by itself", e.role, e.format.Name).
			Mendf("Put it beside the run's results, and name those.")
	case otherFile:
	}
	return fault.In(e.Path).Errorf("no results were found in this file").
		Mendf("Give its figures in the config, under reported.")
}

func (f *finder) fromStdin(ctx context.Context) ([]*Unit, error) {
	if f.opts.Stdin == nil {
		return nil, fault.In("-").Errorf("there is no standard input").Mendf("Name a file.")
	}
	file, err := f.opts.Limits.FromReader("-", f.opts.Stdin)
	if err != nil {
		return nil, err
	}
	e := recognise(located{File: file, id: "-"})
	e.lookInForeignConfig()
	if e.kind == archiveFile {
		return f.searchArchive(ctx, e, loaded{}, ".")
	}
	groups, err := f.groupsWith(ctx, e, f.mappingWith(loaded{}))
	var units []*Unit
	for _, group := range groups {
		units = append(units, f.unit(group, loaded{}))
	}
	return units, err
}
