package plot

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/page"
)

// Phylogram shows trees with their branches to scale. Each named node has a row, or in a large
// tree a ray of a circle, where there is room for some of the names.
type Phylogram struct {
	Title, Caption string
	// Nodes has each node after its parent.
	Nodes []TreeNode
}

// TreeNode has the parent −1 if it is a root. Every leaf is named.
type TreeNode struct {
	Parent  int
	Length  float64
	Name    string
	IsNamed bool
}

//go:embed phylogram.svg
var phylogramText string

// The layout, in the units of the SVG.
const (
	mostRows, rowHeight, rowsWidth = 80, 16, 560
	circleRadius, circleMargin     = 400, 150
	// The roots lie on the rim of a hole, which keeps several trees apart.
	holeRadius = 40
	// circleGap is the angle that is left open for the scale.
	circleGap = 0.2
)

// branchEnd is a node laid out. Across counts rows, and depth is the distance from the root.
type branchEnd struct {
	across, depth float64
	// first and last are the least and the largest across of the node and its children.
	first, last float64
	// named counts the named nodes at and below it.
	named int
}

// treeLabel is a name, turned by an angle in degrees.
type treeLabel struct {
	X, Y, Angle float64
	Text        string
	IsFlipped   bool
}

// SVG returns the figure, which can stand alone or in a page. Its text is escaped.
func (p Phylogram) SVG() (template.HTML, error) {
	ends, ranking, rows := p.layOut()
	deepest := 0.0
	for _, end := range ends {
		deepest = max(deepest, end.depth)
	}
	c := treeCanvas{rows: float64(rows), deepest: cmp.Or(deepest, 1), isRound: rows > mostRows}

	var branches, dots, leaders, grid strokes
	for v, end := range ends {
		branches.add(c.along(end.depth, end.first, end.last))
		if parent := p.Nodes[v].Parent; parent >= 0 {
			branches.add(c.outwards(end.across, ends[parent].depth, end.depth))
		}
		if p.Nodes[v].IsNamed {
			x, y := c.at(end.across, end.depth)
			dots.add(fmt.Sprintf("M%g %gh0", x, y))
		}
	}
	var labels []treeLabel
	for _, v := range c.thinOut(ranking, p.Nodes, ends) {
		labels = append(labels, c.label(p.Nodes[v].Name, ends[v]))
		if c.isRound {
			leaders.add(c.outwards(ends[v].across, ends[v].depth, c.deepest))
		}
	}
	var ticks []mark
	step := display.RoundStep(c.deepest / 6)
	for i := 0.0; i*step <= c.deepest*(1+slack); i++ {
		grid.add(c.along(i*step, -0.5, c.rows-0.5))
		ticks = append(ticks, c.tick(i*step))
	}
	return render(phylogramText, map[string]any{
		"Title": p.Title, "Caption": p.Caption, "Frame": c.frame(),
		"Labels": labels, "Ticks": ticks, "IsRound": c.isRound,
		"Branches": branches.String(), "Dots": dots.String(), "Leaders": leaders.String(), "Grid": grid.String(),
		// The more there are, the finer.
		"LineWidth": pixels(min(max(30/math.Sqrt(c.rows), 0.4), 1.3)),
		"DotWidth":  pixels(min(max(120/math.Sqrt(c.rows), 1), 6)),
	})
}

// layOut puts large subtrees before small ones. Its ranking has the nodes in that order.
func (p Phylogram) layOut() (ends []branchEnd, ranking []int, rows int) {
	ends = make([]branchEnd, len(p.Nodes))
	ranking = make([]int, len(p.Nodes))
	for v, node := range slices.Backward(p.Nodes) {
		ranking[v] = v
		if node.IsNamed {
			ends[v].named++
		}
		if node.Parent >= 0 {
			ends[node.Parent].named += ends[v].named
		}
	}
	slices.SortStableFunc(ranking, func(a, b int) int { return ends[b].named - ends[a].named })

	nextRow := make([]int, len(p.Nodes))
	for _, v := range ranking {
		node, end := p.Nodes[v], &ends[v]
		free := &rows
		if node.Parent >= 0 {
			free = &nextRow[node.Parent]
			end.depth = ends[node.Parent].depth + node.Length
		}
		nextRow[v] = *free
		*free += end.named
		end.first, end.last = math.Inf(1), math.Inf(-1)
		if node.IsNamed {
			end.across = float64(nextRow[v])
			end.first, end.last = end.across, end.across
			nextRow[v]++
		}
	}
	for v, node := range slices.Backward(p.Nodes) {
		if !node.IsNamed {
			ends[v].across = (ends[v].first + ends[v].last) / 2
		}
		if node.Parent >= 0 {
			parent := &ends[node.Parent]
			parent.first = min(parent.first, ends[v].across)
			parent.last = max(parent.last, ends[v].across)
		}
	}
	return ends, ranking, rows
}

// strokes is the data of a path, without repeats, so that a huge tree gives a file of bounded size.
type strokes struct {
	strings.Builder
	has map[string]bool
}

func (s *strokes) add(stroke string) {
	if s.has == nil {
		s.has = map[string]bool{}
	}
	if !s.has[stroke] {
		s.has[stroke] = true
		s.WriteString(stroke)
	}
}

// treeCanvas turns rows and depths into coordinates.
type treeCanvas struct {
	rows, deepest float64
	isRound       bool
}

func (c treeCanvas) frame() box {
	if c.isRound {
		const side = circleRadius + circleMargin
		return box{X: -side, Y: -side - 30, Width: 2 * side, Height: 2*side + 30}
	}
	return box{X: -30, Y: -70, Width: rowsWidth + 270, Height: rowHeight*c.rows + 80}
}

// angle runs clockwise from the right, and the gap is at the top.
func (c treeCanvas) angle(across float64) float64 {
	return (circleGap-math.Pi)/2 + (2*math.Pi-circleGap)*(across+0.5)/c.rows
}

func (c treeCanvas) radius(depth float64) float64 {
	return holeRadius + (circleRadius-holeRadius)*(depth/c.deepest)
}

func (c treeCanvas) at(across, depth float64) (x, y float64) {
	if !c.isRound {
		return pixels(rowsWidth * (depth / c.deepest)), pixels(rowHeight * across)
	}
	sin, cos := math.Sincos(c.angle(across))
	radius := c.radius(depth)
	return math.Round(2*radius*cos) / 2, math.Round(2*radius*sin) / 2
}

func (c treeCanvas) line(across, depth, toAcross, toDepth float64) string {
	x, y := c.at(across, depth)
	toX, toY := c.at(toAcross, toDepth)
	if x == toX && y == toY {
		return ""
	}
	return fmt.Sprintf("M%g %gL%g %g", x, y, toX, toY)
}

func (c treeCanvas) outwards(across, from, to float64) string {
	return c.line(across, from, across, to)
}

// along is a stroke at one depth.
func (c treeCanvas) along(depth, first, last float64) string {
	// Over a smaller angle, an arc is within half a unit of its chord.
	const straight = 0.1
	turn := c.angle(last) - c.angle(first)
	if !c.isRound || turn < straight {
		return c.line(first, depth, last, depth)
	}
	// The rounding of its ends would shift the centre of a long arc.
	if turn > math.Pi/2 {
		return c.along(depth, first, (first+last)/2) + c.along(depth, (first+last)/2, last)
	}
	x, y := c.at(first, depth)
	toX, toY := c.at(last, depth)
	return fmt.Sprintf("M%g %gA%g %[3]g 0 0 1 %g %g", x, y, pixels(c.radius(depth)), toX, toY)
}

func (c treeCanvas) tick(depth float64) mark {
	if c.isRound {
		return mark{Y: pixels(4 - c.radius(depth)), Text: figure(depth)}
	}
	x, _ := c.at(0, depth)
	return mark{X: x, Y: -rowHeight, Text: figure(depth)}
}

// thinOut returns the nodes whose names have room, the first of the ranking first.
func (c treeCanvas) thinOut(ranking []int, nodes []TreeNode, ends []branchEnd) (shown []int) {
	const labelHeight = 11
	room := 1
	if c.isRound {
		room = int(math.Ceil(c.rows * labelHeight / ((2*math.Pi - circleGap) * circleRadius)))
	}
	isTaken := make([]bool, int(c.rows))
	for _, v := range ranking {
		row := int(ends[v].across)
		if !nodes[v].IsNamed || isTaken[row] {
			continue
		}
		shown = append(shown, v)
		for near := max(row-room+1, 0); near < min(row+room, len(isTaken)); near++ {
			isTaken[near] = true
		}
	}
	return shown
}

func (c treeCanvas) label(name string, end branchEnd) treeLabel {
	const lettersInRow, lettersOnRim = 32, 22
	if !c.isRound {
		x, y := c.at(end.across, end.depth)
		return treeLabel{X: x, Y: y, Text: page.Shorten(page.Legible(name), lettersInRow)}
	}
	label := treeLabel{Text: page.Shorten(page.Legible(name), lettersOnRim)}
	label.X, label.Y = c.at(end.across, c.deepest)
	angle := c.angle(end.across)
	// On the left, a name would stand on its head.
	if angle > math.Pi/2 {
		label.IsFlipped = true
		angle -= math.Pi
	}
	label.Angle = pixels(angle * 180 / math.Pi)
	return label
}
