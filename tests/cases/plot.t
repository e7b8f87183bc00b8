$ needs xmllint

# fg-plot's picture, as a reader without scripts sees it.
$ cat > helpers <<'END'
> draw() { fg-plot "$@" -o out.svg && xmllint --huge --noout out.svg; }
> texts() { xmllint --huge --xpath "//*[contains(@class, '$1')]/descendant-or-self::*[name() = 'text']/text()" out.svg; }
> record() { printf '0:00:0%s.000000000 1 0x1 TRACE GST_TRACER :0:: %s;\n' "$1" "$2"; }
> is_small() { test "$(wc -c < out.svg)" -lt 5000000; }
> END

# Each kind has its chart, and waiting is apart from work.
$ . ./helpers; for t in 1 2; do
>   record $t 'cpuusage, number=(uint)0, load=(double)80.000000'
>   record $t 'framerate, pad=(string)sink, fps=(uint)25'
>   record $t 'bitrate, pad=(string)sink, bitrate=(guint64)2000000'
>   record $t 'proctime, element=(string)encoder, time=(string)0:00:00.040000000'
>   record $t 'proctime, element=(string)queue0, time=(string)0:00:00.500000000'
> done > log; draw log; texts heading
Processing time
Processing time: waiting
Processing time: lanes
Frame rate
CPU usage
Frame rate and CPU usage
Bitrate

$ grep -o 'class="lane [^"]*"' out.svg; grep -o 'data-fg-plot-version="[^"]*"' out.svg
class="lane work c0"
class="lane waiting c1"
data-fg-plot-version="1"

# Ticks carry their unit.
$ . ./helpers; draw --track '^bitrate' log; texts value-axis
0 Mbit/s
0.5 Mbit/s
1 Mbit/s
1.5 Mbit/s
2 Mbit/s

# A static picture has neither the script nor its data.
$ . ./helpers; draw log; grep -q '<script' out.svg && draw --static log && ! grep -e '<script' -e data-points out.svg

# Totals without times are bars.
$ . ./helpers; draw "$DATA"/scope/version-1.scope; texts heading; texts series | grep -B1 '^walk'
Scopes: min, mean and max
min 500 ns, mean 1.167 µs, max 3 µs, count 6
walk

# Any bytes in a name leave the file well-formed.
$ . ./helpers; record 1 "$(printf 'framerate, pad=(string)<a>&]]>\001\377z, fps=(uint)1')" | draw --title '</text>"'
> texts entry; texts title
&lt;a&gt;&amp;]]&gt;��z
&lt;/text&gt;"

# One high and one low sample among a million both survive.
$ . ./helpers; awk 'BEGIN { for (i = 0; i < 1000000; i++)
>   printf "0:00:%02d.%09d 1 0x1 TRACE GST_TRACER :0:: framerate, pad=(string)p, fps=(uint)%d;\n",
>     i / 20000, i % 20000 * 50000, i == 654321 ? 977 : i == 123457 ? 3 : 25 + i % 7 }' | draw
> is_small && texts note; texts value-axis | tail -n 1; grep -oE ' [0-9]+,(977|3) ' out.svg | tr -d ' '
1000000 points reduced to each interval's min and max
1000 fps
6172850000,3
32716050000,977

# Of thousands of series, those with the highest peaks and totals stay, and the picture says so.
$ . ./helpers; awk 'BEGIN { for (i = 0; i < 3000; i++) for (t = 1; t <= (i < 48 ? 2000 : 1); t++)
>   printf "0:00:01.%09d 1 0x1 TRACE GST_TRACER :0:: proctime, element=(string)e%d, time=(string)0:00:00.%09d;\n",
>     t * 400000, i, i < 48 ? 1000 + t % 9 : 5 }' | draw
> is_small && texts note
96000 points reduced to each interval's min and max
2952 series with lower peaks left out; choose with --track
96000 spans reduced: neighbours are joined
2952 series with lower totals left out; choose with --track

# With nothing to draw, the picture says so too.
$ . ./helpers; echo 'a;b 1' | fg-plot 2> /dev/null > out.svg; texts summary | grep -o 'No spans.*plot'
No spans or counters to plot
