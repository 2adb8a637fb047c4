package filetest

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"

	. "github.com/hyptool/hyptool/loaders"
)

// workbook takes the shared strings, and the rows of each sheet.
func workbook(shared string, sheets ...string) string {
	var names, links string
	parts := []string{"[Content_Types].xml", "<Types/>", "xl/sharedStrings.xml", shared}
	for i, rows := range sheets {
		names += fmt.Sprintf(`<sheet name="S%d" r:id="r%[1]d"/>`, i+1)
		links += fmt.Sprintf(`<Relationship Id="r%d" Target="s%[1]d.xml"/>`, i+1)
		parts = append(parts, fmt.Sprintf("xl/s%d.xml", i+1), "<worksheet><sheetData>"+rows+"</sheetData></worksheet>")
	}
	const namespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	return zipFile(append(parts, "xl/workbook.xml", `<workbook xmlns:r="`+namespace+`"><sheets>`+names+"</sheets></workbook>",
		"xl/_rels/workbook.xml.rels", "<Relationships>"+links+"</Relationships>")...)
}

// sheetRows has a row of cells for each line, apart by commas. Those that start with a digit are numbers.
func sheetRows(text string) (rows string) {
	for i, line := range strings.Split(text, "\n") {
		rows += fmt.Sprintf(`<row r="%d">`, i+1)
		for j, cell := range strings.Split(line, ",") {
			if cell != "" && cell[0] >= '0' && cell[0] <= '9' {
				rows += fmt.Sprintf(`<c r="%c%d"><v>%s</v></c>`, 'A'+j, i+1, cell)
			} else if cell != "" {
				rows += fmt.Sprintf(`<c r="%c%d" t="inlineStr"><is><t>%s</t></is></c>`, 'A'+j, i+1, cell)
			}
		}
		rows += "</row>"
	}
	return rows
}

const sharedRow = `<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>`

var workbooks = map[string]fileTest{
	"a title":               {text: workbook("", sheetRows("Table 1; links\n\nsource,target\na,b\nb,c")), format: "xlsx", want: letters, notice: "line 3"},
	"a title, odd headings": {text: workbook("", sheetRows("Who knows whom\n\nPerson A,Person B\na,b\nb,c")), want: letters, notice: "line 3"},
	"a title, no headings":  {text: workbook("", sheetRows("Links\na,b\nb,c")), want: letters, notice: "skipped 1 row"},
	"a margin":              {text: workbook("", sheetRows("\n,,1,2.0\n,,2,3E0")), want: numbered},
	"long ids":              {text: workbook("", sheetRows("9007199254740993,9007199254740992")), want: "9007199254740992~9007199254740993"},
	"any names":             {text: workbook("", sheetRows("#a;b c,d;\"e\"")), want: `#a;b c~d;"e"`},
	"points":                {text: workbook("", sheetRows("name,x,y\na,1.234,2\nb,3,4")), options: points, format: "xlsx", want: "a[1.234 2]|b[3 4]", notice: "headings"},
	"beside notes":          {text: workbook("", sheetRows("Notes\nby,me"), "", sheetRows("a,b\nb,c")), want: letters, notice: `"S3"`},
	"by position":           {text: workbook("", sheetRows("1,2\n2,3"), sheetRows("a,b\nb,c")), fault: `["S1" "S2"]`, remedy: &Options{Select: "2"}, want: letters},
	"by name":               {text: workbook("", sheetRows("1,2\n2,3")), options: Options{Select: "x"}, fault: "no sheet", remedy: &Options{Select: "S1"}, want: numbered},
	"phonetic guides":       {text: workbook(`<sst><si><t>橋</t><rPh><t>ハシ</t></rPh></si><si><r><t>箸</t></r><r><t>2</t></r></si></sst>`, sharedRow), want: "橋~箸2"},
	"inline runs": {
		text: workbook("", `<row><c t="inlineStr"><is><r><t>a</t></r><r><rPr><b/></rPr><t xml:space="preserve"> 1</t></r><r><t/></r></is></c><c><v>2</v></c></row>`),
		want: "2~a 1",
	},
	"a row's number": {text: workbook("", sheetRows("a,b\n\nb,c\nd")), fault: "line 4"},
	"broken":         {text: workbook("", sheetRows("a,b")+"<"+sheetRows("b,c")), fault: "damaged"},
	"no such string": {text: workbook("<sst/>", strings.Replace(sharedRow, "0", "-1", 1)), fault: "damaged"},
	"a false count":  {text: workbook(`<sst count="99999999999999"/>`, sharedRow), fault: "of memory"},
	"a far cell":     {text: workbook("", `<row><c r="ZZZZZZ1"><v>1</v></c></row>`), fault: "outside"},
	"empty":          {text: workbook("", ""), fault: "no filled cells"},
	"OpenDocument":   {text: zipFile("mimetype", ""), fault: "other than .xlsx"},
}

// These are by pyarrow. The first has two edges, with a column of each type and each compression.
var (
	//go:embed testdata/types.parquet
	typesParquet string
	//go:embed testdata/vectors.parquet
	vectorsParquet string
	//go:embed testdata/index.parquet
	indexParquet string
)

func parquetEnds(first, second, want string) fileTest {
	return fileTest{text: typesParquet, options: Options{Columns: []string{first, second}}, want: want, notice: "headings"}
}

var parquetFiles = map[string]fileTest{
	"edges":    {text: typesParquet, options: Options{WeightColumn: "f32"}, format: "parquet", want: "a~b=0.10000000149011612|b~c=2e+07", notice: "headings"},
	"unsigned": parquetEnds("u64", "u32", "18446744073709551615~4294967295|7~8"),
	"decimals": parquetEnds("dec", "f16", "-2.5~2|0.5~1.25"),
	"times":    parquetEnds("day", "when", "1960-01-01T00:00:00Z~1969-01-01|2020-01-02~2020-01-02T03:04:05Z"),
	"a struct": parquetEnds("s.x", "s.y", "#r~2|1~p;q"),
	"a null":   {text: typesParquet, options: Options{Columns: []string{"source", "gap"}}, fault: "line 2"},
	"vectors":  {text: vectorsParquet, options: points, want: "7[1 2]|9[3 4.5]|4[0 -1]", notice: "each cell of column 3"},
	"no edges": {text: vectorsParquet, fault: "Options.As=points"},
	"an index": {text: indexParquet, options: points, format: "parquet", want: "30[1.5 2]|10[3 4]", notice: "headings"},
	"cut":      {text: typesParquet[:len(typesParquet)-1], fault: "cut short"},
	"a gene":   {text: "PAR1 PARE\n", want: "PAR1~PARE"},
}

// zipWith has one member, whose bytes are given as they are packed.
func zipWith(header zip.FileHeader, packed, content string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	header.Name = "a.txt"
	header.CRC32 = crc32.ChecksumIEEE([]byte(content))
	header.CompressedSize64, header.UncompressedSize64 = uint64(len(packed)), uint64(len(content))
	member, _ := archive.CreateRaw(&header)
	_, _ = member.Write([]byte(packed))
	_ = archive.Close()
	return out.String()
}

func zstdPacked(text string) string {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	return string(encoder.EncodeAll([]byte(text), nil))
}

const (
	// These are "1 2\n2 3\n" from xz, the second with --lzma2=dict=192MiB.
	xzPath = "\xfd\x37\x7a\x58\x5a\x00\x00\x04\xe6\xd6\xb4\x46\x04\xc0\x0c\x08\x21\x01\x16\x00\x00\x00\x00\x00\x00\x00\x00\x00\xac\x77\xaa\xa4" +
		"\x01\x00\x07\x31\x20\x32\x0a\x32\x20\x33\x0a\x00\xc4\xa4\x91\x6d\xde\x89\x43\x3e\x00\x01\x28\x08\xb3\x93\x00\x73\x1f\xb6\xf3\x7d\x01\x00\x00\x00\x00\x04\x59\x5a"
	xzWidePath = "\xfd\x37\x7a\x58\x5a\x00\x00\x04\xe6\xd6\xb4\x46\x04\xc0\x0c\x08\x21\x01\x1f\x00\x00\x00\x00\x00\x00\x00\x00\x00\x66\x5c\xbf\x58" +
		"\x01\x00\x07\x31\x20\x32\x0a\x32\x20\x33\x0a\x00\xc4\xa4\x91\x6d\xde\x89\x43\x3e\x00\x01\x28\x08\xb3\x93\x00\x73\x1f\xb6\xf3\x7d\x01\x00\x00\x00\x00\x04\x59\x5a"
)

var compressedFiles = map[string]fileTest{
	"xz":                {text: xzPath, want: numbered},
	"two xz streams":    {text: xzPath + xzPath, want: numbered, notice: "merged 2"},
	"xz's dictionary":   {text: xzWidePath, fault: "window of over 128 MiB"},
	"two zstd frames":   {text: zstdPacked("1 2\n") + zstdPacked("2 3\n"), want: numbered},
	"zstd's window":     {text: "\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00", fault: "window of over 128 MiB"},
	"a name under zstd": {name: "a.lgl.zst", text: zstdPacked("# b\na\nc\n"), want: letters},
	"xz in zip":         {text: zipWith(zip.FileHeader{Method: 95}, xzPath, "1 2\n2 3\n"), want: numbered, notice: "a.txt"},
	"zstd in zip":       {text: zipWith(zip.FileHeader{Method: 93}, zstdPacked("1 2\n2 3\n"), "1 2\n2 3\n"), want: numbered, notice: "a.txt"},
	"LZMA in zip":       {text: zipWith(zip.FileHeader{Method: 14}, "x", ""), fault: "packed with LZMA"},
	"a password":        {text: zipWith(zip.FileHeader{Flags: 1}, "x", ""), fault: "password"},
}

func TestWorkbooks(t *testing.T)       { checkFiles(t, workbooks) }
func TestParquet(t *testing.T)         { checkFiles(t, parquetFiles) }
func TestCompressedFiles(t *testing.T) { checkFiles(t, compressedFiles) }

func FuzzCompressed(f *testing.F) { fuzzReader(f, "", compressedFiles) }

func FuzzParquet(f *testing.F) {
	f.Add(typesParquet, uint8(2))
	fuzzReader(f, "", parquetFiles, points)
}

// FuzzWorkbook packs the parts itself, since a zip file's checksums stop most changes.
func FuzzWorkbook(f *testing.F) {
	lowerMemory(f)
	f.Add(`<sst count="2"><si><t>a</t><rPh><t>x</t></rPh></si><si><r><t>b</t></r></si></sst>`, sharedRow+sheetRows("a,1\n\n,b,2.5"))
	f.Fuzz(func(t *testing.T, shared, rows string) {
		if got := readAny(t, "", strings.NewReader(workbook(shared, rows)), Options{}); got.fault == "" && got.format != "xlsx" {
			t.Fatalf("got %q", got)
		}
	})
}

func TestNoCutOfAContainerPassesForWhole(t *testing.T) {
	names, _ := filepath.Glob(filepath.Join(savedFiles, "*-edges.*"))
	for _, name := range names {
		whole, _ := os.ReadFile(name)
		for end := 6; end < len(whole); end++ {
			if got := readAny(t, "", bytes.NewReader(whole[:end]), Options{}); got.fault == "" {
				t.Errorf("the first %d bytes of %s were accepted", end, name)
			}
		}
	}
	if len(names) < 3 {
		t.Errorf("found only %q", names)
	}
}

func TestContainersMeetTheLimitOnExpansion(t *testing.T) {
	if testing.Short() {
		t.Skip("unpacks some hundred megabytes")
	}
	type edge struct {
		Source string `parquet:",dict"`
		Target string
	}
	long := strings.Repeat("x", 1<<20)
	var table bytes.Buffer
	if err := parquet.Write(&table, slices.Repeat([]edge{{long[:1<<14], "b"}}, 5000), parquet.Compression(&parquet.Zstd),
		parquet.DataPageStatistics(false)); err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]string{
		"zstd":           strings.Repeat(zstdPacked("# "+long+"\n"), 100),
		"Parquet":        table.String(),
		"a sheet":        workbook("", strings.Repeat(" ", 70<<20)),
		"shared strings": workbook("<sst><si><t>"+long+"</t></si><si><t>b</t></si></sst>", strings.Repeat(sharedRow, 100)),
	} {
		if got := readAny(t, "", strings.NewReader(file), Options{}); !strings.Contains(got.fault, "times its size") {
			t.Errorf("%s of %d bytes: got %.200q", name, len(file), got)
		}
	}
}
