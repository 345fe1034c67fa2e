package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/urfave/cli/v2"

	"github.com/traceaudit/traceaudit/internal/fault"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/report"
	"github.com/traceaudit/traceaudit/schema"
)

// outputFlags are those of every command that ends in a report.
func outputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "format", Usage: "print the report as `NAME` (default: text): " + words.OneOf(report.Formats()), Value: string(report.Text)},
		outputFlag("also write the report to `FILE`, in the format of its extension; write NAME=FILE to choose a format or a table; repeatable"),
		&cli.StringFlag{Name: "table", Usage: "put the table `NAME` in csv, jsonl, parquet and arrow output (default: runs): " + words.OneOf(report.Tables()), Value: string(report.RunTable)},
		&cli.BoolFlag{Name: "details", Usage: "print every run in full"},
		&cli.StringFlag{Name: "color", Usage: "say `WHEN` to colour the text: auto (default; obeys NO_COLOR), always or never", Value: "auto"},
	}
}

func outputFlag(usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: "output", Aliases: []string{"o"}, KeepSpace: true, TakesFile: true, Usage: usage}
}

// outputs are the places that a report goes to.
type outputs struct {
	stdout io.Writer
	// printed holds the formats for standard output.
	printed []report.Format
	files   []outputFile
	options report.Options
}

type outputFile struct {
	format report.Format
	table  report.Table
	target target
}

// planOutputs reads the output flags. It refuses a format that is not among the given ones, and a file that may belong
// to the named inputs.
func planOutputs(c *cli.Context, formats []report.Format, named []string) (*outputs, error) {
	format, err := choose("format", c.String("format"), formats...)
	if err != nil {
		return nil, err
	}
	color, err := useColor(c.String("color"))
	if err != nil {
		return nil, err
	}
	table := report.RunTable
	if err := parseFlag(c, "table", &table, parseTable); err != nil {
		return nil, err
	}
	plan := &outputs{stdout: c.App.Writer, options: report.Options{Details: c.Bool("details"), Color: color, Table: table}}
	for _, spec := range c.StringSlice("output") {
		if err := plan.add(spec, format, formats); err != nil {
			return nil, err
		}
	}
	// An output to standard output takes the place of the default one, so that a pipe gets one document.
	if len(plan.printed) == 0 || (c.IsSet("format") && !slices.Contains(plan.printed, format)) {
		plan.printed = append(plan.printed, format)
	}
	return plan, cmp.Or(plan.checkFormats(formats), plan.protectNamed(named))
}

func parseTable(name string) (report.Table, error) { return choose("table", name, report.Tables()...) }

// checkFormats refuses outputs that would garble a terminal, and a table that none of them would show.
func (o *outputs) checkFormats(formats []report.Format) error {
	if slices.ContainsFunc(o.printed, report.Format.IsBinary) && isatty.IsTerminal(os.Stdout.Fd()) ||
		slices.ContainsFunc(o.files, func(f outputFile) bool { return f.format.IsBinary() && f.target.isTerminal() }) {
		return errors.New("parquet and arrow are binary, and would garble the terminal. Write a file, as in -o runs.parquet.")
	}
	long := func(f outputFile) bool { return f.table != report.RunTable }
	hasRows := slices.ContainsFunc(o.printed, report.Format.HasRows) || slices.ContainsFunc(o.files, func(f outputFile) bool { return f.format.HasRows() })
	switch chosen := o.options.Table != report.RunTable; {
	case !slices.Contains(formats, report.Parquet) && slices.ContainsFunc(o.files, long):
		return errors.New("a comparison has one table only. Use check for those of figures, findings and claims.")
	case chosen && !hasRows:
		return fmt.Errorf("--table needs a format of rows. Add --format csv, or -o %s.parquet.", o.options.Table)
	}
	return nil
}

func (o *outputs) add(spec string, printed report.Format, formats []report.Format) (err error) {
	path, table := spec, o.options.Table
	format, known := report.FormatOf(path)
	switch name, rest, named := cutFormat(spec); {
	case named && slices.Contains(report.Tables(), report.Table(name)):
		if !format.HasRows() {
			return fault.In(rest).Errorf("the extension names no format of rows").Mendf("End it with .csv, .jsonl, .parquet or .arrow.")
		}
		path, table = rest, report.Table(name)
	case named:
		format, err = choose("format", name, report.Formats()...)
		if err != nil {
			return fmt.Errorf("--output %s: %w", spec, err)
		}
		path, known = rest, true
	}
	to, err := newTarget(path)
	switch {
	case err != nil:
		return err
	case !known && !to.isStream():
		return fault.In(path).Errorf("the extension names no format").
			Mendf("Write --output NAME=%s, where NAME is %s.", path, words.OneOf(report.Formats()))
	case !known:
		format = printed
	}
	if !slices.Contains(formats, format) {
		return fmt.Errorf("a comparison can't be written as %s. Use %s.", format, words.OneOf(formats))
	}
	if to.is(os.Stdout) {
		o.printed = append(o.printed, format)
		return nil
	}
	if !to.isStream() && slices.ContainsFunc(o.files, func(f outputFile) bool { return f.target.real == to.real }) {
		return fault.In(path).Errorf("two outputs go to this file").Mendf("Give each its own.")
	}
	o.files = append(o.files, outputFile{format, table, to})
	return nil
}

// cutFormat parts NAME=FILE. An equals sign after a dot or a slash belongs to the path.
func cutFormat(spec string) (name, path string, named bool) {
	name, path, named = strings.Cut(spec, "=")
	return name, path, named && !strings.ContainsAny(name, `./\`)
}

// result is a report or a comparison, as far as its delivery goes.
type result struct {
	inputs        []string
	errors        []schema.InputError
	passed, empty bool
	render        func(io.Writer, report.Format, report.Options) error
}

func resultOf(r *schema.Report) result {
	return result{
		inputs: inputsOf(r), errors: r.Errors, passed: r.Passed, empty: len(r.Runs) == 0 && len(r.Unread) == 0 && r.Shard == nil && len(r.Changes) == 0,
		render: func(w io.Writer, format report.Format, options report.Options) error {
			if format == report.Letter {
				warnOfSharedLetters(r)
			}
			return report.Write(w, r, format, options)
		},
	}
}

func warnOfSharedLetters(r *schema.Report) {
	for _, folders := range report.SharedLetters(r) {
		complain(fmt.Sprintf("one letter covers %s, such as %q and %q. If they are of different vendors, don't send it: "+
			"name each folder to check, or list them under the policy's offers.", words.Of(len(folders), "folder"), folders[0], folders[1]))
	}
}

// deliver writes the result everywhere, and returns the command's exit status as an error.
func (o *outputs) deliver(ctx context.Context, result result) error {
	failure := o.protectEvidence(result)
	if failure == nil {
		failure = o.write(ctx, result)
	}
	for _, unread := range result.errors {
		// A line break in a file's name must not start a line of its own.
		complain(strings.ReplaceAll(unread.Message, unread.Path, strings.ReplaceAll(unread.Path, "\n", " ")))
	}
	switch {
	case failure != nil:
		return failure
	case len(result.errors) > 0:
		return notAudited
	case !result.passed:
		return gateFailed
	}
	return nil
}

// write does the files first, so that they are there even when the reader of a pipe leaves early.
func (o *outputs) write(ctx context.Context, result result) error {
	for _, file := range o.files {
		// A target appears only once it is whole, so an archive's report needn't be held in memory first.
		err := file.target.write(ctx, func(w io.Writer) error {
			return result.render(inert(w, file.format), file.format, report.Options{Details: o.options.Details, Table: file.table})
		})
		if err != nil {
			return err
		}
	}
	for _, format := range o.printed {
		if format == report.Text && result.empty {
			continue
		}
		content, err := untilInterrupted(ctx, "The report was not printed.", func() ([]byte, error) {
			var content bytes.Buffer
			err := result.render(inert(&content, format), format, o.options)
			return content.Bytes(), err
		})
		if err == nil {
			_, err = o.stdout.Write(content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
