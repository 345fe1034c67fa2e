package find

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/store"
)

// tree is a folder of evidence with all that lies under it. Names within it are those of io/fs. Only onDisk knows
// the operating system, so an archive or a bucket needs just another constructor.
type tree struct {
	fs.FS
	// path is the folder as the user would name it.
	path string
	open func(name string) (*store.File, error)
	// identity is the same for every name of one file, in any tree, and lies under identity(".") unless a link leaves.
	identity func(name string) string

	folders map[string]*folder
}

func onDisk(dir string) *tree {
	return &tree{
		FS:       os.DirFS(dir),
		path:     slashed(dir),
		open:     func(name string) (*store.File, error) { return store.Open(path.Join(slashed(dir), name)) },
		identity: func(name string) string { return realPath(filepath.Join(dir, name)) },
		folders:  map[string]*folder{},
	}
}

func slashed(name string) string { return filepath.ToSlash(filepath.Clean(name)) }

// shown is a path of the command line as a report gives it.
func shown(name string) string {
	if strings.Contains(name, "://") {
		return redact(name)
	}
	return slashed(name)
}

// realPath resolves links as far as the path exists.
func realPath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return filepath.ToSlash(resolved)
	}
	if parent := filepath.Dir(name); parent != name {
		return path.Join(realPath(parent), filepath.Base(name))
	}
	return filepath.ToSlash(name)
}

func (t *tree) pathOf(name string) string { return path.Join(t.path, name) }

// located is a file with its identity and its place.
type located struct {
	*store.File
	id string
	// tree and name say where it lies. They are empty for the standard input.
	tree *tree
	name string
}

func (t *tree) locate(name string) (located, error) {
	file, err := t.open(name)
	return located{file, t.identity(name), t, name}, err
}

// follow opens a path that a config in dir gives. Somebody else wrote that config, so it must stay in the tree.
func (t *tree) follow(dir, target string) (located, error) {
	target = strings.ReplaceAll(target, `\`, "/")
	name := path.Join(dir, target)
	var fault string
	switch root := strings.TrimSuffix(t.identity("."), "/") + "/"; {
	case strings.Contains(target, "://"):
		fault = "is a URL"
	case path.IsAbs(target) || len(target) > 1 && target[1] == ':':
		fault = "is absolute"
	case !fs.ValidPath(name):
		fault = "leaves the evidence's folder"
	case !strings.HasPrefix(t.identity(name)+"/", root):
		fault = "leaves the evidence's folder by a link"
	default:
		if info, err := fs.Stat(t, name); err == nil && !info.Mode().IsRegular() {
			return located{}, fmt.Errorf("%s is not a file. Name the file itself.", t.pathOf(name))
		}
		return t.locate(name)
	}
	return located{}, fmt.Errorf("the path %s. A config that comes with the evidence can name only files under %s/: "+
		"audit a folder that holds both, or give the config with --config.", fault, t.path)
}

// list returns the names of a folder's files, and of its folders that aren't hidden. A link to a folder is not
// followed, since it can form a cycle.
func (t *tree) list(dir string) (files, folders []string, err error) {
	entries, err := fs.ReadDir(t, dir)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: the folder can't be listed: %w", t.pathOf(dir), unwrapPath(err))
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX":
		case entry.IsDir():
			folders = append(folders, name)
		case entry.Type().IsRegular():
			files = append(files, name)
		default:
			if info, err := fs.Stat(t, name); err == nil && info.Mode().IsRegular() {
				files = append(files, name)
			}
		}
	}
	return files, folders, nil
}

func unwrapPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
