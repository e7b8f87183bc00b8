# fg-record with perf events, on a program without frame pointers whose stacks are known.

$ needs cc fg-record
> cc -O2 -g -fomit-frame-pointer -pthread -o app "$DATA/record/workload.c"
> cc -O0 -fno-omit-frame-pointer -pthread -o app-fp "$DATA/record/workload.c"

$ fg-record --sampler perf -o probe.folded -- true 2>probe.err || { grep 'perf events' probe.err && exit 77; }

# `share FILE PATTERN LOW HIGH` is silent if the matching stacks have LOW to HIGH percent of the weight.
# `record ARGUMENT...` shows fg-record's messages only if it fails.
$ cat >share <<'END'
> #!/bin/sh
> awk -v pattern="$2" -v low="$3" -v high="$4" '/^#/ { next }
>     { weight = $NF; all += weight; sub(/ [0-9]+$/, ""); if ($0 ~ pattern) part += weight }
>     END { share = all ? 100 * part / all : -1; if (share < low || share > high) print pattern, "has", share "%" }' "$1"
> END
> cat >record <<'END'
> #!/bin/sh
> fg-record --sampler perf -F 499 "$@" >/dev/null 2>messages || { cat messages; exit 1; }
> END
> chmod +x share record; mkfifo ready

# Stacks are complete, and share the time as the program does.
$ ./record -o split.folded -- ./app split 400
> ./share split.folded '^app;.*;main;split;heavy;spin' 55 90; ./share split.folded ';main;split;light;spin' 10 45

# Piped text folds to the same stacks.
$ fg-record --sampler perf -F 499 -- ./app split 400 2>messages | fg-collapse >piped.folded
> heaviest() { grep -v '^#' "$1" | sort -k2,2nr | awk 'NR == 1 { print $1 }'; }
> diff <(heaviest split.folded) <(heaviest piped.folded)

# Frame pointers, where the program has them.
$ ./record --call-graph fp -o fp.folded -- ./app-fp split 300; ./share fp.folded ';main;split;heavy;spin' 55 90

# A stack that outgrows the kernel's copy is completed or marked, and never hung on the wrong caller.
$ ./record -o deep.folded -- ./app deep 300
> whole=";main;deep$(printf ';descend%.0s' {1..100});spin"
> ./share deep.folded "$whole" 50 100; grep ';spin' deep.folded | grep -v -e "$whole" -e '^app;\[truncated\];' | cat; true

# Threads go by their names.
$ ./record -o threads.folded -- ./app threads 400
> ./share threads.folded '^left;.*;worker;spin' 30 70; ./share threads.folded '^right;.*;worker;spin' 30 70

# Children are followed through exec and fork.
$ ./record -o forks.folded -- sh -c './app forks 400; true'
> ./share forks.folded '^app;.*;main;forks;heavy;spin' 50 90; ./share forks.folded ';main;forks;light;spin' 10 45

# -p samples the threads that exist already, -d ends the recording, and the process lives on.
$ ./app threads 60000 >ready & read -r <ready
> ./record -p $! -d 0.5 -o attached.folded; kill $!
> ./share attached.folded '^left;.*;worker;spin' 15 85; ./share attached.folded '^right;.*;worker;spin' 15 85

# The recording ends with the process.
$ ./app threads 1000 >ready & read -r <ready
> ./record -p $! -o ended.folded; ./share ended.folded ';worker;spin' 90 100

# Other events, and a modifier.
$ ./record -e page-faults -o faults.folded -- ./app faults 200; ./share faults.folded ';main;faults' 80 100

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
$ fg-record --sampler perf -F 299 -- sh -c './app split 1500; echo >ready' 2>messages |
>     { read -r <ready; fg-collapse; } >stalled.folded
> ./share stalled.folded ';main;split;(heavy|light);spin' 95 100; ! grep lost messages

# Without locked memory of its own, a user gets smaller buffers.
$ (ulimit -l 0; ./record -o small.folded -- ./app split 200); ./share small.folded ';main;split;' 90 100

# Time in the kernel is shown, or its share is told.
$ ./record -o reads.folded -- ./app reads 300
> grep -q '% of the CPU time was in the kernel' messages || ./share reads.folded ';main;reads;[^;]*read[^;]*;.' 70 100

# The command's status is passed on.
$ fg-record --sampler perf -o status.folded -- sh -c './app split 100; exit 7' 2>messages
[7]

# The rest needs more than an ordinary user has by default.
$ ./record --off-cpu -o sleeps.folded -- ./app sleeps 400 >reason || { grep 'perf events' reason && exit 77; }

# --off-cpu puts a wait on the stack that blocked.
$ ./share sleeps.folded ';main;sleeps;nap;.*;.waiting.$' 50 90; ./share sleeps.folded ';light;spin' 10 50

# So it does for a thread that is blocked from before the recording until after it.
$ ./app sleeps 60000 >ready & read -r <ready; sleep 0.1
> ./record --off-cpu -p $! -d 0.2 -o asleep.folded; kill $!
> ./share asleep.folded ';sleeps;nap;.*.waiting.$' 95 100

$ ./record -a -o system.folded -- ./app split 300 >reason || { grep 'perf events' reason && exit 77; }

# -a has the command, and no idle time.
$ ./share system.folded '^app;.*;main;split;heavy;spin' 0.1 100; ./share system.folded '^swapper' 0 0

# It also names the code of processes that were running before.
$ ./app threads 60000 >ready & read -r <ready
> ./record -a -d 1 -o before.folded; kill $!; ./share before.folded '^(left|right);.*;worker;spin' 0.1 100
