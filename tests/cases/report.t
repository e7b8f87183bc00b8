# Recursion counts once, in functions and in arcs.
$ printf 'm;f;f;f;g 6\nm;f 3\nm;h 1\n' > in; fg-report --format csv in; fg-report --table graph --format csv in
function,self,total,self_percent,total_percent,calls,cumulative,self_per_call,total_per_call
"g",6,6,60.00,60.00,,6,,
"f",3,9,30.00,90.00,,9,,
"h",1,1,10.00,10.00,,10,,
"m",0,10,0.00,100.00,,10,,
caller,callee,total,calls,total_percent
"m","f",9,,90.00
"f","f",6,,60.00
"f","g",6,,60.00
"m","h",1,,10.00

# Text has every table with rows, and no empty column.
$ fg-report in
Functions (flat), in samples
self  total   self%   total%  cumulative  function
   6      6  60.00%   60.00%           6  g
   3      9  30.00%   90.00%           9  f
   1      1  10.00%   10.00%          10  h
   0     10   0.00%  100.00%          10  m
|
Callers and callees (graph), in samples
total  total%  caller  callee
    9  90.00%  m       f
    6  60.00%  f       f
    6  60.00%  f       g
    1  10.00%  m       h

# The running sum follows the order, and the rows left out are counted.
$ fg-report --table flat --sort total --top 2 in; fg-report --table flat --sort function:desc --top 1 in
Functions (flat), in samples
self  total   self%   total%  cumulative  function
   0     10   0.00%  100.00%           0  m
   3      9  30.00%   90.00%           3  f
2 more rows; --top all shows all.
Functions (flat), in samples
self  total  self%   total%  cumulative  function
   0     10  0.00%  100.00%           0  m
3 more rows; --top all shows all.

# Only text has a row limit.
$ seq -f 'f%g 1' 40 > many; fg-report many | tail -1; fg-report --top all many | wc -l; fg-report --format tsv many | wc -l
10 more rows; --top all shows all.
42
41

# Units are readable.
$ printf '# unit=ns version=1 0\na 1500000\n' | fg-report; printf '# unit=bytes version=1 0\na 1536\n' | fg-report
Functions (flat)
   self    total    self%   total%  cumulative  function
1.50 ms  1.50 ms  100.00%  100.00%     1.50 ms  a
Functions (flat), in bytes
   self    total    self%   total%  cumulative  function
1.5 KiB  1.5 KiB  100.00%  100.00%     1.5 KiB  a

# The extension chooses the format; JSON is exact, and valid for any bytes.
$ printf 'a"\x1b\xc0\x80\xed\xa0\x80 18446744073709551615\n' | fg-report -o out.json; cat out.json
{
  "version": 1,
  "unit": "samples",
  "flat": [
    {
      "function": "a\"\u001B�����",
      "self": 18446744073709551615,
      "total": 18446744073709551615,
      "self_percent": 100.00,
      "total_percent": 100.00,
      "calls": null,
      "cumulative": 18446744073709551615,
      "self_per_call": null,
      "total_per_call": null
    }
  ]
}

# Names stay text.
$ printf '=a,"b" 4\n-c 3\nd\te 2\nf\x1b[2J\xc2\x9b\xff 1\n' > odd; fg-report odd | cut -c42-; fg-report --format tsv odd | cut -f1,2 | tr '\t' '|'; fg-report --format csv --top 2 odd | tail -2
|
function
=a,"b"
-c
d e
f\x1b[2J\x9b\xff
function|self
'=a,"b"|4
'-c|3
d e|2
f\x1b[2J\x9b\xff|1
"'=a,""b""",4,4,40.00,40.00,,4,,
"'-c",3,3,30.00,30.00,,7,,

# TSV guards every name that a spreadsheet would run, also behind blanks or quotes, but not Objective-C's methods.
$ printf '%s\n' '+a 9' '@b 8' '＝c 7' $'m;\t=d 6' '"=e" 5' '-[View draw:] 4' '+[View load] 3' 'f=-g 2' '"h" 1' > signs
> fg-report --format tsv --top 9 signs | cut -f1; fg-report --format csv signs | grep -o '^.*View load]"'
function
'+a
'@b
'＝c
' =d
'"=e"
-[View draw:]
+[View load]
f=-g
"h"
"'+[View load]"

# A differential is ordered by the size of the change.
$ fg-diff <(printf 'm;a 5\nm;b 9\n') <(printf 'm;a 7\nm;c 1\n') | fg-report --format csv | cut -d, -f1-3,10-
function,self,total,self_before,total_before,self_change,total_change
"b",0,0,9,9,-9,-9
"a",7,7,5,5,2,2
"c",1,1,0,0,1,1
"m",0,8,0,14,0,-6

# The pool of small paths is no function, but its callers keep their totals.
$ echo 'm;a;[other paths];b 2' | fg-report
Functions (flat), in samples
self  total    self%   total%  cumulative  function
   2      2  100.00%  100.00%           2  b
   0      2    0.00%  100.00%           2  a
   0      2    0.00%  100.00%           2  m
|
Callers and callees (graph), in samples
total   total%  caller  callee
    2  100.00%  m       a

# Calls come from the call graph, also for functions that took no time.
$ cat > gprof.txt <<END
>     Call graph
>
> index % time    self  children    called     name
>                                                  <spontaneous>
> [1]    100.0    0.00    0.06                 main [1]
>                 0.06    0.00       4/4           work [2]
>                 0.00    0.00       2/2           idle [3]
> -----------------------------------------------
>                 0.06    0.00       4/4           main [1]
> [2]    100.0    0.06    0.00       4         work [2]
> -----------------------------------------------
>                 0.00    0.00       2/2           main [1]
> [3]      0.0    0.00    0.00       2         idle [3]
>                 0.00    0.00       7/7           leaf [4]
> -----------------------------------------------
>                 0.00    0.00       7/7           idle [3]
> [4]      0.0    0.00    0.00       7         leaf [4]
> -----------------------------------------------
> END
> fg-report gprof.txt
Functions (flat)
   self    total    self%   total%  calls  cumulative  self/call  total/call  function
60.0 ms  60.0 ms  100.00%  100.00%      4     60.0 ms    15.0 ms     15.0 ms  work
      0  60.0 ms    0.00%  100.00%            60.0 ms                         main
      0        0    0.00%    0.00%      2     60.0 ms          0           0  idle
      0        0    0.00%    0.00%      7     60.0 ms          0           0  leaf
Totals are estimated from call counts.
|
Callers and callees (graph)
  total  calls   total%  caller  callee
60.0 ms      4  100.00%  main    work
      0      7    0.00%  idle    leaf
      0      2    0.00%  main    idle
Totals are estimated from call counts.

# The selection applies to those too.
$ for flag in --focus=work --focus=leaf --ignore=idle --hide=idle; do
>   for table in flat graph; do fg-report $flag --table $table --format csv gprof.txt | grep -o '^".*"' | xargs; done
> done
work main
main,work
idle leaf
idle,leaf main,idle
work main
main,work
work main leaf
main,work

# Spans; a scope's count is its calls.
$ printf 'avg | min | max | total | cnt | tag\n2.5 | 1 | 4 | 5 | 2 | a\n1k | 1k | 1k | 3k | 3 | b\n' > timer
> fg-report -q timer; fg-report -q --table spans --sort avg:asc --format csv timer
Functions (flat)
   self    total   self%  total%  calls  cumulative  self/call  total/call  function
3.00 ms  3.00 ms  99.83%  99.83%      3     3.00 ms    1.00 ms     1.00 ms  b
5.00 µs  5.00 µs   0.17%   0.17%      2     3.01 ms    2.50 µs     2.50 µs  a
|
Durations (spans)
count    total      min      max      avg  kind   name
    3  3.00 ms  1.00 ms  1.00 ms  1.00 ms  scope  b
    2  5.00 µs  1.00 µs  4.00 µs  2.50 µs  scope  a
kind,name,count,total_ns,min_ns,max_ns,avg_ns,p50_ns,p95_ns,p99_ns
"scope","a",2,5000,1000,4000,2500,,,
"scope","b",3,3000000,1000000,1000000,1000000,,,

# A table that the input lacks is its header.
$ fg-report --table spans --format csv in; fg-report --table spans --format json in | tr -d ' \n'; echo
kind,name,count,total_ns,min_ns,max_ns,avg_ns,p50_ns,p95_ns,p99_ns
{"version":1,"unit":"samples","spans":[]}
! fg-report: warning: in has no timed spans, so the spans table is empty
! fg-report: warning: in has no timed spans, so the spans table is empty

# Bad usage.
$ fg-report --table nope in; echo $?; fg-report --table graph --sort self in; echo $?; fg-report --top x in; echo $?
2
2
2
! fg-report: --table: expected one of flat, lines, ...
! fg-report: --sort: there is no column 'self'; graph has caller, callee, total, calls, total_percent, total_before, total_change
! fg-report: --top: expected a number of rows, or 'all', found 'x'; see 'fg-report --help'

$ needs script

# A terminal gets names shortened by display width, and fewer columns.
$ echo 'main;日本語のとても長い関数の名前です_end 1' > wide
> NO_COLOR=1 script -qec 'stty cols 36; env -u COLUMNS fg-report --table flat wide' /dev/null < /dev/null | tr -d '\r'
Functions (flat), in samples
self  total  function
   1      1  日本語のとても長…す_end
   0      1  main
No room for cumulative, total%,
self%.

# Colour is for terminals, unless NO_COLOR is set.
$ for value in '' 1; do TERM=xterm NO_COLOR=$value script -qec 'fg-report --table flat wide' /dev/null < /dev/null | head -1 | cat -v; done
^[[1mFunctions (flat), in samples^[[0m^M
Functions (flat), in samples^M
