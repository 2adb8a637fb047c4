#!/usr/bin/env bash
# The thesis's Tables 6.3 and C.1 to C.4, as one CSV table on standard output.
#
#   scripts/thesis-graphs.sh cora citeseer pubmed > tables.csv
#
# The arguments are the citation graphs: downloaded sets or Planetoid prefixes.
# RUNS, DIMS and DEPTH make the experiment smaller.
set -euo pipefail
hyptool=${HYPTOOL:-hyptool}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# row PRESET MODEL HEAD DATA DIM prints one row, and before the first the headings.
row() {
	table=$("$hyptool" train "$2" --preset "$1" --head "$3" --dim "$5" --runs "${RUNS:-10}" --csv -- "$4")
	sed -e "1s/^/head,/" -e "2s/^/$3,/" <<<"${table/"$folder/"/}" | tail -n "${lines:-2}"
	lines=1
}

for data in "$@"; do
	for dim in ${DIMS:-2 4 8 16}; do
		row thesis-citation gcn softmax "$data" "$dim"
		row thesis-citation hypgcn hypmlr "$data" "$dim"
	done
done

"$hyptool" generate treedepth --depth "${DEPTH:-16}" -o "$folder/treedepth"
for dim in ${DIMS:-2 4 8 16}; do
	row thesis-treedepth gcn softmax "$folder/treedepth" "$dim"
	row thesis-treedepth hypgcn hypmlr "$folder/treedepth" "$dim"
	row thesis-treedepth gcn hypmlr "$folder/treedepth" "$dim"
	row thesis-treedepth hypgcn mlr "$folder/treedepth" "$dim"
done
