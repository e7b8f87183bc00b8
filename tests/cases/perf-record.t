# perf.data as the installed perf writes it, beside what perf script makes of it.

$ needs cc perf
> cc -O2 -g -fomit-frame-pointer -pthread -o app "$DATA/record/workload.c"
> cc -O0 -fno-omit-frame-pointer -pthread -o app-fp "$DATA/record/workload.c"
> printf '#!/bin/sh\nexec perf record -q -N --no-bpf-event --user-callchains -e cpu-clock:u -F 499 "$@"\n' >record
> chmod +x record; ./record -g -o fp.data ./app-fp forks 200 2>refusal || { echo "perf cannot record here"; exit 77; }

# `own` keeps the program's own frames, since the C library's functions have several names to choose from.
$ cat >own <<'END'
> #!/bin/sh
> sed -n 's/;.*;main;\(.*;spin [0-9]*\)$/;\1/p'
> END
> cat >same <<'END'
> #!/bin/bash
> perf script -i - <"$1" 2>/dev/null >script.txt || perf script -i "$1" >script.txt
> diff <(fg-collapse -q script.txt | ./own) <(fg-collapse -q "$1" | ./own | tee ours) && cut -d' ' -f1 ours
> END
> chmod +x own same

# Frame pointers, and a process that forks.
$ ./same fp.data
app-fp;forks;heavy;spin
app-fp;forks;light;spin

# A chain that the kernel cut is marked, at its usual limit and at one that was asked for; a shorter one is not.
$ for flags in -g '--call-graph fp,40'; do
>     ./record $flags -o tall.data ./app-fp tall 300; fg-collapse -q tall.data >tall.folded
>     "$DATA/record/share" tall.folded '^app-fp;\[truncated\];(descend;)+heavy;spin' 55 90
>     "$DATA/record/share" tall.folded '^app-fp;descend|\[truncated\].*;light' 0 0
> done

# Snapshots, in a file and through a pipe.
$ ./record --call-graph dwarf -o dwarf.data ./app split 200; ./same dwarf.data
> ./record --call-graph dwarf -o - ./app split 200 >pipe.data; ./same pipe.data
app;split;heavy;spin
app;split;light;spin
app;split;heavy;spin
app;split;light;spin

$ ./record -z --call-graph dwarf -o zstd.data ./app split 200 2>refusal || { echo "this perf has no -z"; exit 77; }
> fg-collapse zstd.data 2>why >/dev/null || { grep libzstd why && exit 77; }; ./same zstd.data
app;split;heavy;spin
app;split;light;spin

# A program that was built again lends no names to the old one's addresses.
$ cc -O1 -Dspin=other -pthread -o new "$DATA/record/workload.c"; mv new app
> for file in dwarf pipe zstd; do fg-collapse $file.data 2>&1 | grep -o -e 'app: it has changed' -e ';other' -e ';spin'; done
app: it has changed
app: it has changed
app: it has changed
