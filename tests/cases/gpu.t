# Times are in microseconds. `batch CONTEXT TIMESTAMP RING QUEUED SUBMITTED START END` writes a batch's three events,
# with ticks counted from $zero, and `table FIELDS` prints some columns of the batches table.
$ cat > lib.sh <<'END'
> zero=1000
> at() { printf '%s (  100) [000] .... %d.%06d: %s\n' "${task:-draw-101}" $((10 + $1 / 1000000)) $(($1 % 1000000)) "$2"; }
> ticks() { echo $(((zero + $1 * 96 / 5) % (1 << 32))); }
> batch() {
>   local id="ctx=$1 ctx_prio=$(($3 * 4)) ts=$2"
>   at $4 "adreno_cmdbatch_queued: $id flags=none"
>   at $5 "adreno_cmdbatch_submitted: $id flags=none ticks=$(ticks $5) rb_id=$3"
>   at $(($7 + 100)) "adreno_cmdbatch_retired: $id flags=none start=$(ticks $6) retire=$(ticks $7) rb_id=$3"
> }
> clock() { at $1 "kgsl_pwrlevel: d_name=kgsl-3d0 pwrlevel=1 freq=${2}000000"; }
> busy() { at $1 "kgsl_pwrstats: d_name=kgsl-3d0 total=100 busy=$2"; }
> table() { fg-report --table batches --format tsv --sort timestamp:asc "${@:2}" | sed 1d | cut -f "$1" | tr '\t' '|'; }
> END

# The stages, the owner, and another tick rate.
$ . ./lib.sh; batch 9 1 1 0 10 110 1110 > one.txt; table 1-12 one.txt; table 4-7 --gpu-tick-hz 38400000 one.txt
9|1|4|10.000|100.000|1000.000|1210.000|0||process 100|draw|0.000
10.000|50.000|500.000|1210.000

# Each verdict, with the frequency, the busy rate and the most that the clock could save.
$ . ./lib.sh; {
>   clock 0 800
>   batch 1 1 1 0 30000 30100 31100; busy 100000 10
>   task=wait-102 at 1000 'tracing_mark_write: B|100|waiting for GPU completion 7'
>   task=kgsl-events-55 at 28990 'sched_waking: comm=wait pid=102 prio=120 target_cpu=000'
>   task=wait-102 at 29000 'tracing_mark_write: E|100'
>   task=wait-102 at 40000 'tracing_mark_write: B|100|waiting for HWC release 8'
>   task=wait-102 at 41000 'tracing_mark_write: E|100'
>   clock 100000 200; batch 2 2 1 100000 100010 100100 120100; clock 110100 600; busy 200000 50
>   clock 200000 800; batch 3 3 1 200000 200010 200100 219100; busy 300000 95
>   batch 4 4 1 300000 300010 300100 318100
>   batch 5 5 1 400000 400010 400100 417100; batch 6 6 0 401000 401010 401100 409100; busy 500000 40
> } > verdicts.txt; table 2,9,13-15 verdicts.txt
1|driver|800.0|10.0|0.000
2|low clock|400.0|50.0|10000.000
3|saturated|800.0|95.0|0.000
4|hardware|800.0|40.0|0.000
5|preempted|800.0|40.0|0.000
6||800.0|40.0|0.000

# The summary has the three slowest, and only the fence wait that overlaps.
$ fg-report verdicts.txt | sed '/^$/,$d'
GPU batches of process 100: 6, with 5 slow; 75.00 ms on the hardware.
  Context 1, batch 1: driver, 31.20 ms; queue 30.00 ms; ring 100 µs; hardware 1.00 ms.
    Fence wait: waiting for GPU completion 7 on wait, overlapping for 28.00 ms, woken by kgsl-events.
  Context 2, batch 2: low clock, 20.20 ms; queue 10.0 µs; ring 90.0 µs; hardware 20.00 ms.
    The GPU was 50% busy.
    It ran at 400 MHz; the trace's highest clock, 800 MHz, could save at most 10.00 ms.
  Context 3, batch 3: saturated, 19.20 ms; queue 10.0 µs; ring 90.0 µs; hardware 19.00 ms.
    The GPU was 95% busy.
    It ran at 800 MHz, the trace's highest clock.

# A batch far above its context's median is slow too, but not one that is only a little longer.
$ . ./lib.sh; n=0; for us in 500 500 2300 500 5000 500; do
>   n=$((n + 1)); batch 1 $n 1 ${n}0000 ${n}0010 ${n}0100 $((${n}0100 + us))
> done | table 2,9 | grep '|.'
5|hardware

# Nested preemptions count once in time. A wait in the ring, a start at the other's end and the compute ring do not count.
$ . ./lib.sh; nested() {
>   batch 1 1 2 0 10 100 10100
>   batch 2 2 1 1000 1010 1100 5100
>   batch 3 3 0 2000 2010 2100 3100
>   batch 3 4 0 10000 10010 10100 11100
>   batch 4 5 3 500 510 11100 12100
> }; { nested; batch 5 6 4 1500 1510 1600 8600; } > nested.txt; table 2,8,12 nested.txt
> zero=$(((1 << 32) - 30000)); nested > wrapped.txt
1|2|4000.000
2|1|1000.000
3|0|0.000
4|0|0.000
5|0|0.000
6|0|0.000

$ fg-collapse --plain nested.txt | grep 'context [12];' | sort
GPU;process 100;context 1;[waiting];preempted 4000000
GPU;process 100;context 1;[waiting];queue 10000
GPU;process 100;context 1;[waiting];ring 90000
GPU;process 100;context 1;hardware 6000000
GPU;process 100;context 2;[waiting];preempted 1000000
GPU;process 100;context 2;[waiting];queue 10000
GPU;process 100;context 2;[waiting];ring 90000
GPU;process 100;context 2;hardware 3000000

# The hardware lane splits a batch round those that preempt it.
$ fg-plot --to chrome --track '^(gpu )?hardware$' nested.txt | sed 's/},{/}\n{/g' | grep '"X"' |
>   sed -E 's/.*"name":"([^"]*)".*"ts":([0-9]*).*"dur":([0-9]*).*/\1 \2 \3/'
1 10000100 1000
2 10001100 1000
3 10002100 1000
2 10003100 2000
1 10005100 5000
4 10010100 1000
5 10011100 1000

# A 32-bit counter that wraps in the middle changes nothing.
$ . ./lib.sh; table 2,5,6,8,12 wrapped.txt
1|90.000|10000.000|2|4000.000
2|90.000|4000.000|1|1000.000
3|90.000|1000.000|0|0.000
4|90.000|1000.000|0|0.000
5|10590.000|1000.000|0|0.000

# After the counter restarts, equal ticks are no preemption.
$ . ./lib.sh; { batch 1 1 2 0 10 100 10100; zero=$((1000 - 19200000)); batch 2 2 0 1001000 1001010 1001100 1002100; } | table 2,8
1|0
2|0

# Cut batches, lost events and zero ticks give empty cells and a count. A marker is no batch.
$ . ./lib.sh; {
>   batch 1 1 1 0 10 100 1100 | sed 1,2d
>   batch 1 2 1 2000 2010 2100 3100 | sed 1d
>   batch 1 3 1 4000 4010 4100 5100 | sed -E 's/(start|retire)=[0-9]*/\1=0/g'
>   batch 1 4 1 6000 6010 6100 7100
>   at 8000 'adreno_cmdbatch_queued: ctx=1 ctx_prio=4 ts=5 flags=MARKER'
>   batch 1 6 1 9000 39010 39100 40100 | sed 2d
>   batch 1 7 1 50000 50010 50100 51100 | sed 3d
> } > cut.txt; table 2,4-10 cut.txt
1|||1000.000||0||process 100
2||90.000|1000.000||0||process 100
3|10.000|||1200.000|||process 100
4|10.000|90.000|1000.000|1200.000|0||process 100
6|||1000.000|31200.000|0|unknown|process 100
7|10.000||||||process 100
! fg-report: incomplete GPU batches: 5 of 6 (4 with an event cut off, lost or not traced; 1 without usable ticks)

$ fg-collapse -q --plain cut.txt | grep flight
GPU;process 100;context 1;[waiting];in flight 1190000

# Ticks that say minutes, where the events say a millisecond, are not believed.
$ . ./lib.sh; batch 1 1 1 0 10 100 1100 | sed 's/retire=/&99999/' | table 4-7 -q
10.000|90.000||1200.000

# Batches that retire long after thousands of others were queued, in contexts that are far apart, keep their own events.
$ . ./lib.sh; awk 'BEGIN {
>   for (i = 1; i <= 20000; i++) {
>     n = (i - 1) % 10000 + 1
>     printf "draw-101 (  100) [000] .... 10.%06d: adreno_cmdbatch_%s: ctx=%d ts=%d\n", i + (i > 10000) * (n % 2) * 500000,
>       (i <= 10000 ? "queued" : "submitted"), 1 + n % 2 * 64, n
>   } }' | fg-collapse -q
| # unit=ns version=1 0
GPU;process 100;context 1;[waiting];queue 50000000000
GPU;process 100;context 65;[waiting];queue 2550000000000

# A batch that was queued before the trace began is of no thread.
$ . ./lib.sh; { batch 1 1 1 0 10 100 1100 | grep -v _queued; batch 1 2 1 2000 2010 2100 3100; } >late.txt
> fg-report -q --table threads --format tsv late.txt | cut -f 1,3,4 | tr '\t' '|'
thread|tid|total
draw|101|1100000
| ||1090000
