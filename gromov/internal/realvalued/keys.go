package realvalued

import (
	"context"

	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// The keys are of the tables, not of the input: another processor may round them
// differently, and parts of two such searches do not add up to a proof. They mean
// nothing if ctx ends.

func tableKey(ctx context.Context, team *parallel.Team, table *metric.Table) ledger.Key {
	rows := make([]ledger.Key, table.N)
	table.EachRow(ctx, team, func(x int, row []float64) { rows[x] = ledger.Hash(row[:x]) })
	return ledger.Hash(rows)
}

func (c *coarse) key(ctx context.Context, team *parallel.Team, table *metric.Table) ledger.Key {
	rows := make([]ledger.Key, table.N)
	table.EachRow(ctx, team, func(x int, _ []float64) {
		rows[x] = ledger.Hash(c.row(x))
		if c.diagonals != c.cells {
			rows[x] = ledger.Hash(rows[x], c.diagonalsAt(x))
		}
	})
	return ledger.Hash(rows, c.points, c.scale, c.whole)
}
