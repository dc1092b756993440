package plot_test

import (
	"encoding/xml"
	"math"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/plot"
)

func TestBarsStartAtZero(t *testing.T) {
	chart := plot.Chart{Kind: plot.Bar, XTitle: "city", YTitle: "n", Points: []plot.Point{{Label: "서울", Y: 6}, {Label: "a\x1b", Y: -2}}}
	if got, want := chart.Text(18), "n by city\n서울   6   ▇▇▇▇▇▇\na\ufffd    -2 ▇▇\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAnyNumbersFit(t *testing.T) {
	for _, kind := range []plot.Kind{plot.Bar, plot.Histogram, plot.Line} {
		for _, values := range [][]float64{
			{0}, {5, 5}, {-3, -1}, {1e-300, 2e-300}, {1e18, 1e18 + 1024}, {-math.MaxFloat64, math.MaxFloat64},
		} {
			chart := plot.Chart{Kind: kind, XTitle: "<x>", YTitle: "&"}
			for _, value := range values {
				chart.Points = append(chart.Points, plot.Point{Label: strings.Repeat("가\x00", 50), X: value, Y: value})
			}
			for line := range strings.Lines(chart.Text(40)) {
				if uniseg.StringWidth(line) > 40 {
					t.Errorf("%s of %v has the line %s", kind, values, line)
				}
			}
			picture := chart.SVG()
			if err := xml.Unmarshal([]byte(picture), new(struct{})); err != nil ||
				strings.Contains(picture, "NaN") || strings.Contains(picture, "Inf") {
				t.Errorf("%s of %v: %v in %s", kind, values, err, picture)
			}
		}
	}
}
