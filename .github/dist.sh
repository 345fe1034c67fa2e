#!/usr/bin/env bash
# Writes a release archive for each platform, and their checksums, to dist/. It needs GNU tar, gzip, zip and sha256sum.
# The same sources, Go release and archivers give the same bytes.
# usage: .github/dist.sh OS/ARCH...
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C TZ=UTC

version="$(sed -n 's/^func Version.*"\(.*\)".*/\1/p' audit/version.go)"
: "${version:?audit/version.go gives no version}" "${1:?name a platform, as in linux/amd64}"

stage="$(mktemp -d)"
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/dist"

for platform in "$@"; do
	os="${platform%/*}" arch="${platform#*/}"
	name="traceaudit_${version}_${os}_$arch"
	mkdir "$stage/$name"
	CGO_ENABLED=0 GOOS="$os" GOARCH="$arch" \
		go build -trimpath -buildvcs=false -ldflags='-s -w' -o "$stage/$name/" ./cmd/traceaudit
	cp -R README.md CHANGELOG.md docs "$stage/$name"
	(
		cd "$stage"
		chmod -R u=rwX,go=rX "$name"
		find "$name" -exec touch -t 200001010000 {} +
		if [[ "$os" == windows ]]; then
			find "$name" -type f | sort | zip -qX "dist/$name.zip" -@
		else
			tar -c --format=ustar --sort=name --owner=0 --group=0 --numeric-owner "$name" | gzip -n >"dist/$name.tar.gz"
		fi
	)
done

(cd "$stage/dist" && sha256sum traceaudit_* | tee SHA256SUMS)
rm -rf dist
mv "$stage/dist" dist
