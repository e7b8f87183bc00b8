# A program's own lines between two frames are counted, and the stack stays whole.
$ for place in faulthandler:4 jstack:5 stap:1 wcp:9; do sample=$DATA/formats/${place%:*}.txt
>   fg-collapse --strict "$sample" > clean; sed "${place#*:}a order 12 done\nretrying it now" "$sample" | fg-collapse | cmp - clean
> done; sed '4a order 12 done' "$DATA"/formats/faulthandler.txt | fg-collapse -q
app.py:3:poll 1
app.py:9:<module>;app.py:7:load 1
! fg-collapse: warning: standard input:5: other text interrupts a stack; skipped 2 malformed lines, ...
! fg-collapse: warning: standard input:6: other text interrupts a stack; skipped 2 malformed lines, ...
! fg-collapse: warning: standard input:2: other text interrupts a stack; skipped 2 malformed lines, ...
! fg-collapse: warning: standard input:10: other text interrupts a stack; skipped 2 malformed lines, ...

# Under --strict they are an error.
$ sed '4a order 12 done' "$DATA"/formats/faulthandler.txt | fg-collapse --strict
! fg-collapse: standard input:5: other text interrupts a stack
[1]

# Between stacks they are the log in which those stand, and an ordinary traceback is part of it.
$ sed -e '2a order 12 done\n  Files: 3' -e '$a Traceback (most recent call last):\n  File "app.py", line 1, in f\nKeyError' \
>   "$DATA"/formats/faulthandler.txt | fg-collapse --strict
app.py:3:poll 1
app.py:9:<module>;app.py:7:load 1

# The line of source that wallClockProfiler prints below a frame is its own.
$ sed '9a\            4:|   paint();' "$DATA"/formats/wcp.txt | fg-collapse --strict
main   (at app.c:9);draw   (at app.c:4) 5

# eu-stack and procstack print nothing but stacks, so other text counts wherever it stands.
$ for format in elfutils aix; do sample=$DATA/formats/$format.txt
>   fg-collapse --strict "$sample" > clean; sed 'i Connection closed.' "$sample" | fg-collapse --from $format | cmp - clean
> done
! fg-collapse: warning: standard input:1: expected a process, a thread or a frame, found 'Connection closed.'; skipped 6 malformed lines, ...
! fg-collapse: warning: standard input:1: expected a process, a thread or a frame, found 'Connection closed.'; skipped 5 malformed lines, ...

# What eu-stack adds with -l and -s is not other text, nor are its messages.
$ sed -e '1a 0x0000000000400000-0x0000000000404000 app\n  /bin/app' -e '3a\    app.c:3:1' -e '$a eu-stack: tid 12: No DWARF information found' \
>   "$DATA"/formats/elfutils.txt | fg-collapse --strict
[unknown] 1
main;parse(char const*, int) 1

# A frame of gdb that cannot be read is counted: here a web page has put a no-break space into it.
$ sed '8s/ /\xc2\xa0/' "$DATA"/formats/gdb.txt | fg-collapse | tail -n 1
main 1
! fg-collapse: warning: standard input:8: expected a function and its arguments; skipped this line

# So is one of faulthandler, even if it is all of its stack.
$ sed '2s/File /File\xc2\xa0/' "$DATA"/formats/faulthandler.txt | fg-collapse
app.py:9:<module>;app.py:7:load 1
! fg-collapse: warning: standard input:2: expected a blank and a quoted name after 'File'; skipped this line

# A message is not the first frame of bpftrace's first stack. A name with blanks needs no indent if it has an offset.
$ printf '@[\nLost 3 events\n    f+1\n    main+2\n]: 4\n' | fg-collapse; printf '@[\nf(int, int)+1\nmain+2\n]: 4\n' | fg-collapse
main+2;f+1 4
main+2;f(int, int)+1 4
! fg-collapse: warning: standard input:2: expected an indented frame or a count, found 'Lost 3 events'; skipped this line
