# How every filter ends when the world fails it. `each` runs a command for each, with the tool and its inputs in $tool.
$ cat > each <<'END'
> #!/usr/bin/env bash
> for tool in 'fg-collapse log' 'fg-collapse --to pprof log' 'fg-svg log' 'fg-diff log log' 'fg-report log' 'fg-plot log'; do
>   rm -rf out; mkdir out; echo old > out/file
>   eval "$1" 2> messages; status=$?
>   echo "$status" "$(ls -A out)" "$(cat out/file)" "$(sed 's/^fg-[a-z]*: //' messages)" | sed 's/ *$//'
> done | uniq
> END
> chmod +x each; cp "$DATA/formats/gst-log.txt" log

# A full disk, as standard output and as a file.
$ ./each '$tool -q > /dev/full'
1 file old cannot write standard output: No space left on device

$ ./each '(ulimit -f 0; $tool -q -o out/file) 2>&1 | cat >&2; (exit ${PIPESTATUS[0]})'
1 file old cannot write out/file: File too large

# A closed pipe ends a filter silently, as it does cat; if the signal is ignored, it is an error.
$ mkfifo pipe; exec 3<> pipe 4> pipe 3<&-
> ./each 'env --default-signal=PIPE $tool -q >&4'; ./each 'env --ignore-signal=PIPE $tool -q >&4'
141 file old
1 file old cannot write standard output: Broken pipe

# A file that cannot be opened, and one that cannot be read.
$ ./each '${tool% *} -q -o out/file log/below'; ./each '${tool% *} -q -o out/file - 0> /dev/null'
1 file old log/below: Not a directory
1 file old standard input: Bad file descriptor

# An aborted run. The input is more than a pipe holds, so the tool is reading when the signal comes.
$ ./each '${tool% *} -q -o out/file pipe & { yes "" | head -c 3000000; kill $!; } > pipe; wait $! 2> /dev/null'
143 file old

# Having nothing to draw is a failure too, and keeps the earlier picture.
$ for tool in fg-svg 'fg-diff -q /dev/null' fg-plot; do echo old > kept.svg; $tool -o kept.svg /dev/null; echo $? "$(cat kept.svg)"; done | uniq
1 old
! fg-svg: nothing to draw: /dev/null has no samples
! fg-diff: nothing to draw
! fg-plot: nothing to plot: /dev/null has no spans or counters; fg-svg draws stacks
