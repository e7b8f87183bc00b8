# Each row is a format, a start, and a line to repeat, in which @@ is a count and %d the number of the line. Repeating
# makes a stack deeper or heavier. The memory cap is left out for a sanitizer, which cannot start under it.
$ cat > deeper <<'END'
> dtrace|| a`NAME
> bpftrace|@[|  NAME
> bcc||    NAME
> stap|| 0x1 : NAME+0x1/0x2
> ljp|1 2 a.NAME(A.java:1)|  a.NAME(A.java:1)
> jstack|"main"\n java.lang.Thread.State: RUNNABLE|\tat a.NAME(A.java:1)
> ibmjava|3XMTHREADINFO   "main"|4XESTACKTRACE at a/NAME(A.java:1)
> java-exceptions||\tat a.NAME(A.java:1)
> gdb||#%d  NAME () at a.c:1
> elfutils|TID 1:|#%d  0x1 NAME
> faulthandler||  File "a.py", line 1 in NAME
> aix|1: app|0x1  NAME() + 1
> wcp|Full stacks\n1%% ===== (1 samples)|%d: NAME
> vsprof|Level,Function Name,Exclusive Samples|%d,NAME,1
> xdebug||%d\t1\t0\t0.1\t1\tNAME\t1
> scope|# fg-scope version=1|%d %d 1 0 0 0 "NAME"
> perf-sched|app 7 [000] 1.0: sched:sched_switch: prev_pid=7|\t1 NAME (/app)
> END
> cat > heavier <<'END'
> dtrace|| a`NAME\n @@
> bpftrace||@[\n  NAME\n]: @@
> bcc||    NAME\n    - app (1)\n    @@
> stap|| 0x1 : NAME+0x1/0x2\n @@
> ljp||@@ 1 a.NAME(A.java:1)
> wcp|Full stacks|1%% ===== (@@ samples)\n1: NAME
> sample|Call graph:|  @@ NAME  (in app) [0x1]
> instruments|Weight\tSelf Weight\tSymbol Name|1 ms\t@@ ns\tNAME
> vtune|Function Stack,CPU Time:Self|NAME,@@
> vtune-mc|Function Stack,Allocations:Self|NAME,@@
> vsprof|Level,Function Name,Exclusive Samples|1,NAME,@@
> pmc|@ cycles [1 samples]|1%%  [@@]  NAME @ /app
> ghc|total time = 1 secs (1 ticks @ 1 us)\nCOST CENTRE MODULE no. entries ticks bytes|NAME Main 1 1 0.0 0.0 0.0 0.0 @@ 0
> gprof|Flat profile:|1.00 1.00 @@.00 NAME
> callgrind|events: Ir|fn=NAME\n1 @@
> xdebug||1\t1\t0\t0.0\t1\tNAME\t1\n1\t1\t1\t@@\t1
> scope|# fg-scope version=1|%d 0 1 @@ 0 0 "NAME"
> scope-table|avg \174 min \174 max \174 total \174 cnt \174 tag|1 \174 1 \174 1 \174 @@ \174 1 \174 NAME
> perf-sched||app 7 [000] 1.0: sched:sched_switch: prev_pid=7\n\nb 8 [000] 2.0: sched:sched_stat_sleep: comm=NAME pid=7 delay=@@ [ns]\n
> END
> cat > tools <<'END'
> (ulimit -v 1000000; fg-collapse --version; exit) > /dev/null 2>&1 && ulimit -v 1000000
> export ASAN_OPTIONS=detect_leaks=0
> # repeat START LINE TIMES
> repeat() { awk -v start="$1" -v line="$2" -v times="$3" 'BEGIN { printf start "\n"; for (i = 1; i <= times; i++) printf line "\n", i, i - 1, i }'; }
> # refuses FORMAT MESSAGE [FLAG...]
> refuses() { fg-collapse --from "$1" "${@:3}" > out 2> err; [ $? = 1 ] && [ ! -s out ] && grep -q "$2" err || echo "$1: $(head -c 200 err)"; }
> packers=(cat 'gzip -1'); command -v zstd > /dev/null && [[ $(echo 'a 1' | zstd -c | fg-collapse 2>&1) != *libzstd* ]] && packers+=('zstd -c')
> set +o pipefail
> END

# A stack is refused at the line where it passes the limit, not at its end.
$ . ./tools; while IFS='|' read -r format start line; do
>   repeat "$start" "$line" 101000 > deep
>   for pack in "${packers[@]}"; do
>     $pack < deep 2> /dev/null | refuses $format 'input:1000..: the stack is deeper than the limit of 100000 frames'
>   done
> done < deeper

# A line past the limit.
$ . ./tools; for pack in "${packers[@]}"; do
>   head -c 17000000 /dev/zero | tr '\0' x | $pack > long
>   for format in $(cut -d'|' -f1 deeper heavier | sort -u); do refuses $format 'longer than the limit of 16 MiB' < long; done
> done

# A count past the limit is refused, and so is a sum; a small count in the same place is read.
$ . ./tools; while IFS='|' read -r format start line; do
>   repeat "$start" "${line/@@/7}" 2 | fg-collapse --from $format -q --plain | grep -q ' [1-9][0-9]*$' || echo "$format: not read"
>   repeat "$start" "${line/@@/18446744073709551616}" 1 | refuses $format 'limit of 2^64 - 1'
>   case $format in vtune | gprof | xdebug) most=18000000000 ;; ghc | scope-table) most=18000000000000000 ;; *) most=18446744073709551615 ;; esac
>   repeat "$start" "${line/@@/$most}" 2 | gzip | refuses $format 'limit of 2^64 - 1'
> done < heavier

# Too many names are refused at the memory limit.
$ . ./tools; cat deeper heavier | while IFS='|' read -r format start line; do
>   line=${line/@@/0}
>   repeat "$start" "${line/NAME/f%0200d}" 30000 2> /dev/null | gzip -1 2> /dev/null | refuses $format 'memory limit of 4 MiB' --max-memory 4M
> done

# Back-references that double a name at each step leave it mangled.
$ name=_Z1f1AIiE; for i in 0 1 2 3 4 5 6 7 8 9 A B C D E F G H I J K L M N O P Q R S T U V W X Y Z; do name+=S_IS${i}_S${i}_E; done
> printf 'Flat profile:\n1.00 1.00 1.00 %s\n1.00 1.00 1.00 %s\n' $name ${name:0:19} | fg-collapse -q --plain | cut -c 1-40
_Z1f1AIiES_IS0_S0_ES_IS1_S1_ES_IS2_S2_ES
f(A<int>, A<A<int>, A<int> >) 1000000000
