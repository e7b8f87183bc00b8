# JavaScript's names, with no flag for node. It is the one on PATH.
$ needs fg-record node npm
> cp "$DATA"/record/share "$DATA"/runtimes/scenes.js . && echo '{ "scripts": { "work": "node scenes.js 600" } }' >package.json
> fg-record --sampler perf -o probe.folded -- true 2>probe.err || { grep 'perf events' probe.err && exit 77; }

# It says so in a line, the tiers have one name, and no file is left.
$ for sampler in perf ptrace; do
>     fg-record --sampler $sampler -F 499 --focus '^spin' -o out.folded -- node scenes.js 600 2>&1 >pid | grep NODE_OPTIONS
>     ./share out.folded 'JS:|LazyCompile|\*spin' 0 0; ./share out.folded ';anonymous:1 .scenes.js.;.*spin .scenes.js.' 90 100
>     ! ls "/tmp/perf-$(<pid).map" isolate-* 2>/dev/null
> done
fg-record: adding --perf-basic-prof --interpreted-frames-native-stack to NODE_OPTIONS, so that JavaScript has names; --no-runtimes does not
fg-record: adding --perf-basic-prof --interpreted-frames-native-stack to NODE_OPTIONS, so that JavaScript has names; --no-runtimes does not

$ npm_config_update_notifier=false npm_config_cache=$PWD/cache fg-record -q -F 499 -o out.folded -- npm run --silent work >pid
> ./share out.folded 'spin .scenes.js.' 20 100; ! ls "/tmp/perf-$(<pid).map" isolate-* 2>/dev/null

# The program does not see V8's log, and a pattern's name is whole.
$ fg-record -q -o out.folded -- node -e 'setTimeout(() => console.log(fs.readdirSync(".").filter((f) => /v8/.test(f))), 200)'
[]
$ fg-record -q -F 499 -o out.folded -- node -e 'while (process.cpuUsage().user < 4e5) /(\w+);(\d)x/.test("a".repeat(500))'
> ./share out.folded ';RegExp[^;]*[(].w[+][)][^;][(].d[)]x' 30 100

# Where V8 could not write its log, it would print it.
$ mkdir closed && cd closed && chmod a-w . && trap 'chmod u+w .' EXIT
> as_user=(); [ -w . ] && as_user=(setpriv --bounding-set -dac_override)
> "${as_user[@]}" fg-record -o ../out.folded -- node -p 42 2>../messages; grep -o 'JavaScript will have no names' ../messages
42
JavaScript will have no names

# A map that the user has asked for stays.
$ fg-record -q -o out.folded -- node --perf-basic-prof scenes.js 200 >pid && rm "/tmp/perf-$(<pid).map"

$ fg-record -q --no-runtimes -o out.folded -- node -p 'process.env.NODE_OPTIONS'
undefined

# A jitdump has lines.
$ fg-record -q -F 499 --no-runtimes --lines -o out.folded -- node --perf-prof scenes.js 600 >pid
> ./share out.folded 'spin[^;]*scenes.js:[234]' 50 100

# perf inject makes a file of each function.
$ needs perf
> perf record -q -k mono -g -F 499 -e cpu-clock:u -o raw.data node --perf-prof scenes.js 600 >pid &&
>     HOME=$PWD perf inject --jit -i raw.data -o injected.data && fg-collapse -q --jit injected.data >out.folded
> ./share out.folded 'spin[^;]*_\[j\]' 50 100

# One that runs already cannot be given flags.
$ node scenes.js 60000 >started & trap 'kill $!' EXIT; until [ -s started ]; do sleep 0.05; done
> fg-record -p $! -d 0.3 -o out.folded 2>&1 | grep -o 'is in JavaScript without names.*'
is in JavaScript without names, since node wrote no /tmp/perf-PID.map; start it with NODE_OPTIONS='--perf-basic-prof --interpreted-frames-native-stack'
