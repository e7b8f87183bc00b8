# fg-collapse --inline, on a program that is built here. `call` is an address within its innermost inlined function.

$ needs cc addr2line nm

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
> ./sample 7f0000001234 "main+0x$offset" app | fg-collapse --plain --inline
app;start;main;middle;inner 1

# Without an answer the frame keeps perf's name, and the answers after it stay in step.
$ { ./sample 7f0000001234 other+0x4 app; ./sample ffffffffffffffff last app; cat app.perf; } >mixed.perf
> fg-collapse --plain --inline --context mixed.perf
app;start;last 1
app;start;main:app.c:4;middle:app.c:3;inner:app.c:2 1
app;start;other 1

# A module's path is a file name, whatever it looks like.
$ for name in 'my app' 'a;touch oops' '$(touch oops)' -e @app; do
>   cp app "./$name"
>   ./sample "$(cat address)" main+0x4 "$name"
>   ./sample 7f0000001234 main+0x0 "$name"
> done | fg-collapse --plain --inline; test ! -e oops
app;start;main 5
app;start;main;middle;inner 5

# More modules than run at a time.
$ for i in {1..40}; do ln app "app$i"; ./sample "$(cat address)" main+0x4 "app$i"; done >many.perf
> ./sample "$(cat address)" again app1 | cat many.perf - | fg-collapse --plain --inline
app;start;main;middle;inner 41

# Each module that cannot be read is named once.
$ mkfifo fifo
> for module in gone fifo app.c; do ./sample 10 f "$module"; ./sample 20 g "$module"; done | fg-collapse --plain --inline
app;start;f 3
app;start;g 3
! fg-collapse: warning: --inline: gone: No such file or directory; its frames keep perf's names
! fg-collapse: warning: --inline: fifo: not a regular file; its frames keep perf's names
! fg-collapse: warning: --inline: app.c: addr2line cannot read it; its frames keep perf's names

# So is a missing addr2line.
$ tool=$(command -v fg-collapse); PATH=$PWD/empty "$tool" --plain --inline many.perf
app;start;main 40
! fg-collapse: warning: --inline: cannot run addr2line, from binutils: No such file or directory; frames keep perf's names

# An addr2line that stops listening after one answer costs only the later ones. Discriminators are dropped.
$ mkdir mock; cat >mock/addr2line <<'END'
> #!/bin/sh
> read -r first; read -r second
> printf '%s\n' "$first" found 'a.c:7 (discriminator 2)' "$second"
> END
> chmod +x mock/addr2line
> { ./sample 10 f app; ./sample 20 g app; } | PATH=$PWD/mock:$PATH fg-collapse --plain --inline --context
app;start;found:a.c:7 1
app;start;g 1
! fg-collapse: warning: --inline: app: addr2line cannot read it; its frames keep perf's names
