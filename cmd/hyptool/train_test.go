package main

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/loaders"
)

// wantPrinted checks that a command prints a library's result, but for times and notices.
func (w workshop) wantPrinted(line string, result any, err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
	marshalled, errMarshal := json.Marshal(result)
	output, errRun := w.command(line + " --json").Output()
	var library, printed map[string]any
	if json.Unmarshal(marshalled, &library) != nil || json.Unmarshal(output, &printed) != nil || len(library) < 6 {
		w.Fatalf("%s: %s (%v), and %s (%v)", line, marshalled, errMarshal, output, errRun)
	}
	for _, key := range []string{"ms_per_epoch", "by_run", "images_per_second", "notices"} {
		delete(library, key)
	}
	wantSameKeys(w.T, library, printed)
}

func TestGraphNetworksMarshalAsTheyArePrinted(t *testing.T) {
	w := workshop{t, t.TempDir()}
	w.run(0, "generate treedepth --depth 5 --features 3 -o tree")
	data, err := loaders.ReadNodeData(t.Context(), filepath.Join(w.folder, "tree"), loaders.NodeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := hgcn.Train(t.Context(), &data.Nodes, hgcn.Options{Runs: 2, Seed: 1, Settings: hgcn.Settings{Epochs: 5}})
	w.wantPrinted("train hypgcn tree --runs 2 --epochs 5 -o model", result, err)
	prediction, err := result.Model.Predict(t.Context(), &data.Nodes, hgcn.PredictOptions{})
	w.wantPrinted("predict model tree -o out.csv", prediction, err)
}

func TestImageNetworksMarshalAsTheyArePrinted(t *testing.T) {
	w := workshop{t, t.TempDir()}
	folder := filepath.Join(w.folder, "pictures")
	if err := writePictures(folder); err != nil {
		t.Fatal(err)
	}
	data, err := loaders.ReadImages(t.Context(), folder, loaders.ImageOptions{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := hvgg.Train(t.Context(), &data.Images, data.Split, hvgg.Options{WidthDivisor: 32, Epochs: 1, Seed: 1})
	w.wantPrinted("train hypvgg pictures --width-divisor 32 --epochs 1 -o model", result, err)
	prediction, err := result.Model.Predict(t.Context(), &data.Images, hvgg.PredictOptions{})
	w.wantPrinted("predict model pictures -o out.csv", prediction, err)
	disk, err := result.Model.Disk(t.Context(), &data.Images, data.Split, hvgg.DiskOptions{Epochs: 2, Seed: 1})
	w.wantPrinted("train disk model pictures --epochs 2 -o disk.svg", disk, err)
}
