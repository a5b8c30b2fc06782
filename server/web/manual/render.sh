#!/bin/sh
# Prints the Markdown files that are its arguments as one HTML page.
set -eu
here=$(dirname "$0")

pages=$(for file in "$@"; do
    echo "<!-- page $(basename "$file" .md) -->"
    "${LOWDOWN:-lowdown}" --parse-no-metadata --parse-no-super --parse-no-intraemph --parse-no-deflists \
        --parse-no-autolink --out-no-smarty --html-no-head-ids --html-no-owasp --html-no-skiphtml "$file"
done)
printf '%s\n' "$pages" | LC_ALL=C awk -f "$here/join.awk" - "$here/template.html"
