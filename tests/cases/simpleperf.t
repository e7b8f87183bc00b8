# Android's simpleperf. The samples are a recording of data/simpleperf/chores.cpp, whose program is not here.

# perf.data names it by itself, and both forms of report-sample give the same.
$ cp "$DATA"/formats/{perf-data.simpleperf.data,simpleperf.txt,simpleperf-proto.trace} .
> for file in *; do fg-collapse --strict "$file"; done | sort | uniq -c | sed 's/^ *//'
3 # unit=ns version=1 0
3 chores;_start;__libc_start_main_impl;__libc_start_call_main;main;house::sweep 12000000

$ fg-collapse --plain --tid --weight samples simpleperf-proto.trace | sed 's/[0-9]\{2,\}/N/g; s/;.*;/;/'
chores-N/N;house::sweep 6

# A file that was written for this test carries names in both forms: of the kernel, a module, libraries, Java and a JIT.
$ fg-collapse --strict --plain --all "$DATA"/formats/perf-data.carried.data
app;[linker]start;app.Main.run;compiled_[j] 1000
app;[linker]start;app::draw;sys_ioctl_[k];gpu_submit_[k] 1000

# Cut files give what they hold.
$ head -c 3000 perf-data.simpleperf.data | fg-collapse --plain 2>&1 >/dev/null | grep -c 'cut off'
1

$ head -c 300 simpleperf-proto.trace | fg-collapse -q --plain --weight samples | awk '{ print $NF }'; head -c 300 simpleperf-proto.trace | fg-collapse --strict
3
! fg-collapse: standard input: byte ...: the file is cut off; using the samples before that, whose names came at its end
[1]

$ head -n -4 simpleperf.txt | fg-collapse --plain --weight samples | awk '{ print $NF }'
5
! fg-collapse: warning: standard input:...: the sample above is cut off: it lacks its last symbol...

# With --trace-offcpu each sample lasts until its thread's next, and a wait until the thread is switched in.
$ sample() { printf 'sample:\n  event_type: %s\n  time: %s\n  event_count: 1\n  thread_id: 7\n  thread_name: ui\n' "$1" "$2"
>   printf '  vaddr_in_file: 10\n  file: /lib/libc.so\n  symbol: %s\n  callchain:\n    vaddr_in_file: 20\n    file: [JIT app cache]\n    symbol: a.B.run\n' "$3"; }
> { printf 'meta_info:\n  trace_offcpu: true\n'; sample cpu-clock 100 'work(int)'; sample sched:sched_switch 130 '*libc.so[+10]'
>   printf 'context_switch:\n  switch_on: true\n  time: 900\n  thread_id: 7\n'; sample cpu-clock 905 'work(int)'; } | fg-collapse --jit
| # unit=ns version=1 0
ui;a.B.run_[j];[libc.so] 5
ui;a.B.run_[j];[libc.so];[waiting] 770
ui;a.B.run_[j];work 30

# Advice speaks of simpleperf.
$ grep -v '^    \|callchain' simpleperf.txt | fg-collapse >/dev/null
! fg-collapse: warning: 100% of the stacks are one frame deep at most; record with `simpleperf record -g`, and give report-sample --show-callchain
