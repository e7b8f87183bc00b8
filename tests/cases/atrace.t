# ftrace text, and the containers of atrace and systrace.

# A slice weighs its own time, under its process and thread. Lines need not be in order.
$ cat >app.txt <<'END'
> # tracer: nop
>             game-10  (   10) [000] ...1  5.000000: tracing_mark_write: B|10|frame
>             game-10  (   10) [000] ...1  5.000100: tracing_mark_write: B|10|input|touch
>             game-10  (   10) [000] ...1  5.000400: tracing_mark_write: E|10
>             game-10  (   10) [000] d..2  5.000500: sched_switch: prev_comm=game prev_pid=10 ==> next_pid=11
>             game-10  (   10) [000] ...1  5.001000: tracing_mark_write: E
>            <...>-11  (-----) [001] ...1  5.000200: tracing_mark_write: B|10|draw
>            <...>-11  (-----) [001] ...1  5.000250: tracing_mark_write: E|10
> END
> fg-collapse app.txt | tee app.folded
| # unit=ns version=1 0
game;game;frame 700000
game;game;frame;input|touch 300000
game;thread 11;draw 50000

# Each shape of line, detected without a header.
$ shape() { printf '%s: %s: B|1|s\n%s: %s: E\n' "$1 2.5" "$2" "$1 2.500000007" "$2" | fg-collapse | tail -1; }
> shape 'a-1 (      1) [003] dNh2.' tracing_mark_write; shape '  GL Thread-2-3-4 [003] ....' print
> shape 'p [1] (x): y-5 [000]' 0; shape '<idle>-6 (-------) [000] 1..1' 0; shape '' tracing_mark_write
a;a;s 7
process 1;GL Thread-2-3;s 7
process 1;p [1] (x): y;s 7
process 1;thread 6;s 7
process 1;[unknown];s 7

# atrace's preamble and -z, with stray bytes after the stream, and through terminals that add carriage returns.
# The stream is one stored block, so it has newlines to damage.
$ cat >pack.sh <<'END'
> bytes() { for byte; do printf "\\x$(printf %x $((byte & 255)))"; done; }
> a=1 b=0 size=$(wc -c <app.txt)
> for byte in $(od -An -v -tu1 app.txt); do a=$(((a + byte) % 65521)) b=$(((b + a) % 65521)); done
> printf 'capturing trace... done\nTRACE:\n'
> bytes 120 1 1 $size $((size >> 8)) $((~size)) $((~size >> 8)); cat app.txt; bytes $((b >> 8)) $b $((a >> 8)) $a
> echo stray
> END
> bash pack.sh >app.z; { echo ' done'; echo TRACE:; cat app.txt; } >app.atrace
> for file in app.z app.atrace; do for end in '' '\r' '\r\r'; do
>   LC_ALL=C sed "s/\$/$end/" $file | fg-collapse | diff - app.folded
> done; done

$ head -c 420 app.z >cut.z; fg-collapse cut.z 2>&1 >/dev/null | grep -o 'cut.z.* cut off'
cut.z: the zlib data is cut off

$ LC_ALL=C sed s/frame/flame/ app.z >bad.z; fg-collapse bad.z 
! fg-collapse: bad.z: the zlib data is corrupt near byte ...: incorrect data check; write the trace on the device with atrace -o, and fetch it with adb pull
[1]

# systrace's page, with its data beyond what detection reads. Only blocks count, and the tables give names.
$ block='  <script class="trace-data" type="application/text">'
> { echo '<!DOCTYPE html><title>Android System Trace</title>'; yes 'x-1 [000] 1.0: 0: B|1|viewer' | head -50000
>   printf '%s\n' "$block" 'PROCESS DUMP' 'USER PID PPID VSZ RSS WCHAN PC S NAME COMM' \
>     'u0 10 1 9 9 0 0 S org.example.game game' 'USER PID TID CMD' 'u0 10 11 GL Thread' '</script>' "$block"
>   cat app.txt; printf '%s\n' '</script>' "$block" '{"traceEvents": []}  </script>'; } | fg-collapse
| # unit=ns version=1 0
org.example.game;GL Thread;draw 50000
org.example.game;game;frame 700000
org.example.game;game;frame;input|touch 300000

# The page of 2012.
$ { printf '%s\n' '<html>' 'var linuxPerfData = "\'; sed 's/$/\\n\\/; $s/\\$/";/' app.txt; echo '</html>'; } |
>   fg-collapse | diff - app.folded

# Banners, also those with rules of '#', above text and above a page.
$ banner() { printf '%s\n' '########' 'Welcome' '<<< lab 3 >>>' '########'; }
> { banner; cat app.txt; } | fg-collapse | diff - app.folded
> { banner; echo '<html>'; echo '<script class="trace-data">'; cat app.txt; echo '</script>'; } |
>   fg-collapse --strict | diff - app.folded
! fg-collapse: warning: standard input:2: expected 'TASK-TID [CPU] SECONDS: EVENT: ...', found 'Welcome'; skipped 2 malformed lines, ...

# Lost and overwritten events add up.
$ { echo '# entries-in-buffer/entries-written: 7/10   #P:2'; cat app.txt
>   echo 'CPU:1 [LOST 4 EVENTS]'; echo 'CPU:0 [LOST EVENTS]'; } >lost.txt; fg-collapse lost.txt >/dev/null
! fg-collapse: warning: lost.txt: the kernel lost at least 7 events, so slices and batches may be incomplete; capture with a larger buffer

# Stray lines above the events and among them are counted.
$ { echo '* daemon started successfully'; cat app.txt; echo oops; } >odd.txt; fg-collapse odd.txt >/dev/null
! fg-collapse: warning: odd.txt:1: expected 'TASK-TID [CPU] SECONDS: EVENT: ...', found '* daemon started successfully'; skipped 2 malformed lines, ...

$ echo 'main;work 1' >other.txt; fg-collapse --from atrace other.txt 
! fg-collapse: other.txt: no ftrace text; capture with, for example, adb shell atrace gfx view
[1]

# perf script's text stays perf's.
$ printf 'pool-1 -1 [001] 5.000100: cpu_clock: \n\t    4005d0 work (/bin/app)\n\n' | fg-collapse | tail -1
pool-1;work 1

# Counters: units after numbers, commas, signs. Part of a number at the end of the file is no value.
$ cat >counters.txt <<'END'
> 1.0: gpu_frequency: gpu_freq=220000Khz gpu_id=0
> 1.1: kgsl_gpu_frequency: gpu_id=0, gpu_freq=440000,
> 1.2: kgsl_gpubusy: d_name=kgsl-3d0 busy=250 elapsed=1000
> 1.3: tracing_mark_write: C|10|depth|-3
> 1.4: gpu_mem_total: gpu_id=0 pid=0 size=5000000000
> END
> printf '1.5: gpu_mem_total: gpu_id=0 pid=0 size=50' >>counters.txt
> fg-report --table counters --format csv counters.txt
counter,samples,min,max,mean,unit
"atrace depth of process 10",1,-3,-3,-3.000,""
"gpu-busy kgsl_gpubusy",1,25,25,25.000,"percent"
"gpu-frequency GPU 0",2,220000000,440000000,330000000.000,"Hz"
"gpu-memory GPU 0",1,5000000000,5000000000,5000000000.000,"bytes"
! fg-report: warning: counters.txt:6: the last line is cut off; skipped this line

# A second begin of an asynchronous slice that is open does not restart it.
$ for m in '1.000000: tracing_mark_write: S|7|job|1' '1.000020: tracing_mark_write: S|7|job|1' '1.000030: tracing_mark_write: F|7|job|1'; do
> echo "app-7 (7) [000] ...1 $m"; done | fg-report --from atrace --table spans --format tsv | sed 1d | grep -c 30000
1

# Thousands of threads whose lines have the same columns are told apart, each time that they write.
$ awk 'BEGIN { for (round = 0; round < 4; round++) for (t = 1000; t < 6000; t++)
>   printf "  t%d-%d ( %d) [000] .... %d.%06d: tracing_mark_write: %s\n", t, t, t, 10 + round, round % 2 * t,
>     (round % 2 ? "E" : "B|1|work") }' |
>   fg-collapse | awk -F '[; ]' '!/^#/ { t = substr($1, 2); right += $1 == $2 && $4 == 2e9 + 2000 * t } END { print right }'
5000
