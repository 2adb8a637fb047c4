package spreadsheet

import "testing"

func TestGuardAndUnguard(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "plain": "plain", "a=b": "a=b", "'quoted'": "'quoted'", "'": "'", "-": "-", "-12": "-12", "'-12": "'-12",
		"=1+1": "'=1+1", "+1": "'+1", "-1.5": "'-1.5", "-1-1": "'-1-1", "@a": "'@a", "\ta": "'\ta", "\ra": "'\ra",
		"'=1": "''=1", "'-": "''-",
	} {
		if got := Guard(text); got != want {
			t.Errorf("Guard(%q) = %q, want %q", text, got, want)
		}
		if got := Unguard(want); got != text {
			t.Errorf("Unguard(%q) = %q, want %q", want, got, text)
		}
	}
}
