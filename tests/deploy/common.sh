# shellcheck shell=bash
# Shared by the scripts here. They start at the top of the repository, as root, in the namespaces that deploy.mk makes.
set -euo pipefail
[ $$ = 1 ] || { echo "run this through make: it mounts file systems, and needs its own namespaces" >&2 && exit 1; }
unset MAKEFLAGS MAKELEVEL MFLAGS PORT "${!BERNOULLI_@}"
export PATH=$PATH:/usr/sbin:/sbin LC_ALL=C.UTF-8 no_proxy=127.0.0.1,localhost,replica-1,replica-2

# In memory and in this mount namespace, so that nothing is left to delete.
work=$(mktemp -d)
mount -t tmpfs -o mode=755 tmpfs "$work"
trap 'umount --lazy "$work" && rmdir "$work"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect WHAT GOT WANTED
expect() {
    [ "$2" = "$3" ] || fail "$1: got '$2', wanted '$3'"
    echo "ok: $1"
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$work/quiet.log" 2>&1 || { tail -n 50 "$work/quiet.log" >&2 && fail "$*"; }
}

# Repeats a command until it succeeds, for up to $patience seconds.
eventually() {
    local deadline=$((SECONDS + ${patience:-20}))
    until "$@" >/dev/null 2>&1; do
        [ $SECONDS -lt $deadline ] || fail "gave up on: $*"
        sleep 0.05
    done
}

# Prints the URL that a starting server announces in the log $1.
announced_url() {
    eventually grep -q '^listening on' "$1"
    sed -n 's/^listening on //p' "$1"
}

status_of() {
    curl -s -m 20 -o /dev/null -w '%{http_code}' "$@"
}

# expect_service URL [CURL FLAG]...
expect_service() {
    # With no failures in n trials, the exact 95% interval starts at 0.025^(1/n).
    expect "$1/fit is right" "$(curl -sS -m 20 "${@:2}" "$1/fit" -d '[1, 1]' |
        jq '.p_hat == 1 and (.interval.lower - (0.025 | sqrt) | fabs) < 1e-12')" true
    expect "$1/docs is served" "$(status_of "${@:2}" "$1/docs")" 200
}

# Commits only: a file that was never added must not help.
clone_to() {
    git bundle create -q "$work/head.bundle" HEAD
    git -c advice.detachedHead=false clone -q "$work/head.bundle" "$1"
}

# Unpacks the bare Debian $1, for in_debian to run commands in.
unpack_debian() {
    mkdir "$work/debian"
    tar -C "$work/debian" -xf "$1"
    cp /etc/hosts /etc/resolv.conf "$work/debian/etc"
    mount -t proc proc "$work/debian/proc"
    quietly in_debian apt-get update
}

in_debian() {
    env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive ${http_proxy:+"http_proxy=$http_proxy"} \
        chroot "$work/debian" "$@"
}
