# A program whose separate debug file is compressed, and large enough to be cached.
$ needs fg-record cc objcopy
> { seq 8000 | sed 's/.*/struct padding_for_the_debug_file_& { int field_&; } pad_&;/'
>   echo 'static inline __attribute__((always_inline)) void inner(void) { for (volatile long i = 0; i < 200000000; i++); }'
>   echo 'int main(void) { inner(); }'; } > big.c
> cc -O2 -g -Wl,--build-id big.c -o big && objcopy --only-keep-debug --compress-debug-sections=zlib big big.debug
> objcopy --strip-all --add-gnu-debuglink=big.debug big
> fg-record -q -o probe.folded -- true 2> why || { grep 'cannot trace' why && exit 77; }

# Names are the same with no cache, an empty one, a filled one and a damaged one; the files are private.
$ record() { XDG_CACHE_HOME=$1 fg-record -q -F 999 -- ./big | fg-collapse -q | grep -c -m1 ';main;inner '; }
> mkdir cache; record /dev/null; record "$PWD/cache"; record "$PWD/cache"
> stat -c %a cache/fg-tools/debug-* | uniq; truncate -s 10 cache/fg-tools/*; record "$PWD/cache"
1
1
1
600
1
