# Inputs that have passed through a web page, a spreadsheet, another program's JSON or another system's editor.

# No-break spaces hide a banner's unit, so they are pointed out. The advice gives the clean file's result.
$ sed '1s/ /\xc2\xa0/g' "$DATA"/formats/bcc.txt >pasted.txt; fg-collapse pasted.txt >/dev/null
> sed 's/\xc2\xa0/ /g' pasted.txt | fg-collapse | tail -n 1
mill worker;main;rest;-;do_nanosleep;schedule 1500000
! fg-collapse: warning: pasted.txt:1: no-break spaces, as in text that was copied from a web page, do not count as blanks; replace them with sed 's/\xc2\xa0/ /g'

# So they are where they keep a format from being known.
$ sed 's/^  /\xc2\xa0 /' "$DATA"/formats/elfutils.txt | sed 's/ /\xc2\xa0/g' | fg-collapse
! fg-collapse: warning: standard input:1: no-break spaces, ...
! fg-collapse: standard input: not a profile in a known format ...
[1]

# In names and in thousands they are left alone.
$ n=$'\xc2\xa0'; echo "a${n}b${n}c 1" | fg-collapse | wc -c
> echo '[{"ph":"X","name":"a'"${n}b${n}"'c","ts":0,"dur":1}]' | fg-collapse | tail -n 1 | wc -c
> printf '%s\n' 'Level,Function Name,Exclusive Samples' "1,main,1${n}000${n}000" | fg-collapse
10
13
main 1000000

# Ids that were written as doubles are the same ids.
$ fg-collapse <<'END'
> [{"ph": "B", "name": "outer", "ts": 0, "pid": 1, "tid": 2},
>  {"ph": "X", "name": "inner", "ts": 1.0, "dur": 2.0, "pid": 1.0, "tid": 2.0},
>  {"ph": "E", "ts": 5, "pid": "1", "tid": 2.0}]
> END
| # unit=ns version=1 0
outer 3000
outer;inner 2000

# A null would shift the items after it, or take a frame out of its stack.
$ speedscope() { echo '{"shared":{"frames":[{"name":"a"}]},"profiles":[{"type":"sampled","unit":"none",'"$1}]}"; }
> v8() { echo '{"nodes":[{"id":1,"callFrame":{"functionName":"a"}}],'"$1}"; }
> { speedscope '"samples":[[0,null]],"weights":[1]' | fg-collapse --from speedscope
>   speedscope '"samples":[null,[0]],"weights":[1,2]' | fg-collapse --from speedscope
>   speedscope '"samples":[[0],[0]],"weights":[null,2]' | fg-collapse --from speedscope
>   v8 '"samples":[null,1],"timeDeltas":[1,2]' | fg-collapse --from cpuprofile
>   v8 '"samples":[1,1],"timeDeltas":[null,2]' | fg-collapse --from cpuprofile
>   true; } 2>&1 | cut -d ' ' -f 4-10
found null in place of a number
found null in place of an array
found null in place of a number
found null in place of a number
found null in place of a number

# Titles in another case, and spaces around fields.
$ printf '%s\n' 'FUNCTION STACK , cpu time:self, Module' 'main , 0.5, shop' ' "add<a, b>", 0.25, "cart.so"' | fg-collapse
> printf '%s\n' 'function stack,ALLOCATIONS:SELF' 'main,3' | fg-collapse
> printf '%s\n' 'LEVEL, FUNCTION NAME, EXCLUSIVE SAMPLES' '1, "main", "1,500"' '2, , 7' | fg-collapse
| # unit=ns version=1 0
shop!main 500000000
shop!main;cart.so!add<a, b> 250000000
| # unit=allocations version=1 0
main 3
main 1500
main;[unknown] 7

# A sum below the rows would count everything twice. VTune's own "Total" is their root.
$ printf '%s\n' 'Function Stack,Allocations:Self,Module' 'Total,0,' ' main,3,shop' 'Total,3,' | fg-collapse
| # unit=allocations version=1 0
Total;main(shop) 3
! fg-collapse: warning: standard input:4: expected a function, not a sum of the rows above; skipped this line

# Columns that were moved.
$ printf 'Module,Function Stack,CPU Time:Self\nshop,main,1\n' | fg-collapse
> printf 'Function Name,Level,Exclusive Samples\nmain,1,1\n' | fg-collapse
> printf 'Weight,Self Weight,,Symbol Name\n1 s,1 s,,main\n' | fg-collapse
! fg-collapse: standard input: this is a report of VTune, but not as CSV whose first column is Function Stack; ...
! fg-collapse: standard input: this is a table of Visual Studio whose first columns are not Level and Function Name; ...
! fg-collapse: standard input: this is a table of Instruments whose columns are not ...
[1]

# Files beside a profile whose lines end in carriage returns.
$ printf 'a->rgb(1,2,3)\rb->rgb(4,5,6)\r' >palette.map; printf 'a\tid=first\rb\tid=second\r' >attrs
> echo 'a;b 1' | fg-svg --cp --nameattr attrs | grep -o ' id="\(first\|second\)"' | sort -u; grep '^[ab]-' palette.map
> tr '\n' '\r' <"$DATA"/side-files/dot.dot >returns.dot
> fg-collapse -q --pipeline returns.dot "$DATA"/formats/gst-log.txt >one
> fg-collapse -q --pipeline "$DATA"/side-files/dot.dot "$DATA"/formats/gst-log.txt | cmp - one && head -n 1 one
|  id="first"
|  id="second"
a->rgb(1,2,3)
b->rgb(4,5,6)
| # unit=ns version=1 0
