#!/usr/bin/env bash
# Builds a release into dist/: a source archive, and for each platform a wheel and an archive of the command.
# Usage: tools/dist.sh PYTHON [SYSTEM/PROCESSOR...], where PYTHON has hatchling. `make dist` runs it.
set -euo pipefail
cd "$(dirname "$0")/.."

python=$1
shift
[[ $# -gt 0 ]] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
version=$("$python" -m hatchling version)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

rm -rf dist
"$python" -m hatchling build --target sdist
for platform; do
	name=hyptool-$version-${platform/\//-}
	work=$scratch/$name.work
	GOOS=${platform%/*} GOARCH=${platform#*/} GOFLAGS=-trimpath \
		"$python" -m hatchling build --target wheel --directory "$work"
	cp "$work"/*.whl dist

	# The archive has the very engine of the wheel.
	"$python" -m zipfile --extract "$work"/*.whl "$work"
	mv "$work/hyptool/bin" "$scratch/$name"
	chmod +x "$scratch/$name"/hyptool*
	cp -R README.md CHANGELOG.md CITATION.cff LICENSE docs "$scratch/$name"
	if [[ $platform == windows/* ]]; then
		"$python" -m zipfile --create "dist/$name.zip" "$scratch/$name"
	else
		tar -C "$scratch" -czf "dist/$name.tar.gz" "$name"
	fi
done
(cd dist && shasum -a 256 hyptool-* >SHA256SUMS && cat SHA256SUMS)
