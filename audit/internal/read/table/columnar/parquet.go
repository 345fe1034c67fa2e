package columnar

import (
	"cmp"
	"errors"
	"io"
	"sync"

	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
)

// ParquetTable is exported for its count of Rows, which is known before it is read.
type ParquetTable struct {
	binaryFile
	jobs    int
	columns []parquetColumn // one for each leaf
	groups  []parquetGroup
}

type parquetGroup struct {
	firstRow, rows int
	chunks         []parquetChunk
}

// OpenParquet opens a Parquet file. Reading it takes up to jobs cores.
func OpenParquet(f *store.File, jobs int) (table.Table, error) {
	t := &ParquetTable{binaryFile: binaryFile{file: f, format: "Parquet"}, jobs: max(jobs, 1)}
	return t, t.open(t.load, t.sample)
}

func (t *ParquetTable) load(file *io.SectionReader) error {
	footer, err := readParquetFooter(file)
	if err != nil {
		return err
	}
	t.columns, err = parquetColumns(footer)
	if err != nil {
		return err
	}
	for _, c := range t.columns {
		t.leaves = append(t.leaves, c.typedLeaf)
	}
	for _, g := range footer.RowGroups {
		if len(g.Columns) != len(t.columns) {
			return errMalformed
		}
		if g.NumRows > 0 {
			t.groups = append(t.groups, parquetGroup{t.Rows, int(g.NumRows), g.Columns})
		}
		if err := t.addRows(g.NumRows); err != nil {
			return err
		}
	}
	// Early releases of the Rust writer leave the total at 0.
	if footer.NumRows != 0 && footer.NumRows != int64(t.Rows) {
		return errors.New("its row groups don't add up to its row count")
	}
	return nil
}

// sample passes over what it can't read: Read reports that, if the field is wanted.
func (t *ParquetTable) sample(fields []table.Field) {
	_ = t.with(func(file *io.SectionReader) error {
		reader := chunkReader{file: file, mostRows: t.file.Rows()}
		for i, leaf := range t.leaves {
			if leaf.hasValues() {
				_ = t.readGroups(&reader, i, t.groups, sampler(&fields[i]))
			}
		}
		return nil
	})
}

func (t *ParquetTable) readGroups(reader *chunkReader, leaf int, groups []parquetGroup, fill filler) error {
	return guarded(func() error {
		for _, g := range groups {
			if err := reader.read(&t.columns[leaf], &g.chunks[leaf], g.firstRow, g.rows, fill); err != nil {
				return err
			}
		}
		return nil
	})
}

// parquetTask is the part of a Read that one goroutine does at a time.
type parquetTask struct {
	want   int
	groups []parquetGroup
}

// Read implements Table.
func (t *ParquetTable) Read(wants []table.Want) (*table.Rows, error) {
	rows, leaves, err := t.plan(wants)
	if err != nil {
		return nil, err
	}
	tasks := t.tasks(wants, leaves)
	queue, errs := make(chan int, len(tasks)), make([]error, len(tasks))
	for i := range tasks {
		queue <- i
	}
	close(queue)
	err = t.with(func(file *io.SectionReader) error {
		var workers sync.WaitGroup
		for range min(t.jobs, len(tasks)) {
			workers.Go(func() {
				reader := chunkReader{file: file, mostRows: t.file.Rows()}
				for i := range queue {
					task := tasks[i]
					want, leaf := wants[task.want], leaves[task.want]
					fill := newFiller(&rows.Columns[task.want], t.leaves[leaf].valueType, want, t.file.Values())
					errs[i] = t.explain(want.Path, t.readGroups(&reader, leaf, task.groups, fill))
				}
			})
		}
		workers.Wait()
		// All tasks have run, so which error is told doesn't depend on their timing.
		return cmp.Or(errs...)
	})
	return finished(rows, err)
}

// tasks lists the columns that can't be split first, since they take longest, then the others by row group.
func (t *ParquetTable) tasks(wants []table.Want, leaves []int) (tasks []parquetTask) {
	for i, want := range wants {
		if leaves[i] >= 0 && fillsInOrder(want.Kind) {
			tasks = append(tasks, parquetTask{want: i, groups: t.groups})
		}
	}
	for g := range t.groups {
		for i, want := range wants {
			if leaves[i] >= 0 && !fillsInOrder(want.Kind) {
				tasks = append(tasks, parquetTask{want: i, groups: t.groups[g : g+1]})
			}
		}
	}
	return tasks
}
