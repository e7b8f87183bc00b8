# Each sample keeps its time, thread, source line and metric, in the capture and in what is saved of it.
$ cp "$DATA/service.perf" p; fg-svg -q -o p.svg p; fg-collapse -q -o p.pb.gz p
> cat >each <<'END'
> #!/bin/sh
> # Print the answer for the capture, and complain if a saved form gives another.
> "$@" -q p | tee first | tr '\t' '|'
> for saved in p.svg p.pb.gz "$DATA/version-2.svg"; do "$@" -q "$saved" | cmp -s - first || echo "$saved differs"; done
> END
> chmod +x each

$ ./each fg-collapse --plain
cron;main;parse 4000
main;main;parse 1000
worker-1;start;serve;parse 2000
worker-2;start;serve;schedule 3000

# Time counts from the first sample.
$ ./each fg-collapse --plain --time-range 0.4-1.3
worker-1;start;serve;parse 2000
worker-2;start;serve;schedule 3000

# A thread is chosen by name, by its id or by its process's.
$ for choice in 'er-[2-9]' 11 20; do ./each fg-collapse --plain --thread "$choice"; done
worker-2;start;serve;schedule 3000
worker-1;start;serve;parse 2000
cron;main;parse 4000

$ ./each fg-collapse --plain --thread 10 --time-range 0-0.6 --base parse --weight samples
parse 2

$ ./each fg-collapse --plain --weight page-faults
worker-1;start;grow 3

$ ./each fg-collapse --plain --lines --thread worker
worker-1;start;serve (serve.c:21);parse (parse.c:8) 2000
worker-2;start;serve (serve.c:22);schedule 3000

$ ./each fg-report --table threads --format tsv
thread|pid|tid|total|total_percent
cron|20|20|4000|40.00
worker-2|10|12|3000|30.00
worker-1|10|11|2000|20.00
main|10|10|1000|10.00

$ ./each fg-report --table lines --format tsv --top 3
function|file|line|self|total|self_percent|total_percent
parse|parse.c|7|5000|5000|50.00|50.00
schedule|||3000|3000|30.00|30.00
parse|parse.c|8|2000|2000|20.00|20.00

# A wait is cut to the range.
$ printf 'app 1 %s cpu-clock:\n\t0 %s ([unknown])\n\t1 main (app)\n\n' '5.0: 1000' work '5.1: 800000000' '[waiting]' >w
> fg-svg -o w.svg w; fg-collapse -o w.pb.gz w
> for input in w w.svg w.pb.gz; do for range in 0-0.3 0.4-0.5 0.85- 0.9-; do fg-collapse -q --plain --time-range $range $input; done | xargs; done | uniq
app;main;[waiting] 200000000 app;main;work 1000 app;main;[waiting] 100000000 app;main;[waiting] 50000000

# So is a slice, which has only the time in the range that no inner one has.
$ mark() { printf 'app-7 (7) [000] ...1 5.%s00000: tracing_mark_write: %s\n' "$@"; }
> { mark 0 'B|7|outer' 2 'B|7|inner' 6 'E|7' 8 'E|7' 8 'B|7|unended'; } >slices; fg-svg -q -o slices.svg slices
> echo '[{"ph":"X","name":"outer","ts":0,"dur":8e5,"pid":7,"tid":7},{"ph":"X","name":"inner","ts":2e5,"dur":4e5,"pid":7,"tid":7}]' >chrome
> for input in slices slices.svg chrome; do
>   for range in 0.3-0.4 0.1-0.7; do fg-collapse -q --plain --base outer --time-range $range $input; done | xargs
> done | uniq; fg-report -q --table spans --format tsv --time-range 0.3-0.4 slices | cut -f 2,4 | xargs
outer;inner 100000000 outer 200000000 outer;inner 400000000
name total_ns outer 800000000 inner 400000000

# A saved form's frames have their names already.
$ fg-collapse --plain --event-filter page-faults --thread cron p.svg
cron;main;parse 4000
! fg-collapse: warning: the flags for other formats do nothing to svg input; --weight picks an event, and --thread a thread

# A picture of a selection holds only the selection, and its times keep their origin.
$ fg-svg -q --thread worker p | fg-collapse -q --plain --time-range 1-
worker-2;start;serve;schedule 3000

# A picture can be drawn for another metric, and still has the first.
$ fg-svg -q --weight page-faults p.svg >faults.svg; fg-collapse -q --plain faults.svg
> fg-collapse -q --plain --weight cpu-clock --thread cron faults.svg
worker-1;start;grow 3
cron;main;parse 4000

# A flag that needs what the input lacks is an error.
$ echo 'a;b 1' >folded; for flag in --thread=a --label=k=v --lines --weight=cycles --time-range=0-1; do
>   fg-collapse "$flag" folded; echo $?; done | xargs
1 1 1 1 1
! fg-collapse: folded: --thread needs threads, and this input has none; where a stack starts with its thread's name, use --focus
! fg-collapse: folded: --label needs the label 'k', and this input has no labels
! fg-collapse: folded: --lines needs source lines, and there are none; ...
! fg-collapse: folded: this input cannot be weighed by 'cycles'; it counts samples
! fg-collapse: folded: --time-range needs time stamps, and this input has none

$ fg-collapse --weight cycles p
! fg-collapse: p: this input cannot be weighed by 'cycles'; it has samples, cpu-clock, page-faults
[1]

$ fg-collapse -q --thread nobody p; fg-collapse --thread 1 p.svg
! fg-collapse: warning: p.svg has no samples of such a thread; fg-report --table threads lists them

# No user's home is in a picture.
$ sed 's|/srv/app|/home/ann/app|; s|parse.c|/home/ann/src/parse.c|; s|serve.c|/root/serve.c|; s|main.c|file:///home/ann/m.c|' p | fg-svg -q >home.svg
> grep -c -e /home -e ann/ -e /root home.svg; fg-report -q --table lines --format tsv home.svg | cut -f2 | grep '~' | sort -u
0
file://~/m.c
~/serve.c
~/src/parse.c

# --source embeds the lines that have weight, with their neighbours, and the picture still reads back.
$ seq -f 'text %g <&>' 12 >parse.c; touch -d yesterday parse.c; fg-svg --weight cpu-clock --source p >source.svg
> sed -n 's/^<code n="\(.*\)">.*/\1/p' source.svg | xargs; grep -m1 '^<code' source.svg; fg-collapse -q --plain --thread cron source.svg
> fg-svg -q source.svg | grep -c 'text 7'
5 6 7 8 9 10
<code n="5">text 5 &lt;&amp;&gt;</code>
cron;main;parse 4000
0
! fg-svg: warning: cannot read 3 source files, such as ...; run this in the folder that has them
[1]

$ fg-svg --source folded >/dev/null; fg-svg --weight cpu-clock --static --source-url '{file}' p >/dev/null; fg-svg --source-url x p
! fg-svg: warning: --source does nothing: the profile has no source lines
! fg-svg: warning: --source-url does nothing: a static picture lists no lines
! fg-svg: --source-url: expected an address with {file} and perhaps {line}, found 'x'; see 'fg-svg --help'
[2]

# go tool pprof finds the lines and the labels.
$ needs go; printf 'line %s\n' 1 2 3 4 5 6 7 8 9 >parse.c; pprof() { go tool pprof -symbolize=none "$@" p.pb.gz 2>&1; }
> pprof -unit ns -list parse | awk '/line [78]/ { print $1, $3 }'; pprof -tags -unit ns | awk '/worker/ { print $1 + 0, $NF }'
5000ns 7:line
2000ns 8:line
3000 worker-2
2000 worker-1

# Names that are not UTF-8 are escaped for pprof, which needs it.
$ printf 'caf\xe9 1\n' >latin; fg-collapse -o latin.pb.gz latin; gzip -dc latin.pb.gz | grep -ao 'caf....'
> fg-collapse latin.pb.gz | cmp - latin
caf\xe9

# Captures that were joined in the wrong order have no right times.
$ { sed -n '/^cron/,$p' p; cat p; } >joined; fg-svg --weight cpu-clock joined >/dev/null; fg-collapse --weight cpu-clock joined >/dev/null
! fg-svg: warning: joined has samples up to 2.00 s older than its first, which count as at its start; give captures as separate files

# speedscope has a profile for each thread, with its samples in the order of time.
$ needs node
> printf 'worker-1 10/11 100.25: 9 cpu-clock:\n\t1 late (app)\n\n' | cat p - | fg-collapse -q --to speedscope >p.json
> node -e 'const file = JSON.parse(fs.readFileSync("p.json"))
>   for (const each of file.profiles) console.log(each.name, each.weights.join())'
main (10/10) 1000
worker-1 (10/11) 9,2000
worker-2 (10/12) 3000
cron (20/20) 4000
