package main

import (
	"regexp"
	"strings"
)

// goOption matches an option as the libraries name it, such as Options.Header=. It also
// matches quoted text, which is the user's own and must stay as it is.
var goOption = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\b\w*Options\.([A-Z]\w*)(=?)`)

// wordStart finds where the words of a Go name meet.
var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// irregularFlags are not simply their option's words with dashes between.
var irregularFlags = map[string]string{
	"LearningRate": "lr",
}

// withFlags rewrites a library's message for the command line: Options.Header=yes becomes
// --header yes.
func withFlags(message string) string {
	return goOption.ReplaceAllStringFunc(message, func(match string) string {
		parts := goOption.FindStringSubmatch(match)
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
	if flag, isIrregular := irregularFlags[option]; isIrregular {
		return flag
	}
	return strings.ToLower(wordStart.ReplaceAllString(option, "$1-$2"))
}
