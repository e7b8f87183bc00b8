# DTrace: offsets and arguments go, and an arrow marks an inlined method.
$ fg-collapse "$DATA/formats/dtrace.txt"
mill`main;0xfffffd7f00401000;mill/Wheel:.turn;mill/Gear:.mesh_[i] 4
mill`main;mill`Sieve::shake;libc.so.1`strlen 21
unix`sys_syscall;genunix`write;genunix`uiomove;unix`bcopy 9

# Callers may keep their offsets.
$ fg-collapse --includeoffset "$DATA/formats/dtrace.txt" | tail -n 1
unix`sys_syscall+0x1a1;genunix`write+0x250;genunix`uiomove+0xe1;unix`bcopy 9

# Without a heading no frame is lost, and operators keep their names.
$ printf '  a`P::operator->+0x4\n  a`P::operator+\n  7\n' | fg-collapse
a`P::operator+;a`P::operator-> 7

# bpftrace: keys before or after the stacks are the root.
$ fg-collapse "$DATA/formats/bpftrace.txt"
idler 3
mill;do_syscall_64+88;ksys_write+103;vfs_write+31 5
mill;main+96;grind+52;handle_mm_fault+190;get_page_from_freelist+811;clear_page_erms+7 8

# A second map is not added to the first.
$ printf '@a[\n f\n]: 1\n@b[\n g\n]: 2\n' | fg-collapse 2>&1 | sed -n "s,.*; ,,p; /^[fg] /p"
@b is left out
f 1

# bcc: offcputime's microseconds are time.
$ fg-collapse "$DATA/formats/bcc.txt"
| # unit=ns version=1 0
kworker/0:1;kthread;schedule 20000
mill worker;main;rest;-;do_nanosleep;schedule 1500000

# SystemTap.
$ fg-collapse "$DATA/formats/stap.txt"
main;grow 2
sys_write;vfs_write 17

# The Lightweight Java Profiler.
$ fg-collapse "$DATA/formats/ljp.txt"
mill.Main.main 3
mill.Main.main;mill.Wheel.turn 14

# DTrace: only an argument list goes from a name. Modules and the words of a stack helper stay whole.
$ printf '  %s\n' 'app`Ring<int>::push+0x10' 'app`<fn(u8) -> u8 as T>::f+0x1' '(anon) as f at /a.js line 3' \
>     'Helper (GPU)`a::run(std::pair<int, int>) const+0x8' 'app`start(void*)+0x4' 5 >names
> fg-collapse names; fg-collapse --includeoffset --prune run names
app`start;Helper (GPU)`a::run;(anon) as f at /a.js line 3;app`<fn(u8) -> u8 as T>::f;app`Ring<int>::push 5
app`start+0x4;Helper (GPU)`a::run+0x8 5

# bpftrace's style `perf` gives the names of its default style.
$ printf '%s\n' '@[' $'\tffffffff81001234 vfs_read+12' , $'\t55aa10001234 mix (inlined)' \
>     $'\t55aa10001234 hash(int)+4 (/opt/app (deleted))' $'\t7f0012345678 0x7f0012345678 ([unknown])' ']: 5' | fg-collapse
0x7f0012345678;hash(int)+4;[inlined] mix;vfs_read+12 5

# bpftrace's JSON: maps without stacks and other messages are passed over.
$ fg-collapse --strict "$DATA/formats/bpftrace-json.json"
kworker 2
mill;main+40;read+18;do_syscall_64+90;vfs_read+12 3
mill;main+52;grind+7 21

# What it cannot give is said.
$ printf '%s\n' '{"type": "map", "data": {"@a": {"sh,\nf+1\n": "9007199254740993", "\n\t401000g+2\n": 1}}}' \
>     '{"type": "lost_events", "data": {"events": 7}}' '{"type": "hist", "data": {"@a": {"\nf+1\n": [{"count": 1}]}}}' >maps
> printf %s '{"type": "map", "data": {"@b": {"\nf+1\n": 4, "\ng+1\n": 1' >>maps; wc -c <maps; fg-collapse maps
257
401000g+2 1
sh;f+1 9007199254740993
! fg-collapse: warning: maps: bpftrace lost 7 events
! fg-collapse: warning: maps: only the first map with stacks, @a, is read; @b is left out
! fg-collapse: warning: maps: the JSON is cut off at byte 257; the stacks before that are kept
! fg-collapse: warning: maps: this bpftrace drops the blanks in its JSON, so addresses are part of the names; record stacks without the style perf
! fg-collapse: warning: maps:3: expected a count after the stack, as from count() or sum(); skipped this line
