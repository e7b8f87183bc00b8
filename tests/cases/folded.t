# Equal stacks merge, and lines sort by the bytes of the stack: '.' lies between the end and ';'.
$ printf 'a;x 1\na.b 2\na 3\na;x 4\na b 5\n' | fg-collapse
a 3
a b 5
a.b 2
a;x 5

# Fractions add exactly, and decimals past the ninth are rounded.
$ printf 'a 0.1\na 0.2\nb 3.\nc 1.0000000005\nd 18446744073709551000.5\n' | fg-collapse
a 0.3
b 3
c 1.000000001
d 18446744073709551000.5

# A decimal comma is read, unless it could mark thousands.
$ printf 'a 1,5\nb 0,125\nc 1,250\n' | fg-collapse
a 1.5
b 0.125
! fg-collapse: warning: standard input:3: the comma in '1,250' could mark decimals or thousands; ...

# Empty names stay at the start and in the middle; a bare count belongs to the root.
$ printf ';a 1\na;;b 2\na;; 3\n 4\n' | fg-collapse
|  4
;a 1
a 3
a;;b 2

# Comments, tabs and blanks before the count.
$ printf '# rate 99\n#\n#pragma 1\na\t2\na   3\n' | fg-collapse
| #pragma 1
a 5

# Malformed lines are counted in one warning that shows the first.
$ printf 'a 1\nb -2\nc 3\nd 1e3\ne 1\n' > bad.folded; fg-collapse bad.folded
a 1
c 3
e 1
! fg-collapse: warning: bad.folded:2: expected a count at the end of the line, found '-2'; skipped 2 malformed lines, ...

# --strict stops at the first.
$ fg-collapse --strict bad.folded
! fg-collapse: bad.folded:2: expected a count at the end of the line, found '-2'
[1]

# -q says nothing.
$ fg-collapse -q bad.folded | wc -l
3

# Lines have two counts if all do.
$ printf 'a;b 1 2\na;b 1 2\na;b 0.5 0\nc 0 7\n' | fg-collapse
a;b 2.5 4
c 0 7

# One line without makes the numbers part of the names.
$ printf 'worker 12 30\nworker 12 1\nmain 5\n' | fg-collapse
main 5
worker 12 31

# Each file is judged by itself, and a differential merges with no plain profile, of any format and in any order.
$ echo 'm;a 5 7' > pairs; echo 'main 5' > two; fg-collapse pairs pairs; fg-collapse pairs two; echo $?; fg-collapse two pairs; echo $?
> printf 'app 7 5.000001: 1 cycles:\n\t11 f (/app)\n\n' > perf; fg-collapse pairs perf; echo $?; fg-collapse perf pairs
m;a 10 14
1
1
1
! fg-collapse: two:1: stacks with two counts (before and after) cannot be merged with stacks with one
! fg-collapse: pairs: every line has two counts (before and after), and cannot be merged with stacks that have one; if the first number is part of a name, add the line '# counts=1 0'
! fg-collapse: perf:3: stacks with two counts ...
! fg-collapse: pairs: every line has two counts ...
[1]

# Joined into one input they cannot be told apart, but a name that also comes without its number gets a warning.
$ echo 'm;a 5' | cat pairs - | fg-collapse; echo 'm;a 5' | cat - pairs | fg-collapse > /dev/null
m;a 5
m;a 5 7
! fg-collapse: warning: standard input:1: this line seems to have two counts, but others have one, so the first is read as part of a name; keep a differential apart, or add the line '# counts=1 0'
! fg-collapse: warning: standard input:2: this line seems to have two counts, ...

# So does a row of different names with numbers; numbered threads do not, nor what says that it has one count.
$ seq 8 | sed 's/.*/m;f& 1 2/' > row; cat two row two | fg-collapse | wc -l
> seq 20 | sed 's/.*/m;worker & 2/' | cat two - | fg-collapse | wc -l; echo '# counts=1 0' | cat two row - | fg-collapse | wc -l
9
21
9
! fg-collapse: warning: standard input:2: this line seems to have two counts, ...

# Where the output would be misread, it says so.
$ echo 'worker 12 30' | cat - two | fg-collapse --focus worker | tee stated
| # counts=1 version=1 0
worker 12 30

# Then it merges with others.
$ fg-collapse stated two
main 5
worker 12 30

# The setting is obeyed wherever it stands.
$ tac stated | fg-collapse --plain --hide '^worker 12$'
|  30

# A line that contradicts it is an error.
$ printf '# counts=2 0\na 1 2\nb 3\n' | fg-collapse
! fg-collapse: standard input:3: this line has one count, but the input says counts=2
[1]

# Settings are kept, unknown keys are ignored, and difffolded.pl's second zero is accepted.
$ printf 'a 1 2\n# layout=icicle colour=red unit=ns estimated=1 0 0\n' | fg-collapse
| # unit=ns layout=icicle estimated=1 counts=2 version=1 0
a 1 2

# Different units do not merge.
$ printf '# unit=ns 0\na 1\n' > ns; printf '# unit=bytes 0\na 1\n' > bytes; fg-collapse ns bytes
! fg-collapse: bytes:1: counts in bytes cannot be merged with the counts in ns of ns
[1]

# An input without a unit takes that of the others.
$ fg-collapse two ns
| # unit=ns version=1 0
a 1
main 5
! fg-collapse: warning: two states no unit; its counts are taken as ns, like those of ns

# A later version is read as far as it is understood.
$ printf '# version=2 0\na 1\n' | fg-collapse
a 1
! fg-collapse: warning: standard input: folded text of version 2 is read as version 1; ...

# A count past the limit.
$ printf 'a 1\nb 18446744073709551616\n' | fg-collapse
! fg-collapse: standard input:2: a count or a sum is more than the limit of 2^64 - 1
[1]

# A sum past the limit.
$ printf 'a 18446744073709551615.5\nb 0.5\n' | fg-collapse
! fg-collapse: standard input:2: the counts add up to more than the limit of 2^64 - 1
[1]

# The deepest stack that is allowed.
$ deep() { seq "$1" | paste -sd ';' | sed 's/$/ 1/'; }; deep 100000 | fg-collapse | cmp - <(deep 100000); deep 100001 > deep

# One frame more.
$ fg-collapse deep
! fg-collapse: deep:1: the stack is deeper than the limit of 100000 frames
[1]

# A stack that starts like a comment survives the pipe.
$ printf 'm;# x;y 2\nm;# 1\n' | fg-collapse --hide '^m$' | fg-collapse
|  # 1
|  # x;y 2

# A stack with a prompt's shape is written like any other, and never dropped in silence. A blank before it keeps it.
$ printf 'm;z 1\nm;me@box:~$ head -n 20\n' | fg-collapse --hide '^m$' | tee like-prompt; fg-collapse like-prompt
> sed 's/^me/ &/' like-prompt | fg-collapse --strict
me@box:~$ head -n 20
z 1
z 1
|  me@box:~$ head -n 20
z 1
! fg-collapse: warning: like-prompt:1: passed over 'me@box:~$ head -n 20' as a shell's prompt, though it could be folded text
