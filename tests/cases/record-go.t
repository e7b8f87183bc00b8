# Go's frames, from its own table. The compiler is the one on PATH.
$ needs fg-record go cc; [ "$(uname -m)" = x86_64 ] || { echo "only on x86-64 are this runtime's frames read"; exit 77; }
> cp "$DATA"/record/share "$DATA"/runtimes/{scenes.go,cgo.go,burn.c} .
> export GOCACHE=$PWD/cache GOFLAGS=-buildvcs=false GOTOOLCHAIN=local GOPROXY=off CC=cc
> go build -o whole scenes.go && go build -ldflags='-s -w' -o stripped scenes.go &&
>     CGO_ENABLED=1 CGO_CFLAGS="-O1 -g -fno-inline" go build -o crossing cgo.go
> fg-record --sampler perf -o probe.folded -- true 2>probe.err || { grep 'perf events' probe.err && exit 77; }

$ for run in 'perf whole' 'perf stripped' 'ptrace stripped'; do
>     fg-record -q --sampler ${run% *} -F 999 -o out.pb.gz -- ./${run#* } && fg-collapse -q out.pb.gz >out.folded
>     ./share out.folded 'runtime.main;main.main;main.heavy;main.spin' 62 85 || echo "$run"
>     ./share out.folded 'main.spin;main.step' 1 100 || echo "$run"
>     ./share out.folded 'truncated' 0 3 || echo "$run"
> done

$ fg-collapse -q --plain --lines --base '^main.main' --prune '^main.heavy' --focus '^main.spin' --ignore light out.pb.gz | sed 's/ [0-9]*$//'
main.main (scenes.go:42);main.heavy (scenes.go:22)

# Through systemstack, and through cgo.
$ fg-record -q -F 999 --focus '^runtime.\(\*mheap\).alloc' -o out.folded -- ./stripped allocate
> ./share out.folded 'main.main;main.allocate;.*runtime.systemstack' 90 100
$ for sampler in perf ptrace; do
>     fg-record -q --sampler $sampler -F 499 -o out.folded -- ./crossing && ./share out.folded 'main.main;main.crossOver;.*;burn' 90 100
> done
