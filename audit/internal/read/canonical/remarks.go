package canonical

import (
	"regexp"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/read/table/textfile"
)

// A script may write its settings, or its summary, as one more line among its requests. Such a line is a remark.
var (
	tagName    = regexp.MustCompile(`^(type|kind|record|record_type|row_type|event)$`)
	remarkName = regexp.MustCompile(`^(run_)?(summary|aggregate|config|settings|meta|metadata|header)(_|$)`)
)

// mayHaveRemarks reports whether one of the first rows is unlike the others in the way that a remark is.
func (s *sheet) mayHaveRemarks() bool {
	if s.count(colE2E, colTTFT, colEnded) == 0 {
		return false
	}
	return slices.ContainsFunc(s.fields, func(f table.Field) bool {
		name := snakeName(f.Path)
		return tagName.MatchString(name) && slices.ContainsFunc(f.Sample, remarkName.MatchString) ||
			len(f.Sample) == 1 && (remarkName.MatchString(name) && !strings.HasPrefix(name, "meta") || isLatencyFigure(f.Path))
	})
}

// setRemarksApart turns a list of requests and remarks into a document with the remarks beside the requests.
func setRemarksApart(root *textfile.Node) *textfile.Node {
	if !root.IsList() {
		return root
	}
	var rows, remarks []textfile.Node
	keys := keySigns{}
	for _, row := range root.Children {
		row.Key = keys.remarkOf(row)
		if row.Key == "" {
			rows = append(rows, row)
		} else {
			remarks = append(remarks, row)
		}
	}
	if len(rows) == 0 {
		return root
	}
	if len(remarks) > 1 && (len(remarks) > 2 || remarks[0].Key == remarks[1].Key) {
		remarks = nil // Each is about some of the rows, and nothing says which.
	}
	root.Children = rows
	return &textfile.Node{Kind: '{', Children: append(remarks, *root)}
}

// keySign is what the name of a row's member may say of the row.
type keySign struct {
	name                                                string
	holdsRows, isTag, ofRequest, isFigure, namesARemark bool
}

// keySigns reads each key once, since rows repeat their keys and reading one takes dozens of patterns.
type keySigns map[string]keySign

func (all keySigns) of(key string) keySign {
	sign, seen := all[key]
	if !seen {
		name := snakeName(key)
		m, known := lookUp(key)
		sign = keySign{
			name: name, holdsRows: rowsName.MatchString(name), isTag: tagName.MatchString(name),
			ofRequest: known && m.rank <= usualName && slices.Contains([]*column{colE2E, colRequestID, colOutcome, colStatus}, m.column),
			isFigure:  isLatencyFigure(key), namesARemark: remarkName.MatchString(name),
		}
		all[key] = sign
	}
	return sign
}

// remarkOf returns "summary" or "config" for a remark, and "" for any other row.
func (all keySigns) remarkOf(row textfile.Node) string {
	word, isRequest := "", false
	for _, member := range row.Children {
		switch key := all.of(member.Key); {
		case key.holdsRows && member.IsList() && len(member.Children) > 0 && member.Children[0].IsObject():
			return ""
		case key.isTag && remarkName.MatchString(member.Text):
			return remarkKind(member.Text)
		case key.ofRequest && !member.IsObject():
			isRequest = true
		case key.isFigure:
			word = "summary"
		case key.namesARemark && len(row.Children) == 1:
			word = remarkKind(key.name)
		}
	}
	if isRequest {
		return ""
	}
	return word
}

func remarkKind(word string) string {
	if strings.Contains(word, "summary") || strings.Contains(word, "aggregate") {
		return "summary"
	}
	return "config"
}
