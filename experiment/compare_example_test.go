package experiment_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/generators"
)

func ExampleCompare() {
	folder, err := os.MkdirTemp("", "compare")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	ctx := context.Background()
	tree, err := generators.BarabasiAlbert(ctx, 50, 1, generators.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	data := experiment.Data{Name: "a tree", Nodes: &dataset.Nodes{Graph: tree}}

	_, err = experiment.Compare(ctx, folder, data, experiment.CompareOptions{Task: "classify"})
	fmt.Println(errors.Is(err, experiment.ErrUnusable))

	result, err := experiment.Compare(ctx, folder, data, experiment.CompareOptions{Task: "distortion", Dims: []int{2}, Runs: 5, Trials: 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Measurement.Delta, result.Verdict, result.ByDim[0].Advantage.Low > 0)
	// Output:
	// true
	// 0 hyperbolic true
}

func ExampleCompareOptions_Validate() {
	fmt.Println(experiment.CompareOptions{Dims: []int{1, 2}}.Validate())
	// Output: dims are [1 2]: give up to 32 numbers from 2 to 1024
}

func ExampleCompareResult_WriteCSV() {
	result := experiment.CompareResult{Rows: []experiment.CompareRow{
		{Graph: "data:ring", Task: "link", Dim: 2, Run: 1, Model: "euclidean", Trial: 3, Validation: 0.75, Test: 0.5},
	}}
	if err := result.WriteCSV(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// graph,task,dim,run,seed,model,trial,failed_trials,validation,test,balanced_accuracy,majority_accuracy,curvature,reach
	// data:ring,link,2,1,0,euclidean,3,0,0.75,0.5,,,,
}

func ExampleStudy() {
	folder, err := os.MkdirTemp("", "study")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	result, err := experiment.Study(context.Background(), folder, experiment.StudyOptions{
		Quick: true, Nodes: 64, Tasks: []string{"distortion"}, Dims: []int{2}, Runs: 1, Trials: 1, Seed: 1,
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Correlations {
		fmt.Println(c.Statistic, c.Graphs, c.Rho < 0)
	}
	// Output:
	// delta 8 true
	// relative_delta 8 true
	// mean_delta 8 true
}

func ExampleStudyOptions_Validate() {
	fmt.Println(experiment.StudyOptions{Nodes: 10}.Validate())
	// Output: nodes is 10: give 64 to 65536
}

func ExampleStudyResult_WriteCSV() {
	if err := new(experiment.StudyResult).WriteCSV(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output: graph,task,dim,run,seed,model,trial,failed_trials,validation,test,balanced_accuracy,majority_accuracy,curvature,reach
}
