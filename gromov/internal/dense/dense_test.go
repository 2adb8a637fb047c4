package dense

import (
	"context"
	"testing"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/searchtest"
	"github.com/hyptool/hyptool/internal/resume/ledger"
)

func TestAgainstBruteForce(t *testing.T) {
	t.Run("8 bits", func(t *testing.T) { searchtest.Check(t, 600, 40, Solve[uint8]) })
	t.Run("16 bits", func(t *testing.T) { searchtest.Check(t, 200, 40, Solve[uint16]) })
	t.Run("32 bits", func(t *testing.T) { searchtest.Check(t, 200, 40, Solve[uint32]) })
	t.Run("several vectors", func(t *testing.T) { searchtest.Check(t, 20, 150, Solve[uint8]) })
}

// One ledger serves all graphs and targets, so a key that leaves something out gives a wrong part.
func TestAsOneTaskOfThree(t *testing.T) {
	task := ledger.New().Shard(1, 3)
	solve := func(ctx context.Context, p *search.Problem) {
		p.Ledger = task
		Solve[uint8](ctx, p)
	}
	searchtest.Check(t, 200, 40, solve)
	searchtest.Check(t, 10, 130, solve)
	if len(task.Own()) == 0 {
		t.Error("no part was stored")
	}
}
