package plot

import (
	"cmp"
	_ "embed"
	"html/template"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/hyptool/hyptool/internal/render/page"
)

// Routes is a map of some places and the routes between them, at one scale in both directions.
type Routes struct {
	Title  string
	Places []Place
	// Kinds names the colours of the routes. The first kind is drawn on top.
	Kinds  []string
	Routes []Route
}

// Place is a dot. One with a Letter is larger, and gets its name first where names collide.
type Place struct {
	X, Y         float64
	Name, Letter string
}

// Route passes through places, by their positions in Routes.Places.
type Route struct {
	Places []int
	Kind   int
}

// The area for the dots. routes.svg leaves room for names around it.
const routesWidth, routesHeight = 460, 340

//go:embed routes.svg
var routesText string

type placedPlace struct {
	Place
	// Label is the name as it is shown, at LabelX and LabelY. It is empty if there is no room.
	Label          string
	LabelX, LabelY float64
}

type placedRoute struct {
	Line   []placedPlace
	Colour string
	Width  float64
}

// SVG returns the figure, which can stand alone or in a page. Its text is escaped.
func (r Routes) SVG() (template.HTML, error) {
	places := r.placed()
	labelPlaces(places)
	var routes []placedRoute
	var legend []mark
	for kind, name := range slices.Backward(r.Kinds) {
		const keyWidth = 225
		legend = append(legend, mark{X: float64(kind * keyWidth), Text: name, Colour: colours[kind]})
		for _, route := range r.Routes {
			if route.Kind != kind {
				continue
			}
			// Lines beneath are wider, so that a shared stretch shows them all.
			placed := placedRoute{Colour: colours[kind], Width: 1.5 + 2.5*float64(kind)}
			for _, place := range route.Places {
				placed.Line = append(placed.Line, places[place])
			}
			routes = append(routes, placed)
		}
	}
	return render(routesText, map[string]any{"Title": r.Title, "Places": places, "Routes": routes, "Legend": legend})
}

func (r Routes) placed() (places []placedPlace) {
	left, right := math.Inf(1), math.Inf(-1)
	top, bottom := math.Inf(1), math.Inf(-1)
	for _, p := range r.Places {
		left, right = min(left, p.X), max(right, p.X)
		top, bottom = min(top, p.Y), max(bottom, p.Y)
	}
	unit := cmp.Or(max((right-left)/routesWidth, (bottom-top)/routesHeight), 1)
	for _, p := range r.Places {
		p.X = pixels(routesWidth/2 + (p.X-(left+right)/2)/unit)
		p.Y = pixels(routesHeight/2 + (p.Y-(top+bottom)/2)/unit)
		places = append(places, placedPlace{Place: p})
	}
	return places
}

func (p Place) radius() float64 {
	if p.Letter != "" {
		return 12
	}
	return 4
}

func (b box) overlaps(other box) bool {
	return b.X < other.X+other.Width && other.X < b.X+b.Width && b.Y < other.Y+other.Height && other.Y < b.Y+b.Height
}

// labelPlaces puts each name beside its dot, on the outer side if it covers no dot or name there.
func labelPlaces(places []placedPlace) {
	const mostLetters = 14
	const letterWidth, lineHeight = 7.5, 14
	var taken []box
	for _, p := range places {
		r := p.radius()
		taken = append(taken, box{X: p.X - r, Y: p.Y - r, Width: 2 * r, Height: 2 * r})
	}
	for _, isLettered := range []bool{true, false} {
		for i := range places {
			p := &places[i]
			if isLettered != (p.Letter != "") {
				continue
			}
			label := page.Shorten(p.Name, mostLetters)
			width := letterWidth * float64(utf8.RuneCountInString(label))
			across := math.Copysign(p.radius()+3+width/2, p.X-routesWidth/2)
			down := math.Copysign(p.radius()+2+lineHeight/2, p.Y-routesHeight/2)
			for _, offset := range [][2]float64{{across, down / 2}, {0, down}, {-across, 0}, {0, -down}} {
				x, y := p.X+offset[0], p.Y+offset[1]
				room := box{X: x - width/2, Y: y - lineHeight/2, Width: width, Height: lineHeight}
				if !slices.ContainsFunc(taken, room.overlaps) {
					p.Label = label
					p.LabelX, p.LabelY = pixels(x), pixels(y)
					taken = append(taken, room)
					break
				}
			}
		}
	}
}
