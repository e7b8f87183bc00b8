# The call tree, the lines and the threads, as people read them.
$ printf '%s\n' 'main;run;parse;lex 500' 'main;run;parse 100' 'main;run;draw 395' 'main;run;rare 5' >p; cp "$DATA/service.perf" .

# Single callers are joined, and what is under 1% is hidden.
$ fg-report --table tree p
Call tree (tree), in samples
self  total   total%  function
   0  1,000  100.00%  main → run
 100    600   60.00%  ├─ parse
 500    500   50.00%  │  → lex
 395    395   39.50%  └─ draw
Calls under 1% are left out; --format tsv has them all.

$ fg-report --table tree --format csv p | tr -d '\r'
depth,function,self,total,total_percent
1,"main",0,1000,100.00
2,"run",0,1000,100.00
3,"parse",100,600,60.00
4,"lex",500,500,50.00
3,"draw",395,395,39.50
3,"rare",5,5,0.50

$ printf '%s\n' 'main;a;malloc 3' 'main;b;malloc 6' 'main;b 1' | fg-report --table tree --reverse
Functions and their callers (tree), in samples
self  total  total%  function
   9      9  90.00%  malloc
   0      6  60.00%  ├─ b ← main
   0      3  30.00%  └─ a ← main
   1      1  10.00%  b ← main

# A chain that is longer than the line goes on below.
$ seq -f 'a_function_with_a_long_name_%g' 5 | paste -sd';' | sed 's/$/ 1/' | fg-report --table tree
Call tree (tree), in samples
self  total   total%  function
   1      1  100.00%  a_function_with_a_long_name_1 → a_function_with_a_long_name_2
                      → a_function_with_a_long_name_3 → a_function_with_a_long_name_4
                      → a_function_with_a_long_name_5

# New tables appear unasked only where they say something, and the first table stays the first.
$ for input in p service.perf; do fg-report -q $input | sed -n 's/^[A-Z].* (\([a-z]*\)).*/\1/p' | xargs; done
> fg-report -q --thread cron service.perf | sed -n 's/^[A-Z].* (\([a-z]*\)).*/\1/p' | xargs
> fg-report -q --format tsv service.perf | head -n 1 | cut -f 1-3 | tr '\t' '|'
flat graph
flat lines threads graph
flat lines graph
function|self|total

# A line that is in a stack twice counts once in its total.
$ printf 'app 1 1.0: 1 cycles:\n\t1 f (a)\n  f.c:2\n\t2 f (a)\n  f.c:3\n\t2 f (a)\n  f.c:3\n\n' |
> fg-report --table lines --format tsv | cut -f 1-5 | tr '\t' '|'
function|file|line|self|total
f|f.c|2|1|1
f|f.c|3|0|1

# --source puts the shares in the margin, shows no control characters, and doubts a newer file.
$ printf 'line %s\n' 1 2 3 4 5 6 $'7\e[2J' 8 9 10 11 12 >parse.c; touch -d yesterday service.perf
> fg-report --weight cpu-clock --table lines --source service.perf | sed -n '/^parse (/,$p'
parse (parse.c)
self%  total%  line  source
                  5  line 5
                  6  line 6
50.0%   50.0%     7  line 7\x1b[2J
20.0%   20.0%     8  line 8
                  9  line 9
                 10  line 10
! fg-report: warning: parse.c is newer than the profile, so its lines may have moved

$ rm parse.c; fg-report --weight cpu-clock --table lines --source service.perf | grep -c parse.c
2
! fg-report: warning: cannot read the source parse.c; run this in the folder that has it

$ fg-report --table flat --source p; fg-report --table flat --reverse p; fg-report --table lines p; fg-report --table threads p
! fg-report: --source goes only with --table lines
! fg-report: --reverse goes only with --table tree
! fg-report: warning: p has no source lines, so the lines table is empty
! fg-report: warning: p has no threads, so the threads table is empty

# Among many arcs, the first rows are those of the whole table, and the others are counted.
$ awk 'BEGIN { for (i = 1; i <= 200; i++) print "main;f" i % 20 ";g" i, 1 + i * 7 % 13 }' >many
> fg-report --table graph --format tsv --sort total:asc --top 9 many | tee first | wc -l
> fg-report --table graph --format tsv --sort total:asc many | sed 10q | cmp - first
> fg-report --table graph --top 3 many | tail -1
10
217 more rows; --top all shows all.

# Callers are followed for a function that is wide only before.
$ printf 'a;x 0 1000\nb;y 5 1\nc;y 5 1\n' | fg-report --reverse | grep -o '[xy├└].*'
x ← a
y
├─ b
└─ c
