# xctrace: references are followed, Rust's names are finished, and a row without a stack adds nothing.
$ fg-collapse "$DATA/formats/xctrace.xml"
| # unit=ns version=1 0
main;app::run::{{closure}} 500000
main;sum<int> 2000000

$ fg-collapse --weight samples "$DATA/formats/xctrace.xml"
main;app::run::{{closure}} 1
main;sum<int> 2

# callgrind: compressed names, two positions, and the cost of a call, which is not the caller's own.
$ fg-collapse "$DATA/formats/callgrind.out"
| # unit=instructions layout=icicle estimated=1 version=1 0
main 20
main;load 30
main;load;sqrt 100
main;sqrt 300

$ fg-collapse --weight Dr "$DATA/formats/callgrind.out"
| # unit=Dr layout=icicle estimated=1 version=1 0
main 2
main;load;sqrt 10
main;sqrt 30

$ fg-collapse --weight Dw "$DATA/formats/callgrind.out"
! fg-collapse: ...:4: --weight Dw: expected calls or one of this file's events: Ir Dr
[1]

# Xdebug: a return value is no entry, and calls that are open at exit() last to the closing line.
$ fg-collapse "$DATA/formats/xdebug.xt"
| # unit=ns version=1 0
{main} 300000
{main};Db->query 1000000
{main};quit 50000

$ fg-collapse -c "$DATA/formats/xdebug.xt"
| # unit=calls version=1 0
{main};Db->query 1

$ fg-collapse --weight calls "$DATA/formats/xdebug.xt"
| # unit=calls version=1 0
{main} 1
{main};Db->query 1
{main};quit 1

# perf-sched: a wait that is reported twice counts once.
$ stop() { printf '%s %s [000] %s: sched:sched_switch: prev_comm=%s prev_pid=%s prev_state=S\n\t10 %s+0x4 (/app)\n\t20 main (/app)\n\n' "$1" "$2" "$3" "$1" "$2" "$4"; }
> wake() { printf '%s %s [000] %s: sched:sched_stat_sleep: comm=%s pid=%s delay=%s [ns]\n\t30 %s (/app)\n\n' "$@"; }
> { stop 'ui loop' 7 1.000000 join; stop io 8 1.001000 read; wake irq 9 1.003000 io 8 2000000 done
> wake irq 9 1.003000 io 8 2000000 done; wake io 8 1.005000 'ui loop' 7 5000000 post; } >sched.txt
> fg-collapse --from perf-sched sched.txt
| # unit=ns version=1 0
io;main;read 2000000
ui loop;main;join 5000000

$ fg-collapse --from perf-sched --plain --record-wake-stack --record-tid sched.txt
io-8;main;read;done;irq-9 2000000
ui loop-7;main;join;post;io-8 5000000

$ fg-collapse --from perf-sched --plain --recurse sched.txt
io;main;read;done;irq 2000000
ui loop;main;join;post;io;-;main;read;done;irq 5000000

$ fg-collapse sched.txt 2>&1 >/dev/null | grep -c -e '--from perf-sched'
1

# A last cost without its newline counts, with a warning.
$ printf 'events: Ir\nfn=main\n1 5\n2 30' | fg-collapse --plain
main 35
! fg-collapse: warning: standard input: the last line has no newline, so its count may be cut short

# A function is shared among its callers by what their calls cost, and under --weight calls by their number.
$ printf 'events: Ir\nfn=often\ncfn=work\ncalls=9 1\n1 10\nfn=once\ncfn=work\ncalls=1 1\n1 90\nfn=work\n1 100\n' > costs
> fg-collapse --plain costs; fg-collapse --plain --weight calls costs
often;work 10
once;work 90
often;work 9
once;work 1

# An old dump with no function is no folded text.
$ printf '%s\n' 'version: 1' 'pid: 22' 'positions: line' 'events: Ir' 'summary: 0' >empty; fg-collapse --plain empty
! fg-collapse: warning: empty has no samples
