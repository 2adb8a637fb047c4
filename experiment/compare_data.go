package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/resume/datacopy"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// Data is what is measured, or what the geometries are compared on. Give one of Nodes, Points and Distances.
type Data struct {
	// Name stands in pages and tables. It may change when an experiment is resumed.
	Name string
	// Source, in a study, is shared by data sets that are not independent, such as two of one
	// website. If it is empty, the data is its own source. It may change too.
	Source string
	// Nodes needs only its Graph, except to classify. Weighted takes the lengths of its
	// edges for δ and distortion; networks never do. In a comparison, nodes with features
	// and no edges are points, whose distances are those of Metric.
	Nodes    *dataset.Nodes
	Weighted bool
	// LinkSplits are those of hgcn.Options.
	LinkSplits []dataset.LinkSplit
	// Points and Metric are as in gromov.DeltaOfPoints, and Distances as in DeltaOfDistances.
	Points    mat.Matrix
	Metric    gromov.Metric
	Distances mat.Matrix
	// Names, if set, has a name for each row of Points or Distances.
	Names []string
}

// name returns the name of a node or a row.
func (d Data) name(id int64) string {
	switch {
	case d.Nodes != nil:
		return d.Nodes.Graph.Name(id)
	case d.Names != nil:
		return d.Names[id]
	}
	return strconv.FormatInt(id, 10)
}

// ErrUnusable marks data that does not suit the task.
var ErrUnusable = fault.ErrUnusable

// storedData is the copy that a folder keeps: a graph, or a sample of points or distances.
type storedData struct {
	*datacopy.Copy
	// members are the rows that were sampled, out of so many.
	members []int32
	rows    int
}

func dataFile(number int) string { return fmt.Sprintf("data-%d.json", number) }

// store checks the data, and samples points and distances.
func (d Data) store(ctx context.Context, settings compareSettings) (*storedData, error) {
	if err := d.checkKind(); err != nil {
		return nil, err
	}
	if d.Nodes != nil {
		return d.storeNodes(settings)
	}
	space, err := d.space()
	if err != nil {
		return nil, err
	}
	s := &storedData{members: settings.sample(space.Len()), rows: space.Len()}
	s.Copy, err = datacopy.OfSpace(ctx, space, s.members)
	return s, err
}

func (d Data) storeNodes(settings compareSettings) (*storedData, error) {
	nodes, err := copyNodes(d.Nodes, d.Weighted)
	if err != nil {
		return nil, err
	}
	nodes.LinkSplits = d.LinkSplits
	s := &storedData{Copy: nodes}
	if !settings.takesAsPoints(d.Nodes) {
		return s, nil
	}
	s.Metric = metric.Geometry(cmp.Or(d.Metric, gromov.Euclidean))
	s.members, s.rows = settings.sample(s.Size), s.Size
	if _, err := settings.measured(d).space(); err != nil {
		nameOfMember := func(i int64) string { return d.name(int64(s.members[i])) }
		// As plain text, the flaw is not named again by rows of the whole data.
		return nil, errors.New(metric.NameFlaw(err, nameOfMember).Error())
	}
	return s, nil
}

func (d Data) checkKind() error {
	if (d.Nodes != nil) == (d.Points != nil || d.Distances != nil) || d.Points != nil && d.Distances != nil {
		return fault.Unusablef("give one of a graph, points and distances")
	}
	return nil
}

func copyNodes(nodes *dataset.Nodes, weighted bool) (*datacopy.Copy, error) {
	if err := nodes.Validate(); err != nil {
		return nil, err
	}
	whole, err := graphmetric.From(nodes.Graph, weighted, nil)
	if err != nil {
		return nil, err
	}
	c := datacopy.OfGraph(whole)
	if f := nodes.Features; f != nil {
		c.Columns, c.Features = f.Columns, f.Values
		c.Offsets, c.Indices = f.Offsets, f.Indices
	}
	c.Classes, c.Labels = len(nodes.Classes), nodes.Labels
	c.Train, c.Validation, c.Test = nodes.Split.Train, nodes.Split.Validation, nodes.Split.Test
	for _, split := range nodes.MoreSplits {
		c.MoreSplits = append(c.MoreSplits, datacopy.Split(split))
	}
	return c, nil
}

// jobData is the data as jobs see it, with numbers for names.
type jobData struct {
	Data
	featuresOfLabels bool
}

func readData(text []byte) (*jobData, error) {
	s, err := datacopy.Parse(text)
	switch {
	case err != nil:
		return nil, err
	case s.Coordinates != nil:
		return &jobData{Data: Data{Points: s.Points(), Metric: gromov.Metric(s.Metric)}}, nil
	case s.Distances != nil:
		return &jobData{Data: Data{Distances: s.Square()}}, nil
	}
	nodes := &dataset.Nodes{Labels: s.Labels, Split: dataset.Split{Train: s.Train, Validation: s.Validation, Test: s.Test}}
	for _, split := range s.MoreSplits {
		nodes.MoreSplits = append(nodes.MoreSplits, dataset.Split(split))
	}
	for class := range s.Classes {
		nodes.Classes = append(nodes.Classes, strconv.Itoa(class))
	}
	if s.Columns > 0 {
		nodes.Features = &dataset.Features{Columns: s.Columns, Values: s.Features, Offsets: s.Offsets, Indices: s.Indices}
	}
	nodes.Graph, err = s.Graph()
	data := Data{Nodes: nodes, Weighted: s.Lengths != nil, LinkSplits: s.LinkSplits, Metric: gromov.Metric(s.Metric)}
	return &jobData{Data: data, featuresOfLabels: s.FeaturesOfLabels}, err
}

// space returns the distances of all points, or of a graph's largest component.
func (d Data) space() (metric.Space, error) {
	switch {
	case d.Points != nil:
		return metric.NewPoints(d.Points, metric.Geometry(cmp.Or(d.Metric, gromov.Euclidean)))
	case d.Distances != nil:
		return metric.NewDistances(d.Distances)
	}
	whole, err := graphmetric.From(d.Nodes.Graph, d.Weighted, nil)
	if err != nil {
		return nil, err
	}
	return whole.LargestComponent().Space(metric.HopsBytes(whole.Vertices())), nil
}
