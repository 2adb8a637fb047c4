package filetest

import (
	"testing"

	. "github.com/hyptool/hyptool/loaders"
)

const withLengths = "a~b=1.5|b~c=2"

var weightedFiles = map[string]fileTest{
	"third column":         {text: "a b 1.5\nb c 2\n", options: weighted, want: withLengths, notice: "from column 3"},
	"by heading":           {text: "Weight,time,source,target\n1.5,7,a,b\n2,8,b,c\n", options: weighted, want: withLengths, notice: "from column 1"},
	"networkx":             {text: "a b {'k': 'x, y: z', 'weight': 1.5}\nb c {'weight': np.float64(2.0)}\n", options: weighted, want: withLengths},
	"decimal comma":        {text: "a;b;1,5\nb;c;2\n", options: weighted, want: withLengths, notice: "from column 3"},
	"quoted decimal comma": {text: "a,b,\"1,5\"\nb,c,2\n", options: weighted, want: withLengths, notice: "from column 3"},
	"thousands":            {text: "a;b;1.234,5\nb;c;2\n", options: weighted, want: "a~b=1234.5|b~c=2", notice: "from column 3"},
	"equal repeats":        {text: "a b 1.5\nb a 1.5\nb c 2\n", options: weighted, want: withLengths, notice: "1 repeated"},
	"loop of weight 0":     {text: "a b 1.5\nb b 0\nb c 2\n", options: weighted, want: withLengths, notice: "1 loop"},
	"not asked for":        {text: "a b 0\nb c -2\n", want: letters, notice: "Options.Weighted"},

	"none":               {text: "a b\nb c\n", options: weighted, fault: "line 1: the edge has no weight: fill it in, or drop Options.Weighted", remedy: &Options{}, want: letters},
	"one missing":        {text: "source,target,weight\na,b,1\nb,c,\n", options: weighted, fault: "line 3: the edge has no weight"},
	"zero":               {text: "a b 1\nb c 0\n", options: weighted, want: "a~b=1|b~c=0", notice: "from column 3"},
	"stored zero":        {text: "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 4\n3 2 0\n", options: weighted, want: "1~2=4|2~3=0", notice: "1 stored zero as length 0"},
	"negative":           {text: "a b -1\n", options: weighted, fault: "weight -1"},
	"NaN":                {text: "a b nan\n", options: weighted, fault: "weight NaN"},
	"infinite":           {text: "a b 1e999\n", options: weighted, fault: "weight +Inf"},
	"text":               {text: "a b 1\nb c far\n", options: weighted, fault: `line 2: the weight "far" is no number`},
	"no such column":     {text: "a b 1\n", options: Options{WeightColumn: "2"}, fault: "Options.WeightColumn"},
	"conflict":           {text: "a b 9\nb a 1.5\nb c 2\n", options: weighted, fault: "Options.KeepShortest", remedy: &Options{Weighted: true, KeepShortest: true}, want: withLengths},
	"several columns":    {text: "a b 7 1.5\nb c 8 2\n", options: weighted, fault: "Options.WeightColumn=3", remedy: &Options{WeightColumn: "4"}, want: withLengths},
	"several attributes": {text: "a b {'weight': 7, 'length': 1.5}\nb c {'weight': 7, 'length': 2}\n", options: weighted, fault: "Options.WeightColumn", remedy: &Options{WeightColumn: "length"}, want: withLengths},
	"unusual attribute":  {text: "a b {'km': 1.5}\nb c {'km': 2}\n", options: weighted, fault: `["km"] with Options.WeightColumn`, remedy: &Options{WeightColumn: "km"}, want: withLengths},
	"comma or thousands": {text: "a\tb\t1,500\nb\tc\t2\n", options: weighted, fault: "Options.Decimal", remedy: &Options{Weighted: true, Decimal: "comma"}, want: withLengths},
	"point or thousands": {text: "a;b;1.500\nb;c;2\n", options: weighted, fault: "Options.Decimal", remedy: &Options{Weighted: true, Decimal: "point"}, want: withLengths},
	"both marks":         {text: "a\tb\t1.5\nb\tc\t2,000\n", options: weighted, fault: "differ in their marks", remedy: &Options{Weighted: true, Decimal: "point"}, want: "a~b=1.5|b~c=2000"},
}

func TestWeights(t *testing.T) { checkFiles(t, weightedFiles) }
