package source

import (
	"path"
	"slices"
	"strings"
)

// MayBeEmpty reports whether a file's name is that of one which a sound run can leave empty: a tool's own, or a
// harness's list of errors.
func MayBeEmpty(file string) bool {
	stem := Stem(file)
	return slices.ContainsFunc(nameWords(stem), func(word string) bool { return slices.Contains(sideWords, word) }) ||
		slices.ContainsFunc(Formats, func(f *Format) bool {
			return slices.ContainsFunc(f.LeavesEmpty, func(name string) bool { return strings.Contains(stem, name) })
		})
}

// NamedAsRun reports whether a file's name says that it holds the rows or the results of a run.
func NamedAsRun(file string) bool {
	return slices.ContainsFunc(nameWords(Stem(file)), func(word string) bool {
		return slices.Contains(runWords, strings.TrimRight(word, "0123456789"))
	})
}

var (
	sideWords = strings.Fields("err error errors failed failures exceptions warnings stderr stdout telemetry")
	runWords  = strings.Fields("trace traces run result results requests responses records summary benchmark benchmarks")
)

// Stem is a file's name without its folder, its extension and that of its compression.
func Stem(file string) string {
	name := path.Base(file)
	if ext := path.Ext(name); slices.Contains([]string{".gz", ".zst", ".zstd", ".bz2"}, strings.ToLower(ext)) {
		name = strings.TrimSuffix(name, ext)
	}
	return strings.TrimSuffix(name, path.Ext(name))
}
