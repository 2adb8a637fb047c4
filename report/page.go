package report

import (
	"cmp"
	_ "embed"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/internal/page"
)

//go:embed page.html
var pageText string

// view is what the template sees.
type view struct {
	*Report
	Title, BaseName string
	Chart           *chart
	Witness         *witness
}

// Noun is what the page calls the members of a set.
func (p view) Noun() string {
	if p.isOfGraph() {
		return "nodes"
	}
	return "points"
}

// WriteHTML writes the report as one page that needs no other file and runs no script.
// The name function gives the name of a node; if it is nil, nodes go by their IDs.
func (r *Report) WriteHTML(w io.Writer, title string, name func(id int64) string) error {
	text := func(id int64) string {
		if name == nil {
			return strconv.FormatInt(id, 10)
		}
		return strings.ToValidUTF8(name(id), "\uFFFD")
	}
	p := view{Report: r, Title: strings.ToValidUTF8(title, "\uFFFD"), Chart: newChart(r), Witness: r.witness(text)}
	if r.BasePoint != nil {
		p.BaseName = text(r.BasePoint.ID)
	}
	return page.Write(w, pageText, p)
}

// witness has its corners named so that AC and BD are the diagonals: the pairing with
// the largest sum. AB + CD is the next.
type witness struct {
	Names [4]string
	// Pairings is empty if an early stop left the distances unknown.
	Pairings []pairing
}

type pairing struct {
	First, Second, Sum float64
}

func (r *Report) witness(name func(id int64) string) *witness {
	if len(r.Measurement.Witness) != 4 {
		return nil
	}
	w, corners := &witness{}, []int{0, 1, 2, 3}
	if d := r.witnessDistances; d != nil {
		// The pairing of corner 0 with a partner leaves the two others together.
		pairingWith := func(partner int) pairing {
			first, second := d[0][partner], d[partner%3+1][(partner+1)%3+1]
			return pairing{first, second, first + second}
		}
		partners := []int{1, 2, 3}
		slices.SortStableFunc(partners, func(a, b int) int { return cmp.Compare(pairingWith(b).Sum, pairingWith(a).Sum) })
		for _, partner := range partners {
			w.Pairings = append(w.Pairings, pairingWith(partner))
		}
		corners = []int{0, partners[1], partners[0], partners[2]}
	}
	for i, corner := range corners {
		w.Names[i] = name(r.Measurement.Witness[corner])
	}
	return w
}
