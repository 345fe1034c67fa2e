package tools

import (
	"github.com/traceaudit/traceaudit/audit/internal/read/printed"
	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/aiperf"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/evalscope"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/genaiperf"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/ghz"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/guidellm"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/hey"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/k6"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/llmperf"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/locust"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/mlperf"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/oha"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/trtllm"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/vllm"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools/wrk"
)

// forms lists what the tools print. Of those that share a signature, the first that gives a run counts.
var forms = []*printed.Form{
	&vllm.SGLangPrinted, &vllm.Lookalike, &vllm.Printed, &vllm.FirstPrinted,
	&llmperf.Printed,
	&mlperf.Printed,
	&aiperf.Printed, &genaiperf.Printed,
	&guidellm.Printed,
	&evalscope.Printed, &evalscope.PrintedSweep,
	&trtllm.Printed, &trtllm.PrintedManager,
	&hey.Printed, &oha.Printed, &ghz.Printed, &k6.Printed, &locust.Printed, &wrk.Printed,
}

// HoldsFlattened reports whether the start of a file has printed results that have lost their line ends.
func HoldsFlattened(file *store.File) bool { return printed.HoldsFlattened(file, forms) }

// Printed reads the results of any tool that stand in a log, a page or a JSON string.
var Printed = source.Format{
	Name:  "printed",
	Holds: func(file *store.File) bool { return printed.Holds(file, forms) },
	Read:  func(in source.Input) ([]source.Run, error) { return printed.Read(in, forms) },
}
