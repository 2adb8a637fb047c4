// Package verbatim keeps users' names whole in JSON, which would replace bytes that are not UTF-8.
package verbatim

import (
	"encoding/json"
	"unicode/utf8"
)

// Names is a JSON list of strings, in which a name that is not UTF-8 is {"base64": "…"}.
type Names []string

type rawName struct {
	Bytes []byte `json:"base64"`
}

// MarshalJSON implements json.Marshaler.
func (n Names) MarshalJSON() ([]byte, error) {
	items := make([]any, len(n))
	for i, name := range n {
		if items[i] = name; !utf8.ValidString(name) {
			items[i] = rawName{[]byte(name)}
		}
	}
	return json.Marshal(items)
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *Names) UnmarshalJSON(text []byte) error {
	var items []json.RawMessage
	err := json.Unmarshal(text, &items)
	*n = make(Names, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		var raw rawName
		if items[i][0] != '{' {
			err = json.Unmarshal(items[i], &(*n)[i])
		} else if err = json.Unmarshal(items[i], &raw); err == nil {
			(*n)[i] = string(raw.Bytes)
		}
	}
	return err
}
