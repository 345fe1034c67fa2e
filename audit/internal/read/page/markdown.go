package page

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/internal/fault"
)

// The parser's time grows with the square of a line's quotes and lists, and of a text's brackets.
var tooDeep = regexp.MustCompile(fmt.Sprintf(`(?m)^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){%d}`, store.MaxDepth+1))

const longestMarkup = 4096

type markdownReader struct {
	tagReader
	source []byte
	spans  parser.Parser
	links  parser.ParseOption
	// offset and newlines tell how far lines have been counted.
	offset, newlines int
	// afterTable is the block that follows the last table.
	afterTable ast.Node
}

// readMarkdown has goldmark find the blocks. Its table extension is left out: it drops surplus cells in silence, and
// slows every start of the program.
func (b *builder) readMarkdown(source []byte) {
	m := markdownReader{tagReader: tagReader{builder: b}, source: source, links: parser.WithContext(parser.NewContext())}
	if at := tooDeep.FindIndex(source); at != nil {
		b.err = fault.At(b.file.Path, m.lineAt(at[0])).Errorf("this is nested over %d levels deep. Flatten it.", store.MaxDepth)
		return
	}
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))
	m.spans = parser.NewParser(parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)), parser.WithInlineParsers(parser.DefaultInlineParsers()...))
	b.err = ast.Walk(blocks.Parse(text.NewReader(source), m.links), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && node.Type() == ast.TypeBlock && node.Lines().Len() > 0 {
			m.readBlock(node)
		}
		return ast.WalkContinue, b.err
	})
	m.end()
}

func (m *markdownReader) lineAt(offset int) int {
	if offset < m.offset {
		m.offset, m.newlines = 0, 0
	}
	m.newlines += bytes.Count(m.source[m.offset:offset], []byte("\n"))
	m.offset = offset
	return m.newlines + 1
}

func (m *markdownReader) readBlock(node ast.Node) {
	first, whole := m.lineAt(node.Lines().At(0).Start), string(node.Lines().Value(m.source))
	lines := strings.Split(whole, "\n")
	top := headerAmong(lines)
	switch heading, isHeading := node.(*ast.Heading); {
	case node.Kind() == ast.KindHTMLBlock, m.grid != nil:
		m.read(whole+"\n", first)
		m.endLine()
	case node.IsRaw():
		m.addBlock(whole, first)
	case top >= 0: // also in a heading, which is what a line of dashes makes of the table above it
		m.addLines(lines[:top], first)
		m.readTable(lines[top:], first+top)
		if !isHeading {
			m.afterTable = node.NextSibling()
		}
	case isHeading:
		m.addHeading(heading.Level, Line{m.seen(strings.Join(lines, " ")), first})
	case node == m.afterTable && strings.HasPrefix(lines[0], "|") && m.err == nil:
		m.page.Tables[len(m.page.Tables)-1].Damage = fault.At(m.file.Path, first).Errorf("this row is cut off from its table").
			Mendf("Remove the blank line above it.")
	default:
		m.addLines(lines, first)
	}
}

func (m *markdownReader) addLines(lines []string, first int) {
	for i, line := range lines {
		m.addLine(Line{m.seen(line), first + i})
	}
}

var headerRule = regexp.MustCompile(`^\s*\|?(\s*:?-+:?\s*\|)*\s*:?-+:?\s*\|?\s*$`)

// headerAmong gives the index of the line that begins a table, or -1.
func headerAmong(lines []string) int {
	top := slices.IndexFunc(lines[1:], headerRule.MatchString)
	if top >= 0 && (len(cellsOf(lines[top])) == 1 || strings.Contains(lines[top+1], "|")) {
		return top
	}
	return -1
}

// cellsOf cuts a row at each | that is not escaped.
func cellsOf(line string) []string {
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, "&vert;")
	return strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
}

// readTable reads a header, its rule and its rows.
func (m *markdownReader) readTable(lines []string, first int) {
	width := len(cellsOf(lines[1]))
	if !m.admits(len(lines)-2, width) {
		return
	}
	var t Table
	if n := len(cellsOf(lines[0])); n > width {
		t.Damage = fault.At(m.file.Path, first).Errorf("the header has %d cells and the rule below it %d", n, width).
			Mendf(`Give each column a part of the rule, and write a | inside a cell as \|.`)
	}
	for i, line := range lines {
		r, cells := Row{Line: first + i, Cells: make([]string, width)}, cellsOf(line)
		for k, cell := range cells {
			if k < width {
				r.Cells[k], r.Links = m.seen(cell), append(r.Links, m.linksIn(cell)...)
			} else if strings.TrimSpace(cell) != "" && t.Damage == nil {
				t.Damage = fault.At(m.file.Path, r.Line).Errorf(`the row has %d cells and the header %d`, len(cells), width).
					Mendf(`Write a | inside a cell as \|.`)
			}
		}
		t.Rows = append(t.Rows, r)
	}
	t.Header, t.Rows = t.Rows[0], t.Rows[2:]
	m.addTable(t)
}

// seen gives what a reader sees: no emphasis, no link's address and no tags.
func (m *markdownReader) seen(markup string) string {
	markup = strings.TrimSpace(markup)
	if len(markup) > longestMarkup {
		return markup
	}
	if strings.ContainsAny(markup, "*_`[<&\\") {
		markup = textOf(m.spans.Parse(text.NewReader([]byte(markup)), m.links), []byte(markup))
	}
	return unmarked(markup)
}

// linksIn gives the addresses of the links in some markup.
func (m *markdownReader) linksIn(markup string) []string {
	if len(markup) > longestMarkup || !strings.Contains(markup, "[") {
		return nil
	}
	return linksOf(m.spans.Parse(text.NewReader([]byte(strings.TrimSpace(markup))), m.links))
}

func linksOf(node ast.Node) (addresses []string) {
	if link, isLink := node.(*ast.Link); isLink {
		return []string{string(link.Destination)}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		addresses = append(addresses, linksOf(child)...)
	}
	return addresses
}

var raised = map[string]string{"<sup>": "^[", "</sup>": "]"}

func textOf(node ast.Node, markup []byte) string {
	var seen strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		switch child := child.(type) {
		case *ast.Text:
			seen.WriteString(html.UnescapeString(string(util.UnescapePunctuations(child.Value(markup)))))
		case *ast.RawHTML:
			seen.WriteString(cmp.Or(raised[string(child.Segments.Value(markup))], " "))
		default:
			seen.WriteString(textOf(child, markup))
		}
	}
	return seen.String()
}
