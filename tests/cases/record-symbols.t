# Programs as they are shipped: stripped, with their names kept elsewhere or packed.
$ needs fg-record cc objcopy strip readelf xz dwp perf python3
> cp "$DATA"/record/{lines.c,share} . && mkdir -p kept/deep only-debug other
> cc -O2 -g -pthread -Wl,--build-id lines.c -o 'kept/deep/any name' && cc -O1 -g -pthread -Wl,--build-id lines.c -o other/app
> strip -o app 'kept/deep/any name' && objcopy --only-keep-debug 'kept/deep/any name' only-debug/symbols
> readelf -n app | sed -n 's/.*Build ID: //p' >id
> fg-record --sampler perf -o probe.folded -- true 2>probe.err || { grep 'perf events' probe.err && exit 77; }

# `named` complains unless the stacks on its input have the program's functions and lines.
$ cat >named <<'END'
> #!/bin/sh
> cat >named.folded; ./share named.folded 'main .lines.c:27.;uneven .lines.c:1[34].' 25 90 && ./share named.folded '\[app\]' 0 0
> END
> chmod +x named

# The closing lines say which file has no names, and what would help.
$ fg-record -F 999 -o run.pb.gz -- ./app 2>&1 | grep names | sed -E "s/[0-9]+%/N%/; s,$PWD/,,; s/$(<id)/ID/"
fg-record: N% of the profile has no function names, in app; give --debug-dir an unstripped copy or a debug file with the build id ID
$ fg-record -F 999 -o out.folded -- sh -c 'head -c 3000000 /dev/urandom | gzip -9 >/dev/null' 2>&1 | grep -o 'in /[a-z/]*/gzip; .*' |
>     sed 's,.*/,,' || dpkg -s gzip-dbgsym >/dev/null
gzip; install the debug symbols of the package gzip, usually gzip-dbgsym, or set DEBUGINFOD_URLS

$ for folder in kept only-debug; do fg-record -q -F 999 --lines --debug-dir other --debug-dir $folder -o out.folded -- ./app; ./named <out.folded; done

# Named later, with another build at its path.
$ perf record -q -N -F 999 -e cpu-clock:u --call-graph dwarf -o perf.data ./app && mv app shipped && cp other/app app
> for folder in kept only-debug; do fg-collapse -q --lines --debug-dir $folder run.pb.gz | ./named; done
$ fg-collapse -q --debug-dir kept -o named.pb.gz run.pb.gz && fg-collapse -q --lines named.pb.gz | ./named
$ for tool in fg-svg fg-report; do $tool -q --debug-dir kept run.pb.gz | grep -c uneven | sed 's/^[1-9].*/some/'; done
some
some

# Only the build id matches.
$ fg-collapse --debug-dir other run.pb.gz 2>messages >out.folded; ./share out.folded 'uneven' 0 0; grep -c "no function names.*$(<id)" messages
1

# perf.data is unwound by a copy of the program. A debug file alone names what perf has found.
$ fg-collapse -q --lines --debug-dir kept perf.data | ./named
$ fg-collapse --debug-dir only-debug perf.data 2>&1 >out.folded | grep -o 'app: it.*'; ./share out.folded ';uneven' 25 90
app: it has changed since it was run; a debug file names its functions, but unwinding needs the file itself

$ fg-collapse --debug-dir gone run.pb.gz
! fg-collapse: --debug-dir: expected a folder that exists and can be read, found 'gone'; ...
[2]
$ echo 'a 1' | fg-collapse --plain --debug-dir kept
a 1
! fg-collapse: warning: --debug-dir has no effect here: it serves perf.data, pprof with build ids, and the text of perf script under --inline

$ if grep -Eqs 'undef HAVE_(LZMA|ZSTD|DEBUGINFOD)' "$FG_BIN/config.h"; then echo 'this build lacks an optional library'; exit 77; fi

# MiniDebugInfo, whole and damaged.
$ strip --strip-debug -o mini only-debug/symbols && xz mini && head -c 200 mini.xz >cut.xz
> for packed in mini cut; do objcopy --add-section .gnu_debugdata=$packed.xz shipped $packed; done
> fg-record -q -F 999 -o out.folded -- ./mini && ./share out.folded 'main;uneven' 25 90
> fg-record -o out.folded -- ./cut 2>&1 | grep -o 'cut: cannot.*'
cut: cannot read its MiniDebugInfo: it is damaged, or over 256 MiB

# zstd, in the program and in a debug file.
$ mkdir zstd; objcopy --compress-debug-sections=zstd 'kept/deep/any name' packed 2>/dev/null || { echo 'objcopy has no zstd'; exit 77; }
> objcopy --compress-debug-sections=zstd only-debug/symbols zstd/symbols && readelf -tW packed | grep -c ZSTD >/dev/null
> fg-record -q -F 999 --lines -o out.folded -- ./packed && ./named <out.folded
> fg-collapse -q --lines --debug-dir zstd run.pb.gz | ./named

$ cc -O2 -g -gdwarf-4 -gsplit-dwarf -pthread -c lines.c && cc -pthread lines.o -o split && dwp -e split && rm lines.dwo
> fg-record -o out.folded -- ./split 2>&1 | grep -o 'split: .*'; rm split.dwp; fg-record -o out.folded -- ./split 2>&1 | grep -o 'split: .*'
split: libdw cannot read its .dwp file, so keep the .dwo files or build without -gsplit-dwarf; inlined functions are not shown, and their lines count as their callers'
split: the .dwo files that hold its debug information are missing; inlined functions are not shown, and their lines count as their callers'

# `with-server MANNER COMMAND...` runs a command with a debuginfod server of its own, and an empty cache.
$ mkdir -p "served/buildid/$(<id)" && cp only-debug/symbols "served/buildid/$(<id)/debuginfo" && cp shipped "served/buildid/$(<id)/executable"
> cat >with-server <<'END'
> #!/bin/bash
> rm -rf requests downloads
> exec 3< <(exec python3 "$DATA/debuginfod.py" served 2>/dev/null)
> trap 'kill $!' EXIT
> read -r address <&3
> no_proxy=127.0.0.1 DEBUGINFOD_CACHE_PATH=$PWD/downloads DEBUGINFOD_URLS=$address$1 "${@:2}"
> END
> chmod +x with-server

$ ./with-server '' fg-collapse -q --lines run.pb.gz | ./named
$ ./with-server '' fg-collapse -q --lines perf.data | ./named

# A recording goes on while it waits, and loses nothing.
$ cp shipped app; for sampler in perf ptrace; do
>     ./with-server /slow "$DATA"/record/conserved --sampler $sampler -F 999 --lines -o out.folded -- ./app && ./named <out.folded
>     grep -o 'app: downloaded.*\|lost.*' messages
> done
app: downloaded debug information
app: downloaded debug information

# A program that has its own debug information is not asked for.
$ ./with-server '' fg-record -q -o out.folded -- 'kept/deep/any name'; ! grep -s "$(<id)" requests

# The time limits.
$ DEBUGINFOD_TIMEOUT=1 ./with-server /mute fg-collapse run.pb.gz 2>&1 >out.folded | grep -o 'cannot download.*than DEBUGINFOD_TIMEOUT'
> DEBUGINFOD_MAXTIME=1 ./with-server /drip fg-collapse run.pb.gz 2>&1 >out.folded | grep -c 'cannot download.*MAXTIME; debuginfod is not asked again'
> ./share out.folded '\[app\]' 90 100
cannot download debug information: it took longer than DEBUGINFOD_TIMEOUT
1

$ cp other/app "served/buildid/$(<id)/debuginfo"; ./with-server '' fg-collapse run.pb.gz 2>&1 >out.folded | grep -o 'app: debuginfod.*'
> ./share out.folded uneven 0 0
app: debuginfod sent a file that is not of this build; it is not used
