# Python's frames, with each sampler. $PYTHON is the interpreter; by default the system's.
$ needs fg-record cc "${PYTHON:-/usr/bin/python3}"
> printf '#!/bin/sh\nexec "%s" "$@"\n' "${PYTHON:-/usr/bin/python3}" >python && chmod +x python
> cp "$DATA"/record/share "$DATA"/runtimes/scenes.py . && cc -O1 -g -shared -fPIC "$DATA"/runtimes/burn.c -o burn.so
> fg-record --sampler perf -o probe.folded -- true 2>probe.err || { grep 'perf events' probe.err && exit 77; }

# `play SCENE [FLAG...]` leaves the stacks under that scene's function, for each sampler, without their files.
$ cat >play <<'END'
> #!/bin/bash
> set -e -o pipefail
> for sampler in perf ptrace; do
>     fg-record -q --sampler $sampler -F 499 "${@:2}" -o $sampler.pb.gz -- ./python scenes.py "$1"
>     fg-collapse -q --focus '^(spin|burn|left|right)\b' --rename ' \(scenes.py\)$=' $sampler.pb.gz >$sampler.folded
> done
> END
> chmod +x play

$ ./play split; for file in perf ptrace; do
>     ./share $file.folded ';<module>;split;heavy;spin' 68 82; ./share $file.folded ';<module>;split;light;spin' 18 32
>     ./share $file.folded '_PyEval_EvalFrame' 0 0
> done

# A caller has the line of its call.
$ fg-collapse -q --plain --lines --base '^split' --prune '^heavy' --focus '^heavy' perf.pb.gz | cut -d' ' -f1-3
split (scenes.py:26);heavy (scenes.py:18)

# Each thread counts by its own CPU time, and a child of fork is read too.
$ ./play threads; for file in perf ptrace; do ./share $file.folded 'run .threading.py.;heavy;spin' 66 84; done
$ ./play forked; for file in perf ptrace; do ./share $file.folded ';forked;heavy;spin' 66 84; done

# C stands on its Python caller, and Python on the C that calls back.
$ ./play native; for file in perf ptrace; do
>     ./share $file.folded ';<module>;native;(.*;)?burn' 40 60; ./share $file.folded ';native;(.*;)?called_back;spin' 40 60
> done

# The path changes every few microseconds, and no stack mixes the two.
$ ./play flicker; for file in perf ptrace; do
>     ./share $file.folded 'left;right_leaf|right;left_leaf|flicker;[a-z]*_leaf' 0 0
>     ./share $file.folded ';flicker;left;left_leaf' 30 65; ./share $file.folded ';flicker;right;right_leaf' 30 65
> done

$ ./play resumed; for file in perf ptrace; do
>     ./share $file.folded ';resumed;(.*;)?numbers;spin' 40 60; ./share $file.folded ';resumed;.*;task;spin' 40 60
> done

$ ./play deep; for file in perf ptrace; do
>     awk -F';' '!/^#/ { n = 0; for (i = 1; i <= NF; i++) n += $i == "deep"; print n }' $file.folded | sort -u
> done
401
401

# The text of perf script keeps the frames, and waits have them too.
$ fg-record -q -F 499 -- ./python scenes.py split | fg-collapse -q --focus '^spin' >text.folded
> ./share text.folded ';split .scenes.py.;heavy .scenes.py.;spin .scenes.py.' 68 82
$ fg-record -q --off-cpu -o waits.folded -- ./python scenes.py threads
> ./share waits.folded '<lambda> .scenes.py.;.*\[waiting\]' 15 50

$ ./python scenes.py forever & trap 'kill $!' EXIT; until [ -e ready ]; do sleep 0.05; done
> for sampler in perf ptrace; do
>     fg-record -q --sampler $sampler -F 499 -p $! -d 0.5 -o attached.folded
>     ./share attached.folded ';forever .scenes.py.;split .scenes.py.;(heavy|light)' 90 100
> done

$ fg-record -q --no-runtimes -o native.folded -- ./python scenes.py split && ./share native.folded 'scenes.py' 0 0
