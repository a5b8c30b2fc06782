#!/bin/sh
# Finishes the tree that `make deb` has installed in WORK/debian/bernoulli, and packs it into the directory OUT.
# Usage: build.sh WORK VERSION MAINTAINER OUT
set -eu
umask 022
here=$(cd "$(dirname "$0")" && pwd)
version=$2 maintainer=$3 out=$4
cd "$1"
root=debian/bernoulli
library=$root/usr/lib/libbernoulli.so.$version

sed "/^Source:/a Maintainer: $maintainer" "$here/control" >debian/control
printf 'bernoulli (%s) unstable; urgency=medium\n\n  * Version %s.\n\n -- %s  %s\n' "$version" "$version" \
    "$maintainer" "$(date -uR -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")" >debian/changelog

strip --remove-section=.comment $root/usr/bin/bernoulli-server
strip --strip-unneeded "$library"
gzip -9n $root/usr/share/man/man1/bernoulli-server.1
gzip -9n <debian/changelog >$root/usr/share/doc/bernoulli/changelog.gz
install -Dm644 -t $root/usr/lib/systemd/system "$here/../bernoulli.service"
install -Dm644 "$here/default" $root/etc/default/bernoulli

install -Dm755 -t $root/DEBIAN "$here/postinst" "$here/prerm" "$here/postrm"
echo /etc/default/bernoulli >$root/DEBIAN/conffiles
echo 'activate-noawait ldconfig' >$root/DEBIAN/triggers
(cd $root && find usr -type f -exec md5sum {} + | sort -k2 >DEBIAN/md5sums)
dpkg-shlibdeps $root/usr/bin/bernoulli-server "$library"
dpkg-gencontrol -P$root
dpkg-deb --root-owner-group --build $root "$out"
