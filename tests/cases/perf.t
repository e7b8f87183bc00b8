# A sample ends at an empty line, the next header or the end; comments may stand anywhere.
$ fg-collapse <<'END'
> # cmdline : perf record -g
> app 7 1.000001: 10 cycles:
> 	a1 leaf+0x1 (/app)
> # a comment
> 	b2 main+0x2 (/app)
> app 7 1.000002: 20 cycles:
>
> app 7 1.000003: 0 cycles:
> 	a1 other+0x1 (/app)
> 	b2 main+0x2 (/app)
> END
| # unit=cycles version=1 0
app 20
app;main;leaf 10
app;main;other 1

# Clock periods are nanoseconds; --weight samples counts samples instead.
$ printf 'app 7 1.0: 250000 cpu-clock:pppH:\n\ta1 leaf (/app)\n\tb2 main (/app)\n\n' > clock
> fg-collapse clock; fg-collapse --plain --weight time clock; fg-collapse --weight samples clock
| # unit=ns version=1 0
app;main;leaf 250000
app;main;leaf 250000
app;main;leaf 1

# Thread names with blanks, numbers and separators; flags may be shortened.
$ for head in 'Pool Worker 1 70/71 [000]' 'q 72' ':-1 -1/-1 [001]' 'io;pool 0/0' 'dd 5 [002] U'; do
>   printf '%s 1.0: cycles:\n\ta1 leaf (/app)\n\tb2 main (/app)\n\n' "$head"; done > threads
> fg-collapse --ti threads; fg-collapse --pid threads | sed -n 2p
:-1--1/-1;main;leaf 1
Pool_Worker_1-70/71;main;leaf 1
dd-?/5;main;leaf 1
io:pool-0/0;main;leaf 1
q-?/72;main;leaf 1
Pool_Worker_1-70;main;leaf 1

# Each choice of header fields.
$ for head in 'app 7' 'dd  7' 'app 7/7 5' 'app 7          5' 'app 7 8 cycles:' 'app 7 [001] 5 cycles:' 'app 1.5: 5' \
>   'app' 'app cycles:' '  7  1.5:  5 cycles:' '' 'app 7 [000] 2026-01-02 10:11:12.131415 1.5: 5 cycles:'; do
>   printf '%s\n\t      a1 leaf\n\t      b2 main\n\n' "$head" | fg-collapse --plain --strict; done
app;main;leaf 1
dd;main;leaf 1
app;main;leaf 5
app;main;leaf 5
app_7;main;leaf 1
app;main;leaf 5
app;main;leaf 5
app;main;leaf 1
app;main;leaf 1
main;leaf 5
main;leaf 1
app;main;leaf 5

# Without call chains the frame is in the header, and the user is told how to get stacks.
$ fg-collapse --plain <<'END'
>              app     7     1.000001:          5 cycles:u:            401000 step+0x10 (/app)
>               dd     8     1.000002:          7 cycles:u:      7ffd12345678           401000 add+0x10 (/app)
>       DOM Worker     9     1.000003:          9 cycles:u:            402000 [unknown] (/lib/libc.so.6)
> END
DOM_Worker;[libc.so.6] 9
app;step 5
dd;add 7
! fg-collapse: warning: 100% of the stacks are one frame deep at most; record with `perf record -g` ...

# Mostly unknown frames get their remedy too.
$ for i in 1 2 3; do printf 'app 7 1.0: cycles:\n\ta1 [unknown] ([unknown])\n\ta2 [unknown] (/lib/x.so (deleted))\n\tb2 main (/app)\n\n'; done > unknown
> fg-collapse unknown
app;main;[x.so (deleted)];[unknown] 3
! fg-collapse: warning: 66% of the frames are [unknown]; install debug symbols ...

# --addrs.
$ fg-collapse -q --addrs unknown
app;main;[x.so (deleted) <a2>];[unknown <a1>] 3

# With several events the first is used, and both kinds of core are one event.
$ for event in cpu_atom/cycles/P cpu_core/instructions/ cpu_core/cycles/P; do
>   printf 'app 7 1.0: 5 %s:\n\ta1 leaf (/app)\n\tb2 main (/app)\n\n' $event; done > hybrid; fg-collapse hybrid
| # unit=cycles version=1 0
app;main;leaf 10
! fg-collapse: warning: using the event cpu_atom/cycles/P (1 sample), cpu_core/cycles/P (1 sample) and leaving out cpu_core/instructions/ (1 sample); pick another with --event-filter=EVENT

# --event-filter takes the name with or without the kind of core.
$ for event in instructions cycles:P cpu_atom/cycles/P; do fg-collapse --plain --event-filter $event hybrid; done
app;main;leaf 5
app;main;leaf 10
app;main;leaf 5

# A filter that matches nothing names what there is.
$ fg-collapse --event-filter=cycles clock
! fg-collapse: warning: no sample is of the event 'cycles'; the capture has cpu-clock:pppH (1 sample)
! fg-collapse: warning: clock has no samples that count

# All tracepoints are one event, their payload is no frame, and records are no samples.
$ fg-collapse <<'END'
> app 7 [000] 1.0: PERF_RECORD_COMM exec: app:7/7
> app 7 [000] 1.1: syscalls:sys_enter_read: fd: 0x3, count: 0x10
> 	a1 read (/libc.so)
> 	b2 main (/app)
>
> app 7 [000] 1.2: raw:exit: 12 bytes written
>
> PERF_RECORD_FINISHED_ROUND
> END
app 1
app;main;read 1

# Marks for kernel, JIT and inlined code, and Java's names.
$ fg-collapse --all <<'END'
> java 7 1.0: cycles:
> 	f1 xmit+0x4 (/lib/modules/6.1/ring.ko.zst)
> 	f2 gettime ([vdso])
> 	a1 Lshop/Cart;::total(I)V->Lshop/Item;::price (/tmp/perf-7.map)
> 	a2 'quoted' (/x/jitted-7-1.so)
> 	a3 (dropped) (/app)
> 	a4  (/app)
> 	a5 (/app)
> END
java;[app]; ;quoted_[j];shop/Cart:::total_[j];shop/Item:::price_[i];gettime_[k];xmit_[k] 1

# Source lines are added only on request.
$ printf 'app 7 1.0: cycles:\n\ta1 clamp+0x2\n  util.h:12 (inlined)\n\ta1 main+0x2 (/app)\n  app[a1]\n\tb2 [unknown] ([unknown])\n  x.c:1\n\n' > lines
> fg-collapse --strict lines; fg-collapse --srcline lines
app;[unknown];main;clamp 1
app;[unknown];main:app;clamp:util.h:12 1

# A capture that is cut off anywhere in its last sample never gives half a name or an invented sample.
$ printf 'app 7 1.000001: 5 cycles:\n\ta1 leaf+0x1 (/app)\n\tb2 main+0x2 (/app)\n\n' > whole; size=$(wc -c < whole)
> for cut in $(seq "$size"); do cat whole <(head -c "$cut" whole) | fg-collapse --plain -q | paste -sd '|'; done | uniq
app;main;leaf 5
app 5|app;main;leaf 5
app;leaf 5|app;main;leaf 5
app;main;leaf 10

# A capture that starts in the middle of a sample.
$ tail -n +3 whole | cat - whole | fg-collapse --plain
app;main;leaf 5

# A stray line leaves the sample open, and line numbers survive the fast path.
$ { cat whole whole; sed '2a stray words' whole; } | fg-collapse --plain
app;main;leaf 15
! fg-collapse: warning: standard input:11: expected a sample or a frame of perf script, found 'stray words'; skipped this line

# A period past the limit.
$ sed 's/ 5 / 18446744073709551616 /' whole | fg-collapse
! fg-collapse: standard input:1: the period is more than the limit of 2^64 - 1
[1]

# Thread names that look like other fields.
$ for head in 'x 1.5: y 77 2.0: 9 cycles:' '#hash 7 2.0: 9 cycles:'; do printf '%s\n\t a1 leaf (/app)\n\t b2 main (/app)\n\n' "$head"; done | fg-collapse --plain
| #hash;main;leaf 9
x_1.5:_y;main;leaf 9

# Without ids, a number in one thread's name does not lose the others.
$ for head in 'db 2 cycles:' 'worker cycles:'; do printf '%s\n\t a1 leaf (/app)\n\t b2 main (/app)\n\n' "$head"; done | fg-collapse --strict
db;main;leaf 1
worker;main;leaf 1

# Without call chains and with few fields, a command is not taken for an address.
$ for fields in '  2310.087484:' ' cycles:' '  7'; do
>   for comm in dd worker; do printf '%16s%s %16s add (/t)\n' $comm "$fields" 5576a218c175; done | fg-collapse --strict | paste -sd '|'; done
dd;add 1|worker;add 1
dd;add 1|worker;add 1
dd;add 1|worker;add 1

# A payload that has the shape of a frame is still a payload.
$ echo ' app 1 [000] 1.0: raw:call: 1 (2, 3)' | fg-collapse
app 1

# A capture that was split inside a sample.
$ split -l 2 whole part; fg-collapse --plain partaa partab
app;main;leaf 5

# Fields that perf prints below the frames are no samples.
$ for trailer in ' insn: 74 ee' ' ilen: 2 insn: 74 ee' ' ABI:2    AX:0x0    BX:0x5 ' ' N/A 4K' $'\n|53       \twhile (a)'; do
>   printf 'app 7 5.000001: 1 cycles:\n\t11 f+0x1 (/app)\n\t22 main+0x2 (/app)\n%s\n' "$trailer"
> done | fg-collapse --strict
app;main;f 5
