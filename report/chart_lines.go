package report

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/traceaudit/traceaudit/schema"
)

// lineChart draws series over one list of x values.
type lineChart struct {
	x, y  chartScale
	xs    []float64
	lines []chartLine
	// limit is a labelled place on the x axis.
	limit      schema.Optional[float64]
	limitLabel string
}

type chartLine struct {
	label string
	pen   pen
	ys    []float64
}

// plotted is a value for a chart, which leaves a gap where it is unknown.
func plotted[T ~int | ~float64](value schema.Optional[T]) float64 {
	if v, ok := value.Get(); ok {
		return float64(v)
	}
	return math.NaN()
}

// chart returns nothing when no series has a known value.
func (l lineChart) chart(title, summary string, data *htmlTable) []chart {
	lines := slices.DeleteFunc(slices.Clone(l.lines), func(s chartLine) bool { return !slices.ContainsFunc(s.ys, drawable) })
	if len(lines) == 0 {
		return nil
	}
	result := chart{Title: title, Summary: summary, Data: data}
	var ys []float64
	for _, s := range lines {
		ys = append(ys, s.ys...)
		result.Legend = append(result.Legend, s.pen.key(s.label, true))
	}
	limit := plotted(l.limit)
	x, y := l.x.axis(append(slices.Clone(l.xs), limit)), l.y.axis(ys)
	top := y.max
	if drawable(limit) {
		y.max += (y.max - y.min) / 10 // room for the label
	}
	result.Picture = drawPlot(x, y, chartHeight, func(c draw.Canvas, at func(x, y float64) vg.Point) {
		if drawable(limit) {
			c.StrokeLines(draw.LineStyle{Color: ink("ink"), Width: 1}, []vg.Point{at(limit, y.min), at(limit, y.max)})
			align, gap := draw.XRight, vg.Length(-4)
			if limit-x.min < (x.max-x.min)/4 {
				align, gap = draw.XLeft, 4
			}
			c.FillText(chartText("ink", align, draw.YBottom), at(limit, top).Add(vg.Point{X: gap, Y: 4}), l.limitLabel)
		}
		for _, s := range lines {
			s.draw(c, l.xs, at)
		}
	})
	return []chart{result}
}

// draw breaks the line at an unknown value, and marks a point that stands alone.
func (s chartLine) draw(c draw.Canvas, xs []float64, at func(x, y float64) vg.Point) {
	var stretch []vg.Point
	for i := range len(xs) + 1 {
		if i < min(len(xs), len(s.ys)) && drawable(xs[i]) && drawable(s.ys[i]) {
			stretch = append(stretch, at(xs[i], s.ys[i]))
			continue
		}
		if len(stretch) > 1 {
			c.StrokeLines(s.pen.line(), stretch)
		}
		if s.pen.mark != nil || len(stretch) == 1 {
			for _, point := range stretch {
				s.pen.dot(c, point)
			}
		}
		stretch = nil
	}
}
