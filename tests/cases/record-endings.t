# What fg-record attaches to and what ends it, under both samplers. `both COMMAND` runs it for each $sampler.

$ needs cc fg-record
> cc -O2 -g -pthread -o app "$DATA/record/workload.c"; cp app other; cp "$DATA"/record/{share,conserved} .
> printf '#!/bin/sh\nexec ./conserved --sampler "$sampler" -F 249 -o out.folded "$@"\n' >record
> printf '#!/bin/sh\nfor sampler in perf ptrace; do export sampler; bash -c "$1" || echo "$sampler: $?"; done\n' >both
> chmod +x record both

$ fg-record --sampler perf -o probe.folded -- true 2>probe.err || { grep 'perf events' probe.err && exit 77; }

# SIGHUP ends a recording as SIGTERM does: it reaches the command, and the result is written.
$ ./both 'rm -f out.folded; ./record -- sh -c "./app split 200; kill -HUP \$PPID; sleep 20; echo survived"
>     echo $?; ./share out.folded ";main;split;" 80 100'
129
129

# Under nohup it ends nothing.
$ ./both 'nohup ./record -- sh -c "kill -HUP \$PPID; ./app split 200" </dev/null >log 2>&1 &&
>     ./share out.folded ";main;split;" 80 100'

# Running out of memory is our own failure.
$ ./both './record --max-memory 64K -- ./app split 200; test $? = 125'
! fg-record: ...--max-memory...
! fg-record: ...--max-memory...

# processes other than children may be traced here
$ scope=$(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null)
> [ "${scope:-0}" = 0 ] || [ "$(id -u)" = 0 ] || { echo "kernel.yama.ptrace_scope forbids -p"; exit 77; }

# -p may be repeated and takes lists; a process that is named twice counts once.
$ new_fifo ready; ./app threads 60000 >ready & a=$!; read -r <ready; ./other split 60000 & b=$!; trap 'kill $a $b' EXIT
> for pids in "-p $a -p $b" "-p $a,$b" "-p $b,$a,$b -p $b"; do
>     ./both "./record $pids -d 0.6 && ./share out.folded '^(left|right);.*;worker;spin' 45 85 &&
>         ./share out.folded '^other;.*;split;heavy;spin' 15 55"
> done

# It includes the descendants that are there already.
$ new_fifo ready; ./app family 60000 >ready & trap 'kill $!' EXIT; read -r <ready
> ./both "./record -p $! -d 0.5 && ./share out.folded ';family;heavy;spin' 25 75 && ./share out.folded ';family;light;spin' 25 75"

# A process that is not there is named, even among others.
$ true & wait $!; ./both "./record -p $$,$! -d 0.1 2>&1 | grep -c 'process $!'"
1
1
