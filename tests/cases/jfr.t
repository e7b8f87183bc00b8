# The recordings are of data/jfr/Mill.java with mill.jfc, and their numbers agree with `jfr print --json`. That of
# JDK 11 has had its unused event types and labels taken out of the metadata.
$ needs python3; cp "$DATA/formats/jfr.jfr" 11.jfr; gzip -dc "$DATA/jfr/jdk25.jfr.gz" > 25.jfr
> echo 'write() { python3 "$DATA/jfr/write.py" "$1"; }' > lib

# CPU samples are shown, each under its thread.
$ fg-collapse 11.jfr | cut -d';' -f1-3; fg-collapse --weight samples 25.jfr
JFR Periodic Tasks;java.lang.Thread.run;jdk.jfr.internal.PlatformRecorder$$Lambda$45.594427726.run
main;Mill.main;Mill.grind 34
main;Mill.main;Mill.grind 34

# An object that starts a buffer weighs as much as the buffer.
$ fg-collapse --weight alloc_space --focus Mill.fill 11.jfr
| # unit=bytes version=1 0
main;Mill.main;Mill.fill 2883936

# Two accounts of the same allocations are not added up.
$ for weight in alloc_space tlab_space; do fg-collapse --weight $weight --focus Mill.fill 25.jfr; done
| # unit=bytes version=1 0
main;Mill.main;Mill.fill 15802368
| # unit=bytes version=1 0
main;Mill.main;Mill.fill 3146112

# Time at monitors, parked and on a CPU. A stack that the JVM cut short says so, and a name may have any character.
$ for weight in lock park cpu_time; do fg-collapse --weight $weight 25.jfr | sed 's/\(;Mill.descend\)\{2,\}/;DESCENT/'; done
| # unit=ns version=1 0
porter é𝐀;Mill$Porter.run;Mill.enter 74606288
| # unit=ns version=1 0
main;Mill.main;Mill.enter;java.util.concurrent.locks.LockSupport.parkNanos;jdk.internal.misc.Unsafe.park 75520098
main;[truncated];DESCENT;java.util.concurrent.locks.LockSupport.parkNanos;jdk.internal.misc.Unsafe.park 25098389
porter é𝐀;Mill$Porter.run;Mill.enter;java.util.concurrent.locks.LockSupport.parkNanos;jdk.internal.misc.Unsafe.park 77708766
| # unit=ns version=1 0
main;Mill.main;Mill.grind 170000000

# Events can be counted, and a wrong name lists the right ones.
$ fg-collapse --weight lock-samples 11.jfr; fg-collapse --weight heat 25.jfr
porter é𝐀;Mill$Porter.run;Mill.enter 3
! fg-collapse: 25.jfr: this input cannot be weighed by 'heat'; it has tlab_space, lock, park, cpu_time, samples, cpu, alloc_space
[1]

# Lines and threads; a nested class is in the file of its outer one.
$ fg-collapse --lines --weight park-samples --thread porter 25.jfr
porter é𝐀;Mill$Porter.run (Mill.java:27);Mill.enter (Mill.java:18);java.util.concurrent.locks.LockSupport.parkNanos (LockSupport.java:408);jdk.internal.misc.Unsafe.park 3

# A picture keeps every metric.
$ fg-svg 25.jfr | fg-collapse --weight park | cmp - <(fg-collapse --weight park 25.jfr)

# Each chunk has its own types and keys.
$ cat 11.jfr 25.jfr | gzip | fg-collapse | cmp - <(fg-collapse 11.jfr 25.jfr)

# Times run on through the chunks, and a range cuts a wait.
$ . ./lib; write 'chunk(sample(time=100), ("jdk.ThreadPark", 500, 1, 1, 2000)); chunk(sample(2, time=100), start=2)' > two
> fg-collapse --time-range 2-3 two; fg-collapse --time-range 1-2 --weight park two
main;a.b.Mill$Wheel.turn;read 1
| # unit=ns version=1 0
main;a.b.Mill$Wheel.turn 1000000000

# The CPU is shown even if only a later chunk has its samples, also from a pipe. Without any, something else is.
$ . ./lib; write 'chunk(); chunk(("jdk.ThreadPark", 0, 1, 1, 5))' > parks
> { cat parks; write 'chunk(sample(2))'; } > late; fg-collapse late; cat late | fg-collapse; cat parks parks | fg-collapse
main;a.b.Mill$Wheel.turn;read 1
main;a.b.Mill$Wheel.turn;read 1
| # unit=ns version=1 0
main;a.b.Mill$Wheel.turn 10000000

# Threads of the JVM itself, virtual ones, names from the pool and in Latin-1, and a sample with no thread or stack.
$ . ./lib; write 'chunk(*(sample(thread=n) for n in range(1, 6)), sample(0, 0), ("jdk.JVMInformation", 42))' > threads
> fg-collapse --strict threads; fg-collapse --thread 8 threads; fg-collapse --thread 42 threads | wc -l
GC Thread#0;a.b.Mill$Wheel.turn 1
[unknown] 1
[virtual];a.b.Mill$Wheel.turn 1
main;a.b.Mill$Wheel.turn 1
pooled;a.b.Mill$Wheel.turn 1
é:;a.b.Mill$Wheel.turn 1
GC Thread#0;a.b.Mill$Wheel.turn 1
5
! fg-collapse: warning: threads: some samples have no thread, and --thread leaves those out
! fg-collapse: warning: threads: some samples have no thread, and --thread leaves those out

# Native code has no class and no line.
$ . ./lib; write 'chunk(sample(2))' | fg-collapse --lines
main;a.b.Mill$Wheel.turn (Mill.java:14);read 1

# async-profiler's samples by the wall clock are kept apart from those of the CPU, in its older form and its newer.
$ . ./lib; write 'chunk(setting("event", "cpu"), setting("wall", "1"), sample(), sample(1, 1, RUNNABLE), sample(2, 2, SLEEPING),
>   ("profiler.WallClockSample", 0, 2, 2, SLEEPING, 30))' > both
> fg-collapse both; fg-collapse --weight wall both; fg-collapse --weight wall --no-idle both
> write 'chunk(setting("event", "wall"), sample(1, 1, RUNNABLE))' | fg-collapse --weight cpu
main;a.b.Mill$Wheel.turn 1
GC Thread#0;a.b.Mill$Wheel.turn;read;[waiting] 31
main;a.b.Mill$Wheel.turn 1
main;a.b.Mill$Wheel.turn 1
! fg-collapse: standard input: this input cannot be weighed by 'cpu'; it has samples, wall
[1]

# Its other events go by their names.
$ . ./lib; write 'chunk(setting("event", "cache-misses"), sample(), ("profiler.Malloc", 0, 1, 2, 64), ("profiler.LiveObject", 0, 1, 1, 24),
>   ("jdk.NativeMethodSample", 0, 2, 2))' > other
> for weight in cache-misses malloc_space inuse_space native; do fg-collapse --plain --weight $weight other; done
main;a.b.Mill$Wheel.turn 1
main;a.b.Mill$Wheel.turn;read 64
main;a.b.Mill$Wheel.turn 24
GC Thread#0;a.b.Mill$Wheel.turn;read 1

# Lost samples are counted, and a recording without samples is explained.
$ . ./lib; write 'chunk(("jdk.CPUTimeSample", 0, 1, 1, 10), ("jdk.CPUTimeSamplesLost", 3))' | fg-collapse
> write 'chunk()' | fg-collapse
| # unit=ns version=1 0
main;a.b.Mill$Wheel.turn 10000000
! fg-collapse: warning: standard input: the JVM lost 3 samples of CPU time
! fg-collapse: warning: standard input has no samples of the CPU, of allocations or of locks; record with settings=profile
! fg-collapse: warning: standard input has no samples

# A cut file gives its whole chunks, and of the last as much as has names.
$ cat 11.jfr 11.jfr | head -c -5000 | fg-collapse --thread main; head -c -10 25.jfr | fg-collapse
main;Mill.main;Mill.grind 34
main;Mill.main;Mill.grind 34
! fg-collapse: warning: standard input: byte 29480: the file is cut off; without its metadata, the chunk at byte 17240 cannot be read
! fg-collapse: warning: standard input: byte 123889: the file is cut off; using the samples that can be read

# Samples whose stacks were cut off still count.
$ . ./lib; write 'chunk(sample(), sample(2))' | head -c -20 > cut; fg-collapse cut; fg-collapse --strict cut
[unknown];[unknown] 2
! fg-collapse: warning: cut: byte 1491: the file is cut off; using the samples that can be read, with [unknown] for what has no name
! fg-collapse: cut: byte 1491: the file is cut off; using the samples that can be read, with [unknown] for what has no name
[1]

# So do those whose stack or method the writer left out.
$ . ./lib; write 'chunk(sample(3), sample(77))' | fg-collapse
main;[unknown] 1
main;a.b.Mill$Wheel.turn;[unknown] 1
! fg-collapse: warning: standard input: byte 0: this chunk lacks stacks or methods that its samples refer to; using the samples that can be read, with [unknown] for what has no name

# After an event of a wrong size, the names are still found, and so are later chunks.
$ . ./lib; write 'chunk(sample(), b"\0\0", sample()); print("junk", flush=True); chunk(sample(2))' | fg-collapse
main;a.b.Mill$Wheel.turn 1
main;a.b.Mill$Wheel.turn;read 1
! fg-collapse: warning: standard input: byte 1282: an event does not fit its size; using the samples that can be read
! fg-collapse: warning: standard input: byte 1513: expected the header of a chunk; skipped 5 bytes

# An undeclared event, one that is too short, and a type that contains itself.
$ . ./lib; write 'chunk(event(99), sample())' | fg-collapse
> write 'chunk(sample()[:3], sample())' | fg-collapse
> write 'chunk(sample(), pools={**POOLS, "Loop": [0]})' | fg-collapse
main;a.b.Mill$Wheel.turn 1
main;a.b.Mill$Wheel.turn 1
main;a.b.Mill$Wheel.turn 1
! fg-collapse: warning: standard input: byte 1275: an event is of no declared type; using the samples that can be read
! fg-collapse: warning: standard input: byte 1275: an event does not fit its size; using the samples that can be read
! fg-collapse: warning: standard input: byte 1282: a table of stacks and names is damaged; using the samples that can be read

# The chunk that a JVM was writing when it was killed.
$ { head -c 64 25.jfr; printf '\2'; tail -c +66 25.jfr; } | fg-collapse | cmp - <(fg-collapse 25.jfr)
! fg-collapse: warning: standard input: byte 123899: the recording was not finished; using the samples that can be read

# What cannot be read at all.
$ head -c 30 11.jfr | fg-collapse; head -c 3000 11.jfr | fg-collapse
> { printf 'FLR\0\0\0\0\11'; tail -c +9 11.jfr; } | fg-collapse; echo 'a 1' | fg-collapse --from jfr
! fg-collapse: standard input: byte 30: the flight recording is cut off in its header
! fg-collapse: warning: standard input: byte 3000: the file is cut off; without its metadata, the chunk at byte 0 cannot be read
! fg-collapse: standard input: no chunk of this flight recording can be read
! fg-collapse: standard input: byte 4: this release reads versions 1 and 2 of flight recordings, not 0.9; Oracle's JDK 7 and 8 wrote that, and JDK Mission Control reads it
! fg-collapse: standard input: byte 0: expected FLR, with which a flight recording starts
[1]
