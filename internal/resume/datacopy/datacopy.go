// Package datacopy is the copy of the user's data that a folder keeps for its jobs. They cannot
// read the user's standard input, and the user's files may change.
package datacopy

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

const format = 1

// Copy is a graph, points or distances, with numbers for names. A folder's plan has a hash of
// its JSON, so the keys and their order must stay.
type Copy struct {
	Format int `json:"format"`
	Size   int `json:"size"`

	Edges   [][2]int32 `json:"edges,omitempty"`
	Lengths []float64  `json:"lengths,omitempty"`

	// Columns is the number of features or of coordinates.
	Columns  int       `json:"columns,omitempty"`
	Features []float32 `json:"features,omitempty"`
	Offsets  []int32   `json:"feature_offsets,omitempty"`
	Indices  []int32   `json:"feature_indices,omitempty"`
	// FeaturesOfLabels marks features that were made from the whole graph, and so would give
	// held-out edges away.
	FeaturesOfLabels bool `json:"features_of_labels,omitempty"`

	Classes    int     `json:"classes,omitempty"`
	Labels     []int32 `json:"labels,omitempty"`
	Train      []int32 `json:"train,omitempty"`
	Validation []int32 `json:"validation,omitempty"`
	Test       []int32 `json:"test,omitempty"`
	// MoreSplits follow that split, if there are several.
	MoreSplits []Split             `json:"more_splits,omitempty"`
	LinkSplits []dataset.LinkSplit `json:"link_splits,omitempty"`

	Metric      metric.Geometry `json:"metric,omitempty"`
	Coordinates []float64       `json:"coordinates,omitempty"`
	// Distances is the lower triangle, row by row, without the diagonal.
	Distances []float64 `json:"distances,omitempty"`
}

// Split has the fields of dataset.Split.
type Split struct {
	Train      []int32 `json:"train,omitempty"`
	Validation []int32 `json:"validation,omitempty"`
	Test       []int32 `json:"test,omitempty"`
}

// OfGraph copies a graph and its lengths.
func OfGraph(g graphmetric.Network) *Copy {
	c := &Copy{Format: format, Size: g.Vertices(), Edges: g.EdgeList()}
	if g.Lengths != nil {
		for _, edge := range c.Edges {
			c.Lengths = append(c.Lengths, g.Length(edge[0], edge[1]))
		}
	}
	return c
}

// OfSpace copies some members of a *metric.Points or *metric.Distances. Distances that break
// the triangle inequality give a *metric.Flaw.
func OfSpace(ctx context.Context, space metric.Space, members []int32) (*Copy, error) {
	c := &Copy{Format: format, Size: len(members)}
	if points, ok := space.(*metric.Points); ok {
		c.Metric = points.Geometry
		c.Columns = points.Dimensions()
		for _, row := range members {
			c.Coordinates = append(c.Coordinates, points.Coordinates.RawRowView(int(row))...)
		}
		return c, nil
	}
	team := parallel.NewTeam(0)
	table := space.Table(ctx, team, members)
	if table == nil {
		return nil, ctx.Err()
	}
	for i := range members {
		c.Distances = append(c.Distances, table.Row(i)[:i]...)
	}
	return c, table.CheckTriangles(ctx, team, members)
}

// Parse reads the JSON of a copy.
func Parse(text []byte) (*Copy, error) {
	var c Copy
	if err := json.Unmarshal(text, &c); err != nil {
		return nil, err
	}
	if c.Format != format {
		return nil, fmt.Errorf("the data is in format %d, and this release reads format %d", c.Format, format)
	}
	return &c, nil
}

// Points returns the copy's Coordinates, a point a row.
func (c *Copy) Points() mat.Matrix { return mat.NewDense(c.Size, c.Columns, c.Coordinates) }

// Square returns the copy's Distances as a whole matrix.
func (c *Copy) Square() mat.Matrix {
	square := mat.NewSymDense(c.Size, nil)
	rest := c.Distances
	for i := range c.Size {
		for j, distance := range rest[:i] {
			square.SetSym(i, j, distance)
		}
		rest = rest[i:]
	}
	return square
}

// Graph returns the copy's Edges, with their Lengths if it has any.
func (c *Copy) Graph() (*csr.Graph, error) {
	if c.Lengths == nil {
		return csr.Numbered(c.Size, c.Edges)
	}
	name := func(id int64) string { return strconv.FormatInt(id, 10) }
	return graphmetric.WithLengths(c.Size, name, c.Edges, c.Lengths)
}
