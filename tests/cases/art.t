# Android's method traces.

$ needs python3

# The CPU times are dmtracedump's. An exception ends a call as a return does.
$ cp "$DATA/formats/art.trace" p; cp "$DATA/formats/art.streamed.trace" s; fg-collapse p
| # unit=ns version=1 0
main;com.mill.Mill.run 25000
main;com.mill.Mill.run;com.mill.Mill.grind 100000
main;com.mill.Mill.run;com.mill.Mill.sift 25000
main;com.mill.Mill.run;com.mill.Mill.sift;com.mill.Mill.grind 50000
pool 1;com.mill.Mill.sift 7000

# The other clock, and calls.
$ fg-collapse --weight wall p; fg-collapse --weight calls p
| # unit=ns version=1 0
main;com.mill.Mill.run 120000
main;com.mill.Mill.run;com.mill.Mill.grind 200000
main;com.mill.Mill.run;com.mill.Mill.sift 40000
main;com.mill.Mill.run;com.mill.Mill.sift;com.mill.Mill.grind 140000
pool 1;com.mill.Mill.sift 300000
| # unit=calls version=1 0
main;com.mill.Mill.run 1
main;com.mill.Mill.run;com.mill.Mill.grind 1
main;com.mill.Mill.run;com.mill.Mill.sift 1
main;com.mill.Mill.run;com.mill.Mill.sift;com.mill.Mill.grind 1
pool 1;com.mill.Mill.sift 1

# A streamed trace gives the same, also through a pipe, though one thread is named only at its end.
$ gzip < s | fg-collapse | diff - <(fg-collapse p)

# Threads and times.
$ fg-collapse --plain --weight wall --thread main --time-range 0.0001-0.00025 p
main;com.mill.Mill.run 10000
main;com.mill.Mill.run;com.mill.Mill.grind 120000
main;com.mill.Mill.run;com.mill.Mill.sift 20000

# Every version and clock.
$ cat > lib <<'END'
> trace() { tr , '\n' <<< "$1" | python3 "$DATA/art-trace.py" "${@:2}"; }
> END
> . ./lib; calls='7 +run 5,7 -run 8'
> trace "$calls" 1 global | fg-collapse --plain --weight wall; trace "$calls" 2 thread-cpu | fg-collapse --plain --weight cpu
> trace "$calls" 3 wall streamed | fg-collapse --plain --weight wall; trace "$calls" 2 thread-cpu | fg-collapse --time-range 0-1
main;com.mill.Mill.run 3000
main;com.mill.Mill.run 3000
main;com.mill.Mill.run 3000
! fg-collapse: standard input: --time-range needs time stamps, and this input has none
[1]

# Methods that were running at the start are the callers of all before their exits. Those still running end with their
# thread's last event.
$ . ./lib; trace '7 +grind 0,7 -grind 1,7 -sift 3,7 -run 7,7 +grind 15,7 +sift 31' 3 wall | fg-collapse --strict --plain
main 8000
main;com.mill.Mill.grind 16000
main;com.mill.Mill.run 4000
main;com.mill.Mill.run;com.mill.Mill.sift 2000
main;com.mill.Mill.run;com.mill.Mill.sift;com.mill.Mill.grind 1000

# The clock wraps around.
$ . ./lib; trace '7 +run 4294967290,7 -run 4' 3 wall | fg-collapse --strict --plain
main;com.mill.Mill.run 10000

# A lost exit, a stray one, a step back, and no names.
$ . ./lib; trace '3 +run 0,3 +grind 1,3 +nameless 2,3 -grind 4,3 -sift 8,3 +sift 7,3 -sift 16' 3 wall | fg-collapse --plain
| [thread 3];com.mill.Mill.run 5000
| [thread 3];com.mill.Mill.run;com.mill.Mill.grind 1000
| [thread 3];com.mill.Mill.run;com.mill.Mill.grind;[unknown] 2000
| [thread 3];com.mill.Mill.run;com.mill.Mill.sift 8000
! fg-collapse: warning: standard input: methods that the trace does not name, shown as [unknown]: 1
! fg-collapse: warning: standard input: exits that are not of the method that was entered last: 2
! fg-collapse: warning: standard input: steps of a clock that go back, or over 35 minutes on, and weigh nothing: 1

# A cut trace gives its events, also if the cut is between two; so does one whose buffer was full.
$ head -c -3 p | fg-collapse --plain --focus pool; head -c -14 p | fg-collapse --strict
> head -c -20 s | fg-collapse --plain --focus thread
> sed 's/^pid=7$/data-file-overflow=true/' p | fg-collapse > /dev/null
pool 1;com.mill.Mill.sift 7000
| [thread 9];com.mill.Mill.sift 7000
! fg-collapse: warning: standard input: the trace is cut off (at byte 358); the events before that are read
! fg-collapse: standard input: the trace is cut off (at byte 358); the events before that are read
! fg-collapse: warning: standard input: the trace is cut off (at byte 311); the events before that are read
! fg-collapse: warning: standard input: the runtime's buffer filled up, so the trace ends early; make it larger, or record with `am profile start --streaming`

# What cannot be read.
$ . ./lib; trace '7 +run 0' 4 wall streamed | fg-collapse; head -c 100 p | fg-collapse
! fg-collapse: standard input: this method trace is of version 4, and only 1 to 3 are read; record with `am profile start --profiler-output-version 1`
! fg-collapse: standard input: expected the whole header of a method trace's events (at byte 100)
[1]

# Functions may have such names.
$ printf 'SLOW;a 1\n' | fg-collapse
SLOW;a 1
