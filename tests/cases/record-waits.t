# fg-record --off-cpu, with each sampler. `play SCENE [FLAG...]` leaves perf.folded and ptrace.folded.
$ needs fg-record cc
> cc -O2 -g -pthread -o switches "$DATA/record/switches.c" && cp "$DATA"/record/{share,conserved} .
> fg-record --sampler perf --off-cpu -o probe.folded -- true 2>probe.err || { grep 'perf events' probe.err && exit 77; }
$ cat >play <<'END'
> #!/bin/bash
> set -e
> for sampler in perf ptrace; do
>     ./conserved --sampler $sampler --off-cpu -F 249 "${@:2}" -o $sampler.pb.gz -- ./switches "$1" 1.5 >/dev/null
>     fg-collapse -q $sampler.pb.gz >$sampler.folded
> done
> END
> cat >seconds <<'END'
> #!/bin/sh
> awk -v low="$2" -v high="$3" '!/^#/ { sum += $NF / 1e9 } END { if (sum < low || sum > high) print FILENAME, sum }' "$1"
> END
> chmod +x play seconds

# However fast two threads wake each other, each has its whole time.
$ ./play chat; for file in perf ptrace; do
>     ./seconds $file.folded 2.7 3.3; ./share $file.folded ';ask' 40 55; ./share $file.folded ';answer' 40 55
> done

# Waits that look alike go to their own callers, and long ones among them are not missed.
$ ./play mixed; for file in perf ptrace; do
>     fg-collapse -q --focus '^main$' $file.pb.gz >main.folded
>     ./share main.folded ';most' 48 72; ./share main.folded ';least' 10 30; ./share main.folded ';nap' 10 30
> done

# A thread that lacks a core is runnable, whether it was preempted or has just woken.
$ ./play crowd; for file in perf ptrace; do ./seconds $file.folded 2.7 3.3; ./share $file.folded ';work;.*;.runnable.$' 35 75; done
$ ./play late; for file in perf ptrace; do
>     fg-collapse -q --focus '^main$' $file.pb.gz >main.folded; ./share main.folded 'sleep.*;.runnable.$' 60 100
> done

# Processes that end before they are looked at keep their waits.
$ for sampler in perf ptrace; do
>     fg-record -q --sampler $sampler --off-cpu --weight waiting --focus '^sleep$' -o short.folded -- bash -c 'for i in {1..100}; do sleep 0.004; done'
>     ./seconds short.folded 0.38 2
> done

# Their CPU time is not counted twice, as a whole sample and as each one's remainder.
$ for sampler in perf ptrace; do
>     fg-record -q --sampler $sampler --off-cpu --weight cpu -o short.folded -- bash -c 'for i in {1..600}; do sleep 0; done; times >used'
>     ./seconds short.folded $(tr ms '  ' <used | awk '{ sum += $2 + $4 } END { print sum * 0.7, sum * 1.05 }')
> done

# The closing lines suggest --no-idle, which any tool takes.
$ ./play idle; grep -o 'of the time is in threads that hardly ran; --no-idle leaves them out' messages
> for file in perf ptrace; do
>     ./share $file.folded ';sleep_on' 70 80
>     for weight in wall waiting; do fg-collapse -q --no-idle --weight $weight $file.pb.gz >busy.folded; ./share busy.folded ';main' 95 100; done
> done
of the time is in threads that hardly ran; --no-idle leaves them out

# Wall time is the sum of the other two metrics, in a picture and in the text. A round of this scene would keep step with 99 Hz.
$ for output in out.svg out.txt; do
>     fg-record -q --off-cpu -F 249 -o $output -- ./switches idle 0.3
>     fg-collapse --weight wall --ignore '^.(waiting|runnable).$' $output >cpu; fg-collapse --weight cpu $output | diff cpu -
>     fg-collapse --focus '^.(waiting|runnable).$' $output >waiting; fg-collapse --weight waiting $output | diff waiting -
>     ./share cpu ';spin' 50 100; ./share waiting ';sleep_on' 50 100
> done

$ fg-record --no-idle -o out.svg -- true; fg-record --off-cpu --no-idle -- true; echo 'a;[waiting] 1' | fg-collapse --no-idle
! fg-record: --no-idle needs --off-cpu; without that, idle threads have no samples anyway
! fg-record: --no-idle does not apply to the text of perf script; ...
! fg-collapse: ...: --no-idle needs threads and the time that they waited, ...
[1]

# A tracepoint's every hit is a sample.
$ fg-record -e syscalls:sys_enter_getppid -o hits.folded -- true 2>probe.err || { grep -E 'tracepoints are for|has no tracepoint' probe.err && exit 77; }
$ printf '#include <unistd.h>\nvoid twice(void) { getppid(); getppid(); }\nint main(void) { getppid(); twice(); }\n' | cc -x c - -o hits
> fg-record -q -e syscalls:sys_enter_getppid --base '^main' --prune twice --hide getppid -o hits.folded -- ./hits; cat hits.folded
main 1
main;twice 2
$ fg-record -F 99 -e syscalls:sys_enter_getppid -o hits.folded -- true 2>&1 | grep -o 'the run.*'
the run was too short for 99 Hz; leave out -F to take every hit, or repeat the work
$ fg-record -e sched:no_such_thing -o hits.folded -- true
! fg-record: this kernel has no tracepoint sched:no_such_thing; 'perf list tracepoint' names those that it has
[125]
