# fg-scope.h, the file that it writes and the table that it prints.

# A stored file of version 1 gives self times, or calls.
$ cp "$DATA"/scope/* .; fg-collapse version-1.scope
| # unit=ns version=1 0
main 2000
main;café "au lait" 2000
main;walk 5000
main;walk;walk 1000

$ cat version-1.scope version-1.scope | fg-collapse --plain --weight calls
main 2
main;café "au lait" 2
main;walk 8
main;walk;walk 4

# A recursive tag's total is that of its outermost calls, and its avg that of all.
$ fg-report --table spans --format csv version-1.scope | tr -d '\r"' | grep walk
scope,walk,6,6000,500,3000,1167,1000,2944,2944

$ printf 'avg | min | max | total | cnt | tag\n5 | 4 | 6 | 6 | 3 | nest\n' | fg-report -q --table spans --format csv | sed 1d
"scope","nest",3,6000,4000,6000,5000,,,

# Damage is reported, and the time of a lost scope stays with the one around it.
$ head -n 4 version-1.scope | fg-collapse --plain
main 4000
main;walk 6000
! fg-collapse: warning: ...cut off before the line '# end'; scopes may be missing

$ sed 's/4 6000/4 60000/' version-1.scope | fg-collapse --strict
! fg-collapse: ...:4: 'walk' takes more time than its outer scope has left
[1]

$ sed 's/version=1/version=2/' version-1.scope | fg-collapse
! fg-collapse: ...:1: this release reads scope files of version 1, not '2'
[1]

# With a timeline, self times have their moments. The first call of "walk" was not kept, so times start with the second.
$ cp "$DATA/formats/scope.timeline.txt" timed; fg-collapse --plain timed; fg-collapse --plain --time-range 0.000001-0.000003 timed
main 7000
main;walk 3000
main 1000
main;walk 1000
! fg-collapse: timed: only each thread's last calls have times; raise FG_SCOPE_TIMELINE to keep more

$ fg-plot -q --to chrome timed | sed 's/},{/}\n{/g' | grep '"X"'
{"ph":"X","pid":7,"tid":8,"name":"main","ts":104.000,"dur":6.000}
{"ph":"X","pid":7,"tid":8,"name":"walk","ts":104.000,"dur":2.000}]}

$ sed 's/^#call 2/#call 9/' timed | fg-collapse --strict
! fg-collapse: standard input:5: the call's scope is not among the lines above
[1]

# A table amid other output, with suffixes and decimal commas.
$ fg-collapse --plain table.txt
draw | fill 1800000000
parse 1000
! fg-collapse: a timer's table does not say how scopes nest...

$ fg-report -q --table spans --format csv table.txt | tr -d '\r"' | grep draw
scope,draw | fill,1200,1800000000,1250,2000000,1500000,,,

$ sed 's/ /\xc2\xa0/g' table.txt | fg-collapse -q | grep parse
parse 1000

$ cat table.txt table.txt | fg-collapse --plain --weight calls
draw | fill 1200
parse 4
! fg-collapse: warning: ...only the last of its 2 tables is read...
! fg-collapse: a timer's table does not say how scopes nest...

$ sed 's/1.8M/1.8X/' table.txt | fg-collapse --strict
! fg-collapse: ...:4: expected a number under 'total', found '1.8X'
[1]

# The header, in a program of C and C++.
$ needs cc c++
> cat >build <<'END'
> #!/bin/sh -e
> name=$1 c=$2 cxx=$3; shift 3
> set -- -O1 -Wall -Wextra -Werror -pedantic -I "$SRCDIR/include" "$@"
> $c -std=c11 "$@" -c scenes.c
> $cxx -std=c++11 "$@" -pthread throws.cpp scenes.o -o "$name"
> END
> cat >calls <<'END'
> #!/bin/sh
> FG_SCOPE_OUTPUT=out ./app "$@" >table && fg-collapse --plain --weight calls out
> END
> chmod +x build calls; ./build app cc c++

$ ./calls returns
leave_early 3
leave_early;late 1

$ ./calls exceptions
from C 1
from C;caught 1
from C;shop::Till::pay 1
from C;shop::Till::pay;shop::Till::pay 1

# The profile weighs exactly the outer total, and the table is read back.
$ fg-collapse --plain out | awk '{ sum += $NF } END { print sum }' | diff - <(awk '$2 == "0" { print $4 }' out) &&
> fg-collapse -q --plain --weight calls table
caught 1
from C 1
shop::Till::pay 2

$ ./calls threads
thread 100
thread;leave_early 100000

$ FG_SCOPE_CLOCK=monotonic ./calls jumps returns
leave_early 3
leave_early;late 1
outer 1
outer;abandoned 1

$ ./calls tags >/dev/null; grep -o '".*' out; grep -o 'line.*' table; grep job out | cut -d' ' -f3
"a;b | \x22c\x22 \x5cx41"
"line\x0abreak\x1b[2J"
"caf\xc3\xa9"
"[unnamed]"
"job0"
"job1"
line\x0abreak\x1b[2J
2
1

# Overloads and a template's instances stay apart, by their signatures.
$ ./calls overloads
shop::weigh(const char*) 2
shop::weigh(int) 1
shop::wrap() [with Goods = char] 1
shop::wrap() [with Goods = int] 1

# Each thread keeps its last calls only when asked, in lines that other readers take for comments.
$ ./calls returns >/dev/null; grep -c '^#[a-z]' out; FG_SCOPE_TIMELINE=3 ./calls returns; grep '^#[a-z]' out | awk '{ print $1, $1 == "#call" ? $2 : $4 " " $5 }'
0
leave_early 3
leave_early;late 1
#thread 1 "app"
#call 1
#call 1
#call 1

$ FG_SCOPE_TIMELINE=5000 ./calls threads forks >/dev/null; grep -c '^#thread' out out.[0-9]* | cut -d: -f2
> grep -v '^#[a-z]' out | fg-collapse >bare; fg-svg -o out.svg out; fg-collapse out.svg | cmp - bare; rm out.[0-9]*
101
1

$ FG_SCOPE_TIMELINE=many ./calls returns >/dev/null
! fg-scope: FG_SCOPE_TIMELINE must be a number of calls, at most 100000000

# A recursive tag's avg is that of all its calls, and its total that of the outermost.
$ ./app nests | awk '$NF == "nest" { print ($3 <= $1 && $1 <= $5), ($7 == $5), $9 }'
1 1 4

# A file that cannot be written leaves the earlier one whole.
$ mkdir full; echo earlier >full/out
> (trap '' XFSZ; ulimit -f 0; FG_SCOPE_OUTPUT=full/out ./app returns 2>&1 >/dev/null) | sed 's/:[^:]*full/: full/'; ls -A full; cat full/out
fg-scope: full/out: File too large
out
earlier

# A file keeps its permissions, a link stays a link, and a pipe is written directly.
$ chmod 640 full/out; ln -s out full/link
> for name in full/out full/link; do FG_SCOPE_OUTPUT=$name ./app >/dev/null; done; ls -lA full | cut -c 1-10 | sed 1d
> FG_SCOPE_OUTPUT=/dev/stdout ./app | grep -c '^# end'
lrwxrwxrwx
-rw-r-----
1

# A forked child has a file of its own, which holds the scopes open at its exit and none of its parent's calls.
$ ./calls forks; fg-collapse --plain --weight calls out.[0-9]*
leave_early 1
open 1
open 1
open;child 1

$ FG_SCOPE_OUTPUT=missing/out ./app >/dev/null
! fg-scope: cannot write .../missing/out: No such file or directory

$ ./build off cc c++ -DFG_SCOPE_DISABLE; FG_SCOPE_OUTPUT=off.out ./off returns exceptions
> test ! -e off.out && ! grep -q FG_SCOPE_OUTPUT off

$ cc -O2 -pthread -I "$SRCDIR/include" "$SAMPLES/scope/primes.c" -o primes
> FG_SCOPE_OUTPUT=primes.scope ./primes | awk 'NR <= 2 { print $(NF - 2), $NF }'; fg-svg -o primes.svg primes.scope && grep -q count_by_sieve primes.svg
cnt tag
10 round

$ needs clang++
> ./build app clang clang++; ./calls exceptions
from C 1
from C;caught 1
from C;shop::Till::pay 1
from C;shop::Till::pay;shop::Till::pay 1

# A scope within one of its own name adds no time to the total, in whatever order the lines come.
$ printf '# fg-scope version=1\n1 0 1 100 0 0 "a"\n2 0 1 50 0 0 "b"\n3 1 1 40 0 0 "b"\n4 2 1 20 0 0 "a"\n5 3 1 10 0 0 "a"\n6 4 1 5 0 0 "b"\n# end\n' |
>   fg-report --table spans --format csv | cut -d, -f2-4 | tr -d '\r'
name,count,total_ns
"a",3,120
"b",3,90
