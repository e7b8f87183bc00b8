# Of a thread dump only running threads count, the last one too.
$ fg-collapse "$DATA/formats/jstack.txt"
pool;Shop.run 1
pool;Shop.run;org.shop.Cart.total 1

$ fg-collapse --include-tid --shorten-pkgs "$DATA/formats/jstack.txt"
pool-7;Shop.run;o.s.Cart.total 1
pool-8;Shop.run 1

$ fg-collapse --no-include-tname "$DATA/formats/jstack.txt"
Shop.run 1
Shop.run;org.shop.Cart.total 1

# A thread of a javacore needs no native stack to end it.
$ fg-collapse "$DATA/formats/ibmjava.txt"
Anonymous native thread 1
clerk;org/shop/Clerk.run;org/shop/Till.ring 1

$ fg-collapse --include-tid --shorten-pkgs "$DATA/formats/ibmjava.txt"
Anonymous native thread-0x30 1
clerk-0x2F;o/s/Clerk.run;o/s/Till.ring 1

# Each cause of an exception is a stack.
$ fg-collapse "$DATA/formats/java-exceptions.log"
Shop.run;org.shop.Cart.total 1
org.shop.Store.open 1

$ fg-collapse --no-pkgs "$DATA/formats/java-exceptions.log"
Shop.run;Cart.total 1
Store.open 1

# gdb: names with blanks, wrapped arguments, and backtraces with nothing between them.
$ fg-collapse "$DATA/formats/gdb.txt"
??;Box<void (), int>::operator<;<signal handler called>;on_alarm 1
main 2

# eu-stack.
$ fg-collapse --pid --tid "$DATA/formats/elfutils.txt"
PID=11;TID=11;main;parse(char const*, int) 1
PID=11;TID=12;[unknown] 1

# faulthandler.
$ fg-collapse "$DATA/formats/faulthandler.txt"
app.py:3:poll 1
app.py:9:<module>;app.py:7:load 1

# procstack: a frame with no name goes by its address.
$ fg-collapse "$DATA/formats/aix.txt"
./till;main;0x0000000100000b00;ring 1

# wallClockProfiler: partial stacks would count the samples twice.
$ fg-collapse "$DATA/formats/wcp.txt"
main   (at app.c:9);draw   (at app.c:4) 5

# A file that stops in the middle of a stack's line gets a warning.
$ f=$DATA/formats/elfutils.txt; head -c "$(($(wc -c < "$f") / 2))" "$f" | fg-collapse > /dev/null
! fg-collapse: warning: standard input ends within a stack and without a newline, so that stack may be cut

# A thread of a javacore gets its first id only.
$ printf '3XMTHREADINFO   "main"\n3XMTHREADINFO1 (native thread ID:0x1, x)\n3XMTHREADINFO1 (native thread ID:0x2, x)\n' | fg-collapse --include-tid
main-0x1 1

# jstack: a virtual thread stands on its carrier. Pinned waits, native waits and the JVM's services do not count.
$ fg-collapse --strict --shorten-pkgs "$DATA/formats/jstack.virtual.txt"
> fg-collapse --thread 731 --no-include-tname --lines --base Wheel "$DATA/formats/jstack.virtual.txt"
Flour "00" Service Thread;m.Sieve.shake 1
ForkJoinPool-1-worker;j.u.c.ForkJoinWorkerThread.run;j.i.v.Continuation.run;j.l.VirtualThread.run;m.Wheel.turn;m.Gear.mesh 1
mill.Wheel.turn (Wheel.java:5);mill.Gear.mesh (Gear.java:3) 1

# Thread.dump_to_file lists a virtual thread and its carrier, which are one sample. Its JSON says the same.
$ fg-collapse --strict "$DATA/formats/jstack.jcmd.txt"; fg-collapse --strict --thread 42 --lines "$DATA/formats/jcmd-json.json"
grinder;java.base/java.lang.VirtualThread.run;mill.Wheel.turn 1
grinder;java.base/java.lang.VirtualThread.run (VirtualThread.java:456);mill.Wheel.turn (Wheel.java:5) 1

$ head -n -4 "$DATA/formats/jcmd-json.json" >cut; fg-collapse cut
grinder;java.base/java.lang.VirtualThread.run;mill.Wheel.turn 1
! fg-collapse: warning: cut: the JSON is cut off at byte 875; the threads before that are kept

# A null among the frames would join a caller to a function that it never called.
$ sed 's/"mill.Wheel.turn(Wheel.java:5)"/null/' "$DATA/formats/jcmd-json.json" >null; fg-collapse null
! fg-collapse: null:23: found null in place of a string (at byte 758)
[1]

# Java 21 writes no states there.
$ printf '%s\n' 4100 21.0.2+13 '' '#1 "main"' '      java.base/java.lang.Thread.sleep0(Native Method)' '' \
>     '#25 "" virtual' '      mill.Wheel.turn(Wheel.java:5)' '      mill.App.run(App.java:2)' >dump; fg-collapse dump
mill.App.run;mill.Wheel.turn 1
! fg-collapse: warning: dump: this dump gives no states, so threads that wait for a monitor count as running

# Parentheses that are no argument list stay in the names of gdb and procstack.
$ printf '#0  0x01 in void (anonymous namespace)::f<int> (n=1) at a.cc:3\n#1  0x02 in main ()\n' | fg-collapse
> printf '81: app\n---------- tid# 3 (pthread ID: 1) ----------\n0x0000000100000a10  Hash::operator()(0x3) + 0x50\n' | fg-collapse --from aix
main;void (anonymous namespace)::f<int> 1
app;Hash::operator() 1
