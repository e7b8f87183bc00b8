# fg-record with perf events, on a program without frame pointers whose stacks are known.

$ needs cc fg-record
> cc -O2 -g -fomit-frame-pointer -pthread -o app "$DATA/record/workload.c"
> cc -O0 -fno-omit-frame-pointer -pthread -o app-fp "$DATA/record/workload.c"

$ fg-record --sampler perf -o probe.folded -- true 2>probe.err || { grep 'perf events' probe.err && exit 77; }

# `record ARGUMENT...` shows fg-record's messages only if it fails, and fails unless all that it counted is written.
$ cp "$DATA"/record/{share,conserved} .
> printf '#!/bin/sh\nexec ./conserved --sampler perf -F 499 "$@" 2>&1 >/dev/null\n' >record
> chmod +x record

# Stacks are complete, and share the time as the program does.
$ ./record -o split.folded -- ./app split 400
> ./share split.folded '^app;.*;main;split;heavy;spin' 55 90; ./share split.folded ';main;split;light;spin' 10 45

# Piped text folds to the same stacks.
$ fg-record --sampler perf -F 499 -- ./app split 400 2>messages | fg-collapse >piped.folded
> heaviest() { grep -v '^#' "$1" | sort -k2,2nr | awk 'NR == 1 { print $1 }'; }
> diff <(heaviest split.folded) <(heaviest piped.folded)

# Frame pointers, where the program has them.
$ ./record --call-graph fp -o fp.folded -- ./app-fp split 300; ./share fp.folded ';main;split;heavy;spin' 55 90

# The kernel follows only so many of them, and a stack that it cut is marked.
$ ./record --call-graph fp -o tall.folded -- ./app-fp tall 400
> ./share tall.folded '^app-fp;\[truncated\];(descend;)+heavy;spin' 55 90; ./share tall.folded '^app-fp;descend' 0 0
> ./share tall.folded '\[truncated\].*;light' 0 0; grep -c 'under \[truncated\]: kernel.perf_event_max_stack' messages
1

# A stack that outgrows the kernel's copy is marked, and never hung on the other path's caller.
$ ./record -o deep.folded -- ./app deep 400
> ./share deep.folded '^app;\[truncated\];(descend;)+(east|west)_work;spin' 80 100
> ./share deep.folded ';east;.*west_work|;west;.*east_work' 0 0

# The closing line gives that as a share of the time, and its remedy works.
$ ./record -o mixed.folded -- sh -c './app deep 300; ./app split 200'
> said=$(sed -n 's/.*; \([0-9]*\)\.[0-9]% under \[truncated\].*--sampler ptrace copies all.*/\1/p' messages)
> ./share mixed.folded '\[truncated\]' $((said - 1)) $((said + 1)); ./share mixed.folded '\[truncated\]' 45 75
> ./record --sampler ptrace -o whole.folded -- ./app deep 400; frames=$(printf ';descend%.0s' {1..100})
> ./share whole.folded ";main;deep;(east$frames;east|west$frames;west)_work;spin" 90 100
> ./share whole.folded ';east;.*west_work|;west;.*east_work|truncated' 0 0

# Threads go by their names.
$ ./record -o threads.folded -- ./app threads 400
> ./share threads.folded '^left;.*;worker;spin' 30 70; ./share threads.folded '^right;.*;worker;spin' 30 70

# Children are followed through exec and fork.
$ ./record -o forks.folded -- sh -c './app forks 400; true'
> ./share forks.folded '^app;.*;main;forks;heavy;spin' 50 90; ./share forks.folded ';main;forks;light;spin' 10 45

# Processes shorter than a period are missed, and a warning says so even if they are the lesser part of the time.
$ fg-record --sampler perf -o short.folded -- bash -c 'for i in {1..500}; do sleep 0; done; ./app split 1000' 2>&1 |
>     grep -o 'each thread misses its last part of a period'
each thread misses its last part of a period
$ fg-record --sampler perf -o long.folded -- ./app split 300 2>&1 | grep -c 'each thread misses'
0
[1]

# -p samples the threads that exist already, -d ends the recording, and the process lives on.
$ new_fifo ready; ./app threads 60000 >ready & read -r <ready
> ./record -p $! -d 0.5 -o attached.folded; kill $!
> ./share attached.folded '^left;.*;worker;spin' 15 85; ./share attached.folded '^right;.*;worker;spin' 15 85

# The recording ends with the process.
$ new_fifo ready; ./app threads 1000 >ready & read -r <ready
> ./record -p $! -o ended.folded; ./share ended.folded ';worker;spin' 90 100

# Other events, and a modifier.
$ ./record -e page-faults -o faults.folded -- ./app faults 200; ./share faults.folded ';main;faults' 80 100

# Events that come in short bursts keep their number and their shares. At a low rate they cannot, and it says so.
$ cc -O0 -o bursts "$DATA/record/bursts.c"; fg-record -q -e page-faults -o bursts.folded -- ./bursts
> ./share bursts.folded ';main;three_quarters' 65 85; ./share bursts.folded ';main;quarter' 15 35
> awk '!/^#/ { sum += $NF } END { if (sum < 7200 || sum > 9000) print sum, "faults" }' bursts.folded
$ fg-record -F 20 -e page-faults -o bursts.folded -- ./bursts 2>&1 | grep -o 'of the events, so.*'
of the events, so their number and shares are rough; raise the rate with -F

$ ./record -e task-clock:u -o user.folded -- ./app split 200; ./share user.folded ';spin' 90 100

$ fg-record -e cpu-clock:x -o none.folded -- true 2>&1 | grep -c "page-faults.*found 'cpu-clock:x'"
1
[125]

# A hardware event is sampled, or the reason is given.
$ if ./record -e cycles -o cycles.folded -- ./app split 200 >reason; then ./share cycles.folded ';spin' 80 100
> else grep -q 'cannot sample cycles: this processor has no such counter' reason; fi

# Too high a frequency is lowered.
$ limit=$(cat /proc/sys/kernel/perf_event_max_sample_rate)
> ./record -F $((limit + 1)) -o fast.folded -- true; grep -c "sampling at $limit Hz" messages
1

# Samples that are lost while the recorder is stopped are counted.
$ ./record -F 4999 -o lost.folded -- sh -c 'kill -STOP $PPID; ./app split 300; kill -CONT $PPID; ./app split 200'
> grep -c 'lost [1-9][0-9]* samples' messages
1

# None is lost while the recorder is only kept busy, here by a pipe that is not read, and their stacks stay whole.
$ new_fifo ready; fg-record --sampler perf -F 299 -- sh -c './app split 1500; echo >ready' 2>messages |
>     { read -r <ready; fg-collapse; } >stalled.folded
> ./share stalled.folded ';main;split;(heavy|light);spin' 95 100; ! grep lost messages

# Without locked memory of its own, a user gets smaller buffers.
$ (ulimit -l 0; ./record -o small.folded -- ./app split 200); ./share small.folded ';main;split;' 90 100

# Time in the kernel is shown, or its share is told.
$ ./record -o reads.folded -- ./app reads 300
> grep -q '% of the CPU time was in the kernel' messages || ./share reads.folded ';main;reads;[^;]*read[^;]*;.' 70 100

# In the middle of exec there is no stack, which another sampler would not mend.
$ echo '[ "$1" = 0 ] || exec sh "$0" $(($1 - 1))' >execs
> fg-record --sampler perf -F 1999 -o execs.folded -- sh execs 600 2>messages
> grep -qE '% of the CPU time was in the kernel|\[truncated\]: there was no stack to copy' messages || cat messages

# The command's status is passed on.
$ fg-record --sampler perf -o status.folded -- sh -c './app split 100; exit 7' 2>messages
[7]

# The rest needs more than an ordinary user has by default.
$ ./record --off-cpu -o sleeps.folded -- ./app sleeps 400 >reason || { grep 'perf events' reason && exit 77; }

# --off-cpu puts a wait on the stack that blocked.
$ ./share sleeps.folded ';main;sleeps;nap;.*;.waiting.$' 50 90; ./share sleeps.folded ';light;spin' 10 50

# So it does for a thread that is blocked from before the recording until after it.
$ new_fifo ready; ./app sleeps 60000 >ready & read -r <ready; sleep 0.1
> ./record --off-cpu -p $! -d 0.2 -o asleep.folded; kill $!
> ./share asleep.folded ';sleeps;nap;.*.waiting.$' 95 100

$ ./record -a -o system.folded -- ./app split 300 >reason || { grep 'perf events' reason && exit 77; }

# -a has the command, and no idle time.
$ ./share system.folded '^app;.*;main;split;heavy;spin' 0.1 100; ./share system.folded '^swapper' 0 0

# It also names the code of processes that were running before.
$ new_fifo ready; ./app threads 60000 >ready & read -r <ready
> ./record -a -d 1 -o before.folded; kill $!; ./share before.folded '^(left|right);.*;worker;spin' 0.1 100
