package vbw

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/manifold"
)

func TestGoldenCodes(t *testing.T) {
	var golden struct {
		Tiles map[string]struct{ Word, VBW string } `json:"l_tiles"`
	}
	text, err := os.ReadFile("../../../testdata/golden/tiling.json")
	if err != nil || json.Unmarshal(text, &golden) != nil || len(golden.Tiles) == 0 {
		t.Fatal(err)
	}
	var all Writer
	words := []string{""}
	all.Put("")
	for name, tile := range golden.Tiles {
		var one Writer
		one.Put(tile.Word)
		var bits strings.Builder
		for _, b := range one.Bytes() {
			fmt.Fprintf(&bits, "%08b", b)
		}
		if got := bits.String()[:one.bits]; tile.VBW != "" && got != tile.VBW+"000" {
			t.Errorf("%s has the code %s, not %s", name, tile.VBW, got)
		}
		all.Put(tile.Word)
		words = append(words, tile.Word)
	}
	back, err := Read(all.Bytes(), len(words))
	if err != nil {
		t.Fatal(err)
	}
	for i, word := range words {
		want, _ := manifold.NewLTile(word)
		if got, _ := manifold.NewLTile(back[i]); got.Inverse().Mul(want).Word() != "" {
			t.Errorf("%.40s came back as %.40s", word, back[i])
		}
	}
	if _, err := Read(all.Bytes()[:len(all.Bytes())-2], len(words)); err == nil {
		t.Error("words that were cut short were read")
	}
}
