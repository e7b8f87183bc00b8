# Every stack of either file, with both counts.
$ printf 'm;gone 1\nm;f;f 29\nm;at 0x7f10 70\n' > before; printf 'm;f;f 25\nm;new 5\nm;at 0xAB 20\n' > after
> fg-diff before - < after
m;at 0x7f10 70 0
m;at 0xAB 0 20
m;f;f 29 25
m;gone 1 0
m;new 0 5

# -n scales and rounds down, and -s merges addresses.
$ fg-diff -ns before after
m;at 0x... 35 20
m;f;f 14 25
m;gone 0 0
m;new 0 5

# Fractions are not rounded away.
$ fg-diff -n <(printf 'a 0.1\nb 0.3\n') <(echo 'a 1')
a 0.25 1
b 0.75 0

# The gate names what grew, counting recursion once, and still writes the result.
$ fg-diff -s --fail-above 5 -o gated before after; echo "status $?"; wc -l < gated
status 3
4
! fg-diff: +21.00 points (29.00% to 50.00%): f
! fg-diff: +10.00 points (0.00% to 10.00%): new

# Growth that equals the limit passes.
$ fg-diff -s --fail-above 21% -o gated before after

# Any two formats; the unit is kept.
$ printf 'app 1 1.0: 500 cpu-clock:\n\t1 f (/app)\n\n' > capture; sed 's/500/700/' capture | fg-svg > old.svg; fg-diff old.svg capture
| # unit=ns counts=2 version=1 0
app;f 700 500

# A picture reads back as the text.
$ fg-diff -o diff.svg --title T before after && fg-collapse diff.svg | cmp - <(fg-diff before after) && grep -c '>T<' diff.svg
1

# Different units are an error.
$ sed 's/cpu-clock/cycles/' capture | fg-diff capture -
! fg-diff: capture counts ns and standard input counts cycles, which cannot be compared
[1]

# A missing unit is a warning.
$ fg-diff --plain capture <(echo 'app;f 1')
app;f 500 1
! fg-diff: warning: ... states no unit; its counts are taken as ns, like those of capture

# But a gate does not guess.
$ fg-diff --fail-above 1 capture after
! fg-diff: capture counts ns, but after states no unit; if it is the same, add the line '# unit=ns 0' to what fg-collapse makes of it
[1]

# Nor does it pass for lack of samples.
$ fg-diff --fail-above 1 before /dev/null
! fg-diff: /dev/null has no samples, so there are no shares to compare
[1]

# A difference is no input.
$ fg-diff diff.svg after
! fg-diff: diff.svg already has two counts for each stack; compare two ordinary profiles
[1]

# One file is too few.
$ fg-diff before
! fg-diff: expected two files, BEFORE and AFTER; see fg-diff --help
[2]

# A still picture has lost annotations and narrow frames; the first are no change, and the second get a warning.
$ printf 'm;read_[k] 5\nm 5\n' > marked; fg-svg --static marked > still.svg; fg-diff --fail-above 1 still.svg marked
m 5 5
m;read 5 5
! fg-diff: warning: still.svg holds only the frames that were wide enough to draw; ...

# The first run's tree takes the stacks of the second, also after --focus.
$ printf 'a;x 1\na;y 2\nb 4\n' >early; printf 'a;z 3\na;y 5\nb 6\n' >late; fg-diff --focus a early late
a;x 1 0
a;y 2 5
a;z 0 3
