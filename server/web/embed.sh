#!/bin/sh
# Prints the C source of the table `web_assets`. Each argument is URL_PATH=FILE.
set -eu

content_type() {
    case $1 in
    *.html) echo 'text/html; charset=utf-8' ;;
    *.css) echo 'text/css; charset=utf-8' ;;
    *.js) echo 'text/javascript; charset=utf-8' ;;
    *.svg) echo 'image/svg+xml' ;;
    *.yaml) echo 'application/yaml' ;;
    *) echo "$0: no content type is known for $1" >&2 && exit 1 ;;
    esac
}

echo '#include "web/assets.h"'
index=0
rows=
for asset in "$@"; do
    path=${asset%%=*} file=${asset#*=} symbol=web_asset_bytes_$((index += 1))
    type=$(content_type "$file")
    printf '__asm__(".pushsection .rodata; %s: .incbin \\"%s\\"; .byte 0; .popsection");\n' "$symbol" "$file"
    printf 'extern const char %s[] __attribute__((visibility("hidden")));\n' "$symbol"
    rows="$rows{\"$path\", \"$type\", $symbol, $(wc -c <"$file")}, "
done
printf 'const web_asset web_assets[] = {%s{0}};\n' "$rows"
