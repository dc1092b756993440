package plot_test

import (
	"encoding/xml"
	"fmt"
	"math"
	"slices"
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

func TestAxisNumbersAreShortAndExact(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0", 0.30000000000000004: "0.3", 250000: "250000", 2e6: "2M", -5e11: "-500B", 1.5e12: "1.5T",
		1700000000001: "1700000000001", 1.25e18: "1.25e+18",
	} {
		if got := plot.Number(value); got != want {
			t.Errorf("%v is %s, want %s", value, got, want)
		}
	}
}

func TestCloseValuesAreToldApart(t *testing.T) {
	points := []plot.Point{{Label: "a", Y: 1}, {Label: "b", X: 1, Y: 1.003}}
	if got := (plot.Chart{Kind: plot.Line, Points: points}).Text(40); !strings.Contains(got, "1.003 │") || !strings.Contains(got, " 1 │") {
		t.Errorf("the ends of the axis are not 1 and 1.003:\n%s", got)
	}
	if got := (plot.Chart{Kind: plot.Bar, Points: points}).Text(40); !strings.Contains(got, "b  1.00 ") {
		t.Errorf("a rounded value looks whole:\n%s", got)
	}
}

func TestLongLabelsStayDistinct(t *testing.T) {
	long := strings.Repeat("enterprise customers ", 4)
	for _, pattern := range []string{"%[2]s %[1]s", "%[1]s%[2]s", "%[1]s%[2]s %[1]s", "%[1]s%[2]s%[1]s%[3]d%[1]s"} {
		chart := plot.Chart{Kind: plot.Bar}
		for i, region := range []string{"north", "south", "서울", "north"} {
			chart.Points = append(chart.Points, plot.Point{Label: fmt.Sprintf(pattern, long, region, i), Y: 1})
		}
		if !strings.Contains(pattern, "[3]") {
			chart.Points = chart.Points[:3]
		}
		var image struct {
			Texts []string `xml:"text"`
		}
		if err := xml.Unmarshal([]byte(chart.SVG()), &image); err != nil {
			t.Fatal(err)
		}
		for _, texts := range [][]string{image.Texts, strings.Split(chart.Text(80), "\n")} {
			labels := slices.DeleteFunc(texts, func(text string) bool { return !strings.Contains(text, "…") })
			if len(slices.Compact(slices.Sorted(slices.Values(labels)))) != len(chart.Points) {
				t.Errorf("%s gave %q", pattern, labels)
			}
		}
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
