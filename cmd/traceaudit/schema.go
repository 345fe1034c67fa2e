package main

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/traceaudit/traceaudit/schema"
)

func schemaCommand() *cli.Command {
	return &cli.Command{
		Name:      "schema",
		Usage:     "print the JSON Schema of trace, config, policy or report",
		UsageText: "traceaudit schema NAME",
		Description: `NAME is trace (one canonical row), config, policy or report.

  traceaudit schema config > config.schema.json`,
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return errors.New("schema needs one name. Use trace, config, policy or report.")
			}
			text, err := schema.JSONSchema(strings.ToLower(c.Args().First()))
			if err == nil {
				_, err = c.App.Writer.Write(text)
			}
			return err
		},
	}
}
