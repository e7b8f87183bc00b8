# fg-collapse --inline, on a program that is built here. `call` is an address within its innermost inlined function.

$ needs cc nm

$ cat >app.c <<'END'
> #define INLINE static inline __attribute__((always_inline))
> INLINE void inner(void) { __asm__ volatile("call: nop"); }
> INLINE void middle(void) { inner(); }
> int main(void) { middle(); return 0; }
> END
> cc -g -o app app.c

# `sample ADDRESS SYMBOL MODULE` prints a sample of one frame.
$ cat >sample <<'END'
> #!/bin/sh
> printf 'app 1 1.000000: 1 cycles:\n\t%s %s (%s)\n\t1 start ([vdso])\n\n' "$@"
> END
> chmod +x sample
> nm app | awk '$3 == "call" { print $1 }' >address

# The functions replace the frame, outermost first.
$ ./sample "$(cat address)" main+0x4 app >app.perf; fg-collapse --plain --inline app.perf
app;start;main;middle;inner 1

$ fg-collapse --plain --inline --context app.perf
app;start;main:app.c:4;middle:app.c:3;inner:app.c:2 1

# --context does nothing alone.
$ fg-collapse --plain --context app.perf
app;start;main 1

# An address that is not the file's own is found from the symbol and its offset.
$ offset=$(printf %x $((0x$(cat address) - 0x$(nm app | awk '$3 == "main" { print $1 }'))))
> ./sample "$(printf %x $((0x7f0000000000 + 0x$(cat address))))" "main+0x$offset" app | fg-collapse --plain --inline
app;start;main;middle;inner 1

# Without an answer the frame keeps perf's name, and the answers after it stay in step.
$ { ./sample 7f0000001234 other app; ./sample ffffffffffffffff last app; cat app.perf; } >mixed.perf
> fg-collapse --plain --inline --context mixed.perf
app;start;last 1
app;start;main:app.c:4;middle:app.c:3;inner:app.c:2 1
app;start;other 1

# Another build at the path is not believed: not with another function there, nor with the same one elsewhere.
$ for symbol in other other+0x4 main+0x2; do
>   { ./sample "$(cat address)" $symbol app; cat app.perf; } | fg-collapse --plain --inline 2>&1 | sed "s/$(sed 's/^0*//' address)/ADDRESS/"
> done
fg-collapse: warning: app: it is not the build that perf saw, which had 'other' at ADDRESS; from here on its frames keep perf's names
app;start;main 1
app;start;other 1
fg-collapse: warning: app: it is not the build that perf saw, which had 'other' at ADDRESS; from here on its frames keep perf's names
app;start;main 1
app;start;other 1
fg-collapse: warning: app: it is not the build that perf saw, which had 'main' at ADDRESS; from here on its frames keep perf's names
app;start;main 2

# These are no signs of another build: one of two functions with one name, data, and code that has no file.
$ for part in a b; do
>   printf 'static inline __attribute__((always_inline)) void in_%s(void) { __asm__ volatile("nop; nop"); }\n' $part >$part.c
>   printf 'static __attribute__((used)) void work(void) { in_%s(); }\n' $part >>$part.c
> done; echo 'int table[9] = { 1 }; int main(void) { return 0; }' >twins.c; cc -O1 -g -o twins twins.c a.c b.c
> { for at in $(nm -n twins | awk '$3 == "work" { print $1 }'); do ./sample "$(printf %x $((0x7f0000000000 + 0x$at)))" work+0x0 twins; done
>   ./sample "$(nm twins | awk '$3 == "table" { print $1 }')" table+0x0 twins; ./sample 7f0000001234 '[unknown]' //anon
> } | fg-collapse --plain --inline
app;start;[anon] 1
app;start;table 1
app;start;work;in_a 1
app;start;work;in_b 1

# A module's path is a file name, whatever it looks like.
$ for name in 'my app' 'a;touch oops' '$(touch oops)' -e @app; do
>   cp app "./$name"
>   ./sample "$(cat address)" main+0x4 "$name"
>   ./sample "$(printf %x $((0x7f0000000000 + 0x$(cat address) - 4)))" main+0x0 "$name"
> done | fg-collapse --plain --inline; test ! -e oops
app;start;main 5
app;start;main;middle;inner 5

# Each module that cannot be read is named once.
$ mkfifo fifo
> for module in gone fifo app.c; do ./sample 10 f "$module"; ./sample 20 g "$module"; done | fg-collapse --plain --inline
app;start;f 3
app;start;g 3
! fg-collapse: warning: gone: it is missing; its frames keep perf's names
! fg-collapse: warning: fifo: it is not a regular file; its frames keep perf's names
! fg-collapse: warning: app.c: it is not an ELF file; its frames keep perf's names

# No other program is needed.
$ tool=$(command -v fg-collapse); PATH=$PWD/empty "$tool" --plain --inline app.perf
app;start;main;middle;inner 1

# Inlined frames that the text has already are not doubled, and stay if the binary is gone.
$ for module in app gone; do
>   printf 'app 1 1.000000: 1 cycles:\n'
>   printf "\t$(cat address) %s+0x4 (%s)\n" inner inlined middle inlined main $module; echo
> done | fg-collapse -q --plain --inline --context
app;main:app.c:4;middle:app.c:3;inner:app.c:2 1
app;main;middle;inner 1

# The frames have their lines.
$ fg-collapse --plain --inline --lines app.perf
app;start;main (app.c:4);middle (app.c:3);inner (app.c:2) 1

# C++ names have their parameters, as addr2line prints them.
$ needs c++; cat >box.cc <<'END'
> struct Box { static inline __attribute__((always_inline)) void fill(int) { __asm__ volatile("call: nop"); } };
> __attribute__((noinline)) void pack(long) { Box::fill(1); }
> int main() { pack(2); }
> END
> c++ -g -o box box.cc; ./sample "$(nm box | awk '$3 == "call" { print $1 }')" pack box | fg-collapse --plain --inline --context
app;start;pack(long):box.cc:2;Box::fill(int):box.cc:1 1
