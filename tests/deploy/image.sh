#!/bin/bash
# Builds the real Dockerfile without a container engine, and runs the image.
# Usage: image.sh BARE_DEBIAN_TAR VERSION BUILD_ARGUMENT...
# shellcheck source=tests/deploy/common.sh
. tests/deploy/common.sh
debian=$1 version=$2
buildah=(buildah --root "$work/storage" --runroot "$work/run" --storage-driver vfs)

base=$("${buildah[@]}" from scratch)
quietly "${buildah[@]}" add "$base" "$debian" /
quietly "${buildah[@]}" commit --rm "$base" localhost/bookworm
# The OCI format has no place for a HEALTHCHECK.
quietly "${buildah[@]}" bud --isolation chroot --pull-never --format docker --build-arg BASE=localhost/bookworm \
    "${@:3}" -t localhost/bernoulli .

setting() {
    "${buildah[@]}" inspect --type image localhost/bernoulli | jq -r ".Docker.config | $1"
}
expect "version label" "$(setting '.Labels["org.opencontainers.image.version"]')" "$version"
mapfile -t entrypoint < <(setting '.Entrypoint[]')
mapfile -t health_check < <(setting '.Healthcheck.Test[1:][]')

container=$("${buildah[@]}" from --pull-never localhost/bernoulli)
files=$("${buildah[@]}" mount "$container")
bytes=$(tar -C "$files" -c . | wc -c)
expect "$bytes bytes are under 25 MB" $((bytes < 25000000)) 1
expect "the only program" "$(cd "$files" && find . -type f -executable ! -name '*.so*')" ./usr/bin/bernoulli-server

# The image listens on every interface, so it runs where loopback is the only one.
mount -t tmpfs tmpfs /run
ip netns add image
ip -n image link set lo up
run=(ip netns exec image "${buildah[@]}" run --isolation chroot)
curl() { ip netns exec image curl "$@"; }

# expect_charsets URL
expect_charsets() {
    local sample charset word
    for sample in windows-1252:café ISO-8859-2:żółw KOI8-R:да UTF-16:café Shift_JIS:成功 GB18030:成功; do
        charset=${sample%:*} word=${sample#*:}
        expect "a table in $charset" "$(printf 'arm,y\n%s,1\n' "$word" | iconv -t "$charset" |
            curl -sS "$1/fit?outcome=y&group_by=arm" -H "Content-Type: text/csv; charset=$charset" --data-binary @- |
            jq -r '.groups[0].name')" "$word"
    done
}

# try_image PORT [BUILDAH FLAG]...
try_image() {
    local job server
    "${run[@]}" "${@:2}" "$container" "${entrypoint[@]}" 2>"$work/$1.log" &
    job=$!
    expect "address" "$(announced_url "$work/$1.log")" "http://0.0.0.0:$1"
    server=$(pgrep -xf "${entrypoint[*]}")
    expect "user" "$(ps -o uid= -p "$server" | xargs)" 65532
    expect_service "http://127.0.0.1:$1"
    quietly "${run[@]}" "${@:2}" "$container" "${health_check[@]}"
    kill -TERM "$server"
    wait $job || fail "the server ended with status $?"
    if "${run[@]}" "${@:2}" "$container" "${health_check[@]}" 2>/dev/null; then fail "healthy with no server"; fi
    echo "ok: the health check follows the server"
}
try_image 8080
try_image 9123 --env PORT=9123

# buildah run has no read-only mode, so this is a plain chroot.
mkdir "$work/read-only"
mount --bind -o ro "$files" "$work/read-only"
ip netns exec image chroot --userspec 65532:65532 "$work/read-only" "${entrypoint[@]}" 2>"$work/read-only.log" &
expect_service "$(announced_url "$work/read-only.log")"
expect_charsets "$(announced_url "$work/read-only.log")"
