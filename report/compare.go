package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/traceaudit/traceaudit/schema"
)

var comparisonRenderers = []struct {
	format Format
	write  func(w *bufio.Writer, c *schema.Comparison, opts Options) error
}{
	{Text, writeComparisonText},
	{JSON, writeComparisonJSON},
	{Markdown, writeComparisonMarkdown},
	{CSV, writeComparisonCSV},
	{HTML, writeComparisonHTML},
}

// ComparisonFormats lists the formats that a comparison has.
func ComparisonFormats() []Format {
	formats := make([]Format, len(comparisonRenderers))
	for i, r := range comparisonRenderers {
		formats[i] = r.format
	}
	return formats
}

// WriteComparison renders a comparison in one format.
func WriteComparison(w io.Writer, c *schema.Comparison, format Format, opts Options) error {
	for _, r := range comparisonRenderers {
		if r.format != format {
			continue
		}
		buffered := bufio.NewWriter(w)
		if err := r.write(buffered, c, opts); err != nil {
			return err
		}
		return buffered.Flush()
	}
	return fmt.Errorf("a comparison has no format %q. Use one of %v", format, ComparisonFormats())
}

func writeComparisonJSON(w *bufio.Writer, c *schema.Comparison, _ Options) error {
	return writeIndented(w, c)
}
