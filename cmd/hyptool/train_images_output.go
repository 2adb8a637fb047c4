package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/internal/render/display"
)

// epochLog gives each epoch a line on stderr, and a terminal the steps between.
type epochLog struct {
	*progress
	name  string
	start time.Time
	last  hvgg.Progress
	shown time.Time
}

func (l *epochLog) open() {
	l.progress = startProgress(l.name, l.start)
	l.setStage("training")
}

func (l *epochLog) show(p hvgg.Progress) {
	if l.last = p; time.Since(l.shown) > redrawEvery/2 {
		l.shown = time.Now()
		l.setStage(fmt.Sprintf("epoch %d of %d, step %d of %d%s", p.Epoch, p.Epochs, p.Step, p.Steps, timeLeft(p)))
	}
}

func (l *epochLog) print(s hvgg.Snapshot) {
	l.stop()
	fmt.Fprintf(os.Stderr, "epoch %d of %d: loss %.3f, validation accuracy %s%s\n",
		s.Number, l.last.Epochs, s.Loss, percent(number(s.ValidationAccuracy)), timeLeft(l.last))
	l.open()
}

func timeLeft(p hvgg.Progress) string {
	if p.Remaining == 0 {
		return ""
	}
	return fmt.Sprintf(", %v left", max(time.Second, p.Remaining.Round(time.Second)))
}

func historyTable(history []hvgg.Epoch) func(w io.Writer) error {
	records := [][]string{{"epoch", "loss", "validation_accuracy"}}
	for i, epoch := range history {
		records = append(records, []string{strconv.Itoa(i + 1), number(epoch.Loss).full(), number(epoch.ValidationAccuracy).full()})
	}
	return func(w io.Writer) error { return csv.NewWriter(w).WriteAll(records) }
}

func imageScores(s hvgg.Scores) testScores {
	return testScores{number(s.Accuracy), number(s.BalancedAccuracy), number(s.MacroF1), number(s.MajorityAccuracy)}
}

type imageTrainingRow struct {
	Data         string `json:"data"`
	Model        string `json:"model"`
	Device       string `json:"device"`
	WidthDivisor int    `json:"width_divisor"`
	BatchNorm    bool   `json:"batch_norm"`
	LearningRate number `json:"lr"`
	Warmup       int    `json:"warmup"`
	Seed         int64  `json:"seed"`
	// Runs and AccuracySD are 1 and 0, as for one run on a graph.
	Runs      int    `json:"runs"`
	Epochs    int    `json:"epochs"`
	BestEpoch int    `json:"best_epoch"`
	Curvature number `json:"curvature"`
	testScores
	AccuracySD         number `json:"accuracy_sd"`
	ValidationAccuracy number `json:"validation_accuracy"`
	TrainImages        int    `json:"train_images"`
	ValidationImages   int    `json:"validation_images"`
	TestImages         int    `json:"test_images"`
	ImagesPerSecond    number `json:"images_per_second"`
	Seconds            number `json:"seconds"`
	// Stopped says why training was cut short, if it was.
	Stopped string `json:"stopped"`
	Kernels string `json:"kernels"`
}

func newImageTrainingRow(data string, options hvgg.Options, trained *hvgg.Result, took time.Duration) imageTrainingRow {
	return imageTrainingRow{
		Data: data, Model: options.Model, Device: trained.Device, Kernels: trained.Kernels, WidthDivisor: options.WidthDivisor, BatchNorm: !options.NoBatchNorm,
		LearningRate: number(options.LearningRate), Warmup: *options.Warmup, Seed: int64(options.Seed), Runs: 1, Epochs: len(trained.History), BestEpoch: trained.BestEpoch,
		Curvature: number(trained.Model.Curvature()), testScores: imageScores(trained.Test),
		// It is unknown if the accuracy is.
		AccuracySD:         number(0 * trained.Test.Accuracy),
		ValidationAccuracy: number(trained.History[trained.BestEpoch-1].ValidationAccuracy),
		TrainImages:        trained.TrainImages, ValidationImages: trained.ValidationImages, TestImages: trained.TestImages,
		ImagesPerSecond: number(trained.ImagesPerSecond), Seconds: number(took.Seconds()),
	}
}

func (r imageTrainingRow) fields() []field {
	return slices.Concat([]field{
		{"data", r.Data}, {"model", r.Model}, {"device", r.Device}, {"width_divisor", r.WidthDivisor}, {"batch_norm", r.BatchNorm},
		{"lr", r.LearningRate}, {"warmup", r.Warmup}, {"seed", r.Seed}, {"runs", r.Runs}, {"epochs", r.Epochs}, {"best_epoch", r.BestEpoch}, {"curvature", r.Curvature},
	}, r.testScores.fields(), []field{
		{"accuracy_sd", r.AccuracySD}, {"validation_accuracy", r.ValidationAccuracy}, {"train_images", r.TrainImages},
		{"validation_images", r.ValidationImages}, {"test_images", r.TestImages}, {"images_per_second", r.ImagesPerSecond}, {"seconds", r.Seconds},
		{"stopped", r.Stopped}, {"kernels", r.Kernels},
	})
}

func (r imageTrainingRow) details() []field {
	norm := "without"
	if r.BatchNorm {
		norm = "with"
	}
	lines := []field{
		{"data", printable(r.Data)},
		{"images", fmt.Sprintf("%d training, %d validation, %d test", r.TrainImages, r.ValidationImages, r.TestImages)},
		{"model", fmt.Sprintf("%s, width divisor %d, %s batch norm, on %s with %s", r.Model, r.WidthDivisor, norm, r.Device, r.Kernels)},
		{"curvature", describeCurvature(r.Curvature)},
	}
	if r.Stopped != "" {
		lines = append(lines, field{"incomplete", r.Stopped})
	}
	return slices.Concat(lines, r.testScores.details(""), []field{
		{"validation", percent(r.ValidationAccuracy)}, {"epochs", fmt.Sprintf("%d, best at %d", r.Epochs, r.BestEpoch)},
		{"images a second", display.Round(float64(r.ImagesPerSecond), 3)}, {"seconds", fmt.Sprintf("%.2f", float64(r.Seconds))},
	})
}
