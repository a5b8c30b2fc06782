#!/bin/bash
# Follows the README as an ordinary user, on a Debian that has only make and sudo added.
# Usage: bare.sh BARE_DEBIAN_TAR
# shellcheck source=tests/deploy/common.sh
. tests/deploy/common.sh
unpack_debian "$1"
quietly in_debian apt-get install -y --no-install-recommends make sudo
in_debian useradd --create-home user
printf 'Defaults env_keep += http_proxy\nuser ALL=(ALL) NOPASSWD: ALL\n' >"$work/debian/etc/sudoers.d/user"
clone_to "$work/debian/home/user/bernoulli"
in_debian chown -R user: /home/user

make_as_user() {
    in_debian runuser -u user -- env -C /home/user/bernoulli PATH=/usr/bin make "$@"
}

expect "make without deps says what to run" "$(make_as_user 2>&1 | grep -c "run 'make deps'")" 1

make_as_user deps run ARGS="--port 0" >"$work/run.log" 2>&1 &
job=$!
until grep -qs '^listening on' "$work/run.log"; do
    kill -0 $job 2>/dev/null || { tail -n 50 "$work/run.log" >&2 && fail "make deps run"; }
    sleep 1
done
expect_service "$(announced_url "$work/run.log")"

quietly make_as_user deps test
echo "ok: make deps test, with $(grep -cF '[       OK ]' "$work/quiet.log") cmocka tests"
