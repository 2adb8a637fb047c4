package nearest

import "container/heap"

// shortlist keeps the nearest of the candidates for one node's neighbours. They must be offered
// in rising order, so that of two that are equally near, the first wins.
type shortlist struct {
	node int32
	// most is 0 if there is no limit on the number.
	most int
	// bar is the highest cost that still matters.
	bar  float64
	kept worstFirst
	// isTied says that a candidate was left out which is as near as the worst that is kept.
	isTied bool
}

type candidate struct {
	node int32
	cost float64
}

func (c *Chooser) newShortlist(node int32) shortlist {
	return shortlist{node: node, most: c.options.KNN, bar: c.limit}
}

func (s *shortlist) offer(node int32, cost float64) {
	offered := candidate{node: node, cost: cost}
	switch {
	case cost > s.bar || node == s.node:
	case s.most == 0 || len(s.kept) < s.most:
		s.kept = append(s.kept, offered)
		if len(s.kept) == s.most {
			heap.Init(&s.kept)
			s.bar = s.kept[0].cost
		}
	case cost == s.bar:
		s.isTied = true
	default:
		s.kept[0] = offered
		heap.Fix(&s.kept, 0)
		s.isTied = s.kept[0].cost == s.bar
		s.bar = s.kept[0].cost
	}
}

// worstFirst is a heap.Interface of a fixed size.
type worstFirst []candidate

func (w *worstFirst) Len() int { return len(*w) }

func (w *worstFirst) Less(i, j int) bool {
	a, b := (*w)[i], (*w)[j]
	return a.cost > b.cost || a.cost == b.cost && a.node > b.node
}

func (w *worstFirst) Swap(i, j int) { (*w)[i], (*w)[j] = (*w)[j], (*w)[i] }
func (w *worstFirst) Push(any)      {}
func (w *worstFirst) Pop() any      { return nil }
