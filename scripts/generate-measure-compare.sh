#!/usr/bin/env bash
# Generates trees with more and more extra edges, measures their δ, and sets hyperbolic
# against Euclidean embeddings on each.
#
#   scripts/generate-measure-compare.sh OUT --dims 2,8
#
# Further arguments go to hyptool compare. NODES and EXTRA_EDGES change the graphs.
# Run it again to go on after a stop.
set -euo pipefail
hyptool=${HYPTOOL:-hyptool}
[[ ${1:--} != -* ]] || { echo "usage: $0 OUT [FLAG...]" >&2 && exit 2; }
out=$1
shift
mkdir -p "$out"

graphs=()
for extra in ${EXTRA_EDGES:-0 10 100}; do
	graph=$out/tree-${NODES:-200}+$extra.edgelist
	"$hyptool" generate tree --nodes "${NODES:-200}" --extra-edges "$extra" -o "$graph"
	graphs+=("$graph")
done

"$hyptool" delta --csv "${graphs[@]}" >"$out/delta.csv"

for graph in "${graphs[@]}"; do
	"$hyptool" compare "$graph" --out "${graph%.edgelist}" "$@"
done
