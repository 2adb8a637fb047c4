package console

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// goOption matches an option as the libraries name it, such as Options.Header=, and
// the argument parentFirst of loaders.ReadHierarchy. It also matches quoted text, which is the user's
// own and must stay as it is.
var goOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\b(\w*Options\.[A-Z]\w*|parentFirst)(=?)`)
})

// wordStart finds where the words of a Go name meet.
var wordStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([a-z])([A-Z])`)
})

// irregularFlags are not simply their option's words with dashes between.
var irregularFlags = map[string]string{
	"ExportOptions.Format": "to",
	"WriteOptions.Format":  "to",
	"LearningRate":         "lr",
	"Options.Rate":         "lr",
	"NodeOptions.Header":   "node-header",
	"NodeOptions.Names":    "node-names",
}

// WithFlags rewrites a library's message for the command line: Options.Header=yes becomes
// --header yes.
func WithFlags(message string) string {
	return goOption().ReplaceAllStringFunc(message, func(match string) string {
		parts := goOption().FindStringSubmatch(match)
		option, equals := parts[1], parts[2]
		switch {
		case option == "":
			return match
		case equals != "":
			return "--" + flagOf(option) + " "
		}
		return "--" + flagOf(option)
	})
}

func flagOf(option string) string {
	field := option[strings.LastIndex(option, ".")+1:]
	regular := strings.ToLower(wordStart().ReplaceAllString(field, "$1-$2"))
	return cmp.Or(irregularFlags[option], irregularFlags[field], regular)
}
