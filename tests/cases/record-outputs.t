# Every sample that fg-record counts is in its output. Samples in compiled code wait for their names until the end.

$ needs fg-record node java
> cp "$DATA"/record/{share,conserved,primes.js,Primes.java} . && javac Primes.java

$ fg-record --sampler perf -o probe.folded -- true 2>probe.err || { grep 'perf events' probe.err && exit 77; }

# Each output of each sampler, when no map ever names the code.
$ for sampler in perf ptrace; do
>     for output in out.txt out.folded out.svg out.pb.gz out.json out.folded.gz; do
>         ./conserved --sampler $sampler -F 249 --no-runtimes -o $output -- node primes.js || echo "$sampler $output"
>         grep -q 'in compiled code that no /tmp/perf-PID.map named' messages || cat messages
>     done
> done

# And when one does, from the start or only at exit.
$ for sampler in perf ptrace; do
>     ./conserved --sampler $sampler -F 249 --no-runtimes -o node.folded -- \
>         sh -c 'echo $$ >pid; exec node --perf-basic-prof primes.js' && ./share node.folded 'countPrimes' 30 100
>     rm "/tmp/perf-$(cat pid).map"
>     ./conserved --sampler $sampler -F 249 --no-runtimes -o java.folded -- sh -c 'echo $$ >pid; exec java -XX:+PreserveFramePointer \
>         -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit Primes' && ./share java.folded 'Primes[.:]+(countPrimes|isPrime)' 30 100
>     rm "/tmp/perf-$(cat pid).map"
> done

# A JVM with no map, and text that cannot wait for one.
$ for sampler in perf ptrace; do
>     for output in out.txt out.svg; do ./conserved --sampler $sampler -F 249 --no-runtimes -o $output -- java Primes || exit; done
> done

# With the runtimes' own frames.
$ for sampler in perf ptrace; do
>     for output in out.txt out.pb.gz; do
>         for program in 'node primes.js' 'java Primes'; do
>             ./conserved --sampler $sampler -F 249 -o $output -- $program || echo "$sampler $output $program"
>         done
>     done
> done
