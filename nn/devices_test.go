package nn

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/internal/fault"
)

func TestAModelKeepsWithinItsMemory(t *testing.T) {
	m, err := NewModel(Options{Memory: 1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	compile := func(bytes int) error {
		f, err := m.Compile(func(p *Pass) []Tensor { return []Tensor{p.Constant(1, make([]float32, bytes/4))} })
		if err == nil {
			f.Close()
		}
		return err
	}
	err = compile(1<<20 + 4)
	if !errors.Is(err, fault.ErrMemoryLimit) || !strings.Contains(err.Error(), "1.0 MiB of Options.Memory") {
		t.Errorf("past the limit: got %v", err)
	}
	// A function that is closed gives its memory back.
	for range 2 {
		if err := compile(1 << 20); err != nil {
			t.Errorf("at the limit: got %v", err)
		}
	}
}

func TestWhatTheUserMustMendIsUnusable(t *testing.T) {
	_, unknownDevice := NewModel(Options{Device: "abacus"})
	_, negativeMemory := NewModel(Options{Memory: -1})
	_, notAModel := Load(bytes.NewReader(nil), nil, Options{})
	for _, err := range []error{unknownDevice, negativeMemory, notAModel} {
		if !errors.Is(err, fault.ErrUnusable) {
			t.Errorf("got %v", err)
		}
	}
	if !errors.Is(unknownDevice, ErrUnknownDevice) || errors.Is(unknownDevice, ErrNotAModel) {
		t.Errorf("%q is of the wrong kind", unknownDevice)
	}
}
