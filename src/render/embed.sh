#!/bin/sh
# Usage: embed.sh NAME FILE...
# Print C that defines the slice NAME as the files' code, joined, without comments and indentation.
set -eu

name=$1
shift
code=$(LC_ALL=C awk -f "$(dirname "$0")/squeeze.awk" "$@")

echo "static const unsigned char ${name}_bytes[] = {"
printf '%s\n' "$code" | od -A n -v -t u1 | sed 's/[0-9][0-9]*/&,/g'
echo "};"
echo "const struct slice $name = { (const char *)${name}_bytes, sizeof(${name}_bytes) };"
