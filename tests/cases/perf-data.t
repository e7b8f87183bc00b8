# perf.data, from a stored recording of tests/data/perf-data/app.c. Its program is found by build id in perf's cache.

$ cp "$DATA/perf-data/app.data" .; id=cache/.build-id/97/666d4d0307ead87c40e1e22aa57362907a33d0
> mkdir -p $id; cp "$DATA/perf-data/app.elf" $id/elf
> printf '#!/bin/sh\nPERF_BUILDID_DIR=cache exec fg-collapse --event-filter cpu-clock:u "$@"\n' >clock; chmod +x clock
> overwrite() { cp app.data $1; printf "$3" | dd of=$1 bs=1 seek=$2 conv=notrunc status=none; }
> overwrite swapped.data 0 2ELIFREP; overwrite part.data 75 '\1'; overwrite events.data 16 '\7'
> overwrite unfinished.data 48 '\0\0'; head -c 4672 unfinished.data >killed.data; overwrite damaged.data 4302 '\0\0'

# Snapshots are unwound without frame pointers.
$ ./clock app.data 2>messages | tee whole.folded; cat messages
| # unit=ns version=1 0
app;start;heavy;spin 6000000
app;start;light;spin 2000000
fg-collapse: warning: /demo/app: it is missing; using the copy in perf's build-id cache

# Without the program there are no names.
$ fg-collapse --event-filter cpu-clock:u --plain app.data 2>&1 | grep -e missing -e spin
fg-collapse: warning: /demo/app: it is missing; its functions are not named

# Events have the names that perf gave them.
$ fg-collapse app.data 2>&1 | grep event-filter
fg-collapse: warning: using the event page-faults/period=1/u (3 samples) and leaving out cpu-clock:u (8 samples); pick another with --event-filter=EVENT

# The names come after the data, and are found in a redirected, piped or compressed file too.
$ ./clock -q <app.data | diff - whole.folded; cat app.data | ./clock -q | diff - whole.folded
> gzip -c app.data >app.gz; ./clock -q app.gz | diff - whole.folded

# Only a plain file needs no temporary copy.
$ export TMPDIR=/absent; ./clock -q app.data | diff - whole.folded; ./clock app.gz
! fg-collapse: app.gz: cannot keep a temporary copy in /absent: No such file or directory; set TMPDIR, or name a plain file
[1]

# The flags for perf's text apply, and recordings add up.
$ ./clock -q --tid --weight samples app.data app.data | sed 's/-[0-9]*\/[0-9]*;/-ID;/'
app-ID;start;heavy;spin 12
app-ID;start;light;spin 4

$ PERF_BUILDID_DIR=cache fg-svg -q --event-filter cpu-clock:u app.data | grep -c '<title>heavy '
1

# A file that is cut off, unfinished or damaged yields what it holds.
$ head -c 4316 app.data >cut.data
> for file in cut killed damaged; do
>     ./clock --weight samples $file.data 2>messages | awk '{ n += $NF } END { print n }'; grep byte messages
> done
7
fg-collapse: warning: cut.data: the recording is cut off at byte 4316; using the samples before it
8
fg-collapse: warning: killed.data: perf was killed or is still running; using the samples up to byte 4672
7
fg-collapse: warning: damaged.data: byte 4296: a record is damaged (it is smaller than its header); what follows is not read

$ ./clock -q --strict cut.data
! fg-collapse: cut.data: the recording is cut off at byte 4316; using the samples before it
[1]

# What cannot be read is explained.
$ head -c 200 app.data >short.data; mkdir threads.data; touch threads.data/data threads.data/data.0
> for file in short events swapped part threads; do fg-collapse $file.data; done
! fg-collapse: short.data: the recording is cut off at byte 200, before its first sample
! fg-collapse: events.data: byte 16: a list of 288 bytes cannot hold events of 7 bytes each
! fg-collapse: swapped.data: this was recorded on a machine of the other byte order; convert it with perf: ...
! fg-collapse: part.data: this is one part of a recording in perf's directory format; convert the whole: ...
! fg-collapse: threads.data: a recording in perf's directory format; convert it: perf script -i DIRECTORY | fg-collapse
[1]

# A function of that name is no recording.
$ echo 'PERFILE2;a 1' | fg-collapse
PERFILE2;a 1
