#!/bin/bash
# Builds a fresh clone, installs it in three ways, removes the clone, and uses what was installed.
# Usage: install.sh BARE_DEBIAN_TAR VERSION
# shellcheck source=tests/deploy/common.sh
. tests/deploy/common.sh
version=$2
unpack_debian "$1"
clone_to "$work/clone"
cp tests/library/{check.sh,user.c} "$work"
cd "$work"

quietly make -C clone -j"$(nproc)" deb
mv clone/build/bernoulli_"$version"_*.deb debian/tmp/bernoulli.deb
quietly make -C clone install PREFIX="$work/prefix" LDCONFIG=true
quietly make -C clone install PREFIX=/opt/b DESTDIR="$work/staged here"
expect "DESTDIR gets the same files" "$(cd "staged here/opt/b" && find . | sort)" "$(cd prefix && find . | sort)"
expect "DESTDIR stays out of bernoulli.pc" "$(head -n 1 "staged here/opt/b/lib/pkgconfig/bernoulli.pc")" prefix=/opt/b
quietly make -C clone uninstall PREFIX=/opt/b DESTDIR="$work/staged here"
expect "left by uninstall" "$(find "staged here" ! -type d -o -name bernoulli)" ""
rm -r clone

test_man_page() {
    local page
    page=$(MANWIDTH=200 man --warnings -M prefix/share/man bernoulli-server 2>man.log)
    expect "warnings from man" "$(cat man.log)" ""
    expect "the man page has the flags of --help" \
        "$(sed -n '/^OPTIONS/,/^ENVIRONMENT/p' <<<"$page" | sed -n '/^ *--/,$p' | sed '$d' | tr -s ' \n' ' ')" \
        "$(prefix/bin/bernoulli-server --help | grep '^ *--' | tr -s ' \n' ' ')"
}

# apt must find all that the server needs from the package's Depends.
test_deb() {
    local enabled=/etc/systemd/system/multi-user.target.wants/bernoulli.service
    quietly in_debian apt-get install -y --no-install-recommends /tmp/bernoulli.deb
    expect "dpkg --verify" "$(in_debian dpkg --verify bernoulli)" ""
    expect "the unit is enabled" "$(in_debian realpath $enabled)" /usr/lib/systemd/system/bernoulli.service
    expect "the loader knows the library" "$(in_debian ldconfig -p | grep -c "libbernoulli.so.${version%.*} ")" 1
    in_debian setpriv --reuid 65534 bernoulli-server --port 0 2>deb.log &
    expect_service "$(announced_url deb.log)"

    cp debian/usr/lib/systemd/system/bernoulli.service debian/usr/bin/bernoulli-server .
    sed -i "s|/usr/bin/|$work/|" bernoulli.service
    expect "systemd's complaints" "$(systemd-analyze verify --man=no ./bernoulli.service 2>&1 | grep bernoulli)" ""
    quietly systemd-analyze security --offline=true --threshold=15 ./bernoulli.service

    quietly in_debian apt-get purge -y bernoulli
    expect "left by purge" "$(find debian/{etc,usr,var/lib/systemd} -name '*bernoulli*')" ""
}

prefix/bin/bernoulli-server --port 0 2>prefix.log &
expect_service "$(announced_url prefix.log)"
COMPILERS="gcc clang" ./check.sh "$work/prefix" "$version"
test_man_page
test_deb
