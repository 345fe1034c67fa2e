package report

import (
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/schema"
)

// runView is one run's part of a page.
type runView struct {
	Name, Status, Verdict, Tally string
	Rates                        []rateTile
	Charts                       []chart
	Facts                        []fact
	Findings, Claims, Coverage   markedList
	Latency, Figures             *htmlTable
	MoreFigures                  *htmlTable
	MoreFiguresLabel             string
	Asks, Reading                []string
	Files                        []schema.File
	AsksNote, FilesNote          string
}

type rateTile struct{ Value, Label string }

// markedItem is a finding, or the answer to a claim or a question.
type markedItem struct {
	Mark, Subject, Text string
	Asides              []string
}

type markedList struct {
	Items []markedItem
	Note  string
}

func markedListOf[T any](list []T, describe func(T) markedItem) (marked markedList) {
	list, marked.Note = firstOf(list, longestList)
	for _, item := range list {
		marked.Items = append(marked.Items, describe(item))
	}
	return marked
}

func viewOfRun(run *schema.Run, details bool) runView {
	figures, hidden := figureGrid(run, details)
	moreFigures, _ := figureGrid(&schema.Run{Figures: hidden}, true)
	coverage := slices.Clone(run.Coverage)
	slices.SortStableFunc(coverage, func(a, b schema.Coverage) int { return coverageRank(a) - coverageRank(b) })
	v := runView{
		Name: run.Name, Status: status(run.Passed), Verdict: run.Verdict, Tally: findingTally(run), Rates: rateTiles(run.Rates),
		Charts:   slices.Concat(sumsChart(run), seriesCharts(run), percentileCharts(run, details)),
		Findings: markedListOf(run.Findings, findingItem),
		Claims:   markedListOf(run.Claims, claimItem),
		Coverage: markedListOf(coverage, func(c schema.Coverage) markedItem {
			return markedItem{Mark: string(c.Status), Subject: c.ID, Text: c.Reason}
		}),
		Latency: tableOf("Latency by population", "grouped", latencyGrid(run, details)),
		Figures: tableOf("Reported figures", "noted", figures),
		Facts:   facts(run), Reading: reading(run, false),
	}
	v.MoreFigures = tableOf("More reported figures", "noted", moreFigures)
	v.MoreFiguresLabel = number(len(hidden)) + " more: " + summarise(hidden)
	v.Asks, v.AsksNote = firstOf(asks(run, details), longestList)
	v.Files, v.FilesNote = firstOf(run.Files, longestList)
	return v
}

func coverageRank(c schema.Coverage) int {
	switch {
	case c.Status == schema.Tested:
		return 2
	case c.Particular:
		return 0
	}
	return 1
}

func findingTally(run *schema.Run) string {
	var parts []string
	waived := len(run.Findings)
	for _, level := range []schema.Severity{schema.Error, schema.Warning, schema.Note} {
		n := tally(run, level)
		parts, waived = append(parts, when(n > 0, counted(n, string(level)))), waived-n
	}
	if len(run.Findings) == 0 {
		return "No findings"
	}
	return strings.Join(line(append(parts, when(waived > 0, number(waived)+" waived"))...), "")
}

// rateTiles leaves out the rates that a run needn't have.
func rateTiles(r schema.Rates) (tiles []rateTile) {
	if r.Intended.IsKnown() {
		tiles = append(tiles, rateTile{shown(r.Intended), "intended"})
	}
	tiles = append(tiles, rateTile{shown(r.Dispatched), "sent"}, rateTile{shown(r.Success), "succeeded"})
	if r.Goodput.IsKnown() {
		tiles = append(tiles, rateTile{shown(r.Goodput), "within the SLO"})
	}
	return tiles
}

func findingItem(f schema.Finding) markedItem {
	return markedItem{severity(f), f.Rule, f.Message, slices.Concat(
		line(when(f.Waived, "Waived: "+f.Waiver)),
		line(when(len(f.Examples) > 0, "For example: "+strings.Join(f.Examples, ", ")+".")),
		line(when(f.Location.Line > 0, placeText(f.Location))),
	)}
}

func claimItem(c schema.ClaimAnswer) markedItem {
	return markedItem{string(c.Status), c.ID, c.Reason, line(when(c.Status == schema.ClaimUntested, c.Ask))}
}
