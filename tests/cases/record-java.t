# HotSpot's frames, with no flag for the JVM. It is the one on PATH.
$ needs fg-record java javac; [ "$(uname -m)" = x86_64 ] || { echo "only on x86-64 are this runtime's frames read"; exit 77; }
> cp "$DATA"/record/share "$DATA"/runtimes/Scenes.java . && javac Scenes.java
> fg-record --sampler perf -o probe.folded -- true 2>probe.err || { grep 'perf events' probe.err && exit 77; }

# Compiled, interpreted, and compiled by the quick compiler alone; on the native frames that start the thread.
$ for run in 'perf -Xmixed' 'ptrace -Xmixed' 'perf -Xint' 'perf -XX:TieredStopAtLevel=1'; do
>     fg-record -q --sampler ${run% *} -F 499 -o out.pb.gz -- java ${run#* } Scenes 1000
>     fg-collapse -q --focus '^Scenes\.(heavy|light)' out.pb.gz >out.folded
>     ./share out.folded 'JavaMain;.*;Scenes.main;Scenes.heavy;Scenes.spin' 65 85 || echo "$run"
>     ./share out.folded 'JavaMain;.*;Scenes.main;Scenes.light;Scenes.spin' 15 35 || echo "$run"
>     ./share out.folded 'Interpreter|unknown|truncated' 0 2 || echo "$run"
> done

$ fg-record -q -F 499 -o out.pb.gz -- java -Xint Scenes 300
> fg-collapse -q --plain --lines --base '^Scenes.main' --focus '^Scenes.step' --prune '^Scenes.step' --ignore light out.pb.gz |
>     sed 's/ [0-9]*$//' | grep 'java:9'
Scenes.main (Scenes.java:28);Scenes.heavy (Scenes.java:18);Scenes.spin (Scenes.java:14);Scenes.step (Scenes.java:9)

$ rm ready; java Scenes 60000 & trap 'kill $!' EXIT; until [ -e ready ]; do sleep 0.05; done
> for sampler in perf ptrace; do
>     fg-record -q --sampler $sampler -F 499 -p $! -d 0.5 -o attached.folded
>     ./share attached.folded ';Scenes.main;Scenes.(heavy|light)' 70 100
> done

$ fg-record -q --no-runtimes -o native.folded -- java Scenes 300 && ./share native.folded 'Scenes' 0 0
