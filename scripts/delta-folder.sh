#!/usr/bin/env bash
# δ of every graph in a folder and below it, as one CSV table on standard output.
#
#   scripts/delta-folder.sh graphs --timeout 10m > delta.csv
#
# Further arguments go to hyptool delta. A file that is no graph gets a row with its error.
set -euo pipefail
hyptool=${HYPTOOL:-hyptool}
[[ -d ${1:-} ]] || { echo "usage: $0 FOLDER [FLAG...]" >&2 && exit 2; }
folder=${1%/}
shift

files=()
while IFS= read -r -d '' name; do
	file=$folder/${name#./}
	# The table may be on its way into the same folder.
	[[ $file -ef /dev/stdout ]] || files+=("$file")
done < <(CDPATH='' cd -- "$folder/" && find -L . -name '.?*' -prune -o -type f -print0 | LC_ALL=C sort -z)
[[ ${#files[@]} -gt 0 ]] || { echo "$folder holds no files" >&2 && exit 2; }

exec "$hyptool" delta --csv "$@" -- "${files[@]}"
