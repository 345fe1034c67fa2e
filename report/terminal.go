package report

import (
	"bufio"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/tw"
)

const (
	// columns is the width that text fits.
	columns   = 100
	columnGap = "  "
)

// terminal lays text out for a screen. All that it is given passes through plain.
type terminal struct {
	w     *bufio.Writer
	color bool
}

// paint colours the words that carry a verdict.
func (t terminal) paint(word string) string {
	code := map[string]string{
		"FAIL": "1;31", "error": "1;31", "contradicted": "1;31", "warning": "33", "untested": "33", "PASS": "1;32", "supported": "32",
	}[word]
	if !t.color || code == "" {
		return word
	}
	return "\x1b[" + code + "m" + word + "\x1b[0m"
}

func (t terminal) println(line string) {
	_, _ = t.w.WriteString(strings.TrimRight(line, " ") + "\n")
}

// hang writes text beside a label, and lines up what wraps.
func (t terminal) hang(label string, indent int, text string) {
	lead := t.paint(label) + strings.Repeat(" ", max(indent-twwidth.Width(label), 0))
	for _, line := range wrap(plain(text), columns-indent) {
		t.println(lead + line)
		lead = strings.Repeat(" ", indent)
	}
}

// wrap fills lines greedily. It keeps a number with its unit, and breaks a word that is longer than a line,
// after a slash if it can.
func wrap(text string, width int) (lines []string) {
	current := ""
	for _, word := range words(text) {
		if current != "" && twwidth.Width(current+" "+word) <= width {
			current += " " + word
			continue
		}
		if current != "" {
			lines = append(lines, current)
		}
		for current = strings.TrimLeft(word, " "); twwidth.Width(current) > width; {
			head := twwidth.Truncate(current, width)
			if head == "" || !strings.HasPrefix(current, head) {
				break
			}
			if folder := strings.LastIndexByte(head, '/'); folder > 0 {
				head = head[:folder+1]
			}
			lines, current = append(lines, head), current[len(head):]
		}
	}
	return append(lines, current)
}

func words(text string) (list []string) {
	for word := range strings.SplitSeq(text, " ") {
		switch strings.TrimRight(word, ".,;:)") {
		case "", "µs", "ms", "s", "min", "h":
			if len(list) > 0 {
				list[len(list)-1] += " " + word
				continue
			}
		}
		list = append(list, word)
	}
	return list
}

// table writes a grid without rules. The last column wraps into the room that the others leave.
func (t terminal) table(g grid) error {
	const leastRoom = 20
	last, room := len(g.header)-1, columns
	for i := range last {
		widest := twwidth.Width(g.header[i])
		for _, row := range g.rows {
			widest = max(widest, twwidth.Width(plain(row[i])))
		}
		room -= widest + len(columnGap)
	}
	cell := g.cellConfig()
	cell.Padding.Global = tw.Padding{Right: columnGap, Overwrite: true}
	var out strings.Builder
	table := tablewriter.NewTable(&out, tablewriter.WithConfig(tablewriter.Config{Header: cell, Row: cell}),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithRendition(tw.Rendition{Borders: tw.BorderNone, Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone}}))
	table.Header(g.header)
	for _, row := range g.rows {
		cells := make([]string, len(row))
		for i := range row {
			cells[i] = t.paint(plain(row[i]))
		}
		cells[last] = strings.Join(wrap(cells[last], max(room, leastRoom)), "\n")
		if err := table.Append(cells); err != nil {
			return err
		}
	}
	if err := table.Render(); err != nil {
		return err
	}
	for line := range strings.Lines(out.String()) {
		t.println(strings.TrimSuffix(line, "\n"))
	}
	return nil
}
