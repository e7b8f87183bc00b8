# The JSON formats.

# Several profiles get their names as roots. Units and frames may come last.
$ fg-collapse "$DATA"/formats/speedscope.json
| # unit=ns version=1 0
io;main 4000
io;main;draw(int) 4000
ui;main 2000
ui;main;draw(int) 1500000

# A sample lasts until the next in time.
$ fg-collapse "$DATA"/formats/cpuprofile.json
| # unit=ns version=1 0
(anonymous) hot.js:1 40000
(anonymous) hot.js:1;burn 50000

# Events come in any order, times are exact, and clang's totals are left out.
$ fg-collapse "$DATA"/formats/chrome.json
| # unit=ns version=1 0
Compile 69501
Compile;Frontend;Parse 30500

# A bare array needs no end, and may have a last comma.
$ for end in '' , ',]' ']'; do echo '[{"ph":"X","name":"a","ts":-1,"dur":2}'"$end" | fg-collapse --plain; done
a 2000
a 2000
a 2000
a 2000

# Errors say where.
$ printf '[{"ph":"X",\n"ts":[]}]' >bad.json; fg-collapse bad.json
! fg-collapse: bad.json:2: 'ts' is an array, not a number (at byte 18)
[1]

$ { printf '[{"ph":"X","args":'; printf '%01000d' 0 | tr 0 '['; } >deep.json; fg-collapse deep.json
! fg-collapse: deep.json:1: JSON is nested deeper than the limit of 1000 (at byte 1017)
[1]

# What stands above a document is passed over, and lines are still counted from the top.
$ for name in chrome cpuprofile speedscope; do
>   { printf 'Welcome\n[sudo] password:\n{ motd }\n\xef\xbb\xbf'; cat "$DATA"/formats/$name.json; } >banner.json
>   fg-collapse banner.json | cmp - <(fg-collapse "$DATA"/formats/$name.json)
> done; { echo Title; cat bad.json; } | fg-collapse
! fg-collapse: warning: banner.json:1: expected the start of the document, found 'Welcome'; skipped 3 malformed lines, ...
! fg-collapse: warning: banner.json:1: expected the start of the document, found 'Welcome'; skipped 3 malformed lines, ...
! fg-collapse: warning: banner.json:1: expected the start of the document, found 'Welcome'; skipped 3 malformed lines, ...
! fg-collapse: standard input:3: 'ts' is an array, not a number (at byte 24)
[1]

$ printf 'main 1\n{"traceEvents":[ 2\n' | fg-collapse
main 1
{"traceEvents":[ 2

# Documents may follow each other; other text after them gets a warning.
$ one='[{"ph":"X","name":"a","ts":1,"dur":2},]'; printf '%s\n' "$one" '' "$one$one" '[me@host ~]$' Goodbye | fg-collapse --plain
a 6000
! fg-collapse: warning: standard input: there is more text after the end of the JSON, at line 5; it is ignored

# Events that partly overlap stand side by side, under the one that holds them, and each instant counts once.
$ cat > lib <<'END'
> events() { awk 'BEGIN { print "[" } { printf "{\"ph\":\"X\",\"name\":\"%s\",\"ts\":%s,\"dur\":%s},\n", $1, $2, $3 }'; }
> END
> . ./lib; printf '%s\n' 'all 0 100' 'a 10 20' 'x 12 10' 'b 20 20' 'y 22 5' 'c 30 20' | events | fg-collapse --plain
all 60000
all;a 2000
all;a;x 8000
all;b 5000
all;b;y 5000
all;c 20000
! fg-collapse: warning: standard input: events that overlap an earlier one of their thread without nesting in it: 2, such as 'b'; in stacks the earlier one ends where the later begins

# A child may end a rounded microsecond late, but that makes no chain.
$ . ./lib; printf '%s\n' 'a 0 10' 'b 5 6' | events | fg-collapse --plain
> for step in 1 10; do seq 0 $step 19999 | sed 's/.*/f & 50000/' | events | fg-collapse -q --plain | paste -sd,; done
a 5000
a;b 6000
f 10000000,f;f 59999000
f 69990000

# The E of an empty slice may precede its B, also among the ends of others.
$ cat >> lib <<'END'
> marks() { printf '%s\n' "$@" | awk 'BEGIN { print "[" } { printf "{\"ph\":\"%s\",\"name\":\"%s\",\"ts\":%s},\n", $1, $2, $3 }' |
>   fg-collapse --plain | paste -sd,; }
> END
> . ./lib; marks 'B a 0' 'E p 2' 'E q 2' 'B q 2' 'B p 2' 'B b 3' 'E b 4' 'E a 9'
> marks 'E p 0' 'B p 0' 'B a 1' 'B b 2' 'E p 4' 'E b 4' 'B p 4' 'E a 9'
> marks 'B a 0' 'B b 1' 'E a 4' 'E b 4' 'B a 4' 'E a 9'
a 8000,a;b 1000
a 6000,a;b 2000
a 6000,a;b 3000

# An E without a start closes nothing that has an E of its own. Otherwise names do not matter.
$ . ./lib; marks 'B a 0' 'E x 2' 'E a 9'; marks 'E a 0' 'B a 0' 'E a 9'; marks 'B a 0' 'E done 9'
> marks 'B a 0' 'B b 1' 'E a 8' 'E b 9'
a 9000
a 9000
a 9000
a 2000,a;b 7000
! fg-collapse: standard input: B events that last to the trace's end, or E events without a start: 1
! fg-collapse: standard input: B events that last to the trace's end, or E events without a start: 1
! fg-collapse: standard input: E events that name an outer event, but close the innermost: 1

# The thread's own time stands in for a missing duration.
$ echo '[{"ph":"X","name":"a","ts":1,"tdur":2},{"ph":"X","name":"b","ts":5,"dur":3,"tdur":1}]' | fg-collapse --plain
a 2000
b 3000

# One that was still running does not move the trace's end.
$ echo '[{"ph":"B","name":"a","ts":1},{"ph":"X","name":"b","ts":2,"dur":1},{"ph":"X","name":"c","ts":9,"tdur":0}]' | fg-collapse -q --plain
a 1000
a;b 1000

# clang's included files are asynchronous events; no others are slices.
$ pair() { printf '{"ph":"%s","cat":"%s","name":"Source","id":0,"ts":%s},' b $1 $2 e $1 $3; }
> echo "[$(pair Source 1 3; pair Source 3 4; pair Source 1 7; pair net 0 8)"'{"ph":"X","name":"Frontend","ts":1,"dur":9}]' |
> fg-collapse --plain
Frontend 3000
Frontend;Source 3000
Frontend;Source;Source 3000

# The older .cpuprofile counts lines from 1, and its endTime is too coarse to end a sample; one more time stamp does.
$ for edit in '' 's/7000140/&, 7000141/'; do sed "$edit" "$DATA"/formats/cpuprofile.head.json | fg-collapse --plain; done
(anonymous) web.js:4 30000
(anonymous) web.js:4;reply 30000
(anonymous) web.js:4 30000
(anonymous) web.js:4;reply 11000

# Profiles that follow each other add up, also when their metric is named.
$ cat "$DATA"/formats/cpuprofile.json{,} | fg-collapse --plain --weight time
(anonymous) hot.js:1 80000
(anonymous) hot.js:1;burn 100000

# A cut one gives its counts, from the samples or from the hits.
$ head -c -6 "$DATA"/formats/cpuprofile.json | fg-collapse; head -n 4 "$DATA"/formats/cpuprofile.head.json | fg-collapse
(anonymous) hot.js:1 2
(anonymous) hot.js:1;burn 1
(anonymous) web.js:4 1
(anonymous) web.js:4;reply 2
! fg-collapse: warning: standard input: the JSON is cut off (at byte ...
! fg-collapse: warning: standard input: the JSON is cut off (at byte ...

# speedscope's numbers may be in quotes.
$ sed -E 's/([,:[] *)([0-9][0-9.e+-]*)/\1"\2"/g' "$DATA"/formats/speedscope.json >quoted.json
> cmp -s quoted.json "$DATA"/formats/speedscope.json || fg-collapse quoted.json | cmp - <(fg-collapse "$DATA"/formats/speedscope.json)
> echo '{"profiles":[{"weights":["many"]}]}' | fg-collapse
! fg-collapse: standard input:1: 'many' is not a number from 0 to 2^64 - 1 (at byte 31)
[1]
