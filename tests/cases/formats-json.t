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
