package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"
)

//go:embed html/*.html
var htmlFiles embed.FS

//go:embed html/page.css
var pageStyle string

//go:embed html/page.js
var pageScript string

// htmlTemplates are parsed on first use, which spares the other formats the time.
var htmlTemplates = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(htmlFiles, "html/*.html"))
})

// htmlFragment runs one template. It takes out of the result all that plain does, so that no field can be missed.
func htmlFragment[T any](name string, view T) (template.HTML, error) {
	var raw, clean strings.Builder
	if err := htmlTemplates().ExecuteTemplate(&raw, name, view); err != nil {
		return "", err
	}
	for text := range strings.Lines(raw.String()) {
		if text = strings.TrimSpace(plain(text)); text != "" {
			clean.WriteString(text + "\n")
		}
	}
	return template.HTML(clean.String()), nil
}

// writeHTMLPage sets a body in the shell that all pages share. Its security policy lets the page load nothing, and
// run no style or script but its own.
func writeHTMLPage(w io.Writer, title, toolVersion string, body template.HTML) error {
	// A browser hashes these with Unix line ends, whatever a checkout made of them.
	style, script := strings.ReplaceAll(pageStyle, "\r", ""), strings.ReplaceAll(pageScript, "\r", "")
	source := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return htmlTemplates().ExecuteTemplate(w, "page", struct {
		Title, Version, Policy string
		Style                  template.CSS
		Script                 template.JS
		Body                   template.HTML
	}{
		plain(title), plain(toolVersion),
		fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", source(style), source(script)),
		template.CSS(style), template.JS(script), body,
	})
}

// htmlTable is a table as a page lays it out.
type htmlTable struct {
	// Name is for screen readers.
	Name string
	// Class "sortable" sorts by any column. "noted" ends in a column of prose, "grouped" starts with one that heads
	// several rows, and "steps" scrolls.
	Class  string
	Header []htmlCell
	Rows   [][]htmlCell
	// Note says what is left out.
	Note string
}

type htmlCell struct {
	Text string
	// Class is "n" for a number, or a word of judgement that the style sheet marks.
	Class string
	// Anchor is the id of the element that the cell links to.
	Anchor string
	// Order is the number to sort by, where the text is not it.
	Order string
}

// longestList bounds each list on a page, and so the page's size.
const longestList = 200

// firstOf shortens a list, and says so.
func firstOf[T any](list []T, most int) (kept []T, note string) {
	if len(list) <= most {
		return list, ""
	}
	return list[:most], fmt.Sprintf("%s more left out here; the JSON report has all.", number(len(list)-most))
}

// tableOf lays out a grid. The column headed "status" holds words of judgement.
func tableOf(name, class string, g grid) *htmlTable {
	if len(g.rows) == 0 {
		return nil
	}
	cells := func(row []string) []htmlCell {
		list := make([]htmlCell, len(row))
		for i, text := range row {
			list[i] = htmlCell{Text: text, Class: when(g.numeric[i], "n")}
			if g.header[i] == "status" && text != "status" {
				list[i].Class = "mark " + text
			}
		}
		return list
	}
	rows, note := firstOf(g.rows, longestList)
	table := &htmlTable{Name: name, Class: class, Header: cells(g.header), Note: note}
	for _, row := range rows {
		table.Rows = append(table.Rows, cells(row))
	}
	return table
}
