# fg-record --alloc. `sites METRIC FILE` prints the weight of each function called site_*.
$ needs fg-record g++ cc
> g++ -std=c++17 -O1 -g -pthread -o allocs "$DATA/record/allocs.cpp" && cp "$DATA"/record/share .
> cat >sites <<'END'
> #!/bin/bash
> set -o pipefail
> fg-collapse -q --plain --weight "$1" --base '^site_' "${@:2}" | tr '\n' ' ' | sed 's/ $/\n/'
> END
> chmod +x sites

# With 1, every call counts with its size, and a stack ends in the caller.
$ fg-record --alloc=1 -o all.pb.gz -- ./allocs family 2>&1 | grep -Ec '[0-9]+ samples for [0-9.]+ kB allocated and [0-9.]+ kB still held, 100.0% of the bytes'
> for metric in alloc_space alloc_objects inuse_space inuse_objects; do ./sites $metric all.pb.gz; done | tee expected
1
site_aligned 1030 site_calloc 1002 site_kept 1007 site_malloc 1001 site_new 1010 site_posix 1005 site_realloc 1003 site_unmoved 1008 site_wide 512
site_aligned 2 site_calloc 1 site_kept 1 site_malloc 1 site_new 2 site_posix 1 site_realloc 2 site_unmoved 1 site_wide 1
site_kept 1007 site_unmoved 1008
site_kept 1 site_unmoved 1

# The library's own start-up is not counted.
$ echo 'void *malloc(unsigned long), *p; int main(void) { p = malloc(100); }' | cc -x c - -o one
> fg-record -q --alloc=1 -o one.folded -- ./one; fg-collapse --plain --base '^main$' one.folded; grep -vc '^#' one.folded
main 100
1

# A picture and the text keep the same, as does a program that is killed.
$ for output in all.svg all.txt; do
>     fg-record -q --alloc=1 -o $output -- ./allocs crash; echo $?
>     for metric in alloc_space alloc_objects inuse_space inuse_objects; do ./sites $metric $output; done | diff expected -
> done; fg-collapse all.txt | sed -n 1p
137
137
| # unit=bytes version=1 0

# The picture is green unless a palette is given.
$ cmp <(fg-svg all.svg) <(fg-svg --colors mem all.svg) && fg-svg --colors hot all.svg | { ! cmp -s - <(fg-svg all.svg); }

$ fg-collapse --plain --lines --base '^site_kept' all.svg | sed "s/:$(grep -n 'malloc(1007)' "$DATA/record/allocs.cpp" | cut -d: -f1))/:LINE)/"
site_kept (allocs.cpp:LINE) 1007

# The same over jemalloc and tcmalloc, whose operators do not call malloc.
$ for allocator in libjemalloc.so.2 libtcmalloc_minimal.so.4; do
>     library=$(cc -print-file-name=$allocator); [ -e "$library" ] || { echo "needs $allocator"; exit 77; }
>     g++ -std=c++17 -O1 -g -pthread -o other "$DATA/record/allocs.cpp" "$library"
>     fg-record -q --alloc=1 -o other.pb.gz -- ./other family
>     for metric in alloc_space alloc_objects inuse_space inuse_objects; do ./sites $metric other.pb.gz; done | diff expected -
>     fg-record -q --alloc=1 -o other.pb.gz -- ./other fail 2>/dev/null | diff <(./other fail 2>/dev/null) -
> done

$ fg-record -q --alloc=1 -o fail.folded -- ./allocs fail
handler
bad_alloc
1234 clean

# Small and large blocks weigh what they should: 200 MB each, with a standard error of 1%.
$ fg-record -q --alloc=16K -o rhythm.pb.gz -- ./allocs rhythm
> ./sites alloc_space rhythm.pb.gz | awk '{ print $1, int($2 / 2e7 + 0.5), $3, int($4 / 2e7 + 0.5) }'
> ./sites alloc_objects rhythm.pb.gz | awk '{ print $1, int($2 / 2441 + 0.5), $3, int($4 / 1.25e6 + 0.5) }'
site_large 10 site_small 10
site_large 10 site_small 10

# A child has its own blocks, before and after an exec, and what it frees of its parent's stays held.
$ fg-record -q --alloc=1 -o forks.pb.gz -- ./allocs forks; ./sites inuse_space forks.pb.gz
> ./sites alloc_objects forks.pb.gz --focus site_malloc
> fg-collapse -q --plain --weight inuse_space --base '^forks' forks.pb.gz | grep -v ';'
site_child 40000 site_kept 10070 site_unmoved 10080
site_malloc 3010
forks 5000

$ fg-record -q --alloc=1 -o other.pb.gz -- ./allocs coroutine; ./sites inuse_space other.pb.gz
site_kept 1007

# Libraries that take turns at one address keep their names.
$ for name in one two; do
>     printf '#include <stdlib.h>\nvoid *p;\nvoid site_%s(void) { p = malloc(%d); }\nvoid enter(void) { site_%s(); }\n' $name 10 $name |
>         cc -shared -fPIC -x c - -o $name.so
> done; fg-record -q --alloc=1 -o other.pb.gz -- ./allocs plugins ./{one,two,one}.so; ./sites alloc_space other.pb.gz
site_one 20 site_two 10

# A C program gets operators only with the library that it opens, and those still throw.
$ g++ -shared -fPIC -x c++ - -o plus.so <<'END'
> #include <cstdio>
> #include <new>
> extern "C" void site_plus(unsigned long size) { try { delete[] new char[size]; } catch (std::bad_alloc &) { puts("caught"); } }
> END
> cc -no-pie -fno-pic -x c - -o host <<'END'
> #include <dlfcn.h>
> #include <stdlib.h>
> void *(*allocate)(size_t);
> int main(void) { allocate = malloc; void (*site)(size_t) = dlsym(dlopen("./plus.so", RTLD_NOW), "site_plus"); site(77); site(-1UL / 2); }
> END
> fg-record --alloc=1 -o other.pb.gz -- ./host 2>messages; ./sites alloc_space other.pb.gz --ignore __cxa --ignore puts; ! grep warning messages
caught
site_plus 77

# Python's callers are there.
$ needs /usr/bin/python3; printf 'def hoard():\n    return bytearray(50_000_000)\nhoard()\n' >hoard.py
> fg-record -q --alloc -o python.folded -- /usr/bin/python3 hoard.py; ./share python.folded '<module> .hoard.py.;hoard .hoard.py.' 80 100

# Live bytes over time, of what is selected.
$ fg-plot --to chrome --focus 'site_(malloc|calloc|kept)' all.svg | grep -o '"bytes":[0-9]*' | cut -d: -f2 | xargs
1001 0 1002 0 1007
$ fg-plot -q all.pb.gz | grep -c '>live bytes<'
1

# The program runs on if the recorder dies.
$ fg-record -q --alloc=1 -o /dev/null -- ./allocs steady & until [ -e started ]; do sleep 0.02; done
> { kill -KILL $!; wait $!; } 2>/dev/null; touch stop; timeout 8 sh -c 'until [ -e ended ]; do sleep 0.02; done'

# What cannot be recorded is refused, or warned of.
$ echo 'int main(void) { return 0; }' | cc -static -x c - -o static && fg-record --alloc -o no.svg -- ./static
! fg-record: --alloc: ./static is linked statically, so its malloc cannot be replaced; link it dynamically
[125]
$ printf '#!./static\n' >script && chmod +x script && fg-record --alloc -o no.folded -- ./script
! fg-record: warning: no program loaded libfg-alloc.so: a static or privileged one cannot
! fg-record: 0 samples for 0 B allocated and 0 B still held
! fg-record: warning: so few samples can miss much; ...
$ privileged=$(command -v su); [ "$(id -u)" = 0 ] && privileged=./privileged && install -o 1 -m 4755 allocs privileged
> fg-record --alloc -o no.svg -- $privileged
! fg-record: --alloc: ... is set-user-ID or gains other privileges, ...
[125]
$ printf 'void *__libc_malloc(unsigned long);\nvoid *malloc(unsigned long n) { return __libc_malloc(n); }\nint main(void) { return 0; }\n' | cc -x c - -o own
> fg-record --alloc -o no.folded -- ./own
! fg-record: warning: own has a malloc that is built in or preloaded before ours, whose calls are not seen; ...
! fg-record: 0 samples for 0 B allocated and 0 B still held
! fg-record: warning: so few samples can miss much; ...
$ fg-record --alloc -p $$; fg-record --alloc -F 9 -- true; fg-record --alloc=0 -- true; fg-record --alloc --weight cpu -o no.svg -- true
! fg-record: --alloc goes with neither -p nor -a: its library can only be loaded as a command starts
! fg-record: --alloc does not go with -F: it samples by bytes, which --alloc=BYTES sets
! fg-record: --alloc: expected a size from 1 to 1T, such as 64K, found '0'...
! fg-record: the recording: this input cannot be weighed by 'cpu'; it has samples, alloc_space, alloc_objects, inuse_space, inuse_objects, freed_space
[125]

# A process in a namespace of its own has other ids for itself.
$ unshare -Urpf true 2>/dev/null || { echo "no namespaces may be made"; exit 77; }
> fg-record -q --alloc=1 -o other.pb.gz -- unshare -Urpf ./allocs forks; ./sites inuse_space other.pb.gz
site_child 40000 site_kept 10070 site_unmoved 10080
