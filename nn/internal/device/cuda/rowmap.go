package cuda

import (
	"slices"

	"github.com/hyptool/hyptool/nn/internal/device"
)

// mostPartialSums bounds the scratch space of a formula, in words.
const mostPartialSums = 1 << 22

// rowMap launches a kernel of kernels/formulas.cu; kernels/rowmap.cuh explains its arguments.
func (p *plan) rowMap(c device.RowMap) {
	// Each lane repeats the row's scalar steps, so with rows enough to fill the card it takes four columns.
	lanes := lanesFor(c.Width)
	if c.Rows*lanes > busyBlocks*threads {
		lanes = lanesFor(piecesOf(c.Width, 4))
	}
	var sums []columns
	groupsPerBlock, partialWidth := threads/lanes, 0
	for i, output := range c.Outputs {
		if width := 1; output.OneRow {
			if c.Formula.Steps[c.Formula.Outputs[i]].IsVector {
				width = c.Width
			}
			sums, partialWidth = append(sums, columns{partialWidth, width, addressOf(output.Floats)}), partialWidth+width
		}
	}
	blocks := piecesOf(c.Rows, groupsPerBlock)
	if partialWidth > 0 {
		blocks = min(blocks, busyBlocks, max(1, mostPartialSums/partialWidth/groupsPerBlock))
	}
	partialRows := min(c.Rows, blocks*groupsPerBlock)
	partials := p.reserve(partialRows * partialWidth)

	inputs, outputs := everyOperand(c)
	oneRow, addresses, nextSum := 0, []any{}, sums
	for i, operand := range slices.Concat(inputs, outputs) {
		start := addressOf(operand.Floats)
		if operand.OneRow {
			if oneRow |= 1 << i; i >= len(inputs) {
				start, nextSum = partials.plus(nextSum[0].first), nextSum[1:]
			}
		}
		addresses = append(addresses, start)
	}
	p.launch(kernel{"formulas", c.Formula.Identifier()}, blocks, append([]any{c.Rows, c.Width, lanes, oneRow, partialWidth}, addresses...)...)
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
	spread := func(operands []device.Operand, present []bool) []device.Operand {
		all := make([]device.Operand, len(present))
		for i := range all {
			if present[i] {
				all[i], operands = operands[0], operands[1:]
			}
		}
		return all
	}
	forward := len(c.Formula.Wanted)
	return slices.Concat(c.Inputs[:forward], spread(c.Inputs[forward:], c.Formula.Given)), spread(c.Outputs, c.Formula.Wanted)
}
