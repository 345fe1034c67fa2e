package table

import (
	"strings"
)

const (
	// sampleRows is how many rows, at least, Fields looks at in a text file.
	sampleRows = 1000
	// sampleValues and sampleBytes bound a Field's Sample, and each value in it.
	sampleValues = 16
	sampleBytes  = 64
	// maxFields bounds the nested keys that are listed, since some objects use ids as their keys.
	maxFields = 10_000
)

func (f *Field) addSample(text []byte) {
	if len(f.Sample) < sampleValues && !isNull(text) {
		text = trim(text)
		f.Sample = append(f.Sample, string(text[:min(len(text), sampleBytes)]))
	}
}

// fieldSet lists fields in the order in which they were first seen.
type fieldSet struct {
	list  []Field
	index map[string]int
}

func (s *fieldSet) has(path string) bool {
	_, ok := s.index[path]
	return ok
}

func (s *fieldSet) add(field Field) {
	if i, ok := s.index[field.Path]; ok {
		known := &s.list[i]
		known.List = known.List || field.List
		known.Sample = append(known.Sample, field.Sample[:min(len(field.Sample), sampleValues-len(known.Sample))]...)
		return
	}
	if len(s.list) >= maxFields && strings.Contains(field.Path, ".") {
		return
	}
	if s.index == nil {
		s.index = map[string]int{}
	}
	s.index[field.Path] = len(s.list)
	s.list = append(s.list, field)
}

// wanting returns the wants that ask for path, in any letter case. Where a row or a header has the very spelling of
// a want, its reader takes that one alone.
func wanting(wants []Want, path string) []int {
	var columns []int
	for i, want := range wants {
		if strings.EqualFold(want.Path, path) {
			columns = append(columns, i)
		}
	}
	return columns
}
