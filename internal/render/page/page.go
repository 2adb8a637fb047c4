// Package page writes HTML pages that need no other file and run no script.
package page

import (
	_ "embed"
	"html/template"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/hyptool/hyptool/internal/render/display"
)

//go:embed head.html
var head string

// Digits is how many significant digits a page shows.
const Digits = 4

var functions = template.FuncMap{
	"number":  func(x float64) string { return display.Round(x, Digits) },
	"bounds":  func(lower, upper float64) string { return display.Range(lower, upper, Digits) },
	"percent": func(share float64) string { return display.Round(100*share, 3) + "%" },
	"score":   func(x float64) string { return strconv.FormatFloat(x, 'f', 3, 64) },
	"count":   display.Count[int],
	"count64": display.Count[int64],
	"known":   func(x float64) bool { return !math.IsNaN(x) },
}

// Legible replaces what XML forbids, or a terminal would act on.
func Legible(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xfffe || r == 0xffff {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Shorten cuts a name down to so many letters, the last of which is then an ellipsis.
func Shorten(name string, mostLetters int) string {
	letters := []rune(name)
	if len(letters) <= mostLetters {
		return name
	}
	return string(letters[:mostLetters-1]) + "…"
}

// Write fills in a template. It starts with {{template "head"}}, which sets the common
// style and leaves the head open for a title and more style.
func Write(w io.Writer, text string, data any) error {
	page := template.Must(template.New("page").Funcs(functions).Parse(text))
	template.Must(page.New("head").Parse(head))
	return page.Execute(w, data)
}
