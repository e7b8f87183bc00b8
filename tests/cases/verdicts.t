# What limits a pipeline, in logs of real runs. In most, an identity element called "slow" sleeps.

# An encoder that holds frames, an element that multiplies them, and many small buffers beside few large ones.
$ cp "$DATA"/pipelines/* .; for run in lookahead latency videorate muxer encoder lists; do fg-report $run.log.gz | sed -n '1s/ of the run.*//p'; done
Slowest element: slow, busy for 82%
Slowest element: slow, busy for 81%
Slowest element: slow, busy for 98%
Slowest element: audio, busy for 98%
Slowest element: x264enc0, busy for 78%
Slowest element: slow, busy for 97%

# The clock paces a live source, or an identity with sync=true. An element that is too slow for it does not keep up.
$ for run in live pacer behind; do fg-report $run.log.gz | sed -n 1p; done
Slowest element: slow, busy for 25% of the run, 8.21 ms a buffer. It keeps up: the clock paces the run at 30 buffers a second.
Slowest element: slow, busy for 25% of the run, 8.14 ms a buffer. It keeps up: the clock paces the run at 30 buffers a second.
Slowest element: slow, busy for 99% of the run, 50.15 ms a buffer, which allows at most 20.0 buffers a second.

$ fg-report source.log.gz | sed -n 1p
Slowest element: videotestsrc0, the source, or else a sink on its thread: a buffer comes every 1.39 ms, and the two take about 69% of the run.

# The fullest thread is the limit: b and c share one, and each takes less than a, which is alone on its own.
$ fg-report two-threads.log.gz | sed -n '1s/ of the run.*//p; 2p'; fg-report two-threads-live.log.gz | sed -n 1p
Slowest element: c, busy for 49%
It shares its thread with other elements; together they are busy for 98% of the run.
Slowest element: c, busy for 49% of the run, 25.54 ms a buffer, which allows at most 39.2 buffers a second.

# A clock at 17 frames a second; an audio encoder before a sink that waits; videorate before a slow sink.
$ for run in odd-rate audio-encoder copies-to-sink; do fg-report $run.log.gz | sed -n '1s/, busy.*It/ It/; 1s/: a buffer.*//; 1p'; done
Slowest element: work It keeps up: the clock paces the run at 17 buffers a second.
Slowest element: lamemp3enc0 It keeps up: the clock paces the run at 38.28 buffers a second.
Slowest element: videotestsrc0, the source, or else a sink on its thread

# A range too short to show the pace is still paced.
$ fg-report --time-range 0.5-0.6 odd-rate.log.gz | sed -n '1s/, busy.*It/ It/p'; fg-report -q --time-range 8-9 odd-rate.log.gz | sed -n 2p
Slowest element: work It keeps up: the clock paces the run at 17 buffers a second.
No buffers flowed in the range of time that was chosen.

$ zcat odd-rate.log.gz | sed -n 1,100p > cut.log; printf '0:00:01.400000000 77 0x55' >> cut.log; fg-collapse cut.log > /dev/null
! fg-collapse: warning: cut.log:101: the last line is cut off...

# Logs that were joined are several runs.
$ zcat videorate.log.gz videorate.log.gz | fg-report | sed -n '1s/ of the run.*//p'
Slowest element: slow, busy for 98%

# A slow sink behind a queue called "q", and a slow mixer, hold the sources back. No timed element is blamed.
$ for run in sink mixer; do fg-report $run.log.gz | sed -n '1s/:.*//p; 2s/,.*//p'; done
No timed element explains the run
Buffers stay longest in q
No timed element explains the run
Buffers stay longest in c

$ zcat source.log.gz | grep -v scheduletime | fg-report | sed -n '1s/:.*//p; 2s/ together.*//p'
No timed element explains the run
Trace proctime, interlatency and scheduletime

# Roles, busiest first.
$ for run in lookahead pacer sink; do fg-report --table elements --format tsv $run.log.gz | cut -f 1,5 | sed 1d | tr "\t" = | paste -sd " "; done
slow=work x264enc0=holds
slow=work capsfilter0=work pace=waits
capsfilter0=work q=holds videotestsrc0=untimed

$ fg-report --table elements --format csv live.log.gz | head -n 1 | cut -d, -f 1-5
element,buffers,busy_percent,mean_ns,role

# The widest work in the stacks is the element that is named, and each element keeps its total, with times too.
$ for run in *.log.gz; do
>   fg-report --table spans --format tsv $run | awk -F '\t' '$1 ~ /^(proctime|stats|element-latency)$/ { print $2, $4 }' | sort >totals
>   fg-collapse --plain $run | tee stacks | sed 's/;\[waiting]//; s/.*;//' | awk '{ sum[$1] += $2 } END { for (name in sum) printf "%s %.0f\n", name, sum[name] }' | sort | cmp - totals
>   fg-svg $run | fg-collapse --plain | cmp - stacks
> done; for run in lookahead videorate pacer; do fg-collapse --plain $run.log.gz | grep -v waiting | sort -k 2nr | sed -n '1s/ .*//p'; done
slow
slow
slow

# The stats tracer gives links through bins, and rusage gives counters.
$ fg-collapse --plain --strict "$DATA/formats/gst-log.stats.txt"
> fg-report --table counters --format tsv "$DATA/formats/gst-log.stats.txt" | grep process | cut -f 1,6
videotestsrc0;quick 286097
videotestsrc0;quick;slow 40586323
rusage process 6963 CPU time	ns
rusage process 6963 average load	percent
rusage process 6963 load	percent

# The diagram's red follows the verdict, and what waits is blue.
$ for run in live source; do fg-plot --static $run.log.gz | sed -En 's/.*class="element".*<title>([^:]*):.*fill="#(f7704a|b5d5f5)".*/\1 \2/p' | sort; done
queue0 b5d5f5
slow f7704a
videotestsrc0 f7704a

$ needs rsvg-convert

# The manual's way to a PNG.
$ fg-plot --static live.log.gz | rsvg-convert --background-color white -o plot.png; head -c 4 plot.png | tail -c 3; echo
PNG
