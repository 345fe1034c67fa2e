// Package page reads Markdown, HTML and plain text as what a person sees in them: lines, headings and tables.
// It gives no word a meaning; package lexicon does that.
package page

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/internal/fault"
	"github.com/traceaudit/traceaudit/internal/words"
)

// Page is what a file shows.
type Page struct {
	Tables []Table
	// Sections hold the text outside tables and code. The first has no heading.
	Sections []Section
	// Blocks hold the code and other preformatted text, each with the heading above it.
	Blocks []Section
}

// Section is a heading, and the lines up to the next one.
type Section struct {
	Heading Line
	Lines   []Line
}

// Line is a line of text with its number in the file.
type Line struct {
	Text   string
	Number int
}

// Table is a grid of cells with their markup taken off. A sheet of a workbook or a CSV file is one too.
type Table struct {
	// Headings are those under which it stands, the outermost first.
	Headings []string
	// Above holds the lines between the last heading, or the table before, and this one.
	Above []Line
	// Header has a text for each column. A header of several rows is joined, from the top down.
	Header Row
	Rows   []Row
	// Damage says why cells may be lost, or stand under wrong headers. It matters only to a reader that wants this table.
	Damage error
}

// Row is one row of a table.
type Row struct {
	Cells []string
	Line  int
	// Lines has the line of each cell, where they may differ from the row's.
	Lines []int
	// Stored has each cell with all the digits that a workbook keeps, where Cells has those that it shows.
	Stored []string
	// Links has the addresses that its cells link to.
	Links []string
}

// LineOf gives the line of a cell.
func (r Row) LineOf(column int) int {
	if column < len(r.Lines) {
		return r.Lines[column]
	}
	return r.Line
}

// A table of results takes far more memory and time for each row than a trace does, so its limits are lower.
const mostRows, mostCells = 100_000, 5_000_000

// ForColumns returns the file under the limit on rows that holds for a table of this width.
func ForColumns(f *store.File, n int) *store.File {
	return f.WithDefaultRows(int64(max(min(mostRows, mostCells/max(n, 1)), 1)))
}

// Kind is the markup of a page.
type Kind uint8

// The kinds.
const (
	NoPage Kind = iota
	Markdown
	HTML
	Text
)

var kinds = map[string]Kind{".md": Markdown, ".markdown": Markdown, ".mdx": Markdown, ".html": HTML, ".htm": HTML, ".txt": Text, ".rst": Text}

// KindOf goes by a file's name.
func KindOf(name string) Kind { return kinds[strings.ToLower(path.Ext(name))] }

// markupPerByte is how much more memory a page takes than a line of its size.
const markupPerByte = 8

// Read reads a page. Text that has a Markdown table is read as Markdown.
func Read(f *store.File) (*Page, error) {
	limit := f.Line() / markupPerByte
	source, err := f.Start(int64(limit) + 1)
	if err != nil {
		return nil, err
	}
	if len(source) > limit {
		return nil, fault.In(f.Path).Errorf("the page has to be read whole, and is %w of %s", store.ErrLimit, humanize.IBytes(uint64(limit))).
			Mendf("If you trust it, raise --max-line.")
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(colour.ReplaceAllString(string(source), ""))
	b := &builder{file: f, page: Page{Sections: []Section{{}}}}
	switch kind := KindOf(f.Path); {
	case kind == HTML:
		tags := tagReader{builder: b}
		tags.read(text, 1)
		tags.end()
	case kind == Markdown || markdownRule.MatchString(text):
		b.readMarkdown([]byte(text))
	default:
		b.readText(text)
	}
	return &b.page, b.err
}

var (
	markdownRule = regexp.MustCompile(`(?m)^\|( *:?-+:? *\|)+ *$`)
	// colour is left in a table that was saved from a terminal.
	colour = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

// builder gathers a page in its order.
type builder struct {
	file *store.File
	page Page
	// headings has a text for each level, from 1 to 6.
	headings [6]string
	above    []Line
	// rows and widest are those of all the tables so far.
	rows, widest int
	err          error
}

func (b *builder) addHeading(level int, heading Line) {
	clear(b.headings[level:])
	b.headings[level-1], b.above = heading.Text, nil
	b.page.Sections = append(b.page.Sections, Section{Heading: heading})
}

func (b *builder) addLine(line Line) {
	if line.Text != "" {
		last := &b.page.Sections[len(b.page.Sections)-1]
		last.Lines, b.above = append(last.Lines, line), append(b.above, line)
	}
}

func (b *builder) addBlock(text string, first int) {
	block := Section{Heading: b.page.Sections[len(b.page.Sections)-1].Heading}
	for i, line := range strings.Split(text, "\n") {
		block.Lines = append(block.Lines, Line{line, first + i})
	}
	b.page.Blocks = append(b.page.Blocks, block)
}

// admits counts rows against the limit, before they take any memory.
func (b *builder) admits(rows, width int) bool {
	b.rows, b.widest = b.rows+rows, max(b.widest, width)
	if limited := ForColumns(b.file, b.widest); b.err == nil && b.rows > limited.Rows() {
		b.err = limited.TooManyRows(b.file.Path)
	}
	return b.err == nil
}

func (b *builder) addTable(t Table) {
	t.Headings = slices.DeleteFunc(slices.Clone(b.headings[:]), func(h string) bool { return h == "" })
	t.Above, b.above = b.above, nil
	t.Rows = slices.DeleteFunc(t.Rows, func(r Row) bool { return strings.Join(r.Cells, "") == "" }) // An empty row only spaces the others.
	b.page.Tables = append(b.page.Tables, t)
}

// joinHeader makes one header of several rows of one width. A cell that spans rows counts once.
func joinHeader(rows []Row) Row {
	header := Row{Line: rows[0].Line, Cells: make([]string, len(rows[0].Cells))}
	for k := range header.Cells {
		var parts []string
		for _, r := range rows {
			parts = append(parts, r.Cells[k])
		}
		header.Cells[k] = words.Spaced(strings.Join(slices.Compact(parts), " "))
	}
	return header
}

var (
	// A raised number after a 10 is a power, and no footnote.
	power     = regexp.MustCompile(`\b10(\^\[|[⁰¹²³⁴-⁹])`)
	footnotes = regexp.MustCompile(`\[\^\w+\]|\^\[[^\]]*\]|[*†‡§⁰¹²³⁴-⁹]+$`)
	ornaments = regexp.MustCompile(`[\x{2600}-\x{27bf}\x{2b50}\x{1f300}-\x{1faff}\x{fe0f}]`)
)

// unmarked takes off footnote marks, and the ornaments beside other text. Raised text comes as ^[text].
func unmarked(text string) string {
	text = words.Spaced(text)
	if power.MatchString(text) {
		return text
	}
	if bare := words.Spaced(footnotes.ReplaceAllString(ornaments.ReplaceAllString(text, ""), "")); bare != "" {
		return bare
	}
	return text
}
