package nodename

import "testing"

func TestKeysAmongWholeNumbers(t *testing.T) {
	for name, want := range map[string]string{
		"3": "3", "3.0": "3", "3.00": "3", "3,0": "3", " 3.0\u00a0": "3", "-3.0": "-3", "007": "007", "007.0": "007",
		"1e+05": "100000", "1.250000000000000000e+02": "125", "9007199254740993.0": "9007199254740993",
		"3.5": "3.5", "3,000": "3,000", "1e5": "1e5", "1.25e+01": "1.25e+01", "1e+999": "1e+999", "3.": "3.", "-": "-", "": "",
		"e\u0301 a\u00a0b ": "é a b", "  ": "  ", "\xe9 ": "\xe9 ", "ﬁ": "ﬁ",
	} {
		if got := Key(name, true); got != want {
			t.Errorf("the key of %q is %q, want %q", name, got, want)
		}
	}
}

func TestIndexPrefersTheSameSpelling(t *testing.T) {
	for _, test := range []struct {
		names []string
		ids   map[string]int32
	}{
		{[]string{"3", "3.0", "4.0", "007"}, map[string]int32{"3": 0, "3.0": 1, "3.00": 0, "4": 2, "7": -1}},
		{[]string{"3.0", "e\u0301", "a ", " a"}, map[string]int32{"3": -1, "é": 1, "a": -1, " a": 3}},
	} {
		index := NewIndex(len(test.names), func(id int64) string { return test.names[id] })
		for name, want := range test.ids {
			if id, found := index.Find(name); found != (want >= 0) || found && id != want {
				t.Errorf("among %q, %q is %d, %v; want %d", test.names, name, id, found, want)
			}
		}
	}
}
