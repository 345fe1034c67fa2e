package report

import (
	"bufio"
	"encoding/json"

	"github.com/traceaudit/traceaudit/schema"
)

func writeJSON(w *bufio.Writer, r *schema.Report, _ Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}
