package find

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/lazy"
	"github.com/traceaudit/traceaudit/audit/internal/source"
	"github.com/traceaudit/traceaudit/audit/internal/store"
	"github.com/traceaudit/traceaudit/audit/internal/table"
)

// Nothing in a Parquet file says that it is part of a larger table, so parts are known by their writers' names.
var (
	// partName is how Spark, Dask and pyarrow name a part.
	partName = lazy.Regexp(`^(part[-_.]\d|[0-9a-f]{32}(-\d+)?\.)`)
	// countedName is how DuckDB and Polars do. A person might too, but would not count from 0.
	countedName = lazy.Regexp(`^(data_)?\d+\.`)
	firstName   = lazy.Regexp(`^(data_)?0+\.`)
	// runKey matches the keys by which the folders of a sweep or a comparison are named, and not the parts of one run.
	runKey = lazy.Regexp(`(^|[_.-])(run|rate|qps|rps|load|concurrency|users|batch|model|vendor|provider|system|engine|` +
		`backend|gpu|benchmark|experiment|trial|repeat|seed|config|scenario|workload|test|isl|osl|tp)s?($|[_.-])`)
)

// isPartition reports whether a folder holds some of the rows of the run above it.
func isPartition(dir string) bool {
	key, _, ok := table.PartitionOf(path.Base(dir))
	return ok && (source.IsColumn(key) || !runKey().MatchString(strings.ToLower(key)))
}

// setPartsAside moves the parts of a dataset out of the folder's files, and drops its writer's bookkeeping, such as
// _SUCCESS and _metadata.
func (d *folder) setPartsAside() {
	base := func(name string) string { return strings.ToLower(path.Base(name)) }
	key, _, _ := table.PartitionOf(path.Base(d.dir))
	partition := isPartition(d.dir)
	counted := partition || slices.ContainsFunc(d.files, func(name string) bool { return firstName().MatchString(base(name)) })
	var parts, others []string
	for _, name := range d.files {
		switch file := base(name); {
		case file == "_success" || file == "_metadata" || file == "_common_metadata":
		case path.Ext(file) == ".parquet" && (partName().MatchString(file) || counted && countedName().MatchString(file) || partition && source.IsColumn(key)):
			parts = append(parts, name)
		default:
			others = append(others, name)
		}
	}
	// A lone part among other files is a file like them.
	if len(parts) == 1 && len(others) > 0 && !partition {
		parts, others = nil, append(others, parts[0])
	}
	d.parts, d.files = parts, others
}

// allParts lists the parts in the folder and in its partitions.
func (d *folder) allParts() []string {
	parts := slices.Clone(d.parts)
	for _, sub := range d.folders {
		if isPartition(sub) {
			parts = append(parts, d.tree.folder(sub).allParts()...)
		}
	}
	return parts
}

// dataset returns the folder as one file, and false when it has no parts.
func (d *folder) dataset() (located, bool) {
	t := d.tree
	whole := located{
		File: store.Refused(t.pathOf(d.dir), "only a trace can be a folder of part files. Give one file."),
		id:   t.identity(d.dir), tree: t, name: d.dir,
	}
	for _, name := range d.allParts() {
		part, err := t.locate(name)
		if err != nil {
			part.File = store.Refused(t.pathOf(name), "this part can't be opened. Copy it again.")
		}
		whole.parts = append(whole.parts, part)
	}
	return whole, whole.parts != nil
}

// stored returns the files that hold the content: the parts of a dataset, or else the file itself.
func (l located) stored() []located {
	if l.parts != nil {
		return l.parts
	}
	return []located{l}
}

// largest returns the part that is likeliest to show what a dataset holds, since writers leave empty ones.
func (l located) largest() *store.File {
	return slices.MaxFunc(l.stored(), func(a, b located) int { return cmp.Compare(a.Size(), b.Size()) }).File
}

// datasetConfig finds the config of a dataset that has none in its own folder: beside that folder, as for a file.
func datasetConfig(e *entry) loaded {
	if e.name != "." {
		return e.tree.folder(path.Dir(e.name)).configFor([]*entry{e})
	}
	if e.tree.above == nil {
		return loaded{}
	}
	above, name := e.tree.above()
	outside := *e
	outside.name = name
	return above.folder(".").configFor([]*entry{&outside})
}
