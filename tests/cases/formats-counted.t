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
