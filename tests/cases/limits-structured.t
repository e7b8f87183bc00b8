# The limits, in the readers of JSON, XML, protobuf, and Android and GStreamer traces. Many inputs here never end, so a
# reader passes only by stopping at once. Memory is capped, except under ASan, which cannot start with a cap.

$ cat >lib.sh <<'END'
> cap=1000000; (ulimit -v $cap; fg-collapse --version; exit) &>/dev/null || cap=$(ulimit -v)
> refused() { (ulimit -v $cap; fg-collapse "$@" 2>&1 >/dev/null; [[ $? == 1 ]] || echo wrong status) |
>   sed 's/^fg-collapse: //; s/^standard input/in/; s/ (at byte [0-9]*)$//'; }
> endless() { exec 2>/dev/null; printf "$1"; if ((${#2} == 1)); then tr '\0' "$2" </dev/zero; else yes "$2"; fi; }
> times() { yes "$2" | head -n "$1"; }
> ctf='\xc1\x1f\xfc\xc1%036d\xff\xff\0\0\0\0\1\0\0\0\0\0\0\0'
> pprof='\n\4\10\1\20\1\62\0\62\1n\x22\2\10\1'
> END

# One line or record.
$ . ./lib.sh; long() { refused --from $1 < <(endless "$2" "${3:-x}"); }
> long chrome '[{"name":"'; long speedscope '{"' ; long cpuprofile '{"samples":[' 1
> long xctrace '<r><row><weight>' 1; long xctrace '<r><!--'; long svg '<svg><g><title>'
> long atrace '# tracer: nop\n'; long atrace '<html>\n'; long gst-log ''; long go 'Samples:\n'
> long gst-ctf "$ctf"'\2\0\1\0\0\0'; long perfetto '\n\x81\x80\x80\10'; long pprof '\62\x81\x80\x80\10'; long pprof '' 7
in:1: a value is longer than the limit of 16 MiB
in:1: a value is longer than the limit of 16 MiB
in:1: a value is longer than the limit of 16 MiB
in:1: a value is longer than the limit of 16 MiB
in:1: a tag or comment is longer than the limit of 16 MiB
in:1: a frame's text is longer than the limit of 16 MiB
in:2: the line is longer than the limit of 16 MiB
in:2: the line is longer than the limit of 16 MiB
in:1: the line is longer than the limit of 16 MiB
in:2: the line is longer than the limit of 16 MiB
in: byte 54: the event is longer than the limit of 16 MiB
in: byte 0: a packet of 16777217 bytes is over the limit of 16 MiB
in: byte 0: a record is longer than the limit of 16 MiB
in: the pprof profile is cut off or damaged at byte 0

# The same under four layers of gzip, and in atrace's zlib stream. A fifth layer is refused.
$ . ./lib.sh; { printf '[{"name":"'; head -c 20000000 /dev/zero | tr '\0' x; } | gzip -1 >long.gz
> gzip <long.gz | gzip | gzip | tee layers.gz | refused --from chrome; gzip <layers.gz | refused
> { printf 'TRACE:\nx\1'; tail -c +11 long.gz; } >long.z; refused <long.z
in:1: a value is longer than the limit of 16 MiB
in: this is compressed more than 4 times over; unpack it first
in:2: the line is longer than the limit of 16 MiB

# The files beside a trace.
$ . ./lib.sh; mkdir run; printf "$ctf" >run/datastream; cp long.gz run/metadata; refused run
> rm run/metadata; refused --pipeline long.gz run
run/metadata: the metadata is longer than the limit of 16 MiB
long.gz:1: the line is longer than the limit of 16 MiB

# Depth.
$ . ./lib.sh
> refused --from speedscope < <(endless '{"profiles":[{"samples":[[' '0,')
> refused --from speedscope < <(endless '{"profiles":[{"events":[' '{"type":"O","at":0,"frame":0},')
> refused < <(endless '<trace-query-result><row><backtrace>\n' '<frame name="a"/>')
> { echo '['; seq 100002 | sed 's/.*/{"ph":"B","ts":&},/'; } | refused -q
> { echo '{"nodes":['; seq 100000 | awk '{ print "{\"id\":" $1 ",\"children\":[" $1 + 1 "],\"callFrame\":{}}," }'
>   echo '{"id":100001}],"samples":[100001]}'; } | refused
> times 100001 'a-1 [000] 1.0: tracing_mark_write: B|1|a' | refused
> { printf 'Period: 1\nSamples:\nsamples/count\n1:'; times 100001 ' 1' | tr -d '\n'; } | refused
> { printf "$pprof"'\22\xa7\x8d\6\20\1\n\xa1\x8d\6'; head -c 100001 /dev/zero | tr '\0' '\1'; } | refused
> { echo '<svg><g><title>all (1 samples, 100%)</title><rect x="0" y="0" width="9"/></g>'
>   seq 100001 | sed 's|.*|<g><title>a (1 samples, 100.00%)</title><rect x="0" y="&" width="9"/></g>|'; echo '</svg>'; } | refused
> { echo '<svg><profile version="1" columns="1" nodes="100002"><names>a</names><tree>?'; times 100001 '?'
>   echo '</tree></profile></svg>'; } | refused
in:100001: the stack is deeper than the limit of 100000 frames
in:100001: the stack is deeper than the limit of 100000 frames
in:100002: the stack is deeper than the limit of 100000 frames
in:100004: the stack is deeper than the limit of 100000 frames
in:100002: the stack is deeper than the limit of 100000 frames
in:100001: the stack is deeper than the limit of 100000 frames
in:4: the stack is deeper than the limit of 100000 frames
in: the stack is deeper than the limit of 100000 frames
in:100004: the stack is deeper than the limit of 100000 frames
in:100003: the stack is deeper than the limit of 100000 frames

# Nesting.
$ . ./lib.sh; for format in chrome cpuprofile speedscope; do refused --from $format < <(endless '{"x":' '['); done
> refused < <(endless '<trace-query-result>\n' '<a>')
in:1: JSON is nested deeper than the limit of 1000
in:1: JSON is nested deeper than the limit of 1000
in:1: JSON is nested deeper than the limit of 1000
in:1001: elements nest deeper than the limit of 1000

# A count, and a sum.
$ . ./lib.sh; over=18446744073709551616 half=9223372036854775808
> echo '{"profiles":[{"weights":['$over']}]}' | refused
> echo '{"shared":{"frames":[{}]},"profiles":[{"samples":[[0],[0]],"weights":['$half,$half']}]}' | refused
> echo '[{"ph":"X","ts":0,"dur":1e17}]' | refused
> times 5 '[{"ph":"X","ts":0,"dur":4e15}]' | refused
> times 5 '{"nodes":[{"id":1,"callFrame":{}}],"samples":[1],"timeDeltas":[0],"endTime":4e15}' | refused
> row() { echo "<row><weight>$1</weight><backtrace><frame name=\"a\"/></backtrace></row>"; }
> { echo '<trace-query-result>'; row $over; } | refused; { echo '<trace-query-result>'; row $half; row $half; } | refused
> printf 'Period: 1\nSamples:\nsamples/count\n%s: 1\n' $half | refused
> { printf "$pprof"; for _ in 1 2 3; do printf '\22\14\10\1\20\xff\xff\xff\xff\xff\xff\xff\xff\x7f'; done; } | refused
> printf 'a-%s [000] %s: tracing_mark_write: %s\n' 1 1.0 'B|1|a' 2 1.0 'B|1|a' 1 9999999999.0 E 2 9999999999.0 E | refused
> times 2 "0:00:00.000000001 7 0x1 TRACE GST_TRACER :0:: proctime, element=(string)a, time=(guint64)$half;" | refused
> { printf "$ctf"; for _ in 1 2; do printf '\2\0\1\0\0\0a\0\0\0\0\0\0\0\0\x80'; done; } | refused
in:1: '18446744073709551616' is not a number from 0 to 2^64 - 1
in:1: the counts add up to more than the limit of 2^64 - 1
in:1: '1e17' is not a time in microseconds below 2^62 ns
in:5: the counts add up to more than the limit of 2^64 - 1
in:5: the counts add up to more than the limit of 2^64 - 1
in:2: the weight is over the limit of 2^64 - 1
in:3: the counts add up to more than the limit of 2^64 - 1
in:4: a value is over pprof's limit of 2^63 - 1
in: the counts add up to more than the limit of 2^64 - 1
in:4: the counts add up to more than the limit of 2^64 - 1
in:2: the times add up to more than the limit of 2^64 - 1
in: the times add up to more than the limit of 2^64 - 1

# Memory, in the readers that hold records until the end. That limit exits without freeing anything.
$ . ./lib.sh; export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0
> held() { refused --max-memory 8M --from $1 < <(endless "$2" "$3"); }
> { held chrome '[' '{"ph":"X","ts":0,"dur":1},'; held cpuprofile '{"samples":[' '1,'; held speedscope '{"profiles":[{"weights":[' '1,'
>   held svg '<svg>' '<g><title>a</title><rect x="0" y="0" width="1"/></g>'; held svg '<svg><profile version="1" columns="1" nodes="1"><tree>' '?'
>   held xctrace '<r>' '<weight id="1">1</weight>'; held go 'Samples:\nsamples/count\n' '1: 1'; held pprof '' 8
>   held atrace '' 'a-1 [000] 1.0: tracing_mark_write: E'; held perfetto '\n' $'\5\xaa\3\2\20\1'; } | uniq -c
     10 the profile needs more than the memory limit of 8 MiB; --max-memory raises it

# A zstd frame that asks for a window of 1 GiB. Builds without libzstd give the same advice.
$ . ./lib.sh; printf '\x28\xb5\x2f\xfd\0\xa0\11\0\0x' | refused | grep -c 'unpack it first: zstd -dc'
1
