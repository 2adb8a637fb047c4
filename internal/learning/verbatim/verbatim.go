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
		items[i] = name
		if !utf8.ValidString(name) {
			items[i] = rawName{Bytes: []byte(name)}
		}
	}
	return json.Marshal(items)
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *Names) UnmarshalJSON(text []byte) error {
	var items []json.RawMessage
	if err := json.Unmarshal(text, &items); err != nil {
		return err
	}
	*n = make(Names, len(items))
	for i, item := range items {
		var err error
		if item[0] == '{' {
			var raw rawName
			err = json.Unmarshal(item, &raw)
			(*n)[i] = string(raw.Bytes)
		} else {
			err = json.Unmarshal(item, &(*n)[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
