#!/usr/bin/env bash
# The thesis's Tables 5.1, 5.2 and 6.2, as one CSV table on standard output: the size and δ
# of each data set, and last of TreeDepth.
#
#   scripts/thesis-datasets.sh cora citeseer pubmed > datasets.csv
#
# The arguments are downloaded sets or Planetoid prefixes. DEPTH makes TreeDepth smaller.
set -euo pipefail
hyptool=${HYPTOOL:-hyptool}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# row NAME describes the data set in the folder, and removes it.
row() (
	"$hyptool" delta --csv - <"$folder/set/edges.csv" >"$folder/set/delta.csv"
	cd "$folder/set"
	name=${1//\"/\"\"}
	# A spreadsheet would run such a name as a formula.
	[[ $name != [-=+@]* ]] || name="'$name"
	printf '"%s",' "$name"
	awk -F , -v OFS=, -v OFMT=%.10g '
		FILENAME == "features.csv" { nodes++; features = NF }
		FILENAME == "labels.csv" && $0 != "\"\"" && !seen[$0]++ { classes++ }
		FILENAME == "split.csv" && $0 == "train" { train++ }
		FILENAME == "delta.csv" { for (i = 1; i <= NF; i++) if (FNR == 1) key[i] = $i; else d[key[i]] = $i }
		END {
			# The edges do not show isolated nodes. Each is a component with δ = 0.
			components = d["components"] + nodes - d["nodes"]
			print nodes, d["edges"], classes, features, train / nodes, components,
				d["largest_component_nodes"], d["largest_component_delta"], d["size_weighted_delta"] * d["nodes"] / nodes
		}' features.csv labels.csv split.csv delta.csv
	rm -r "$folder/set"
)

echo data,nodes,edges,classes,features,label_rate,components,largest_component_nodes,largest_component_delta,size_weighted_delta
for data in "$@"; do
	"$hyptool" datasets export -o "$folder/set" -- "$data"
	row "$data"
done
"$hyptool" generate treedepth --depth "${DEPTH:-16}" -o "$folder/set"
row treedepth
