# The tools under the names of FlameGraph's scripts. The statuses are those observed of FlameGraph at 41fee1f.
$ ln -s "$FG_BIN/fg-svg" flamegraph.pl; ln -s "$FG_BIN/fg-collapse" stackcollapse-perf.pl; cp "$FG_BIN/fg-diff" difffolded.pl
> printf 'a;b 3\na;c 4\n' >good; printf 'a;b 3\njunk\na;c x\n' >mostly-bad; echo hello world >junk; : >empty
> printf '# unit=ns 0\nwide 4000000000\nthin 1000000\n' >time; echo 'a 0' >zero; echo 'a 3 0' >gone; mkdir folder
> printf 'app 7/8 1.0: 500 cpu-clock:\n\t1 f (/app)\n\t2 main (/app)\n\n' >perf
> cat >status <<'END'
> #!/bin/sh
> name=$1; shift
> for words; do eval "./$name $words" >out 2>err; echo "$? $(grep -c '</svg>' out) $words"; done
> END
> chmod +x status

# The status, whether a picture was written, and the arguments.
$ ./status flamegraph.pl good --help -h --bogus --title '--width x good' '--bgcolors bad good' '--minwidth x good' \
>   '--factor 0 good' empty zero gone junk folder missing 'missing good' 'good junk' mostly-bad '--nameattr missing good' \
>   '--colors bad good' '--total x good' '--encoding x good' "--colors '' --bgcolors '' --nameattr '' --total '' good"
0 1 good
255 0 --help
255 0 -h
255 0 --bogus
255 0 --title
255 0 --width x good
255 0 --bgcolors bad good
255 0 --minwidth x good
255 0 --factor 0 good
2 1 empty
2 1 zero
2 1 gone
2 1 junk
2 1 folder
2 1 missing
0 1 missing good
0 1 good junk
0 1 mostly-bad
2 0 --nameattr missing good
0 1 --colors bad good
0 1 --total x good
0 1 --encoding x good
0 1 --colors '' --bgcolors '' --nameattr '' --total '' good

$ ./status stackcollapse-perf.pl perf --help -h --bogus -a --event-filter '--event-filter=x perf' empty missing folder junk
0 0 perf
255 0 --help
255 0 -h
255 0 --bogus
255 0 -a
255 0 --event-filter
0 0 --event-filter=x perf
0 0 empty
0 0 missing
0 0 folder
0 0 junk

$ ./status difffolded.pl 'good good' --help -h -x '' good 'good good good' 'missing good' 'good missing' 'empty good' \
>   '-n empty good' '-n zero good' '-n good empty' 'empty empty' 'junk good' 'mostly-bad good' | sed 's/ $//'
0 0 good good
2 0 --help
2 0 -h
2 0 -x
2 0
2 0 good
0 0 good good good
2 0 missing good
2 0 good missing
0 0 empty good
255 0 -n empty good
255 0 -n zero good
0 0 -n good empty
0 0 empty empty
0 0 junk good
0 0 mostly-bad good

# Help stays out of the output, where a caller expects a picture.
$ ./flamegraph.pl --help 2>err; sed -n 1p err
Usage: flamegraph.pl [OPTION]... [FILE]...

# What is passed over is reported, and the rest counts.
$ ./stackcollapse-perf.pl missing junk perf; ./difffolded.pl mostly-bad good; ./flamegraph.pl --colors pink good >out
app;main;f 500
a;b 3 3
a;c 0 4
! stackcollapse-perf.pl: missing: No such file or directory
! stackcollapse-perf.pl: junk:1: ...
! difffolded.pl: warning: mostly-bad:2: ...
! flamegraph.pl: warning: ignoring --colors: expected hot, ..., found 'pink'

$ ./status stackcollapse-perf.pl '--strict missing' '--strict junk' '--weight bytes perf' 'perf >/dev/full'
1 0 --strict missing
1 0 --strict junk
1 0 --weight bytes perf
1 0 perf >/dev/full

# No line states the unit.
$ fg-collapse perf; ./stackcollapse-perf.pl perf; ./difffolded.pl time time
| # unit=ns version=1 0
app;main;f 500
app;main;f 500
thin 1000000 1000000
wide 4000000000 4000000000

# Titles have raw counts, and a frame of 0.3 pixels is drawn, unless flags say otherwise.
$ titles() { "$@" time | sed -n 's|^<g><title>\([tw].*\)</title>.*|\1|p'; }
> titles fg-svg; titles ./flamegraph.pl; titles ./flamegraph.pl --minwidth 1 --countname ns
wide (4.00 s, 99.98%)
thin (1,000,000 samples, 0.02%)
wide (4,000,000,000 samples, 99.98%)
wide (4,000,000,000 ns, 99.98%)

# Every format is still read.
$ ./flamegraph.pl perf | grep -c '<title>main (500 samples'; gzip <time | ./stackcollapse-perf.pl
1
thin 1000000
wide 4000000000

# An empty title is the default one, and one letter is the start of the script's flag, not a reader's short option.
$ ./flamegraph.pl --title '' -s Second good | sed -n 's|^<text id="[a-z]*title".*>\(.*\)</text>|\1|p'; ./stackcollapse-perf.pl -t perf
Flame Graph
Second
app-7/8;main;f 500

# The installed launcher finds the tool beside it or else where it was installed, and works under perl.
$ mkdir 'my bin' elsewhere; ln -s "$FG_BIN/fg-diff" 'my bin'
> launcher() { sed -e 's|@TOOL@|fg-diff|g' -e "s|@BINDIR@|$2|" "$SRCDIR/src/tools/launcher.in" >"$1/difffolded.pl"; chmod +x "$1/difffolded.pl"; }
> launcher 'my bin' /nowhere; launcher elsewhere "$PWD/my bin"
> 'my bin/difffolded.pl' time time | wc -l; elsewhere/difffolded.pl -n empty good 2>err; echo $?
2
255

$ needs perl; cd 'my bin'; perl difffolded.pl - ../good <../good
a;b 3 3
a;c 4 4
