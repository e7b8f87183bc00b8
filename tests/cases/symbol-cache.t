# A program whose separate debug file is compressed, and large enough to be cached. The second digit of a build id picks
# the place in the cache, so it gets one that no library has.
$ needs fg-record cc objcopy readelf ldd
> { seq 16000 | sed 's/.*/struct padding_for_the_debug_file_& { int field_&; } pad_&;/'
>   echo 'static inline __attribute__((always_inline)) void inner(void) { for (volatile long i = 0; i < 50000000; i++); }'
>   echo 'int main(void) { inner(); }'; } > big.c
> echo 'int main(void) {}' | cc -x c - -o small
> ldd small | grep -o '/[^ ]*' | xargs readelf -n | sed -n 's/.*Build ID: .\(.\).*/\1/p' > taken
> id=$(printf '%x\n' {0..15} | grep -vxFf taken | sed -n '1s/.*/0x0&11223344556677889900aabbccddeeff001122/p')
> cc -O2 -g -Wl,--build-id=$id big.c -o big && objcopy --only-keep-debug --compress-debug-sections=zlib big big.debug
> objcopy --strip-all --add-gnu-debuglink=big.debug big
> fg-record -q -o probe.folded -- true 2> why || { grep 'cannot trace' why && exit 77; }

# Names are the same with no cache, an empty one and a filled one. Missing folders are made, and all is private.
$ cat > record <<'END'
> #!/usr/bin/env bash
> set -o pipefail
> XDG_CACHE_HOME=$1 fg-record -q -F 999 -- ./big | fg-collapse -q | grep -c ';main;inner '
> END
> chmod +x record; ./record /dev/null; ./record "$PWD/new/cache"; ./record "$PWD/new/cache"
> stat -c %a new new/cache new/cache/fg-tools new/cache/fg-tools/debug-* | uniq
1
1
1
700
600

# A sound file is used, not made again.
$ file=$(grep -l padding_for_the new/cache/fg-tools/debug-*) && cp "$file" sound && ln "$file" before && ln -s "$file" cached
> ./record "$PWD/new/cache" && [ before -ef cached ]
1

# Damage anywhere is noticed, and the file is made again: a name, single bits from end to end, zeros, and its length.
$ cat > damage <<'END'
> #!/usr/bin/env bash
> size=$(stat -Lc %s "$1")
> put() { dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }
> flip() { printf "\\$(printf %o $(($(od -An -tu1 -j "$2" -N1 "$1") ^ 1)))" | put "$1" "$2"; }
> case $2 in
>   name) printf outer | put "$1" "$(grep -abo inner "$1" | sed -n '1s/:.*//p')" ;;
>   first) flip "$1" 9 ;;
>   middle) flip "$1" $((size / 2)) ;;
>   last) flip "$1" $((size - 1)) ;;
>   hole) head -c 4096 /dev/zero | put "$1" $((size / 3)) ;;
>   zeros) truncate -s 0 "$1"; truncate -s "$size" "$1" ;;
>   *) truncate -s "$2" "$1" ;;
> esac
> END
> chmod +x damage; for how in name first middle last hole zeros -1 +1 10 0; do
>   ./damage cached $how; cmp -s cached sound && echo "$how did nothing"; ./record "$PWD/new/cache"; cmp cached sound
> done | uniq -c | xargs
10 1

# A debug file of the same build id with other content does not get the cached one's names.
$ sed s/inner/other/g big.c > other.c; cc -O2 -g -Wl,--build-id=0x$(readelf -n big | sed -n 's/.*Build ID: //p') other.c -o other
> objcopy --only-keep-debug --compress-debug-sections=zlib other big.debug
> XDG_CACHE_HOME=$PWD/new/cache fg-record -q -F 999 -- ./big | fg-collapse -q | grep -oE ';main;(inner|other)' | uniq
;main;other

# Damage is also noticed in the kernel's symbols, where they can be had. Their list is read by whoever may not use BPF.
$ no_bpf=(); [ "$(id -u)" != 0 ] || { needs setpriv; no_bpf=(setpriv --bounding-set -bpf,-sys_admin); }
> kernel() { PERF_BUILDID_DIR=$PWD/none XDG_CACHE_HOME=$PWD/new/cache "${no_bpf[@]}" fg-record -q -F 999 -o k.folded -- dd if=/dev/zero of=/dev/null bs=1M count=2000 status=none; }
> kernel || exit; file=$(echo new/cache/fg-tools/kallsyms-*); [ -f "$file" ] || { echo "no kernel symbols"; exit 77; }
> cp "$file" sound; for how in first middle last hole zeros -1 0; do ./damage "$file" $how; kernel; cmp "$file" sound && echo mended; done | uniq -c | xargs
7 mended
