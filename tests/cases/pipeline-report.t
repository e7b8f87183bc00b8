# A log: a source, a full queue, a slow element and a sink.
$ record() { printf '0:00:0%s 7 0x1 TRACE GST_TRACER :0:: %s;\n' "$1" "$2"; }
> for t in 1 2; do
>   record $t.000000000 'proctime, element=(string)hold, time=(string)0:00:00.090000000'
>   record $t.000000000 'queuelevel, queue=(string)hold, size_bytes=(uint)90, max_size_bytes=(uint)0, size_buffers=(uint)9, max_size_buffers=(uint)10, size_time=(string)0:00:00.000000000, max_size_time=(string)0:00:00.000000000'
>   record $t.020000000 "proctime, element=(string)en\"c, time=(string)0:00:00.0${t}0000000"
>   record $t.020000000 "interlatency, from_pad=(string)cam_src, to_pad=(string)out_sink, time=(string)0:00:0$t.500000000"
>   record $t.500000000 "framerate, pad=(string)cam_src, fps=(uint)3$t"
> done > gst.log

# The summary comes first, and a queue is never the slowest.
$ fg-report gst.log | sed '/^$/,$d'
No timed element explains the run: the busiest is en"c, busy for 2.7% of the run, 15.00 ms a buffer.
Trace proctime, interlatency and scheduletime together, which shows whether a source, a muxer or a sink is the limit.
End-to-end latency: 2000.00 ms on average, 2500.00 ms at most (cam_src -> out_sink).
Queues that run full, so that what follows them is too slow: hold (100% of buffers).

# As text, a counter has a readable unit, in its figures where the unit has prefixes.
$ fg-report --table counters gst.log
Counters (counters)
samples   min   max    mean  counter                unit
      2    31    32  31.500  framerate cam_src      fps
      2     9     9   9.000  queuelevel hold        buffers
      2  90 B  90 B    90 B  queuelevel-bytes hold
      2     0     0       0  queuelevel-time hold

$ fg-report --table counters "$SAMPLES/android/frames.atrace" | sed -n 2,4p
samples      min      max     mean  counter
      6      1 %  69.25 %  42.67 %  gpu-busy kgsl_pwrstats
      2  540 MHz  600 MHz  570 MHz  gpu-frequency GPU 0

# [waiting] keeps its row, so that the shares add up, and a note says what it is. Its advice works.
$ fg-report --table flat gst.log | tail -n 1
[waiting] is no function: it is time spent blocked or in a queue. --focus '\[waiting]' shows who waited, and --ignore leaves it out.

$ for flag in --focus --ignore; do fg-report --table flat $flag '\[waiting]' --format tsv gst.log | cut -f 1 | paste -sd ' '; done
> fg-report --ignore '\[waiting]' --table flat gst.log | grep -c waiting
function [waiting] hold
function en"c
0
[1]

# Counters.
$ fg-report --table counters -o counters.csv gst.log; head -3 counters.csv | tr -d '\r'
counter,samples,min,max,mean,unit
"framerate cam_src",2,31,32,31.500,"fps"
"queuelevel hold",2,9,9,9.000,"buffers"

# Percentiles are by nearest rank.
$ fg-report --table spans --format tsv gst.log | grep 'en"c' | cut -f 3- | tr '\t' ' '
2 30000000 10000000 20000000 15000000 10000000 20000000 20000000

# A Chrome trace has microseconds, slices where spans do not overlap, and pairs where they do.
$ fg-plot -o trace.json --track 'en"c|latency|^framerate' gst.log; sed 's/},{/}\n{/g' trace.json | grep -v '"M"' | sed 's/"pid.*"name"://'
{"ph":"X","en\"c","ts":1010000.000,"dur":10000.000}
{"ph":"X","en\"c","ts":2000000.000,"dur":20000.000}
{"ph":"b","cam_src -> out_sink","ts":0.000,"cat":"interlatency","id2":{"local":"1"}}
{"ph":"e","cam_src -> out_sink","ts":1500000.000,"cat":"interlatency","id2":{"local":"1"}}
{"ph":"b","cam_src -> out_sink","ts":0.000,"cat":"interlatency","id2":{"local":"2"}}
{"ph":"e","cam_src -> out_sink","ts":2500000.000,"cat":"interlatency","id2":{"local":"2"}}
{"ph":"C","cam_src","ts":1500000.000,"args":{"fps":31.0}}
{"ph":"C","cam_src","ts":2500000.000,"args":{"fps":32.0}}]}

# A pattern that matches nothing.
$ fg-plot --track absent -o plot.svg gst.log
! fg-plot: nothing to plot: gst.log has no series that --track matches; fg-report lists them
[1]

# Stacks have no times.
$ echo 'a 1' | fg-plot -o plot.svg
! fg-plot: nothing to plot: standard input has no spans or counters; fg-svg draws stacks
[1]

# Where only names tell the queues, the summary says so; a name that merely holds the word is no queue.
$ grep -v queuelevel gst.log | sed 's/hold/dequeue_work/; s/00.090/00.900/' | fg-report | sed -n 1,2p
Slowest element: dequeue_work, busy for 94% of the run, 900.00 ms a buffer, which allows at most 1.2 buffers a second.
Queues are known only by their names; to be sure, add the queuelevel tracer or --pipeline.

$ needs script

# On a terminal, a word that is too long is broken at its width.
$ sed "s/en\"c/$(printf 'x%.0s' {1..50})/" gst.log >long.log
> NO_COLOR=1 COLUMNS=30 script -qec 'fg-report long.log' /dev/null | tr -d '\r' | sed -n 2,4p
run: the busiest is
xxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
xxxxxxxxxxxxxxxxxxxx, busy for
