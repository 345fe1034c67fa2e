package find

import (
	"github.com/traceaudit/traceaudit/audit/internal/source"
)

// Inputs lists the paths of the unit's files.
func (u *Unit) Inputs() []string {
	paths := []string{u.path}
	for _, file := range u.everyFile() {
		paths = append(paths, file.Path)
	}
	return paths
}

// DraftColumns drafts the column mapping of a canonical trace. The draft is empty for a tool's own files.
func (u *Unit) DraftColumns() (source.ColumnDraft, error) {
	if u.err != nil || len(u.files) == 0 || u.files[0].format != &source.Canonical {
		return source.ColumnDraft{}, u.err
	}
	return source.DraftColumns(u.input(u.files[:1], nil))
}
