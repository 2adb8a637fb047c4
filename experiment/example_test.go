package experiment_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/hyptool/hyptool/experiment"
)

func ExampleSurvey() {
	folder, err := os.MkdirTemp("", "survey")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	result, err := experiment.Survey(context.Background(), folder, experiment.SurveyOptions{MinNodes: 32, MaxNodes: 32, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range result.Rows {
		if row.Series == 1 {
			fmt.Println(row.Family, row.Nodes, row.Delta)
		}
	}
	// Output:
	// ba 32 1
	// nws 32 1.5
	// sbm 32 2
	// tree 32 0
}

func ExampleSurveyOptions_Validate() {
	fmt.Println(experiment.SurveyOptions{MinNodes: 10}.Validate())
	// Output: min-nodes is 10: give 32 or more
}

func ExampleSurveyResult_WriteCSV() {
	result := experiment.SurveyResult{Rows: []experiment.SurveyRow{{Family: "tree", Series: 1, Nodes: 2, Run: 1, Edges: 1, Components: 1, Diameter: 1}}}
	if err := result.WriteCSV(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// family,series,nodes,run,seed,attach,neighbors,p,blocks,p_in,p_out,edges,components,delta,diameter,relative_delta,mean_delta,mean_delta_low,mean_delta_high
	// tree,1,2,1,0,,,,,,,1,1,0,1,0,0,0,0
}

func ExampleSlurm() {
	result, err := experiment.Survey(context.Background(), "survey", experiment.SurveyOptions{
		Runs: 100, Seed: 1, Threads: 4,
		Slurm: experiment.Slurm{Tasks: 50, Sbatch: []string{"--time=1:00:00", "--mem=16G"}, Notify: func(message string) { log.Print(message) }},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(result.Rows))
}
