package plot

import (
	"fmt"
	"math"
	"strings"

	"github.com/rivo/uniseg"
)

// Block is what bars of text are made of. It leaves a gap to the bar above.
const Block = "▇"

const (
	widestChart = 100
	lineRows    = 14
)

// Text draws the chart in so many columns of a terminal.
func (c Chart) Text(width int) string {
	width = min(width, widestChart)
	title := clip(c.YTitle+" by "+c.XTitle, width) + "\n"
	if c.Kind == Line {
		return title + c.lineText(width)
	}
	return title + c.barText(width)
}

func (c Chart) barText(width int) string {
	labels := c.labels(width * 2 / 5)
	var labelWidth, valueWidth int
	for i, p := range c.Points {
		labelWidth = max(labelWidth, uniseg.StringWidth(labels[i]))
		valueWidth = max(valueWidth, len(p.value()))
	}
	y, room := c.yScale(), float64(max(1, width-labelWidth-valueWidth-4))
	var out strings.Builder
	for i, p := range c.Points {
		start := int(y.at(min(p.Y, 0)) * room)
		length := int(math.Ceil(math.Abs(y.at(p.Y)-y.at(0)) * room))
		label := labels[i]
		line := fmt.Sprintf("%s%s  %*s %s%s", label, strings.Repeat(" ", labelWidth-uniseg.StringWidth(label)),
			valueWidth, p.value(), strings.Repeat(" ", start), strings.Repeat(Block, length))
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return out.String()
}

// lineText draws in braille, whose characters hold two by four dots.
func (c Chart) lineText(width int) string {
	x, y := c.xScale(), c.yScale()
	format := brief
	if y.high-y.low < max(math.Abs(y.low), math.Abs(y.high))/10 { // Rounded, the two ends of the axis might read alike.
		format = Number
	}
	axis := map[int]string{0: format(y.high), lineRows - 1: format(y.low)}
	margin := max(len(axis[0]), len(axis[lineRows-1]))
	columns := max(2, width-margin-2)
	cells := make([]rune, columns*lineRows)
	bits := [4][2]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}
	place := func(p Point) (across, down float64) {
		return x.at(p.X) * float64(2*columns-1), (1 - y.at(p.Y)) * (4*lineRows - 1)
	}
	for i, p := range c.Points {
		x0, y0 := place(c.Points[max(0, i-1)])
		x1, y1 := place(p)
		steps := math.Ceil(max(math.Abs(x1-x0), math.Abs(y1-y0), 1))
		for step := 0.0; step <= steps; step++ {
			across := int(math.Round(x0 + (x1-x0)*step/steps))
			down := int(math.Round(y0 + (y1-y0)*step/steps))
			cells[down/4*columns+across/2] |= 0x2800 | bits[down%4][across%2]
		}
	}
	var out strings.Builder
	for row := range lineRows {
		dots := strings.ReplaceAll(string(cells[row*columns:(row+1)*columns]), "\x00", " ")
		fmt.Fprintf(&out, "%*s │%s\n", margin, axis[row], strings.TrimRight(dots, " "))
	}
	first := clip(c.Points[0].Label, columns/2)
	last := clip(c.Points[len(c.Points)-1].Label, columns/2)
	gap := strings.Repeat(" ", max(0, columns-uniseg.StringWidth(first+last)))
	fmt.Fprintf(&out, "%*s └%s\n%*s  %s%s%s\n", margin, "", strings.Repeat("─", columns), margin, "", first, gap, last)
	return out.String()
}
