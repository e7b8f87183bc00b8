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
