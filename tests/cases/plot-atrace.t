# A batch that is queued, submitted and retired, beside an app's slice.
$ cat > in.atrace <<'END'
> # tracer: nop
>  render-11 ( 10) [000] .... 5.000100: tracing_mark_write: B|10|draw
>  render-11 ( 10) [000] .... 5.000200: adreno_cmdbatch_queued: ctx=3 ctx_prio=8 ts=77 queued=1 flags=IB_LIST
>  render-11 ( 10) [000] .... 5.000300: adreno_cmdbatch_submitted: ctx=3 ctx_prio=8 ts=77 inflight=1 flags=IB_LIST ticks=19200 rb_id=2
>  render-11 ( 10) [000] .... 5.000400: tracing_mark_write: E|10
>  kgsl-12 ( 12) [000] .... 5.000500: kgsl_pwrlevel: d_name=kgsl-3d0 pwrlevel=1 freq=400000000
>  kgsl-12 ( 12) [000] .... 5.002400: adreno_cmdbatch_retired: ctx=3 ctx_prio=8 ts=77 inflight=0 flags=none start=38400 retire=57600 rb_id=2
> END
> fg-plot -o out.atrace in.atrace

# Every line comes back, in its order.
$ grep -v '(5000000)' out.atrace | cmp - in.atrace

# The added slices all end, so they read back with no note; the batch lasts from queued to retired.
$ grep '(5000000)' out.atrace | fg-report --table spans --format tsv | awk -F '\t' '$2 == 77 { print $6 }'
2200000

# The frequency is added as a counter, and the app's slice is not repeated.
$ grep -o 'C|.*' out.atrace; grep -c '|draw' out.atrace
C|5000000|gpu-frequency kgsl_pwrlevel|400000000
1

# The Chrome trace has both.
$ fg-plot --to chrome in.atrace | grep -o -e '"name":"draw","ts":[^}]*' -e '"Hz":[0-9]*'
"name":"draw","ts":5000100.000,"dur":300.000
"Hz":400000000

# A range inside a batch keeps the whole batch.
$ fg-report --table batches --format tsv --time-range 0.001-0.0015 in.atrace | sed -n 2p | cut -f 1,2,4,7 | tr '\t' ' '
3 77 100.000 2200.000

# A batch that the hardware finished long before it was retired is late in the driver.
$ sed 's/5.002400/5.042400/' in.atrace | fg-report --table batches --format tsv | sed -n 2p | cut -f 9
driver

# A second submitted event is of another batch, whose queued event was lost.
$ sed '/submitted/{p;s/5.000300/5.000900/;}' in.atrace | fg-report -q --table batches --format tsv | sed 1d | cut -f 4 | sort | paste -sd '|'
| |100.000
