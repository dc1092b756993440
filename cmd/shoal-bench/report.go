package main

import (
	"fmt"
	"math"
)

type result struct {
	name          string
	shoal, duckDB measure
}

const tableHead = "| work | Shoal, s | DuckDB, s | speed-up | Shoal, MB | DuckDB, MB |\n| --- | --- | --- | --- | --- | --- |\n"

func (r result) speedUp() float64 { return r.duckDB.elapsed.Seconds() / r.shoal.elapsed.Seconds() }

func (r result) row() string {
	return fmt.Sprintf("| %s | %.3f | %.3f | %.2fx | %d | %d |\n",
		r.name, r.shoal.elapsed.Seconds(), r.duckDB.elapsed.Seconds(), r.speedUp(), r.shoal.peakBytes>>20, r.duckDB.peakBytes>>20)
}

func meanSpeedUp(results []result) float64 {
	var logs float64
	for _, r := range results {
		logs += math.Log(r.speedUp())
	}
	return math.Exp(logs / float64(len(results)))
}

// drawChart gives a bar for each speed-up, with a line at each whole multiple of DuckDB's speed.
func drawChart(results []result) []byte {
	const left, top, row, width = 130, 44, 18, 480
	most := 2.0
	for _, r := range results {
		most = max(most, math.Ceil(r.speedUp()))
	}
	bottom := top + row*len(results)
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="white"/>
<text x="%d" y="18" font-weight="bold">Shoal's speed, in multiples of DuckDB's</text>
`, left+width+50, bottom+10, left)
	for times := 1.0; times <= most; times++ {
		svg = fmt.Appendf(svg, `<path d="M%.0f %dV%d" stroke="#bbb"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle">%[5]vx</text>`+"\n",
			left+times/most*width, top-2, bottom, top-6, times)
	}
	for i, r := range results {
		y, length, colour := top+i*row, r.speedUp()/most*width, "#2a7ab0"
		if r.speedUp() < 1 {
			colour = "#c8553d"
		}
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`, left-6, y+12, r.name)
		svg = fmt.Appendf(svg, `<rect x="%d" y="%d" width="%.0f" height="13" fill="%s"/>`, left, y+1, length, colour)
		svg = fmt.Appendf(svg, `<text x="%.0f" y="%d">%.2f</text>`+"\n", left+length+4, y+12, r.speedUp())
	}
	return append(svg, "</svg>\n"...)
}
