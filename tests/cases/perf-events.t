# `capture` makes a sample of each event given, in a function named by its position, with $period or else 5.
$ cat > capture <<'END'
> #!/usr/bin/env bash
> for event; do printf 'app 7 1.0: %s %s:\n\ta1 f%d (/app)\n\tb2 main (/app)\n\n' "${period-5}" "$event" $((++n)); done
> END
> cat > units <<'END'
> #!/usr/bin/env bash
> set -o pipefail
> for event; do unit=$(./capture "$event" | fg-collapse | sed -n 's/^# unit=\([^ ]*\).*/\1/p') || exit; echo "${unit:-none}"; done | xargs
> END
> chmod +x capture units

# The unit is the event, whatever PMU, terms and modifiers surround it.
$ ./units cycles:P armv8_pmuv3_0/cycles/P armv9_cortex_x2/cycles/ apple_icestorm_pmu/cycles/u cpu/cycles,period=9/k \
>   cpu/period=9,cycles/ cpu_core/cycles:ppp/ cpu_atom/cycles/:u cycles/period=9/u cycles/no-inherit/ cycles:X
> ./units cpu/mem-loads,ldlat=30/P software/page-faults/ ibs_op// cpu/event=0x3c,inv/ armv8_pmuv3_0/event=0x11/ sched:sched_wakeup
cycles cycles cycles cycles cycles cycles cycles cycles cycles cycles cycles
mem-loads page-faults ibs_op events events events

# Clocks are time.
$ ./units software/cpu-clock/ software/task-clock/u software/cpu-clock,period=9/ cpu-clock:X cpu-clock:uZq task-clock:pppH \
>   cpu-clock/freq=99/ offcpu-time offcpu-time:u
ns ns ns ns ns ns ns ns ns

# So they are by number, the only way in which perf 6.1 takes them under their PMU. Number 2 is page faults.
$ ./units software/config=0/ software/period=9,config=0x1/u software/config=2/ software/config=10/ cpu/config=0/
ns ns events events events

# A period of 1 still counts its event. Tracepoints, single cycles and samples that have no period are plain counts.
$ period=1 ./units page-faults page-faults/period=1/u cpu-clock sched:sched_wakeup cycles; period= ./units cycles cpu-clock
page-faults page-faults ns none none
none none

# Every cluster's counter is one event.
$ ./capture armv8_cortex_a55/cycles/P armv8_cortex_a76/cycles/P armv9_cortex_x2/cycles/P | fg-collapse
> ./capture apple_icestorm_pmu/cycles/ apple_firestorm_pmu/cycles/ | fg-collapse --plain
| # unit=cycles version=1 0
app;main;f1 5
app;main;f2 5
app;main;f3 5
app;main;f1 5
app;main;f2 5

# Other events, other modifiers and a PMU that is no kind of core stay apart.
$ ./capture armv8_pmuv3_0/cycles/P armv8_pmuv3_0/instructions/P armv8_pmuv3_1/cycles/u arm_dsu_0/cycles/P armv8_pmuv3_1/cycles/P > mixed
> fg-collapse --plain mixed
app;main;f1 5
app;main;f5 5
! fg-collapse: warning: using the event armv8_pmuv3_0/cycles/P (1 sample), armv8_pmuv3_1/cycles/P (1 sample) and leaving out armv8_pmuv3_0/instructions/P ...

# The filter may leave off the PMU and the precision, but not a modifier that changes what is counted.
$ for event in cycles cycles:P cycles:u instructions armv8_pmuv3_1/cycles/P; do
>   fg-collapse -q --plain --event-filter $event mixed | grep -o 'f[0-9]' | xargs; done
> ./capture cpu_core/cycles/u cpu_core/cycles/ | fg-collapse --plain --event-filter cycles
> ./capture cycles:pp cycles | fg-collapse --plain --event-filter cycles
f1 f5
f1 f5
f3
f2
f5
app;main;f2 5
app;main;f2 5

# Two recordings of one thing are never added up, even if the filter fits both.
$ ./capture software/cpu-clock/ cpu-clock | fg-collapse --plain --event-filter cpu-clock
app;main;f1 5
! fg-collapse: warning: using the event software/cpu-clock/ (1 sample) and leaving out cpu-clock (1 sample); ...

# fg-diff compares one event across machines and spellings.
$ fg-diff <(./capture armv8_pmuv3_0/cycles/P) <(./capture cycles:P); fg-diff <(./capture software/cpu-clock/) <(./capture task-clock)
| # unit=cycles counts=2 version=1 0
app;main;f1 5 5
| # unit=ns counts=2 version=1 0
app;main;f1 5 5

# It does not compare page faults with time: directly, through folded text, without periods, or as a tracepoint.
$ ./capture cpu-clock > clock; period=1 ./capture page-faults > faults; fg-collapse -o faults.folded faults
> period= ./capture page-faults > bare; period= ./capture exceptions:page_fault_user > traced
> for other in faults faults.folded bare traced; do fg-diff $other clock; echo $?; done; fg-diff --weight samples clock faults
1
1
1
1
! fg-diff: faults counts page-faults and clock counts ns, which cannot be compared
! fg-diff: faults.folded counts page-faults and clock counts ns, which cannot be compared
! fg-diff: bare has samples of page-faults and clock counts ns, which cannot be compared
! fg-diff: traced has samples of events and clock counts ns, which cannot be compared
! fg-diff: clock has samples of ns and faults has samples of page-faults, which cannot be compared
[1]

# Samples of cycles and of a clock can be compared, though their periods cannot.
$ ./capture cycles > cycles; fg-diff --plain --weight samples cycles clock; fg-diff cycles clock
app;main;f1 1 1
! fg-diff: cycles counts cycles and clock counts ns, which cannot be compared
[1]
