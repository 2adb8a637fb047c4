package hvgg_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/hvgg"
)

// daysAndNights returns light and dark images in turn. loaders.ReadImages reads real ones.
func daysAndNights(count int) *dataset.Images {
	images := &dataset.Images{Height: 32, Width: 32, Classes: []string{"day", "night"}}
	for i := range count {
		images.Labels = append(images.Labels, int32(i%2))
		images.Pixels = append(images.Pixels, bytes.Repeat([]uint8{uint8(220 - 200*(i%2) + i)}, 32*32*3)...)
	}
	return images
}

func Example() {
	ctx := context.Background()
	result, err := hvgg.Train(ctx, daysAndNights(20), dataset.Split{}, hvgg.Options{WidthDivisor: 32, Epochs: 12, BatchSize: 4})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := result.Model.Save(&file); err != nil {
		log.Fatal(err)
	}

	model, err := hvgg.Load(&file)
	if err != nil {
		log.Fatal(err)
	}
	prediction, err := model.Predict(ctx, daysAndNights(2), hvgg.PredictOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Test.Accuracy, model.Classes()[prediction.Labels[0]], model.Classes()[prediction.Labels[1]])
	// Output: 1 day night
}

// A run saves its state after each epoch, and a second run goes on from there.
func ExampleSnapshot() {
	var checkpoint bytes.Buffer
	options := hvgg.Options{Model: "vgg", WidthDivisor: 32, Epochs: 2}
	options.AfterEpoch = func(s hvgg.Snapshot) error {
		fmt.Println("epoch", s.Number)
		checkpoint.Reset()
		return s.SaveCheckpoint(&checkpoint)
	}
	if _, err := hvgg.Train(context.Background(), daysAndNights(10), dataset.Split{}, options); err != nil {
		log.Fatal(err)
	}

	options.Epochs, options.Resume = 3, &checkpoint
	if _, err := hvgg.Train(context.Background(), daysAndNights(10), dataset.Split{}, options); err != nil {
		log.Fatal(err)
	}
	// Output:
	// epoch 1
	// epoch 2
	// epoch 3
}

func ExampleModel_Disk() {
	ctx, images := context.Background(), daysAndNights(20)
	result, err := hvgg.Train(ctx, images, dataset.Split{}, hvgg.Options{WidthDivisor: 32, Epochs: 1})
	if err != nil {
		log.Fatal(err)
	}
	disk, err := result.Model.Disk(ctx, images, dataset.Split{}, hvgg.DiskOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(disk.Points), disk.WriteSVG(io.Discard), disk.WritePoints(io.Discard))
	// Output: 2 <nil> <nil>
}

// Without a name, an image is known by its number.
func ExamplePrediction_WriteCSV() {
	ctx := context.Background()
	options := hvgg.Options{WidthDivisor: 32, Epochs: 12, BatchSize: 4}
	result, err := hvgg.Train(ctx, daysAndNights(20), dataset.Split{}, options)
	if err != nil {
		log.Fatal(err)
	}
	prediction, err := result.Model.Predict(ctx, daysAndNights(2), hvgg.PredictOptions{Test: []int32{1}})
	if err != nil {
		log.Fatal(err)
	}
	var table strings.Builder
	if err := prediction.WriteCSV(&table); err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(table.String()) {
		fmt.Println(strings.Split(line, ",")[:2])
	}
	fmt.Println("accuracy", prediction.Accuracy, "on", prediction.Scored, prediction.ScoredSet, "image")
	// Output:
	// [id label]
	// [0 day]
	// [1 night]
	// accuracy 1 on 1 test image
}

func ExampleResult_WriteHistory() {
	options := hvgg.Options{WidthDivisor: 32, Epochs: 2}
	result, err := hvgg.Train(context.Background(), daysAndNights(20), dataset.Split{}, options)
	if err != nil {
		log.Fatal(err)
	}
	var table strings.Builder
	if err := result.WriteHistory(&table); err != nil {
		log.Fatal(err)
	}
	headings, rows, _ := strings.Cut(table.String(), "\n")
	fmt.Println(headings, strings.Count(rows, "\n"))
	// Output: epoch,loss,validation_accuracy 2
}
