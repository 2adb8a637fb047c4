package main

import (
	"os"
	"testing"
)

func TestTheCommittedKernelsAreThoseOfTheFormulas(t *testing.T) {
	committed, err := os.ReadFile("../kernels/formulas.cu")
	if err != nil || string(committed) != source() {
		t.Errorf("kernels/formulas.cu is out of date: run make generate (%v)", err)
	}
}
