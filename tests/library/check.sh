#!/bin/bash
# Checks the library that is installed under PREFIX, as a program that uses it sees it.
# Usage: check.sh PREFIX VERSION
set -euo pipefail
prefix=$1 version=$2
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LC_ALL=C
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# expect_lines WHAT GOT WANTED
expect_lines() {
    diff --label wanted --label got -U0 <(echo "$3") <(echo "$2") >&2 || { echo "FAILED: $1" >&2 && exit 1; }
    echo "ok: $1"
}

# The compiler's own list of what the public headers declare.
declared_functions() {
    gcc -I"$prefix/include" -fsyntax-only -aux-info "$work/declarations" -xc "$prefix/include/bernoulli/bernoulli.h"
    sed -nE 's|^/\* .*/bernoulli/[a-z_]+\.h:.* \*/ extern [^(]*\b(\w+) \(.*|\1|p' "$work/declarations" | sort
}

# expect_program WHAT COMPILER FLAG...
expect_program() {
    "$2" -std=c11 -Wall -Wextra -Wpedantic -Werror "$(dirname "$0")/user.c" "${@:3}" -o "$work/user"
    # The bounds are those of R's binom.test(8, 10).
    expect_lines "$1" "$("$work/user")" "$version
0.4439045 0.9747893
an argument is outside the function's domain"
}

expect_lines "bernoulli.h includes every other public header" \
    "$(sed -n 's|^#include "bernoulli/\(.*\)"|\1|p' "$prefix/include/bernoulli/bernoulli.h" | sort)" \
    "$(find "$prefix/include/bernoulli" -name '*.h' ! -name bernoulli.h -printf '%f\n' | sort)"

declared=$(declared_functions)
expect_lines "the static library exports the public functions alone" \
    "$(nm -gj --defined-only "$prefix/lib/libbernoulli.a" | sort)" "$declared"
expect_lines "the shared library exports the public functions alone" \
    "$(nm -Dj --defined-only "$prefix/lib/libbernoulli.so" | sort)" "$declared"
expect_lines "pkg-config's version" "$(pkg-config --modversion bernoulli)" "$version"

read -ra shared < <(pkg-config --cflags --libs bernoulli)
read -ra static < <(pkg-config --static --cflags --libs bernoulli)
for compiler in ${COMPILERS:-gcc}; do
    expect_program "$compiler links the shared library" "$compiler" "${shared[@]}"
    expect_lines "by the name of its minor release" \
        "$(objdump -p "$work/user" | grep -o 'libbernoulli.*')" "libbernoulli.so.${version%.*}"
    expect_program "$compiler links the static library" "$compiler" -static "${static[@]}"
done
