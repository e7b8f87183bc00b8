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
