package loaders

import (
	"context"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/nodefile"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// NodeColumn has a class for each node of a graph, or else a measurement.
type NodeColumn struct {
	// Heading is that of the column, if it has one.
	Heading string
	// Labels has each node's position in Classes, or −1 if it has none.
	Labels  []int32
	Classes []string
	// Values, in place of those, has each node's number, or NaN if it has none.
	Values []float64
	// Notices say what was ignored or guessed.
	Notices []string
}

// ReadNodeColumn reads one column of a table or an array for the nodes of a graph, as ReadNodeData reads
// labels. It heeds options.LabelColumn, Header, Stdin and Graph.Decimal. Rows of other nodes are ignored.
//
// Numbers are measurements, unless they look like the codes of classes: whole numbers that repeat, and
// are at most 12 different ones, or run from 0 or 1 up to at most 50 without a gap.
func ReadNodeColumn(ctx context.Context, path string, g *csr.Graph, options NodeOptions) (*NodeColumn, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	column, err := nodefile.ReadColumn(ctx, path, g, nodefile.Options{
		Graph:       stream.Options(options.Graph),
		Header:      options.Header,
		LabelColumn: options.LabelColumn,
		Stdin:       options.Stdin,
	})
	return (*NodeColumn)(column), exported(err)
}
