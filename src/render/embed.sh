#!/bin/sh
# Usage: embed.sh NAME FILE...
# Print C that defines the slice NAME as the files' bytes, joined.
set -eu

name=$1
shift
bytes=$(od -A n -v -t u1 "$@")

echo "static const unsigned char ${name}_bytes[] = {"
echo "$bytes" | sed 's/[0-9][0-9]*/&,/g'
echo "};"
echo "const struct slice $name = { (const char *)${name}_bytes, sizeof(${name}_bytes) };"
