package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/report"
)

func TestACheckpointKeepsOnlyTheMeasurement(t *testing.T) {
	g, err := csr.Numbered(30, graphtest.Grid(5, 6))
	if err != nil {
		t.Fatal(err)
	}
	describe := func(file string) string {
		r, err := report.OfGraph(t.Context(), g, report.Options{Search: gromov.Options{Checkpoint: file}, NullModels: 3})
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(r.Measurement, *r.NullModel, r.Verdict)
	}
	file, want := filepath.Join(t.TempDir(), "search"), describe("")
	if first, again := describe(file), describe(file); first != want || again != want {
		t.Errorf("got %s\nthen %s\nwant %s", first, again, want)
	}
	if _, err := os.Stat(file); err != nil {
		t.Error(err)
	}
}
