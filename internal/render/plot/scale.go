package plot

import (
	"math"

	"github.com/hyptool/hyptool/internal/render/display"
)

// pixels rounds a coordinate to what can be seen.
func pixels(x float64) float64 { return math.Round(100*x) / 100 }

// slack keeps a quotient that is whole but for rounding from gaining a tick.
const slack = 1e-9

// stepsTo returns how many steps it takes to reach x.
func stepsTo(x, step float64) float64 { return math.Ceil(x/step - slack) }

// figure writes the value of a tick or a point.
func figure(x float64) string { return display.Round(x, 4) }
