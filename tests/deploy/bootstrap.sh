#!/bin/bash
# Writes a bare Debian of the release named $1 to the tar file $2, from the mirror that the host's apt uses.
set -euo pipefail
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

# shellcheck disable=SC2016 # apt expands this
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
[ -n "$mirror" ] || { echo "apt knows no Debian mirror: run 'apt-get update'" >&2 && exit 1; }
unshare --mount debootstrap --variant=minbase "$1" "$root" "$mirror" | tail -n 1
rm "$root"/var/cache/apt/archives/*.deb
tar -C "$root" -cf "$2" .
