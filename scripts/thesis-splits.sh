#!/usr/bin/env bash
# The thesis's Table B.1, as CSV on standard output: how TreeDepth is split at each depth.
#
#   scripts/thesis-splits.sh > splits.csv
#
# DEPTH makes the tree smaller.
set -euo pipefail
hyptool=${HYPTOOL:-hyptool}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

"$hyptool" generate treedepth --depth "${DEPTH:-16}" --features 1 -o "$folder/set"
paste -d , "$folder/set/labels.csv" "$folder/set/split.csv" | awk -F , -v OFS=, '
	{ nodes[$1]++; nodes["total"]++; part[$0]++; part["total," $2]++ }
	function row(depth) { print depth, nodes[depth], part[depth ",train"] + 0, part[depth ",val"] + 0, part[depth ",test"] + 0 }
	END {
		print "depth,nodes,train,val,test"
		for (depth = 0; depth in nodes; depth++) row(depth)
		row("total")
	}'
