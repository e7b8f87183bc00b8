# Recordings have their source lines and threads, and fg-record takes the flags that choose and name.
$ needs fg-record cc strip
> cp "$DATA"/record/{lines.c,share} . && cc -O2 -g -pthread lines.c -o app && cp app bare && strip bare
> fg-record -q -o out.folded -- true 2>why || ! grep 'cannot trace' why || exit 77

# The saved forms answer with the program gone.
$ for out in out.svg out.pb.gz; do cp app gone; fg-record -q -F 999 -o $out -- ./gone; rm gone
>   fg-collapse --lines --base '^main$' --prune '^uneven$' $out >lines
>   ./share lines '^main .lines.c:27.;uneven .lines.c:13.$' 60 90; ./share lines ';uneven .lines.c:14.$' 10 40
>   fg-collapse --plain --lines --thread helper --base '^help$' --prune '^help$' $out | grep -o 'help.*:20)'
> done
help (lines.c:20)
help (lines.c:20)

# pprof has the mapping's build id.
$ gzip -dc out.pb.gz | grep -qa "$(readelf -n app | sed -n 's/.*Build ID: //p' | grep . || echo none)"

# The closing lines name each function's hottest line.
$ script -qec 'fg-record -F 999 -- ./app' /dev/null | grep -o '[a-z]* (lines.c:[0-9]*)' | sort
help (lines.c:20)
uneven (lines.c:13)

$ fg-record -q -F 999 --thread helper --rename '^help$=aid' --base aid --prune aid -o out.folded -- ./app
> grep -v '^#' out.folded | cut -d' ' -f1
aid

# Text has only the chosen samples, and with --lines their lines.
$ fg-record -q -F 999 --focus '^uneven$' --lines -- ./app >out.txt; fg-collapse --lines out.txt >lines
> ./share lines ';uneven .lines.c:1[34].' 90 100; ./share lines help 0 0

# A mistake is refused before the program runs.
$ for flag in --weight=nothing --label=k=v; do fg-record "$flag" -o out.svg -- touch ran; done; fg-record --tid -- touch ran >out.txt; ls ran
! fg-record: the recording: this input cannot be weighed by 'nothing'; it has samples, cpu-clock
! fg-record: the recording: --label needs the label 'k', and this input has thread, pid, tid
! fg-record: --tid does not apply to the text of perf script; ...
! ls: ...
[2]

# Without debug data there are frames without lines, and one message.
$ fg-record -F 999 --lines -o out.folded -- ./bare 2>messages && ./share out.folded '\[bare\]' 90 100; grep -c 'source lines\|function names' messages
1
