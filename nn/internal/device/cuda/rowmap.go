package cuda

import (
	"slices"

	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// mostPartialSums bounds the scratch space of a formula to 16 MiB. It is in words.
const mostPartialSums = 1 << 22

// rowMap launches a kernel of kernels/formulas.cu; kernels/rowmap.cuh explains its arguments.
func (p *plan) rowMap(c device.RowMap) {
	// A group of threads, its lanes, shares a row. Each lane repeats the row's scalar steps, so
	// when there are rows enough to fill the card, fewer lanes take four columns each.
	lanes := lanesFor(c.Width)
	if c.Rows*lanes > busyBlocks*threads {
		lanes = lanesFor(piecesOf(c.Width, 4))
	}
	groupsPerBlock := threads / lanes

	// Each group adds the outputs that are sums into its own row of partial sums.
	var sums []columns
	partialWidth := 0
	for i, output := range c.Outputs {
		if !output.OneRow {
			continue
		}
		width := 1
		if c.Formula.Steps[c.Formula.Outputs[i]].IsVector {
			width = c.Width
		}
		sums = append(sums, columns{first: partialWidth, count: width, sums: addressOf(output.Floats)})
		partialWidth += width
	}
	blocks := piecesOf(c.Rows, groupsPerBlock)
	if partialWidth > 0 {
		blocks = min(blocks, busyBlocks, max(1, mostPartialSums/partialWidth/groupsPerBlock))
	}
	partialRows := min(c.Rows, blocks*groupsPerBlock)
	partials := p.reserve(partialRows * partialWidth)

	inputs, outputs := everyOperand(c)
	var addresses []any
	oneRow := 0 // has a bit for each operand
	nextSum := 0
	for i, operand := range slices.Concat(inputs, outputs) {
		start := addressOf(operand.Floats)
		if operand.OneRow {
			oneRow |= 1 << i
		}
		if operand.OneRow && i >= len(inputs) {
			start = partials.plus(sums[nextSum].first)
			nextSum++
		}
		addresses = append(addresses, start)
	}
	arguments := append([]any{c.Rows, c.Width, lanes, oneRow, partialWidth}, addresses...)
	p.launch(kernel{module: "formulas", name: c.Formula.Identifier()}, blocks, arguments...)
	if partialWidth > 0 {
		p.sumRows(partials, partialRows, partialWidth, sums)
	}
}

// everyOperand leaves gaps for the gradients that a call is not given or does not want,
// since one kernel serves all backward formulas of a forward one.
func everyOperand(c device.RowMap) (inputs, outputs []device.Operand) {
	if c.Formula.Wanted == nil {
		return c.Inputs, c.Outputs
	}
	forward := len(c.Formula.Wanted)
	inputs = slices.Concat(c.Inputs[:forward], formula.WithGaps(c.Inputs[forward:], c.Formula.Given))
	return inputs, formula.WithGaps(c.Outputs, c.Formula.Wanted)
}
