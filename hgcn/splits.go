package hgcn

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/hyptool/hyptool/dataset"
)

// splitSum lets a model know its split again, wherever that stands among others. It is 0 for
// no split. Models store it, so it must stay as it is.
func splitSum(split dataset.Split) uint32 {
	if split.IsEmpty() {
		return 0
	}
	var data []byte
	for _, part := range [][]int32{split.Train, split.Validation, split.Test} {
		data = binary.LittleEndian.AppendUint32(data, uint32(len(part)))
		for _, node := range part {
			data = binary.LittleEndian.AppendUint32(data, uint32(node))
		}
	}
	return crc32.ChecksumIEEE(data)
}

// testNodes returns those of the model's own split, since the test nodes of one split are
// training nodes of the others.
func testNodes(data *dataset.Nodes, sum uint32) (test []int32, notices []string) {
	splits := data.Splits()
	own := slices.IndexFunc(splits, func(split dataset.Split) bool { return splitSum(split) == sum })
	test = data.ForRun(max(own, 0)).Split.Test
	const doubt = "if it was trained on this graph, the scores may include nodes that it was trained on"
	switch {
	case data.Labels == nil || len(test) == 0:
	case own >= 0 && len(splits) > 1:
		notices = append(notices,
			fmt.Sprintf("the test set is that of split %d of %d, which the model was trained on", own+1, len(splits)))
	case len(splits) > 1:
		notices = append(notices, "the test set is that of the first split, since the model knows none as its own: "+doubt)
	case own < 0 && sum != 0:
		notices = append(notices, "the model was trained on another split than the data's: "+doubt)
	}
	return test, notices
}
