package source

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/lazy"
	"github.com/traceaudit/traceaudit/audit/internal/table"
)

// A harness may write all the runs of a sweep or a comparison into one table. These fields then tell them apart.
var (
	loadName = lazy.Regexp(`^(num_|max_|target_)?(concurrency|users|(request_|arrival_)?rate|qps|rps)$`)
	runLabel = lazy.Regexp(`^(run|experiment|trial|scenario|model|provider)(_id|_name)?$`)
)

func plainName(f table.Field) string { return strings.Join(nameWords(f.Path), "_") }

// conditionWants asks for those fields as a checksum of one byte a row, which is enough to see them change.
func conditionWants(fields []table.Field, read []*binding) (wants []table.Want) {
	for _, f := range fields {
		name := plainName(f)
		taken := slices.ContainsFunc(read, func(b *binding) bool { return b.field.Path == f.Path })
		if !f.List && !taken && (loadName().MatchString(name) || runLabel().MatchString(name)) {
			wants = append(wants, table.Want{Path: f.Path, Kind: table.Word, Classify: checksum})
		}
	}
	return wants
}

func checksum(text []byte) (uint8, error) {
	if len(text) == 0 {
		return 0, nil
	}
	return uint8(crc32.ChecksumIEEE(text)%255) + 1, nil
}

func varyingAmong(wants []table.Want, columns []table.Column) (names []string) {
	for i, want := range wants {
		words := columns[i].Words
		first := slices.IndexFunc(words, func(w uint8) bool { return w != 0 })
		if slices.ContainsFunc(words, func(w uint8) bool { return w != 0 && w != words[first] }) {
			names = append(names, strconv.Quote(want.Path))
		}
	}
	return names
}

func (s *sheet) mixedRuns() []string {
	if s.varying == nil {
		return nil
	}
	return []string{fmt.Sprintf("The rows differ in %s, and were audited as one run. If they are several, "+
		"give each a file: together, their rates, ids and latencies mislead.", strings.Join(s.varying, " and "))}
}
