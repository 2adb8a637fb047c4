package main

import (
	"fmt"
	"os"
	"time"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/console"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/internal/render/display"
)

// epochLog gives each epoch a line on stderr, and a terminal the steps between.
type epochLog struct {
	console *console.Console
	last    hvgg.Progress
}

func (l *epochLog) showStep(p hvgg.Progress) {
	l.last = p
	l.console.Stagef("epoch %d of %d, step %d of %d%s", p.Epoch, p.Epochs, p.Step, p.Steps, l.timeLeft())
}

func (l *epochLog) printEpoch(s hvgg.Snapshot) {
	l.console.Clear()
	fmt.Fprintf(os.Stderr, "epoch %d of %d: loss %.3f, validation accuracy %s%s\n",
		s.Number, l.last.Epochs, s.Loss, percent(s.ValidationAccuracy), l.timeLeft())
}

func (l *epochLog) timeLeft() string {
	if l.last.Remaining == 0 {
		return ""
	}
	return fmt.Sprintf(", %v left", max(time.Second, l.last.Remaining.Round(time.Second)))
}

const imageTrainingColumns = "data model device width_divisor batch_norm lr warmup seed runs " +
	"epochs best_epoch curvature" + scoreColumns + "accuracy_sd validation_accuracy " +
	"train_images validation_images test_images images_per_second seconds stopped kernels"

func showImageModel(sheet *printer.Sheet, r *hvgg.Result) {
	norm := "without"
	if r.BatchNorm {
		norm = "with"
	}
	sheet.Rowf("images", "%d training, %d validation, %d test", r.TrainImages, r.ValidationImages, r.TestImages)
	sheet.Rowf("model", "%s, width divisor %d, %s batch norm, on %s with %s",
		r.Kind, r.WidthDivisor, norm, r.Device, r.Kernels)
	showCurvature(sheet, r.Curvature)
}

func showImageScores(sheet *printer.Sheet, r *hvgg.Result) {
	showAccuracy(sheet, r.Test, "")
	sheet.Row("validation", percent(r.ValidationAccuracy))
	sheet.Rowf("epochs", "%d, best at %d", r.Epochs, r.BestEpoch)
	sheet.Row("images a second", display.Round(r.ImagesPerSecond, 3))
}
