package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/traceaudit/traceaudit/audit"
	"github.com/traceaudit/traceaudit/schema"
)

func renderCommand() *cli.Command {
	return &cli.Command{
		Name:      "render",
		Usage:     "print stored JSON reports, merged, in another format",
		UsageText: "traceaudit render REPORT... [FLAGS]",
		Description: `A REPORT is a file that check wrote as JSON, gzipped or not, or - for standard input. The output
and the exit status are those that check would give. Several reports become one, if they were
made under the same settings.

  traceaudit render report.json --format letter
  traceaudit render monday.json tuesday.json -o runs.parquet`,
		Flags:  outputFlags(),
		Action: renderStored,
	}
}

func renderStored(c *cli.Context) error {
	paths := c.Args().Slice()
	if len(paths) == 0 {
		return errors.New("render needs a report. Write one with traceaudit check PATH -o report.json.")
	}
	outputs, err := planOutputs(c)
	if err != nil {
		return err
	}
	if err := outputs.spareAround(paths); err != nil {
		return err
	}
	result, err := untilInterrupted(c.Context, "No report was written.", func() (*schema.Report, error) { return loadMerged(paths) })
	if err != nil {
		return err
	}
	return outputs.deliver(result)
}

func loadMerged(paths []string) (_ *schema.Report, err error) {
	reports := make([]*schema.Report, len(paths))
	for i, path := range paths {
		if reports[i], err = loadReport(path); err != nil {
			return nil, err
		}
	}
	if len(reports) == 1 && reports[0].Shard == nil {
		return reports[0], nil
	}
	return audit.Merge(reports...)
}

// loadReport takes the path - for standard input.
func loadReport(path string) (*schema.Report, error) {
	data, err := readStored(path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w. Give a file that traceaudit check --format json wrote.", path, err)
	}
	return schema.ParseReport(path, data)
}

func readStored(path string) (data []byte, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	if data, err = readBounded(file); err != nil || !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return data, err
	}
	text, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return readBounded(text)
}

func readBounded(r io.Reader) ([]byte, error) {
	const largest = 2 << 30
	data, err := io.ReadAll(io.LimitReader(r, largest))
	if err == nil && int64(len(data)) == largest {
		err = errors.New("the report is over 2 GiB")
	}
	return data, err
}
