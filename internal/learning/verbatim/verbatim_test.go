package verbatim

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestNamesComeBackWhole(t *testing.T) {
	names := Names{"café", "caf\xe9", "", `{"base64":""}`}
	text, err := json.Marshal(names)
	var got Names
	if err == nil {
		err = json.Unmarshal(text, &got)
	}
	if want := `["café",{"base64":"Y2Fm6Q=="},"","{\"base64\":\"\"}"]`; err != nil || string(text) != want || !slices.Equal(got, names) {
		t.Errorf("%q became %s, and then %q (%v)", names, text, got, err)
	}
}
