#!/bin/sh
# Makes a data set whose labels are hierarchical: each node's depth below ROOT, or the branch that it is in.
#
#     scripts/hierarchy-labels.sh CHILD_PARENT.csv ROOT depth|branch[=LEVEL] OUT
#
# The file has headings, and then a child and a parent in each row, without quotes; it may be gzipped.
# A branch is named by its node at LEVEL, 1 by default, and nodes above that have no label.
# A node with several parents goes by the shortest way to ROOT. Nodes that are not below ROOT are left out.
set -eu
if [ $# -ne 4 ] || ! echo "$3" | grep -Eqx 'depth|branch(=[1-9][0-9]*)?'; then
	echo "usage: $0 CHILD_PARENT.csv ROOT depth|branch[=LEVEL] OUT" >&2
	exit 2
fi
[ -r "$1" ] || { echo "$0: cannot read $1" >&2; exit 2; }
# Without -p, so that no data set is replaced.
mkdir "$4"
gzip -dcf "$1" | tr -d '\r' | ROOT=$2 RULE=$3 OUT=$4 awk -F, '
	NR > 1 && NF { child[NR] = $1; parent[NR] = $2; below[$2, ++children[$2]] = $1 }
	END {
		root = ENVIRON["ROOT"]
		edges = ENVIRON["OUT"] "/edges.csv"
		labels = ENVIRON["OUT"] "/labels.csv"
		level = split(ENVIRON["RULE"], rule, "=") > 1 ? rule[2] : 1
		if (!(root in children)) { print "no row has the parent " root > "/dev/stderr"; exit 2 }
		print "node,label" > labels
		depth[root] = 0
		queue[last = 1] = root
		for (at = 1; at <= last; at++) {
			node = queue[at]
			for (i = 1; i <= children[node]; i++) {
				next_node = below[node, i]
				if (next_node in depth) continue
				depth[next_node] = depth[node] + 1
				branch[next_node] = depth[next_node] == level ? next_node : branch[node]
				queue[++last] = next_node
			}
			print node "," (rule[1] == "depth" ? depth[node] : branch[node]) > labels
		}
		print "source,target" > edges
		for (row = 2; row <= NR; row++) {
			if (row in child && child[row] in depth && parent[row] in depth) print child[row] "," parent[row] > edges
		}
	}' || { rmdir "$4"; exit 2; }
