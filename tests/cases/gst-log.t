# GStreamer's debug log, and the dot file of its pipeline.

# `log` puts the columns before each message; `proc` and `delay` write records of up to 9 digits of nanoseconds.
# `element` and `link` write the statements of a dot file.
$ cat >lib.sh <<'END'
> log() { sed "s/^/0:00:01.000000000 ${1:- 4242} 0x55aa00001000 TRACE             GST_TRACER :0:: /"; }
> proc() { printf 'proctime, element=(string)%s, time=(string)0:00:00.%09d;\n' "$@"; }
> delay() { printf 'interlatency, from_pad=(string)cam_src, to_pad=(string)%s, time=(string)0:00:00.%09d;\n' "$@"; }
> element() {
>   printf '  subgraph cluster_%s_0x1 {\n    label="%s\\n%s\\n[>]\\nqos=TRUE";\n' "$1" "$2" "${3:-$1}"
>   for pad in sink src src_1; do
>     printf '    subgraph cluster_%s_0x1_%s {\n      label="";\n' "$1" $pad
>     printf '      %s_0x1_%s_0x2 [label="%s"];\n    }\n' "$1" $pad $pad
>   done
>   printf '    %s_0x1_sink_0x2 -> %s_0x1_src_0x2 [style="invis"];\n  }\n' "$1" "$1"
> }
> link() { printf '  %s_0x1_%s_0x2 -> %s_0x1_sink_0x2 [label="video/x-raw\\l"]\n' "$1" "${3:-src}" "$2"; }
> END

# With nothing to show the links, elements stand side by side, and a queue's time is waiting.
$ . ./lib.sh; proc scale 100 queue0 900 enc 300 scale 20 | log >plain.log; fg-collapse plain.log
| # unit=ns version=1 0
enc 300
queue0;[waiting] 900
scale 120

# A queue of any name is known by its level, also in the shorter record of old releases.
$ . ./lib.sh; { proc hold 7 old 8
>   echo 'queuelevel, queue=(string)hold, size_bytes=(uint)10, max_size_bytes=(uint)0, size_buffers=(uint)1, max_size_buffers=(uint)200, size_time=(string)0:00:00.000000000, max_size_time=(string)0:00:01.000000000;'
>   echo 'queuelevel, queue=(string)old, size_bytes=(uint)10, size_buffers=(uint)1, size_time=(string)0:00:00.000000000;'
> } | log | fg-collapse --plain
hold;[waiting] 7
old;[waiting] 8

# Interlatency proves a link where two delays differ by exactly an element's time.
$ . ./lib.sh; { proc scale 100; delay scale_src 100; proc enc 300; delay enc_src 400; proc far 50; delay far_src 777; } |
>   log | fg-collapse --plain
cam;scale 100
cam;scale;enc 300
far 50

# The delays of one process prove nothing about another.
$ . ./lib.sh; { { proc scale 100; delay scale_src 100; } | log; { proc enc 300; delay enc_src 400; } | log 1234567; } |
>   fg-collapse --plain
cam;scale 100
enc 300

# A dot file gives every link: a tee branches, and a queue, known by its class, starts anew.
$ . ./lib.sh; { echo 'digraph pipeline {'; link fork scale; link fork hold src_1; link hold enc; link cam fork
>   element enc GstX264Enc; element fork GstTee; element hold GstQueue; element scale GstVideoScale
>   element cam GstV4l2Src; echo '}'; } >tee.dot
> proc scale 100 hold 900 enc 300 | log >tee.log; fg-collapse --plain --pipeline tee.dot tee.log
cam;fork;scale 100
hold;[waiting] 900
hold;enc 300

# Links pass through the ghost pads of a bin, and names come from the labels.
$ . ./lib.sh; { echo 'digraph pipeline {'; element cam GstV4l2Src; element enc GstX264Enc 转换; link cam box; link box enc
>   element box GstDecodeBin | sed '$d'; element say GstIdentity 'say "hi", -> a;b'
>   echo '_proxypad0_0x3 [label="proxypad0"];'; echo 'box_0x1_sink_0x2 -> _proxypad0_0x3 [style=dashed, minlen=0]'
>   echo '_proxypad1_0x4 [label="proxypad1"];'; echo '_proxypad1_0x4 -> box_0x1_src_0x2 [style=dashed, minlen=0]'
>   echo '_proxypad0_0x3 -> say_0x1_sink_0x2'; echo 'say_0x1_src_0x2 -> _proxypad1_0x4'; echo '}'; echo '}'; } >bin.dot
> proc 'say "hi", -> a;b' 5 转换 6 | log | fg-collapse --plain --pipeline bin.dot
cam;say "hi", -> a:b 5
cam;say "hi", -> a:b;转换 6

$ fg-collapse --pipeline tee.log tee.log
! fg-collapse: tee.log: not a pipeline's dot file; ...GST_DEBUG_DUMP_DOT_DIR...
[1]

$ sed '$d' tee.dot >cut.dot; fg-collapse --strict --pipeline cut.dot tee.log
! fg-collapse: cut.dot: the dot file is cut off, so links may be missing
[1]

# Only a quoted name is unescaped. Old releases call the record proc_time; a time may be "none" or many hours.
$ . ./lib.sh; { proc 'a\ b, time' 1 '"c\ d\,\303\251"' 2; proc old 3 | sed s/proctime/proc_time/
>   echo 'proctime, element=(string)old, time=(string)99:99:99.999999999;'
>   echo 'proctime, element=(string)slow, time=(string)1000:00:00.000000001;'; } | log | fg-collapse --plain
a\ b, time 1
c d,é 2
old 3
slow 3600000000000001

# Other output is skipped silently, even where it looks like a record or shares a line with one.
$ . ./lib.sh; { echo 'Setting pipeline to PLAYING ...'
>   echo '0:00:00.010000000  4242 0x55aa00001000 DEBUG             GST_TRACER gsttracerrecord.c:1:build: new format string: proctime, element=(string)%s, time=(string)%s;'
>   printf '%s\n' 'proctime.class, element=(structure)"scope\,\ type\=\(type\)gchararray\;";' 'leaks, n=(uint)1;' | log
>   printf '0:00:01.2 / 0:00:10.0 (12.0 %%)\r'; proc a 1 | log
>   printf 'frame 17'; proc a 2 | log; printf 'cam-1  | '; proc a 4 | log | sed 's/$/  \r/'; } | fg-collapse --plain --strict
a 7

# Colours may first appear anywhere.
$ . ./lib.sh; { yes "$(proc a 1 | log)" | head -n 1000
>   proc b 2 b 3 | log | sed 's/4242/\x1b[33m&\x1b[00m/; s/TRACE /\x1b[37m&\x1b[00m/; s/ GST.*::/\x1b[00;34m&\x1b[00m/'; } |
>   fg-collapse --plain --strict
a 1000
b 5

# The first record may come after more than detection looks at.
$ { yes '0:00:00.010000000  4242 0x55aa00001000 INFO              GST_STATES gstbin.c:1:change:<a;b> returned SUCCESS' |
>   head -n 12000; cat plain.log; } | fg-collapse --plain | tail -n 1
scale 120

# A last line that is cut anywhere adds nothing.
$ last=$(tail -n 1 plain.log | wc -c); for n in $(seq 2 "$last"); do head -c "-$n" plain.log | fg-collapse -q --plain; done | sort -u
enc 300
queue0;[waiting] 900
scale 100

# A record that is cut off and runs on into the next costs only itself.
$ . ./lib.sh; { proc a 1 | log; echo 'proctime, element=(string)lo' | log | tr -d '\n'; proc b 2 | log; } | fg-collapse --plain
a 1
b 2
! fg-collapse: warning: ...:2: the proctime record is cut off: ...

$ sed '2s/01.000/01.0x0/' plain.log | fg-collapse --strict
! fg-collapse: ...:2: expected a time, a pid, a thread and a level before the record, found '0:00:01.0x0...
[1]

$ sed '2s/900;/9x0;/' plain.log | fg-collapse --strict
! fg-collapse: ...:2: the proctime record has a wrong or missing field: 'element=(string)queue0, ...
[1]

$ echo '0:00:00.010000000  4242 0x55aa00001000 INFO              GST_STATES gstbin.c:1:change: done' >none.log; fg-collapse none.log
! fg-collapse: none.log: a GStreamer log without tracer records; run with GST_DEBUG=GST_TRACER:7 and GST_TRACERS=...
[1]

# GStreamer's own latency tracer.
$ . ./lib.sh; log >core.log <<'END'
> element-latency, element-id=(string)0x1, element=(string)enc, src=(string)src, time=(guint64)40, ts=(guint64)9;
> element-reported-latency, element-id=(string)0x1, element=(string)enc, live=(boolean)1, min=(guint64)5, max=(guint64)5, ts=(guint64)9;
> latency, src-element-id=(string)0x2, src-element=(string)cam, src=(string)src, sink-element-id=(string)0x3, sink-element=(string)out, sink=(string)sink, time=(guint64)70, ts=(guint64)9;
> END
> fg-collapse --plain core.log; fg-report --table spans --format tsv core.log | grep ^latency | cut -f 2-4 | tr '\t' ' '
enc 40
cam_src -> out_sink 1 70

# Counters, with a decimal comma and a buffer that has no time stamp.
$ cat >counters.sh <<'END'
> fg-report --table counters --format tsv "$@" | tr -d '\r' |
>   awk -F '\t' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next } { print $at["unit"], $at["samples"], $at["max"] + 0 }' | sort
> END
> . ./lib.sh; log <<'END' | sh counters.sh
> cpuusage, number=(uint)0, load=(double)41,500000;
> framerate, pad=(string)enc_src, fps=(uint)30;
> bitrate, pad=(string)enc_src, bitrate=(guint64)8000;
> buffer, pad=(string)enc:src, pts=(string)99:99:99.999999999, dts=(string)99:99:99.999999999, duration=(string)0:00:00.033333333, offset=(guint64)18446744073709551615, offset_end=(guint64)1, size=(guint64)392, flags=(string)A+B, refcount=(uint)1;
> END
bit/s 1 8000
bytes 1 392
fps 1 30
percent 1 41.5

# A report of gst-perf counts once, though it is both printed and logged. The opening zeros are no measurement.
$ cat >printed.log <<'END'
> perf: p; timestamp: 0:10:00.000000000; bps: 0.000; mean_bps: 0.000; fps: 0.000; mean_fps: 0.000; cpu: 9;
> perf: p; timestamp: 0:10:01.000000000; bps: 800.000; mean_bps: 0.000; fps: 30.500; mean_fps: 30.500; cpu: 50;
> perf: p; timestamp: 0:10:02.000000000; bps: 900,000; mean_bps: 0,000; fps: 29,000; mean_fps: 29,750
> END
> sed 's/^/0:00:01.000000000  4242 0x55aa00001000 INFO                    perf gstperf.c:1:transform:<p> /' printed.log >logged.log
> sh counters.sh logged.log printed.log
bit/s 2 900
fps 2 30.5
percent 2 50

# Its first release counts bytes.
$ echo 'Timestamp: 0:10:01.000000000; Bps: 100; fps: 25.0; CPU: 7;' | sh counters.sh
bit/s 1 800
fps 1 25
percent 1 7
