package embedding

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/json"
	"io"
	"iter"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

const sampleNodes = 12

// samples has a small embedding of every kind, with lengths and names that need care.
func samples(t testing.TB) iter.Seq[*Embedding] {
	return func(yield func(*Embedding) bool) {
		rng := rand.New(rand.NewPCG(8, 8))
		rows := randomRows(rng, sampleNodes, 4)
		g := must(withLengths(t, rng, sampleNodes, rows).Renamed(func(id int64) string { return strings.Repeat("\xff\n é", int(id)+1) }))(t)
		for _, options := range everyKind(false) {
			if !yield(must(Embed(t.Context(), g, options))(t)) {
				return
			}
		}
		for _, options := range everyKind(true) {
			if !yield(embedRows(t, sampleNodes, rows, options)) {
				return
			}
		}
	}
}

func distances(e *Embedding) (all []float64) {
	for a := range int64(e.graph.NodeCount()) {
		for b := range a {
			all = append(all, e.Distance(a, b))
		}
	}
	return all
}

func TestStoringLosesNothing(t *testing.T) {
	for e := range samples(t) {
		file := stored(t, e)
		back := must(Read(bytes.NewReader(file)))(t)
		if back.Describe() != e.Describe() || !slices.Equal(distances(back), distances(e)) || scoreAll(t, back) != scoreAll(t, e) ||
			back.graph.Name(3) != e.graph.Name(3) || !bytes.Equal(stored(t, back), file) {
			t.Errorf("%+v came back as %+v", e.Describe(), back.Describe())
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	file := stored(t, embedRows(t, 3, [][2]int32{{1, 0}, {2, 0}}, Options{}))
	for at := range file {
		changed := slices.Clone(file)
		changed[at] ^= 1 << (at % 8)
		for _, damaged := range [][]byte{changed, file[:at], append(slices.Clone(file), file[at])} {
			if _, err := Read(bytes.NewReader(damaged)); err == nil {
				t.Fatalf("damage at byte %d went unseen", at)
			}
		}
	}
	if _, err := Read(strings.NewReader("hyptool embedding 4\n")); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Error(err)
	}
}

func bodyOf(t testing.TB, e *Embedding) []byte {
	_, packed, _ := bytes.Cut(stored(t, e), []byte("\n"))
	return must(io.ReadAll(flate.NewReader(bytes.NewReader(packed))))(t)
}

// FuzzBody is for files whose checksum is right, and whose content is not.
func FuzzBody(f *testing.F) {
	rng := rand.New(rand.NewPCG(9, 9))
	for e := range samples(f) {
		body := bodyOf(f, e)
		for range 25 {
			changed := slices.Clone(body)
			changed[rng.IntN(len(body))] = byte(rng.Uint32())
			f.Add(changed)
		}
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		file := bytes.NewBufferString("hyptool embedding 1\n")
		packer := must(flate.NewWriter(file, flate.NoCompression))(t)
		if _, err := packer.Write(body); err != nil || packer.Close() != nil {
			t.Fatal(err)
		}
		sum := sha256.Sum256(file.Bytes())
		e, err := Read(io.MultiReader(file, bytes.NewReader(sum[:])))
		if err != nil {
			return
		}
		if s := scoreAll(t, e); !(s.MAP > 0 && s.MAP <= 1) || math.IsNaN(floats.Sum(distances(e))) {
			t.Errorf("it scores %+v", s)
		}
		must(Read(bytes.NewReader(stored(t, e))))(t)
	})
}

func TestFormatVersion2MarksAPartialEmbedding(t *testing.T) {
	file := must(os.ReadFile("../testdata/embeddings/format2-partial.emb"))(t)
	e := must(Read(bytes.NewReader(file)))(t)
	small, _, err := e.Compress(0)
	if err != nil || !e.IsPartial() || !small.IsPartial() || e.Graph().EdgeCount() != 78 || !bytes.HasPrefix(stored(t, e), []byte("hyptool embedding 2\n")) {
		t.Errorf("%+v, %v", e.Describe(), err)
	}
}

func TestFormatVersion3HoldsMapsAndFamilies(t *testing.T) {
	for method, want := range map[string]struct{ precision, radius float64 }{
		"map":    {0.9511743557639494, 11.735543208080362},
		"family": {1, 5.665826763436293},
	} {
		e := must(ReadFile("../testdata/embeddings/format3-" + method + ".emb"))(t)
		got := e.Describe()
		if got.Method != method || math.Abs(got.Radius-want.radius) > 1e-9 || math.Abs(scoreAll(t, e).MAP-want.precision) > 1e-12 {
			t.Errorf("%s opens as %+v", method, got)
		}
	}
}

func TestFormatVersion1(t *testing.T) {
	var want map[string]struct {
		Method, Space string
		Dim           int
		IsHierarchy   bool
		LastName      string
		MAP           float64
		Distances     []float64
	}
	if err := json.Unmarshal(must(os.ReadFile("../testdata/embeddings/format1.json"))(t), &want); err != nil || len(want) == 0 {
		t.Fatal(err)
	}
	for name, want := range want {
		e := must(Read(bytes.NewReader(must(os.ReadFile("../testdata/embeddings/" + name))(t))))(t)
		got := e.Describe()
		isAsDescribed := got.Method == want.Method && got.Space == want.Space && got.Dim == want.Dim && got.IsHierarchy == want.IsHierarchy
		if !isAsDescribed || e.graph.Name(int64(e.graph.NodeCount()-1)) != want.LastName ||
			!floats.EqualApprox(distances(e), want.Distances, 1e-12) || math.Abs(scoreAll(t, e).MAP-want.MAP) > 1e-12 {
			t.Errorf("%s opens as %+v", name, got)
		}
	}
}

func TestCompressingMovesPointsAsFarAsItSays(t *testing.T) {
	for e := range samples(t) {
		for bits, most := range map[int]float64{0: 5e-10, 16: 5e-5} {
			small, maxError, err := e.Compress(bits)
			back := must(Read(bytes.NewReader(stored(t, must(small, err)(t)))))(t)
			if change := floats.Distance(distances(back), distances(e), math.Inf(1)); maxError > most || change > 2*maxError+1e-11 || change < maxError/10 {
				t.Errorf("%+v at %d bits: points move by %v, and distances by %v", e.Describe(), bits, maxError, change)
			}
		}
	}
	for _, options := range []Options{{Method: "sarkar"}, {Space: "poincare", Epochs: 2, BurnIn: 1}} {
		e := embedMammals(t, "direct", options)
		// Each of the 2,360 floats sheds over two bytes.
		if small, _, _ := e.Compress(0); len(stored(t, e))-len(stored(t, small)) < 4720 {
			t.Errorf("%d bytes became %d", len(stored(t, e)), len(stored(t, small)))
		}
	}
}
