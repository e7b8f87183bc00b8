# Frames, their budgets and causes, and slices that the scheduler's events split.

# Times are in milliseconds. Thread 10 is the UI's, 11 renders, and 20 is a driver's.
$ cat >lib.sh <<'END'
> at() { awk -v t="$1" -v tid="$2" -v body="$3" 'BEGIN { printf "t%d-%d (10) [000] .... %.6f: %s\n", tid, tid, 100 + t / 1000, body }'; }
> mark() { at "$1" "$2" "tracing_mark_write: $3"; }
> slice() { mark "$1" "$3" "B|10|$4"; mark "$2" "$3" 'E|10'; }
> off() { at "$1" "$2" "sched_switch: prev_comm=a ==> b prev_pid=$2 prev_prio=120 prev_state=$3 ==> next_comm=swapper/0 next_pid=0 next_prio=120"; }
> on() { at "$1" 0 "sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=x pid=1 next_pid=$2 next_prio=-1"; }
> wake() { at "$1" 20 "sched_waking: comm=x pid=$2 prio=120 target_cpu=000"; }
> frame() { slice 0 "${1:-2}" 10 'Choreographer#doFrame 5'; slice "${1:-2}" "${2:-4}" 11 'DrawFrames 5'; }
> batch() { # CONTEXT PRIORITY QUEUED SUBMITTED STARTED RETIRED
>   at "$3" $(($1 == 1 ? 11 : 20)) "adreno_cmdbatch_queued: ctx=$1 ctx_prio=$2 ts=1 flags=none" | sed "/^t20/s/(10)/(20)/"
>   at "$4" 20 "adreno_cmdbatch_submitted: ctx=$1 ctx_prio=$2 ts=1 ticks=$((19200 * $4))"
>   at "$6" 20 "adreno_cmdbatch_retired: ctx=$1 ctx_prio=$2 ts=1 start=$((19200 * $5)) retire=$((19200 * $6))"
> }
> table() { fg-report -q --table frames --format tsv "$@" | cut -f 2,4-7 | sed 1d | tr '\t' ' ' | sed 's/ $//'; }
> END

$ . ./lib.sh; frame | fg-report --table frames --format csv | tr -d '\r' | cut -d, -f 1-7
process,frame,start_ns,duration_ns,budget_ns,late,cause
"t10",5,100000000000,4000000,16666667,0,

# Each cause.
$ . ./lib.sh; frame 30 32 | table
> { frame 30 32; off 1 10 D; wake 28 10; on 29 10; } | table
> { frame 30 32; off 1 10 R+; on 29 10; } | table
> { frame 2 30; slice 3 29 11 'waiting for fence'; } | table
> { frame 2 30; slice 3 29 11 dequeueBuffer; } | table
> { frame; batch 1 8 3 26 27 30; } | table
> { frame; batch 1 8 3 4 27 30; } | table
> { frame; batch 1 8 3 4 5 30; } | table
> { frame; batch 1 8 3 4 5 30; batch 2 1 6 7 8 28; } | table
> { frame 2 31; slice 4 30 11 'waiting for GPU completion'; batch 1 8 3 4 5 30; } | table
> { slice 0 1 10 'Choreographer#doFrame 5'; slice 29 30 11 'DrawFrames 5'; } | table
5 32000000 16666667 1 app
5 32000000 16666667 1 app-blocked
5 32000000 16666667 1 app-runnable
5 30000000 16666667 1 fence
5 30000000 16666667 1 compositor
5 30000000 16666667 1 gpu-queue
5 30000000 16666667 1 gpu-ring
5 30000000 16666667 1 gpu-hardware
5 30000000 16666667 1 preempted
5 31000000 16666667 1 gpu-hardware
5 30000000 16666667 1 unknown

# A wait is the cause if it is a quarter of the frame, and the frame would be on time without it.
$ . ./lib.sh; { frame 19 20; off 1 10 R; on 7 10; } | table; { frame 16 17; off 1 10 R; on 2 10; } | table
5 20000000 16666667 1 app-runnable
5 17000000 16666667 1 app

# The budget follows vsync as it changes, skips idle gaps, and gives way to --frame-rate.
$ . ./lib.sh; { for t in 0 8.33 16.67 25 58.33 66.67 75 83.33 91.67 $(seq 300 16.667 600); do mark $t 20 'C|20|VSYNC-app|1'; done
>   slice 26 36 10 'Choreographer#doFrame'; slice 500 510 10 'Choreographer#doFrame'; } >vsync
> table vsync; table --frame-rate 200 vsync; table --time-range 0.4-1 vsync
1 10000000 8333333 1 app
2 10000000 16666667 0
1 10000000 5000000 1 app
2 10000000 5000000 1 app
2 10000000 16666667 0

$ fg-report "$SAMPLES/android/frames.atrace" | sed -n 1,3p
Frames of example.gallery: 5, with 2 late; p50 7.30 ms, p90 26.35 ms, p99 26.35 ms.
  Frame 2: fence, 26.35 ms for a budget of 16.67 ms. It waited for a fence for 18.50 ms.
  Frame 3: preempted, 22.20 ms for a budget of 16.67 ms. The GPU preempted it for 6.00 ms.

$ fg-report --frame-rate 30 "$SAMPLES/android/frames.atrace" | sed -n '1s/;.*//p'; fg-plot --static "$SAMPLES/android/frames.atrace" | grep -o 'path class="late"' | wc -l
Frames of example.gallery: 5, with 0 late
2

# Slices are split, also within a range. A wakeup of a running thread changes nothing; trace-cmd's wording is read too.
$ . ./lib.sh; { slice 0 20 10 poll; wake 1 10; off 2 10 S; wake 12 10; on 15 10; slice 16 17 10 inner; } >split
> fg-collapse --plain split; fg-collapse --plain --time-range 0.010-0.013 split
> sed -E 's/prev_comm=.* prev_pid=([0-9]+) .*state=(\S+) .*next_pid=([0-9]+).*/a:\1 [120] \2 ==> b:\3 [120]/; s/comm=x pid=10 .*/x:10 [120] CPU:000/' split |
>   fg-collapse --plain | cmp - <(fg-collapse --plain split)
t10;t10;poll 6000000
t10;t10;poll;[runnable] 3000000
t10;t10;poll;[waiting] 10000000
t10;t10;poll;inner 1000000
t10;t10;poll;[runnable] 1000000
t10;t10;poll;[waiting] 2000000

# An end that names no open slice closes none, and one that names an outer slice closes those within it too.
$ . ./lib.sh; { mark 0 10 'B|10|a'; mark 1 10 'B|10|b'; mark 2 10 'E|10|stray'; mark 4 10 'E|10|a'; } | fg-collapse --plain
t10;t10;a 1000000
t10;t10;a;b 3000000
! fg-collapse: standard input: end markers that name no open slice, and that close none: 1

# Numbered names get a hint that works.
$ . ./lib.sh; for i in $(seq 10); do slice $i $i.5 10 "job $i"; done >jobs; fg-collapse jobs >/dev/null; fg-collapse --plain --rename '[0-9]+=N' jobs
tN;tN;job N 5000000
! fg-collapse: 10 names such as 'job 10' differ only in a number; --rename '[0-9]+=N' merges them

# A range keeps the clock in force at its start. MediaTek's GPU has one clock, though the table has a row for each writer.
$ . ./lib.sh; events() { sed 's/},{/}\n{/g' | grep '"ph":"[CX]"' | sed 's/^{"ph":"."//; s/[]}]*$//'; }
> { mark 0 10 'C|7|gpu_freq|300'; mark 5 10 'C|8|gpu_freq|400'; at 6 0 'cpu_frequency: state=1800000 cpu_id=4'; mark 9 10 'C|7|gpu_freq|500'; } >clocks
> fg-plot --to chrome --time-range 0.007-1 clocks | events | cut -d, -f 4-; fg-report --table counters --format tsv clocks | cut -f 1,2 | sed 1d
"name":"gpu_freq","ts":100007000.000,"args":{"Hz":400000000.0
"name":"gpu_freq","ts":100009000.000,"args":{"Hz":500000000.0
"name":"CPU 4","ts":100007000.000,"args":{"Hz":1800000000.0
cpu-frequency CPU 4	1
gpu-frequency gpu_freq of process 7	2
gpu-frequency gpu_freq of process 8	1

$ . ./lib.sh; { at 0 20 'gpu_frequency: state=295000 gpu_id=0'; batch 1 8 10 11 12 40; at 50 20 'gpu_frequency: state=590000 gpu_id=0'; } |
>   fg-report --time-range 0.009-0.045 | grep 'It ran at'
    It ran at 295 MHz; the trace's highest clock, 590 MHz, could save at most 14.00 ms.

# An export has real ids. A GPU counter's value is that of the time before it, unless it says otherwise.
$ fg-plot -q --to chrome --track 'slice app|gpu-counter' "$DATA/formats/perfetto.frames.pb" | sed 's/},{/}\n{/g' >events
> grep -o '"X".*"ts"' events; sed -En 's/.*"C".*"name":"(\w+)","ts":([0-9.]+).*:([0-9]+)\.0.*/\1 \2 \3/p' events
"X","pid":10,"tid":10,"name":"Choreographer#doFrame 7","ts"
Read 0.011 10
Read 0.021 15
Read 0.031 0
Ahead 0.011 5
Ahead 0.021 10
Ahead 0.031 15
