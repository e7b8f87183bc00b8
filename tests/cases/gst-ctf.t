# GstShark's CTF folders, built here byte by byte.

$ cat >ctf.sh <<'END'
> int() { local i; for ((i = 0; i < $1; i++)); do printf "\\x$(printf %x $(($2 >> 8 * i & 255)))"; done; }
> start() { printf '\xc1\x1f\xfc\xc1'; head -c 36 /dev/zero; int 2 65535; int 4 0; int 8 1; }
> event() { int 2 $1; int 4 $2; shift 2; for name; do printf '%s\0' "$name"; done; }
> proctime() { event 2 $1 "$2"; int 8 $3; }
> declare_event() { echo "event { name = $2; id = $1; stream_id = 0; fields := struct { $3 }; };"; }
> u32='integer { size = 32; align = 8; }' u64='integer { size = 64; align = 8; }'
> END
> . ./ctf.sh; mkdir run
> { start; proctime 10 scale 300; proctime 20 'enc, 1' 5000; proctime 30 scale 400; } >run/datastream
> { echo '/* CTF 1.8 */'; declare_event 2 proctime "string element; $u64 _time;"; } >run/metadata
> fg-collapse run | tee run.folded
| # unit=ns version=1 0
enc, 1 5000
scale 700

# The folder, either file and all of them are the same capture, read once.
$ for name in run/ run/metadata run/datastream 'run/*' 'run ./run/metadata'; do fg-collapse $name | diff - run.folded; done
> (cd run; fg-collapse metadata; fg-collapse .) | grep scale
scale 700
scale 700

# Two captures add up.
$ cp -r run again; fg-collapse run/* again/* | grep scale
scale 1400

# A datastream needs no metadata: piped, compressed, or left by a killed run with none or part of it.
$ cat run/datastream | fg-collapse | diff - run.folded; gzip <run/datastream | fg-collapse | diff - run.folded
> for size in 0 70; do head -c $size run/metadata >again/metadata; fg-collapse again | diff - run.folded; done

# The log of the same run gives the same.
$ line() { echo "0:00:00.0000$1000 7 0x1 TRACE GST_TRACER :0:: proctime, element=(string)$2, time=(string)0:00:00.00000$3;"; }
> { line 10 scale 0300; line 20 'enc, 1' 5000; line 30 scale 0400; } | fg-collapse | diff - run.folded

# The cores are counted without metadata, idle ones too.
$ . ./ctf.sh; loads() { event 1 $1; int 4 0x42480000; int 4 0; int 4 0x42c80000; }
> { start; loads 10; proctime 20 scale 7; loads 30; } >cores
> fg-collapse cores | tail -n 1; fg-report --table counters --format tsv cores | grep -c 'cpu *[0-9]'
scale 7
3

# Older versions have other names, ids and fields, and one event for the frame rates of all pads.
$ . ./ctf.sh; mkdir old
> { echo '/* CTF 1.8 */'; declare_event 9 proc_time "string element; /* ns; } */ $u32 _time;"
>   declare_event 4 framerate "$u64 _a_src; $u64 _b_src;"
>   declare_event 6 queuelevel "string queue; $u32 size_bytes; $u32 size_buffers; $u64 size_time;"
>   declare_event 10 weather "string sky;"; } >old/metadata
> { start; event 4 5; int 8 25; int 8 30; event 6 6 q; int 4 100; int 4 2; int 8 0; event 10 7 blue
>   event 9 8 q; int 4 11; event 9 9 scale; int 4 42; } >old/datastream
> fg-collapse old | tail -n 2; fg-report -q --table counters --format tsv old | grep -o '[ab]_src'
q;[waiting] 11
scale 42
a_src
b_src
! fg-collapse: warning: old/datastream: skipped the events called 'weather' (1), which are not understood

# Stamps wrap after 2^32 microseconds.
$ . ./ctf.sh; { start; proctime 1 first 1; proctime 4294000000 before 2; proctime 2000000 after 3; } >wrap
> fg-collapse --time-range 4296-4298 wrap | tail -n +2
after 3

# The latest dot file in graphic/ gives the links, unless --pipeline names another.
$ element() { printf 'subgraph cluster_%s_0x1 {\nlabel="GstThing\\n%s\\n[>]";\n%s_0x1_sink_0x2 [label="sink"];\n%s_0x1_src_0x3 [label="src"];\n}\n' $1 $1 $1 $1; }
> dot() { echo 'digraph pipeline {'; element $1; element $2; echo "$1_0x1_src_0x3 -> $2_0x1_sink_0x2"; echo '}'; }
> . ./ctf.sh; mkdir -p drawn/graphic; { start; proctime 1 a 1; proctime 2 b 2; } >drawn/datastream
> dot b a >drawn/graphic/p_1.dot; dot a b >drawn/graphic/p_2.dot
> fg-collapse drawn/* | tail -n 1; fg-collapse --pipeline drawn/graphic/p_1.dot drawn | tail -n 1
a;b 2
b;a 1

# What is found in the folder is read only if it is a regular file, and an empty dot file is of a killed run.
$ mkdir -p odd/graphic; cp run/datastream odd; mkfifo odd/metadata odd/graphic/p.dot; fg-collapse odd | diff - run.folded
> rm odd/metadata odd/graphic/p.dot; touch odd/graphic/p.dot; fg-collapse odd | diff - run.folded
! fg-collapse: warning: odd/metadata: not a regular file, so it is not read
! fg-collapse: warning: odd/graphic/p.dot: not a regular file, so it is not read

# The metadata and the dot file as people save them.
$ saved() { printf 'Welcome {\n$ cat file\n'; sed 's/^/\x1b[1m/; s/$/\x1b[0m \r/' "$1"; }
> mkdir -p saved; cp old/datastream saved; saved old/metadata | iconv -t UTF-16 >saved/metadata
> fg-collapse -q saved | tail -n 1; saved drawn/graphic/p_1.dot | iconv -t UTF-16 >saved.dot
> fg-collapse --pipeline saved.dot drawn | tail -n 1
scale 42
b;a 1

# A cut last event is left out.
$ head -c -3 run/datastream >cut; fg-collapse cut | tail -n 1
scale 300
! fg-collapse: warning: cut: byte 95: the last event is cut off

$ fg-collapse --strict cut
! fg-collapse: cut: byte 95: the last event is cut off
[1]

# What cannot be decoded is an error with its place.
$ . ./ctf.sh; { cat run/datastream; event 77 40; } | fg-collapse
! fg-collapse: standard input: byte 115: unknown event id 77; the datastream is damaged, or lacks the metadata of its own run
[1]

$ . ./ctf.sh; { echo '/* CTF 1.8 */'; declare_event 2 proctime 'string element; ticks_t time;'; } >again/metadata; fg-collapse again
! fg-collapse: again/datastream: byte 54: the metadata gives the event 'proctime' a field of an unknown type
[1]

$ head -c 20 run/datastream | fg-collapse
! fg-collapse: standard input: byte 20: the datastream ends within its header
[1]

$ { head -c 40 run/datastream; echo other; } | fg-collapse
! fg-collapse: standard input: byte 40: no init event; of CTF traces, only GstShark's can be read
[1]

$ fg-collapse <run/metadata
! fg-collapse: standard input: this is only the metadata of a CTF trace; name the folder that also holds its datastream
[1]

$ fg-collapse --from gst-ctf run.folded
! fg-collapse: run.folded: byte 0: not a CTF datastream, which starts with c1 1f fc c1
[1]

# A FIFO in a folder is not taken for its datastream.
$ mkdir piped; mkfifo piped/datastream; fg-collapse piped
! fg-collapse: piped: Is a directory
[1]
