# Both formats read back, with their unit, by name or by extension.
$ printf '# unit=ns version=1 0\na;"b" 5\na;c 7\n' > p; fg-collapse -o p.json p; fg-collapse -o p.pb.gz p
> for f in p.json p.pb.gz; do fg-collapse $f | cmp - p; done; fg-collapse --to speedscope p | cmp - p.json; gzip -t p.pb.gz

# Names that a filter removed are not in the file.
$ fg-collapse --to speedscope --hide b p | grep -o '"frames":[^]]*\]'
"frames":[{"name":"a"},{"name":"c"}]

# A differential has no place there.
$ echo 'a 1 2' | fg-collapse --to speedscope
! fg-collapse: a speedscope file cannot hold the two counts of a differential
[1]

# Every sample is detected as its format, which is its name.
$ for f in "$DATA"/formats/*; do name=${f##*/}; name=${name%%.*}
>   case $name in perf-sched) continue ;; gmon) fg-collapse "$f"; continue ;; esac
>   fg-collapse -q --from "$name" "$f" > named && [ -s named ] && fg-collapse -q "$f" | cmp -s - named || echo "$f"; done
! fg-collapse: ...: a gmon.out holds no names; name the program that wrote it before it, or with --exe

# Shards that GNU parallel collapses merge into the bytes of a single run.
$ needs parallel
> gzip -dc "$SAMPLES/bookshelf.perf.gz" | awk -v RS= '{ print $0 "\n" > "shard" NR % 4 ".perf" }'
> PARALLEL_HOME=$PWD parallel --will-cite fg-collapse ::: shard*.perf | fg-collapse | cmp - <(fg-collapse "$SAMPLES/bookshelf.perf.gz")

# Stacks of uneven depth, more than the writers follow at once, come back whole.
$ awk 'BEGIN { for (i = 1; i <= 50; i++) { for (d = i * 7 % 11; d; d--) printf "f%d;", d * i % 5; print "g" i, i } }' |
> sort >uneven; wc -l <uneven
> for to in pprof speedscope; do fg-collapse --to $to uneven | fg-collapse --plain | cmp - uneven; done
50
