package audit

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/traceaudit/traceaudit/audit/internal/find"
	"github.com/traceaudit/traceaudit/schema"
)

// cache keeps what each unit of files gave by itself, before the policy and the other runs had their say.
// Any number of processes can share one: an entry appears whole or not at all.
type cache struct {
	dir string
	// settings stands for the build and for every option that an entry depends on.
	settings []byte
}

func openCache(opts Options, demands []demand) (*cache, error) {
	// The folder is hidden, so that a cache inside an archive isn't searched for runs.
	c := &cache{dir: filepath.Join(opts.Cache, ".runs")}
	if err := os.MkdirAll(c.dir, 0o777); err != nil {
		return nil, cacheError(opts.Cache, err)
	}
	c.settings = fmt.Appendf(nil, "%s %q %#v %v", build(), opts.Set, opts.Policy.Tolerance, opts.Limits)
	for _, d := range demands {
		c.settings = fmt.Appendf(c.settings, " %#v %#v %#v", d.claim, d.location, d.file)
	}
	return c, nil
}

// build tells this program from others of the same release, such as one built with a changed rule.
func build() string {
	id := Version()
	if info, ok := debug.ReadBuildInfo(); ok {
		id += info.String()
	}
	if path, err := os.Executable(); err == nil {
		if info, err := os.Stat(path); err == nil {
			id += fmt.Sprint(info.Size())
		}
	}
	return id
}

func cacheError(dir string, err error) error {
	if inner, ok := errors.AsType[*os.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: the cache can't be written (%w). Make room there, or name another folder.", dir, err)
}

// entry returns where a unit's result is kept. It reports false for a unit that can't be read.
func (c *cache) entry(unit *find.Unit) (string, bool) {
	sum := sha256.New()
	_, _ = sum.Write(c.settings)
	if unit.Describe(sum) != nil {
		return "", false
	}
	key := hex.EncodeToString(sum.Sum(nil))
	return filepath.Join(c.dir, key[:2], key[2:]), true
}

// load takes a damaged entry for a missing one. An entry is the checksum of its runs, and then the runs as JSON.
func (*cache) load(entry string) (runs []schema.Run, found bool) {
	data, err := os.ReadFile(entry)
	if err != nil || len(data) < sha256.Size {
		return nil, false
	}
	sum := sha256.Sum256(data[sha256.Size:])
	found = bytes.Equal(sum[:], data[:sha256.Size]) && json.Unmarshal(data[sha256.Size:], &runs) == nil
	return runs, found
}

func (c *cache) store(entry string, runs []schema.Run) error {
	data, err := json.Marshal(runs)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(data)
	if err := writeWhole(entry, append(sum[:], data...)); err != nil {
		return cacheError(filepath.Dir(c.dir), err)
	}
	return nil
}

func writeWhole(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temporary := path + "." + rand.Text()
	err := os.WriteFile(temporary, data, 0o666)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}
