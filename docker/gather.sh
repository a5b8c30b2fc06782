#!/bin/bash
# Copies the shared libraries of the program $1 into the tree $2. Each comes with its licence, and with its package's
# record in status.d, where vulnerability scanners look in an image that has no dpkg.
set -euo pipefail
program=$1 root=$2

mkdir -p "$root/var/lib/dpkg/status.d"
ldd "$program" | grep -o '/[^ ]*' | while read -r library; do
    install -D "$library" "$root$library"
    # dpkg knows a file under /lib or under /usr/lib, never both, so ask by the name alone.
    package=$(dpkg-query --search "*/$(basename "$(realpath "$library")")" | sed -n '1s/:.*//p')
    dpkg-query --status "$package" >"$root/var/lib/dpkg/status.d/$package"
    install -Dm644 "/usr/share/doc/$package/copyright" "$root/usr/share/doc/$package/copyright"
done
# iconv loads the module of a character set when it is asked for, so ldd lists none of them.
cp -r --parents "$(dpkg-query --listfiles libc6 | grep '/gconv$')" "$root"
install -Dm644 /etc/os-release "$root/etc/os-release"
cp -r /usr/share/common-licenses "$root/usr/share/"
