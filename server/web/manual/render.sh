#!/bin/sh
# Prints the Markdown files that are its arguments as one HTML page.
set -eu
export LC_ALL=C
here=$(dirname "$0")
# Unlike GitHub, lowdown takes "[0, 1] (clipped)" for a link. A word joiner after the bracket stops that.
joiner=$(printf '\342\201\240')

pages=$(for file in "$@"; do
    echo "<!-- page $(basename "$file" .md) -->"
    sed "s/] /]$joiner /g; s/]\$/]$joiner/" "$file" |
        "${LOWDOWN:-lowdown}" --parse-no-metadata --parse-no-super --parse-no-intraemph --parse-no-deflists \
            --parse-no-autolink --out-no-smarty --html-no-head-ids --html-no-owasp --html-no-skiphtml
done)
printf '%s\n' "$pages" | sed "s/$joiner//g" | awk -f "$here/join.awk" - "$here/template.html"
