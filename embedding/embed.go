package embedding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// Embed places the nodes of a graph. If ctx ends during training, it returns the embedding as it then
// stands, marked as partial, and ctx's error.
func Embed(ctx context.Context, g *csr.Graph, options Options) (*Embedding, error) {
	options, err := options.settled(false)
	if err != nil {
		return nil, err
	}
	return (&Embedding{graph: g}).place(ctx, options)
}

// EmbedHierarchy is Embed for the hierarchy in which the second node of each row is an ancestor of the
// first. The rows may give only parents, or all ancestors. Each must be an edge of g or a loop, which
// is ignored. A cycle is an error that names its nodes.
func EmbedHierarchy(ctx context.Context, g *csr.Graph, rows [][2]int32, options Options) (*Embedding, error) {
	options, err := options.settled(true)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		_, isEdge := g.Weight(int64(row[0]), int64(row[1]))
		if !isEdge || g.Node(int64(row[0])) == nil {
			return nil, fault.Unusablef("the row %v is no edge of the graph", row)
		}
	}
	e := new(Embedding)
	e.hierarchy, err = hierarchy.New(ctx, g.NodeCount(), rows)
	if cycle, ok := errors.AsType[hierarchy.Cycle](err); ok {
		return nil, describeCycle(g, cycle)
	}
	if err != nil {
		return nil, err
	}
	e.graph, err = subgraph(g, e.hierarchy.Rows())
	if err != nil {
		return nil, err
	}
	roots, leaves := e.hierarchy.Ends()
	if roots > leaves {
		e.noticef("the rows look reversed: there are more roots (%s) than leaves (%s). "+
			"Each row should have a child and then its ancestor, or the other way round with parentFirst",
			display.Count(roots), display.Count(leaves))
	}
	return e.place(ctx, options)
}

func describeCycle(g *csr.Graph, cycle hierarchy.Cycle) error {
	const mostNamed = 20
	var names []string
	for _, node := range cycle[:min(len(cycle), mostNamed)] {
		names = append(names, strconv.Quote(g.Name(int64(node))))
	}
	if len(cycle) > mostNamed {
		names = append(names, fmt.Sprintf("(%s more)", display.Count(len(cycle)-mostNamed)))
	}
	return fault.Unusablef("the hierarchy has a cycle, %s → %s: remove one of those rows, or embed it as a graph",
		strings.Join(names, " → "), names[0])
}

func (e *Embedding) noticef(format string, args ...any) {
	e.Notices = append(e.Notices, fmt.Sprintf(format, args...))
}

// place runs the method. One that is stopped and has set e.points leaves a partial result.
func (e *Embedding) place(ctx context.Context, options Options) (_ *Embedding, err error) {
	e.method = options.Method
	if e.graph.EdgeCount() == 0 && e.data == nil {
		return nil, fault.Unusablef("there are no edges to embed")
	}
	if err := checkLengths(e.graph); err != nil {
		return nil, err
	}
	if options.Holdout > 0 {
		if err := e.holdOut(ctx, options); err != nil {
			return nil, err
		}
	}
	shape := pointset.Shape{Space: pointset.Space(options.Space), Points: e.graph.NodeCount(), Dim: options.Dim}
	if err := checkMemory(pointBytes(shape), options.Memory, "the points", "lower the dimension"); err != nil {
		return nil, err
	}
	switch options.Method {
	case methodMap:
		err = e.chart(ctx, shape, options)
	case methodFamily:
		err = e.gatherFamilies(ctx, shape, options)
	case methodNested:
		err = e.nest(ctx, options)
	case methodSarkar:
		err = e.construct(ctx, options)
	default:
		err = e.descend(ctx, shape, options)
	}
	if e.points == nil {
		return nil, err
	}
	e.isPartial = err != nil
	return e, err
}

func checkLengths(g *csr.Graph) error {
	_, err := graphmetric.From(g, true, nil)
	return metric.NameFlaw(err, g.Name)
}

// pointBytes covers the points near the origin, with what training or scoring keeps for each.
func pointBytes(shape pointset.Shape) float64 {
	return 200 * float64(shape.Points) * float64(shape.Dim)
}

// checkMemory takes 0 for the default limit.
func checkMemory(bytes float64, limit int64, what, remedy string) error {
	limit = cmp.Or(limit, sysmem.DefaultLimit())
	if bytes <= float64(limit) {
		return nil
	}
	return fault.MemoryLimitf("not enough memory: %s would take %s, and the limit is %s: %s",
		what, humanize.IBytes(uint64(min(bytes, 1<<63))), humanize.IBytes(uint64(limit)), remedy)
}
