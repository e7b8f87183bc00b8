# The Firefox Profiler's processed format.

$ needs cc nm readelf

# Tables that the threads share. A sample without a stack stays with its thread, and an address gets its library.
$ cp "$DATA/formats/firefox.json" p; fg-collapse p
DOM Worker;main;grind 3
GeckoMain 1
GeckoMain;main;[libmill.so <0x1a2b>] 1
GeckoMain;main;grind 1
GeckoMain;main;grind;sift 2
! fg-collapse: p: showing samples; it also has --weight native-allocations
! fg-collapse: warning: p: addresses without a name: 1, the first in libmill.so; ...

# Each thread has its own, as samply 0.13 writes them.
$ cp "$DATA/formats/firefox.by-thread.json" own; fg-collapse -q --lines own
mill;main (mill.c:3) 1
mill;main (mill.c:3);[mill <0x1117>] 2
pool;start;sift 1

# CPU time and allocations; a release does not count.
$ fg-collapse -q --weight cpu p; fg-collapse -q --weight native-allocations p; fg-collapse --weight time p
| # unit=ns version=1 0
GeckoMain;main;[libmill.so <0x1a2b>] 500000
GeckoMain;main;grind;sift 1900000
| # unit=bytes version=1 0
GeckoMain;main;grind;sift 672
| # unit=ns version=1 0
GeckoMain;main;[libmill.so <0x1a2b>] 500000
GeckoMain;main;grind;sift 1900000
! fg-collapse: warning: p: addresses without a name: 1, the first in libmill.so; ...

# Threads, times from the first sample, and lines.
$ fg-collapse -q --thread 41 --lines p; fg-collapse -q --time-range 0.001-0.0026 p
DOM Worker;main (main.c:4);grind (mill.js:12) 3
DOM Worker;main;grind 3
GeckoMain;main;grind;sift 2

# Traced time, and weights with decimals.
$ sed 's/"weight":\[1,2\]/"weightType":"tracing-ms","weight":[1.5,2e-3]/' own | fg-collapse -q --weight time
> sed 's/"weight":\[1,2\]/"weight":[0.25,0]/' own | fg-collapse -q --thread mill
| # unit=ns version=1 0
mill;main 1500000
mill;main;[mill <0x1117>] 2000
mill;main 0.25

# Addresses are named from a file with that build id, wherever it is loaded.
$ echo 'void grind(void) {} int main(void) { grind(); }' > mill.c; id=00112233445566778899aabbccddeeff00112233
> for kind in -pie -no-pie; do
>   cc -fPIE $kind -Wl,--build-id=0x$id mill.c -o mill
>   at=$((0x$(nm mill | sed -n 's/ T grind$//p') - $(readelf -lW mill | awk '$1 == "LOAD" { print $3; exit }')))
>   sed "s|\"path\":\"mill\"|\"path\":\"$PWD/mill\",\"codeId\":\"$id\"|; s/4375/$at/" own > named
>   fg-collapse --focus 'main;|grind' named
> done
> sed 's/"0011/"ff11/' named | fg-collapse -q | grep -c 'main;\[mill <0x'
mill;main;grind 2
mill;main;grind 2
1

# A cut profile gives the threads whose samples are whole.
$ head -n 4 own | fg-collapse --plain; head -n 10 p | fg-collapse --plain --weight samples --thread 41
> head -n 4 own | fg-collapse --strict
mill;main 1
mill;main;[mill <0x1117>] 2
DOM Worker;[unknown];[unknown] 3
! fg-collapse: warning: standard input: the JSON is cut off (at byte 454); what comes before that is read
! fg-collapse: warning: standard input: addresses without a name: 1, the first in mill; ...
! fg-collapse: warning: standard input: the JSON is cut off (at byte 835); what comes before that is read
! fg-collapse: warning: standard input: some stacks refer to rows that the tables lack; those frames are [unknown]
! fg-collapse: standard input: the JSON is cut off (at byte 454); what comes before that is read
[1]

# A stack that is its own caller, and one that is not in the table, keep their weight.
$ sed '$s/\[null,0\]/[null,1]/' own | fg-collapse --thread pool; sed 's/"stack":\[1\]/"stack":[7]/' own | fg-collapse --thread pool
pool;[unknown];sift 1
pool;[unknown] 1
! fg-collapse: warning: standard input: addresses without a name: 1, the first in mill; ...
! fg-collapse: warning: standard input: some stacks refer to rows that the tables lack; those frames are [unknown]
! fg-collapse: warning: standard input: addresses without a name: 1, the first in mill; ...
! fg-collapse: warning: standard input: some stacks refer to rows that the tables lack; those frames are [unknown]

# What cannot be drawn, and what may be misread.
$ sed 's/\[1,2\]/[1,-2]/' own | fg-collapse; sed 's/\[1,2\]/[1]/' own | fg-collapse
> echo '{"threads":[]}' | fg-collapse --from firefox
> sed 's/:49/:999/; s/0x1117/grind/' own | fg-collapse > /dev/null
! fg-collapse: standard input:6: a sample has a negative weight, as in a comparison; give the two profiles to fg-diff
! fg-collapse: standard input:6: a thread has 2 samples but 1 weights
! fg-collapse: standard input:1: this is not a processed profile of the Firefox Profiler: it has no 'funcTable'
! fg-collapse: warning: standard input: this profile is of version 999, and is read as one of 70, the newest known
