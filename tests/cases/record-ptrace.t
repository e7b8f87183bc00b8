# fg-record is built, and may trace its children here
$ needs fg-record cc
> cc -O2 -g -fomit-frame-pointer -pthread "$DATA/ptrace-subject.c" -o subject -ldl && cc "$DATA/refuse-call.c" -o refuse-call || exit
> fg-record -q --sampler ptrace -o out.folded -- true 2>why || ! grep 'cannot trace' why || exit 77

# "trace" fails unless all that was counted is in out.folded; "takes PATTERN LOW HIGH" checks the milliseconds there
$ cp "$DATA"/record/{takes,share,conserved} .
> printf '#!/bin/sh\nexec ./conserved --sampler ptrace -F 999 -o out.folded "$@"\n' >trace; chmod +x trace

# stacks are complete without frame pointers, and weigh the CPU time that was used
$ ./trace -- ./subject shares && ./takes '^subject;_start;.*;main;scene_shares;major;burn' 220 380 &&
> ./takes ';main;scene_shares;minor;burn' 40 180 && ./takes . 390 480

# threads go by the names that they take, and waiting for a CPU is not CPU time
$ ./trace -- ./subject crew && for name in a b c d; do ./takes "^crew-$name;.*;crew_member;minor;burn" 60 140 || exit; done

# forks, vforks and execs are followed
$ ./trace -- sh -c './subject shares; ./subject shares & wait' && ./takes '^subject;.*;scene_shares;' 700 900

# so is an exec by a thread that is not the leader
$ ./trace -- ./subject exec && ./takes ';become_shares;minor;' 60 140 && ./takes ';main;scene_shares;' 340 460

# processes that live for less than a tick keep their time
$ ./trace -F 99 -- ./subject mayflies && ./takes '^subject' 380 700

# code that takes the address of an unloaded library has its own name
$ for name in apple pear; do cc -O2 -shared -fPIC -DNAME=$name "$DATA/record/plugin.c" -o $name.so; done
> ./trace -- ./subject swap && ./share out.folded ';apple;for_pear|;pear;for_apple' 0 0 &&
> ./share out.folded ';apple;for_apple;' 35 65 && ./share out.folded ';pear;for_pear;' 35 65

# short bursts between sleeps weigh what they take
$ ./trace -- ./subject bursts && ./share out.folded ';in_bursts;' 43 57

# so do those that the tick misses, and their time does not go to the long stretches between them
$ ./trace -- ./subject rhythm && ./share out.folded ';in_one_go;' 43 55

# hundreds of busy threads keep their stacks
$ ./trace -- ./subject throng && ./takes ';throng_member;burn' 1400 2300 && ./share out.folded ';throng_member;|;main;' 85 100

# thousands of idle ones take nothing from the one that works
$ ./trace -- ./subject idlers && ./takes ';gather;major;burn' 240 380

# a signal reaches its handler, and the stack goes on through the signal frame
$ ./trace -- ./subject handler && ./takes ';main;scene_handler;.*;on_signal;minor;burn' 70 140

# a job-control stop holds until SIGCONT
$ ./trace -- ./subject stops

# sleeping is not CPU time
$ ./trace -- ./subject waits && ./takes . 0 50

# --off-cpu puts each wait on the stack that blocked, even one that needs more registers than /proc shows
$ ./trace --off-cpu -- ./subject waits && ./takes ';main;scene_waits;wait_in_plain;.*;.waiting.$' 300 9000 &&
> ./takes ';main;scene_waits;wait_in_framed;.*;.waiting.$' 300 9000

# the command's status is passed on
$ ./trace -- sh -c 'exit 7'
[7]

$ ./trace -- sh -c 'kill -TERM $$'
[143]

$ ./trace -- ./absent
! fg-record: cannot run ./absent: No such file or directory
[127]

# a descendant that outlives the command runs on, untraced
$ mkfifo go answer && ./trace -- sh -c '(read -r _ <go; grep TracerPid /proc/self/status >answer) &' &&
> echo >go && tr -d '\t' <answer
TracerPid:0

# -d ends a command that would go on
$ ./trace -d 1 -- ./subject service >/dev/null && ./takes '^server;.*;serve;minor;burn' 10 1500

# so it does the command's descendants: the pipe closes long before they would have spoken
$ ./trace -d 0.5 -- sh -c 'sh -c "sleep 20; echo grandchild" & (sleep 20; echo child) & wait' | cat

# SIGTERM is passed on to them all; the status is the command's, and the result is written
$ rm out.folded; ./trace -- sh -c '(sleep 20; echo child) & sleep 0.3; kill $PPID; wait' | cat; echo $?; ls out.folded
143
out.folded

# a command that sits out SIGINT is ended, which is no success
$ ./trace -- sh -c 'trap "" INT; kill -INT $PPID; sleep 0.3; kill -INT $PPID; sleep 20'
[143]

# a closed pipe ends the recording, and the command
$ fg-record -q --sampler ptrace -F 999 -- sh -c './subject shares; sleep 20; echo survived' | true
! fg-record: cannot write standard output: Broken pipe
[125]

# a full disk is our failure, and leaves the earlier file whole
$ mkdir full; echo earlier >full/out.svg
> (ulimit -f 1; ./trace -o full/out.svg -- ./subject shares); echo $?; ls -A full; cat full/out.svg
125
out.svg
earlier
! fg-record: cannot write full/out.svg: File too large

# at a terminal the earlier picture becomes the .old one, but only if the new one could be written
$ mkdir shown; cd shown; echo earlier >flamegraph.svg; echo earliest >flamegraph.svg.old
> record() { script -qec "$1; fg-record -q --sampler ptrace -- ../subject shares" /dev/null >/dev/null; echo $? $(ls -A); }
> record 'ulimit -f 1'; cat flamegraph.svg*; record true; cat flamegraph.svg.old
125 flamegraph.svg flamegraph.svg.old
earlier
earliest
0 flamegraph.svg flamegraph.svg.old
earlier

# a process has only one tracer
$ ./trace -- sh -c 'ASAN_OPTIONS=detect_leaks=0 fg-record -q --sampler ptrace -o inner.folded -p $$'
! fg-record: cannot trace process ...: process ... already traces it; end that debugger or tracer, or use --sampler perf
[125]

# seccomp filters can be set here
$ ./refuse-call perf true

# where perf events are refused, ptrace takes over and says so once
$ ./refuse-call perf ./conserved -F 999 -o out.folded -- ./subject shares && grep -c 'with ptrace' messages &&
> ./takes ';main;scene_shares;major;burn' 220 380
1

# where ptrace is refused, the error has a remedy and the command does not run
$ ./refuse-call ptrace env ASAN_OPTIONS=detect_leaks=0 ./trace -- echo ran
! fg-record: cannot trace process ...: Operation not permitted: ... --cap-add SYS_PTRACE
[125]

# processes other than children may be traced here
$ scope=$(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null)
> [ "${scope:-0}" = 0 ] || [ "$(id -u)" = 0 ] || { echo "kernel.yama.ptrace_scope forbids -p"; exit 77; }

# -p samples every thread, wakes no sleeper, and leaves the process running and untraced
$ new_fifo ready; ./subject service >ready & pid=$!; trap 'kill $pid' EXIT; read -r _ <ready
> until grep -q 'State:.S' /proc/$pid/status; do sleep 0.01; done; sleep 0.1
> before=$(grep ^voluntary /proc/$pid/status)
> ./trace -p $pid -d 1 && ./takes '^server;.*;serve;minor;burn' 10 1500 && ./takes '^subject' 0 0 &&
> [ "$before" = "$(grep ^voluntary /proc/$pid/status)" ] && cat /proc/$pid/task/*/status | grep TracerPid | tr -d '\t'
TracerPid:0
TracerPid:0

# a thread that works goes on and is sampled from the start, however many sleep beside it; making their timers is not their work
$ new_fifo ready; ./subject crowd >ready & pid=$!; trap 'kill $pid' EXIT; read -r _ <ready
> ./trace -p $pid -d 0.5 && ./share out.folded ';scene_crowd;serve;minor;burn' 60 100 && ./takes '^subject' 0 10 &&
> ./takes ';minor;burn' 300 800

# threads that stop all the time do not keep another's stop from being answered
$ new_fifo ready; ./subject hubbub >ready & pid=$!; trap 'kill $pid' EXIT; read -r _ <ready
> ./trace -p $pid -d 1 && ./takes ';scene_hubbub;serve;minor;burn' 200 1600

# a timeout that is running already does not start anew
$ new_fifo ready; ./subject patient >ready & read -r _ <ready; sleep 1; ./trace --off-cpu -p $! -d 0.3 && wait $!

# the process goes on while the recorder is suspended or nobody reads its output, and after it is killed
$ ./subject pulse >beats & pid=$!; trap 'kill $pid' EXIT
> soon() { for _ in {1..400}; do eval "$1" && return; sleep 0.05; done; echo "never: $1"; }
> goes_on() { local before; before=$(wc -l <beats); soon "((\$(wc -l <beats) > $before + 20))"; }
> attach() { fg-record -q --sampler ptrace -F 999 -p $pid >"$1" & soon "grep -q . /proc/$pid/timers"; }
> is_free() { soon "grep -q 'TracerPid:.0' /proc/$pid/status"; cat /proc/$pid/timers; }
> attach suspended.txt; kill -STOP $!; goes_on; kill -CONT $!; kill $!; wait $!; is_free
> fg-collapse suspended.txt >out.folded; ./takes ';scene_pulse;burn' 350 60000
> mkfifo unread; exec 3<>unread; head -c 65536 /dev/zero >&3
> attach unread; goes_on; { kill -KILL $!; wait $!; } 2>/dev/null; is_free; goes_on

# so it does if the tracer is killed, which is told
$ ./subject pulse >beats & pid=$!; trap 'kill $pid' EXIT
> ./trace -p $pid & until grep -q . /proc/$pid/timers; do sleep 0.05; done; sleep 0.2
> kill -KILL "$(awk '/^TracerPid/ { print $2 }' /proc/$pid/status)"; wait $!; grep -c 'fg-tracer was killed' messages
> before=$(wc -l <beats); sleep 0.5; (($(wc -l <beats) > before)) && kill -0 $pid
1

# interrupted calls can be restarted on this processor
$ [ "$(uname -m)" = x86_64 ] || { echo "only x86-64 lets a tracer restart epoll_wait"; exit 77; }

# epoll_wait never fails with EINTR, whether a sample, --off-cpu or an ignored signal cuts it short
$ ./trace -F 5000 -- ./subject naps && ./trace -F 5000 --off-cpu -- ./subject naps

# large transfers are whole and timeouts pass once, as they do alone
$ cc -O2 "$DATA/record/calls.c" -o calls && ./calls && ./trace -- ./calls && ./trace --off-cpu -- ./calls

# so they are for the threads of a seccomp sandbox, which are interrupted and not timed
$ ./trace -- ./refuse-call perf ./calls && grep -c 'had to be interrupted' messages
1
