package report

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// chartBar is a labelled bar of parts laid end to end.
type chartBar struct {
	label string
	parts []barPart
}

// barPart has an ink that the style sheet fills with a pattern of its own.
type barPart struct {
	name  string
	ink   ink
	value float64
	// text stands on the part, if it fits.
	text string
}

func barChart(title, summary string, scale chartScale, bars []chartBar) chart {
	const rowHeight, barHeight, axisHeight = 78, 42, 44
	result := chart{Title: title, Summary: summary}
	totals := make([]float64, len(bars))
	for i := range bars {
		bars[i].parts = slices.DeleteFunc(bars[i].parts, func(p barPart) bool { return p.value <= 0 || !drawable(totals[i]+p.value) })
		for _, part := range bars[i].parts {
			totals[i] += part.value
			if !slices.ContainsFunc(result.Legend, func(k chartKey) bool { return k.Label == part.name }) {
				swatch := drawPicture(20, 16, func(c draw.Canvas) { fillBox(c, part.ink, c.Rectangle) })
				result.Legend = append(result.Legend, chartKey{swatch, part.name})
			}
		}
	}
	rows := float64(len(bars))
	height := vg.Length(rows)*rowHeight + axisHeight
	result.Picture = drawPlot(scale.axis(totals), chartAxis{max: max(rows, 1)}, height, func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for i, bar := range bars {
			row, sum := rows-1-float64(i), 0.0
			c.FillText(chartText("ink", draw.XLeft, draw.YBottom), at(0, row).Add(vg.Point{Y: barHeight + 14}), bar.label)
			for _, part := range bar.parts {
				part.draw(c, vg.Rectangle{Min: at(sum, row).Add(vg.Point{Y: 7}), Max: at(sum+part.value, row).Add(vg.Point{Y: 7 + barHeight})})
				sum += part.value
			}
		}
	})
	return result
}

func (p barPart) draw(c draw.Canvas, box vg.Rectangle) {
	box.Max.X = max(box.Max.X-0.7, box.Min.X+0.7) // a gap between parts, and the least of them still shows
	fillBox(c, p.ink, box)
	style := chartText("on-"+p.ink+" halo", draw.XCenter, draw.YCenter)
	for _, text := range []string{p.text + " " + p.name, p.text} {
		if style.Width(text)+4 <= box.Size().X {
			c.FillText(style, box.Min.Add(box.Max).Scale(0.5).Add(vg.Point{Y: 1.5}), text)
			return
		}
	}
}

func fillBox(c draw.Canvas, color ink, box vg.Rectangle) {
	c.SetColor(color)
	c.Fill(box.Path())
}
