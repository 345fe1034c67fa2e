// Package store is the first step of reading: it turns a file on disk, a stream or a member of an archive into a
// [File], whose bytes can be read with their compression and byte order mark undone. Evidence comes from strangers,
// so each File carries the [Bounds] within which it may be expanded and parsed.
package store

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"

	"github.com/traceaudit/traceaudit/internal/fault"
)

// Blob is the stored bytes of an opened file.
type Blob interface {
	io.ReaderAt
	io.Closer
}

// File is a file of evidence. It holds nothing open, can be read any number of times, and is safe for concurrent
// use. Every error from it, or from its readers, is a fault.Error.
type File struct {
	// Path is the file as the user would name it.
	Path string

	size int64
	// read gives the stored bytes in order. open gives them in any order, and is nil where that takes unpacking.
	read func() (io.ReadCloser, error)
	open func() (Blob, error)
	hash func() (string, error)
	sum  *runningSum
	// samples is shared with the copies of the file that have other limits.
	samples *samples

	allowance
	expansion *expansion
}

// New describes a file of size stored bytes that open gives access to.
func New(path string, size int64, open func() (Blob, error)) *File {
	f := sequential(path, size, func() (io.ReadCloser, error) {
		blob, err := open()
		if err != nil {
			return nil, unreadable(path, err)
		}
		return readCloser{&placingReader{Reader: io.NewSectionReader(blob, 0, size), path: path}, blob}, nil
	})
	f.open = open
	return f
}

func sequential(path string, size int64, read func() (io.ReadCloser, error)) *File {
	f := &File{Path: path, size: size, read: read, sum: &runningSum{hash: sha256.New()}, expansion: new(expansion), samples: new(samples)}
	f.allowance = allowance{Bounds: Bounds{stored: size}, spent: new(atomic.Int64)}
	f.hash = sync.OnceValues(f.digest)
	return f
}

type readCloser struct {
	io.Reader
	io.Closer
}

// FromBytes describes a file that is held in memory.
func FromBytes(path string, data []byte) *File {
	return Shared(path, bytes.NewReader(data), int64(len(data)))
}

// Open describes a file on disk, under the default limits.
func Open(path string) (*File, error) { return Limits{}.Open(path) }

// Open describes a file on disk. A pipe can be read only once, so it is read at once.
func (l Limits) Open(path string) (*File, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && isAnnexLink(path):
		return nil, annexPointer(path)
	case err != nil:
		return nil, unreadable(path, err)
	case info.Mode()&fs.ModeNamedPipe != 0:
		pipe, err := os.Open(path)
		if err != nil {
			return nil, unreadable(path, err)
		}
		defer pipe.Close()
		return l.FromReader(path, pipe)
	case !info.Mode().IsRegular():
		return nil, fault.In(path).Errorf("this is a folder or a device").Mendf("Name a file.")
	}
	return New(path, info.Size(), func() (Blob, error) { return os.Open(path) }).Within(l), nil
}

// Size returns the number of stored bytes.
func (f *File) Size() int64 { return f.size }

// samples holds what [File.Samples] has taken.
type samples struct {
	once   sync.Once
	values [][]string
}

// Samples returns the first values of each of the file's columns, as the first call took them. A file is opened to
// survey it and again to read it, and a binary table must decode a whole page of each column to show any.
func (f *File) Samples(take func() [][]string) [][]string {
	f.samples.once.Do(func() { f.samples.values = take() })
	return f.samples.values
}

// Stored reads the stored bytes, with nothing undone.
func (f *File) Stored() (io.ReadCloser, error) { return f.read() }

// unreadable leaves alone an error that has its place already.
func unreadable(path string, err error) error {
	if placed, ok := errors.AsType[*fault.Error](err); ok {
		return placed
	}
	err = fault.WithoutPath(err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fault.In(path).Wrap(fault.Reworded(err, "no such file or folder. Check the path."))
	case errors.Is(err, fs.ErrPermission):
		return fault.In(path).Wrap(fault.Reworded(err, "permission denied. Make the file readable."))
	}
	return fault.In(path).Errorf("the file can't be read (%w)", err).Mendf("Check it, or copy it again.")
}
