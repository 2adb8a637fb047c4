package filetest

import (
	"testing"

	. "github.com/hyptool/hyptool/loaders"
)

var (
	points    = Options{As: "points"}
	distances = Options{As: "distances"}
)

const (
	barePoints     = "0[1.5 2]|1[-3.5 4]|2[5 6]"
	namedPoints    = "a[1.5 2]|b[-3.5 4]|c[5 6]"
	namedDistances = "a[0 1 2.5]|b[1 0 3]|c[2.5 3 0]"
)

var pointFiles = map[string]fileTest{
	"bare":                   {text: "1.5,2\n\n-3.5, 4\n5,6e0", options: points, format: "csv", want: barePoints},
	"savetxt":                {text: "# x y\n1.5 2\n-3.5 4\n5 6\n", options: points, format: "text", want: barePoints},
	"headed":                 {text: "x\ty\n1.5\t2\n-3.5\t4\n5\t6\n", options: points, want: barePoints, notice: "line 1 as headings"},
	"Excel":                  {text: "My points;;\n;;\nName;X;Y\na;1,5;2\nb;-3,5;4\nc;5;6\n;;\n", options: points, want: namedPoints, notice: "skipped 1 row"},
	"pandas":                 {text: ",0,1\n0,1.5,2\n1,-3.5,4\n2,5,6\n", options: points, want: barePoints, notice: "as headings"},
	"pandas, no index":       {text: "0,1\n1.5,2.0\n-3.5,4.0\n5.0,6.0\n", options: points, want: barePoints, notice: "as headings"},
	"R":                      {text: "\"V1\" \"V2\"\n\"a\" 1.5 2\n\"b\" -3.5 4\n\"c\" 5 6\n", options: points, want: namedPoints, notice: "as headings"},
	"names last":             {text: "x,y,word\n1.5,2,a\n-3.5,4,b\n5,6,c\n", options: points, want: namedPoints, notice: "column 3 as the names"},
	"labels":                 {text: "x,y,label\n1.5,2,0\n-3.5,4,1\n5,6,0\n", options: points, want: barePoints, notice: "left out 1 column"},
	"repeated names":         {text: "k,1.5,2\nk,-3.5,4\nm,5,6\n", options: points, want: barePoints, notice: "names in column 1 repeat"},
	"dashes":                 {text: "x,y\n-,-\n1.5,2\n-3.5,4\n5,6\n", options: points, want: barePoints, notice: "line 1 as headings"},
	"heading left out":       {text: "name,,y\na,1.5,2\nb,-3.5,4\nc,5,6\n", options: points, want: namedPoints, notice: "as headings"},
	"total":                  {text: "a,1,2\nTotal,1,2\n", options: points, want: "a[1 2]|Total[1 2]", notice: "sums up"},
	"bare index":             {text: "0,7\n1,7\n2,7\n3,7\n", options: points, want: "0[0 7]|1[1 7]|2[2 7]|3[3 7]", notice: "Options.Columns=2-2"},
	"word2vec":               {text: "4 2\nthe 1 2\n\" 3 4\n# 5 6\n, 7 8\n", options: points, want: `the[1 2]|"[3 4]|#[5 6]|,[7 8]`, notice: "line 1 as headings"},
	"Options.Columns":        {text: "name,t,x,y\na,9,1.5,2\nb,9,-3.5,4\nc,9,5,6\n", options: Options{As: "points", Columns: []string{"3-4"}}, want: namedPoints, notice: "as headings"},
	"Options.Header=yes":     {text: "2019,2020\n1.5,2\n-3.5,4\n5,6\n", options: Options{As: "points", Header: "yes"}, want: barePoints, notice: "as headings"},
	"NaN is passed on":       {text: "1,nan\n-inf,2\n", options: points, want: "0[1 NaN]|1[-Inf 2]"},
	"gap":                    {text: "1,2\n3,\n5,6\n", options: points, fault: "line 2: column 2 has no value"},
	"gap in the first cell":  {text: ",2.5,7\n3.5,4,7\n5,6,7\n", options: points, fault: "line 1: column 1 has no value"},
	"word in the first cell": {text: "about 1,2.5,7\n3.5,4,7\n5,6,7\n", options: points, fault: `line 1: "about 1" in column 1 is no number`},
	"error cell":             {text: "x,y,z\n#DIV/0!,2,7\n3,4,7\n5,6,7\n", options: points, fault: `line 2: "#DIV/0!"`},
	"error cell, one of two": {text: "name,x,y\na,#DIV/0!,2\nb,3,4\nc,5,6\n", options: points, fault: `line 2: "#DIV/0!"`},
	"error cell later":       {text: "1,2\n#N/A,4\n5,6\n", options: points, fault: "line 2: column 1 has no value"},
	"cut row":                {text: "1,2,3\n4,5,6\n7,8,9\n1,2", options: points, fault: "line 4: the row has 2 fields"},
	"cut word2vec":           {text: "3 2\na 1 2\nb 3 4\n", options: points, fault: "line 1: this line promises 3 rows"},
	"comma or thousands":     {text: "1,500\t2\n3\t4\n", options: points, fault: "Options.Decimal", remedy: &Options{As: "points", Decimal: "point"}, want: "0[1500 2]|1[3 4]"},
	"edge list":              {text: "source,target\n1,2\n", options: points, fault: "drop Options.As=points"},
	"graph":                  {text: "graph { a -- b }", options: points, fault: "drop Options.As=points"},
	"words":                  {text: "a,b\nc,d\n", options: points, fault: "no rows of numbers"},
	"empty":                  {text: "", options: points, fault: "no numbers"},
}

var distanceFiles = map[string]fileTest{
	"bare":              {text: "0 1\n1 0\n", options: distances, want: "0[0 1]|1[1 0]"},
	"labelled":          {text: ",a,b,c\na,0,1,2.5\nb,1,0,3\nc,2.5,3,0\n", options: distances, want: namedDistances, notice: "as headings"},
	"headed":            {text: "a,b,c\n0,1,2.5\n1,0,3\n2.5,3,0\n", options: distances, want: namedDistances, notice: "as headings"},
	"row names":         {text: "a,0,1,2.5\nb,1,0,3\nc,2.5,3,0\n", options: distances, want: namedDistances},
	"columns reordered": {text: "city,c,a,b\na,2.5,0,1\nb,3,1,0\nc,0,2.5,3\n", options: distances, want: namedDistances, notice: "order of the rows"},
	"rows in capitals":  {text: ",a,b,c\nA,0,1,2.5\nB,1,0,3\nC,2.5,3,0\n", options: distances, want: namedDistances, notice: "as headings"},
	"numbered headings": {text: "0,1,2\n0,1,2\n1,0,3\n2,3,0\n", options: distances, want: "0[0 1 2]|1[1 0 3]|2[2 3 0]", notice: "line 1 as headings"},
	"gap":               {text: "0,,2\n1,0,3\n2,3,0\n", options: distances, want: "0[0 NaN 2]|1[1 0 3]|2[2 3 0]"},
	"gap in the corner": {text: ",1.5,2.5\n1.5,0,3\n2.5,3,0\n", options: distances, want: "0[NaN 1.5 2.5]|1[1.5 0 3]|2[2.5 3 0]"},
	"other names":       {text: ",a,b\na,0,1\nx,1,0\n", options: distances, fault: `the row "x" has no column`},
	"one name twice":    {text: "a,0,1\na,1,0\n", options: distances, fault: `two points are named "a"`},
	"cut":               {text: "0,1,2\n1,0,3\n", options: distances, fault: "2 rows of 3 numbers"},
}

func TestPoints(t *testing.T)    { checkFiles(t, pointFiles) }
func TestDistances(t *testing.T) { checkFiles(t, distanceFiles) }
