# `kind` names what a file holds, from its bytes alone. `try` gives a tool each name, and tells what came of it.
$ cat > kind <<'END'
> #!/usr/bin/env bash
> if gzip -t < "$1" 2> /dev/null; then gzip -dc < "$1" > inner; printf gz:; else cp "$1" inner; fi
> case $(head -c 300 inner | tr -d '\0') in
>   '<?xml'*) echo svg ;;
>   *speedscope.app*) echo speedscope ;;
>   *traceEvents*) echo chrome ;;
>   '{'*'"version": 1'*) echo json ;;
>   function,*) echo csv ;;
>   function$'\t'*) echo tsv ;;
>   '# tracer'*) echo atrace ;;
>   'a;b 1'*) echo folded ;;
>   $'\n'*samples*count*) echo pprof ;;
>   *'(flat)'*) echo text ;;
>   *) echo unknown ;;
> esac
> END
> cat > try <<'END'
> #!/usr/bin/env bash
> for name in $1; do
>   rm -f x.$name; "${@:2}" -o x.$name 2> /dev/null; status=$?
>   if [ $status = 0 ]; then echo "$name=$(./kind x.$name)"; elif [ $status != 2 ] || [ -e x.$name ]; then echo "$name=FAILED"; fi
> done | xargs
> END
> chmod +x kind try; echo 'a;b 1' > in
> printf '# tracer: nop\n app-1 (1) [000] .... 1.0: tracing_mark_write: B|1|f\n app-1 (1) [000] .... 1.5: tracing_mark_write: E|1\n' > trace

# Each extension gives its format, or status 2 and no file. Other names get the tool's usual format.
$ names='svg folded pb.gz pprof json speedscope csv tsv atrace png pdf html txt data'
> for tool in 'fg-collapse in' 'fg-svg in' 'fg-diff in in' 'fg-report in' 'fg-plot trace'; do ./try "$names" $tool; done
folded=folded pb.gz=gz:pprof pprof=gz:pprof json=speedscope speedscope=speedscope txt=folded data=folded
svg=svg txt=svg data=svg
svg=svg folded=folded txt=folded data=folded
json=json csv=csv tsv=tsv txt=text data=text
svg=svg json=chrome atrace=atrace txt=svg data=svg

# A further .gz compresses, once; case does not matter.
$ names='SVG.GZ folded.gz pprof.gz pb.gz.gz json.gz csv.gz tsv.gz atrace.gz PNG png.gz gz'
> for tool in 'fg-collapse in' 'fg-svg in' 'fg-diff in in' 'fg-report in' 'fg-plot trace'; do ./try "$names" $tool; done
folded.gz=gz:folded pprof.gz=gz:pprof json.gz=gz:speedscope gz=gz:folded
SVG.GZ=gz:svg gz=gz:svg
SVG.GZ=gz:svg folded.gz=gz:folded gz=gz:folded
json.gz=gz:json csv.gz=gz:csv tsv.gz=gz:tsv gz=gz:text
SVG.GZ=gz:svg json.gz=gz:chrome atrace.gz=gz:atrace gz=gz:svg

# A flag chooses under any other name, and cannot make an extension lie.
$ ./try 'folded json pb.gz txt gz' fg-collapse --to pprof in; ./try 'folded pb.gz json.gz' fg-collapse --to folded in
> ./try 'csv tsv json txt' fg-report --format csv in; ./try 'csv txt' fg-report --format text in
> ./try 'svg json atrace txt' fg-plot --to chrome trace
pb.gz=gz:pprof txt=gz:pprof gz=gz:pprof
folded=folded
csv=csv txt=csv
txt=text
json=chrome txt=chrome

# A refusal says what to do, comes before any input is read, and keeps the old file.
$ echo old > x.png; fg-svg -o x.png missing; fg-collapse -o x.pdf in; fg-diff -o x.html in in; cat x.png
> fg-collapse -o x.svg in; fg-report --format csv -o x.tsv in
old
! fg-svg: x.png: .png is not written; write FILE.svg and convert it with 'rsvg-convert -o FILE.png FILE.svg'
! fg-collapse: x.pdf: .pdf is not written; have fg-svg write FILE.svg and convert it with 'rsvg-convert -f pdf -o FILE.pdf FILE.svg'
! fg-diff: x.html: .html is not written; write FILE.svg and open it in a browser, or ...rsvg-convert...
! fg-collapse: x.svg: this tool writes .folded, .pb.gz or .json; for .svg, use fg-svg
! fg-report: x.tsv: the name says tsv, but the format asked for is csv
[2]

# Other compressions are not made.
$ fg-collapse -o x.folded.zst in && cat x.folded.zst
a;b 1
! fg-collapse: warning: x.folded.zst is not compressed as its name says; only .gz is

# Compression loses nothing of an output of many buffers, or of a name longer than one; an empty output is valid gzip too.
$ { seq 100000 | sed 's/$/;f 1/'; seq 100000 | tr -d '\n'; echo ' 1'; } > many; fg-collapse -o many.folded many
> fg-collapse -o many.folded.gz many && gzip -dc many.folded.gz | cmp - many.folded && wc -l < many.folded
> fg-collapse -q -o none.gz /dev/null && gzip -dc none.gz | wc -c
100001
0

# A compressed picture of nothing does not replace a file either.
$ echo old > kept.svg.gz; fg-svg -o kept.svg.gz /dev/null; cat kept.svg.gz
old
! fg-svg: nothing to draw: /dev/null has no samples

# fg-record refuses by the same rule, with its own status and before it runs the command.
$ needs fg-record
> for name in png pdf html csv tsv atrace csv.gz data zst; do fg-record -o r.$name -- touch ran 2> /dev/null; echo $?; done | uniq
> [ ! -e ran ]
125

# And it compresses, whether it writes at the end or as it samples.
$ record() { fg-record -q -F 999 -o "$1" -- awk 'BEGIN { for (i = 0; i < 3000000; i++) sum += i }'; }
> record r.folded.gz 2> why || { grep 'cannot trace' why && exit 77; }
> record r.perf.gz && gzip -dc r.folded.gz | sed -n 1p && gzip -dc r.perf.gz | fg-collapse -q --from perf | sed -n 1p
| # unit=ns version=1 0
| # unit=ns version=1 0
