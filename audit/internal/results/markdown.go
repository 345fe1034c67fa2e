package results

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/traceaudit/traceaudit/audit/internal/find"
	"github.com/traceaudit/traceaudit/audit/internal/store"
)

// readPage gives the tables of a Markdown page, each named by its line and the heading above it.
func readPage(f *store.File) (sheets []sheet, err error) {
	page, err := f.ReadAll()
	if err != nil {
		return nil, err
	}
	page = []byte(lineEnds.Replace(string(page)))
	lines, heading := strings.Split(string(page), "\n"), ""
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(page))
	err = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node.Kind() {
		case ast.KindHeading:
			heading = find.Redact(textOf(node, page))
		case tables.KindTable:
			s := sheetOf(node, page, f.Path, heading)
			sheets = append(sheets, s)
			if s.hasFigures() {
				return ast.WalkSkipChildren, cmp.Or(s.checkWidths(lines), strayRow(node.NextSibling(), page, f.Path))
			}
		}
		return ast.WalkContinue, nil
	})
	return sheets, err
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// checkWidths refuses a row with too many cells: the parser drops the last, and the others may stand under wrong headers.
func (s sheet) checkWidths(lines []string) error {
	for _, r := range s.rows {
		written := strings.TrimLeft(strings.ReplaceAll(lines[min(r.line, len(lines))-1], `\|`, ""), "> \t")
		if cells := strings.Count(strings.TrimRight(strings.TrimPrefix(written, "|"), "| \t"), "|") + 1; cells > len(s.columns) {
			return fmt.Errorf(`%s: the row has %d cells and the header %d. Write a | inside a cell as \|.`, r.place, cells, len(s.columns))
		}
	}
	return nil
}

// strayRow refuses rows that a blank line has cut off from their table, since Markdown takes them for prose.
func strayRow(next ast.Node, page []byte, path string) error {
	if next == nil || next.Kind() != ast.KindParagraph || next.Lines().Len() == 0 {
		return nil
	}
	start := next.Lines().At(0).Start
	if !bytes.HasPrefix(page[start:], []byte("|")) {
		return nil
	}
	return fmt.Errorf("%s:%d: this row is cut off from its table. Remove the blank line above it.", path, 1+bytes.Count(page[:start], []byte("\n")))
}

func sheetOf(node ast.Node, page []byte, path, heading string) sheet {
	s, header := sheet{path: path}, node.FirstChild()
	for cell := header.FirstChild(); cell != nil; cell = cell.NextSibling() {
		s.columns = append(s.columns, meaningOf(textOf(cell, page)))
	}
	line := 1
	if first := header.FirstChild(); first != nil && first.Lines().Len() > 0 {
		line += bytes.Count(page[:first.Lines().At(0).Start], []byte("\n"))
	}
	s.section = strings.TrimSpace(fmt.Sprintf("%s (line %d)", heading, line))
	line++ // the rule under the header
	for tr := header.NextSibling(); tr != nil; tr = tr.NextSibling() {
		line++
		r := row{place: fmt.Sprintf("%s:%d", path, line), line: line, cells: make([]string, len(s.columns))}
		for k, cell := 0, tr.FirstChild(); cell != nil && k < len(r.cells); k, cell = k+1, cell.NextSibling() {
			r.cells[k] = textOf(cell, page)
		}
		s.rows = append(s.rows, r)
	}
	return s
}

// textOf gives what a reader sees: no emphasis, no link's address and no tags.
func textOf(node ast.Node, page []byte) string {
	var seen strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		switch child := child.(type) {
		case *ast.Text:
			seen.WriteString(html.UnescapeString(string(util.UnescapePunctuations(child.Value(page)))))
		case *ast.RawHTML:
			seen.WriteString(" ") // so that 12<sup>1</sup> is not 121
		default:
			seen.WriteString(textOf(child, page))
		}
	}
	return strings.Join(strings.Fields(seen.String()), " ")
}
