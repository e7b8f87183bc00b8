# Time is shared by calls. Self time is the flat profile's, with the functions that the graph omits.
$ cat > flat.txt <<'END'
> Flat profile:
>
> Each sample counts as 0.01 seconds.
>   %   cumulative   self              self     total
>  time   seconds   seconds    calls  ms/call  ms/call  name
>  80.00      0.40     0.40        4   100.00   100.00  work
>  20.00      0.50     0.10                             mcount
>   0.00      0.50     0.00        1     0.00   100.00  load
> END
> cat > graph.txt <<'END'
> index % time    self  children    called     name
>                                    9             work [1]
>                 0.10    0.00       1/4           load [2]
>                 0.30    0.00       3/4           main [7]
> [1]    100.0    0.40    0.00       4+9       work [1]
>                                    9             work [1]
> -----------------------------------------------
>                 0.00    0.10       1/1           main [7]
> [2]     25.0    0.00    0.10       1         load [2]
>                 0.10    0.00       1/4           work [1]
> -----------------------------------------------
> END
> cat flat.txt graph.txt > both.txt
> fg-collapse --plain both.txt | tee both.folded
main;load;work 100000000
main;work 300000000
mcount 100000000

# The unit and layout travel with the stacks.
$ fg-collapse both.txt | head -1 | grep -o -e unit=ns -e layout=icicle | sort
layout=icicle
unit=ns

# Either table alone.
$ fg-collapse --plain flat.txt; fg-collapse --plain graph.txt
mcount 100000000
work 400000000
main;load;work 100000000
main;work 300000000

# Decimal commas, CRLF, other headings and the other order change nothing.
$ sed 's/\./,/g; s/$/\r/; s/Flat profile/Profil plat/; s/Each sample/Chaque/' both.txt | fg-collapse --plain | cmp - both.folded
> cat graph.txt flat.txt | fg-collapse --plain | cmp - both.folded

# Reports add up, in several files or in one.
$ fg-collapse --plain both.txt both.txt > twice.folded; cat both.txt both.txt | fg-collapse --plain | cmp - twice.folded
> cat twice.folded
main;load;work 200000000
main;work 600000000
mcount 200000000

# Calls as the weight.
$ fg-collapse --plain --weight calls both.txt
main;load 1
main;load;work 1
main;work 3

# A profile without time is explained.
$ sed 's/0\.[1-9]0/0.00/g' both.txt | fg-collapse 2>&1 | grep -c 'no time accumulated.*--weight calls'
1

# A cycle as a whole is no function, its members are no arcs, and a marker is no part of a name.
$ fg-collapse --plain <<'END' | sed 's/.*;//' | sort
> [1]    100.0    0.30    0.00       1+5       <Zyklus 1 als Ganzes> [1]
>                 0.20    0.00       3             ping <Zyklus 1> [2]
>                 0.10    0.00       3             pong <Zyklus 1> [3]
> -----------------------------------------------
>                 0.30    0.00       1/1           main [4]
>                                    2             pong <Zyklus 1> [3]
> [2]     66.7    0.20    0.00       3         ping <Zyklus 1> [2]
> -----------------------------------------------
>                                    3             ping <1. ciklus> [2]
> [3]     33.3    0.10    0.00       3         pong <1. ciklus> [3]
> END
ping 200000000
pong 100000000

# Static functions of one name keep their own callers, and an index may outgrow its column.
$ fg-collapse --plain <<'END'
>  75.00      0.30     0.30        1   300.00   300.00  init
>  25.00      0.40     0.10        1   100.00   100.00  init
>                 0.10    0.00       1/1           a [3]
> [10000  25.0    0.10    0.00       1         init [10000]
> -----------------------------------------------
>                 0.30    0.00       1/1           b [4]
> [10001  75.0    0.30    0.00       1         init [10001]
> END
a;init 100000000
b;init 300000000

# Names are demangled with their arguments, equal ones merge, and brackets of their own stay.
$ fg-collapse --plain <<'END'
> Flat profile:
>  10.00      0.01     0.01                             _ZN3BoxD1Ev
>  10.00      0.02     0.01                             _ZN3BoxD2Ev
>  10.00      0.03     0.01 2897839619  0.00     0.00  _Z3addii
>  10.00      0.04     0.01                             operator< <int, 2>
>  10.00      0.05     0.01                             sum(int const (&) [4])
> END
Box::~Box() 20000000
add(int, int) 10000000
operator< <int, 2> 10000000
sum(int const (&) [4]) 10000000

# The lines of a function merge.
$ fg-collapse --plain <<'END'
>  75.00      0.30     0.30                             f(int) (a (1).cc:4 @ 11c0)
>  25.00      0.40     0.10        2    50.00    50.00  f(int) (a (1).cc:3 @ 11b9)
>                 0.10    0.00       2/2           main (a (1).cc:9 @ 1200) [5]
> [2]     25.0    0.10    0.00       2         f(int) (a (1).cc:3 @ 11b9) [2]
> END
main;f(int) 400000000

# The BSD layout loses its indexes and the symbols' prefix.
$ fg-collapse --plain <<'END'
>                 0.01    0.00       1/1           _main [2]
> [1]     50.0    0.01    0.00       1         __Z1fv [1]
> -----------------------------------------------
>  50.0       0.01     0.01        1    10.00    10.00  __Z1fv [1]
>  50.0       0.02     0.01                             _moncount (51)
> END
main;f() 10000000
moncount 10000000

# Thousands of cycles.
$ fg-collapse <<'END' | grep -o -e 'unit=[a-z]*' -e '^copy.*'
> Flat profile:
>   %      cycles     cycles    calls     /call      /call  name
>            (K)        (K)                (K)        (K)
> 100.00   12.34      12.34        2       6.17       6.17  copy
> END
unit=cycles
copy 12340

# A row that is cut off is reported.
$ { cat flat.txt; printf '  0.00      0.50     0.0'; } | fg-collapse --plain
mcount 100000000
work 400000000
! fg-collapse: warning: standard input:9: expected a row of gprof's tables...

# gmon.out needs its program.
$ printf 'gmon\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0' > empty.out; fg-collapse empty.out
! fg-collapse: empty.out: a gmon.out holds no names; name the program that wrote it before it, or with --exe
[1]

$ fg-collapse --exe flat.txt empty.out
! fg-collapse: --exe flat.txt: not an ELF program...
[1]

$ needs cc gprof strip
> cat > app.c <<'END'
> volatile unsigned long sum;
> void work(void) { for (int i = 0; i < 10000000; i++) sum += i; }
> void load(void) { work(); }
> int main(void) { load(); work(); work(); work(); }
> END
> cc -pg -fPIE -pie -o pie app.c && ./pie && mv gmon.out pie.out
> cc -pg -no-pie -o fixed app.c && ./fixed && mv gmon.out fixed.out

# Calls are exact, and files are summed.
$ fg-collapse --plain --weight calls --exe pie pie.out; fg-collapse --plain --weight calls --exe fixed fixed.out fixed.out
main;load 1
main;load;work 1
main;work 3
main;load 2
main;load;work 2
main;work 6

# The program may come first, as for gprof, but only before a gmon.out.
$ fg-collapse --plain --weight calls ./fixed fixed.out fixed.out | tail -n 1; echo 'a 1' >stacks; fg-collapse ./fixed stacks
main;work 6
! fg-collapse: ./fixed is a program, which goes only before a gmon.out; stacks is in the format 'folded', and needs none
[1]

# Times agree with gprof's, which has two decimals.
$ for app in pie fixed; do
>   { gprof $app $app.out | fg-collapse -q --plain | sed 's/ / -/'; fg-collapse -q --plain --exe $app $app.out; } |
>     awk '/work/ { gap += $2 } END { print (gap * gap <= 5100000 ^ 2 ? "agree" : gap) }'
> done
agree
agree

# The wrong program is refused.
$ fg-collapse --exe fixed pie.out
! fg-collapse: pie.out: it was not written by this build of fixed: the size of the code differs...
[1]

$ cc -o plain app.c; fg-collapse --exe plain pie.out
! fg-collapse: pie.out: it was not written by this build of plain: that was not built with -pg...
[1]

$ strip -o bare pie; fg-collapse --exe bare pie.out
! fg-collapse: --exe bare: it has no symbols...
[1]

# What precedes a cut is kept.
$ head -c -3 pie.out > cut.out; fg-collapse --weight calls --exe pie cut.out | grep -q work
! fg-collapse: warning: cut.out: it is cut off in the record at byte ...
