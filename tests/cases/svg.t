$ needs xmllint

# Helpers that draw, check the XML and list the frames: `titles`, `boxes` (x, y, width) and `fills`.
$ cat > lib <<'END'
> draw() { fg-svg "$@" -o out.svg && xmllint --huge --noout out.svg; }
> titles() { draw "$@" && sed -n 's|^<[ga].*<title>\(.*\)</title>.*|\1|p' out.svg; }
> boxes() { draw "$@" && sed -n 's|^<g><title>\([^ ]*\) .*<rect x="\([^"]*\)" y="\([^"]*\)" width="\([^"]*\)".*|\1 \2 \3 \4|p' out.svg; }
> fills() { draw "$@" && sed -n 's|^<g><title>\([^ ]*\) .* fill="\([^"]*\)".*|\1 \2|p' out.svg; }
> query() { printf '%s\n' "$(xmllint --xpath "string($1)" out.svg)"; }
> END
> printf 'main;parse;lex 30\nmain;parse 10\nmain;emit 60\n' > p
> printf 'm;gone 20 0\nm;up;x 10 40\nm;down;y 45 30\nm;same 30 30\n' > diff

# The form of a frame, which people's scripts read.
$ echo 'main 1234' | fg-svg --hash | grep '<title>main'
<g><title>main (1,234 samples, 100.00%)</title><rect x="10" y="37" width="1180" height="15" fill="#f7532e"/><text x="13" y="47.5">main</text></g>

# Siblings are in byte order, right of their parent's self time.
$ . ./lib; boxes p; query /*/@height; query /*/@data-fg-version; query '//*[@id="title"]'
all 10 85 1180
main 10 69 1180
emit 10 53 708
parse 718 53 472
lex 836 37 354
134
2
Flame Graph

# Equal paths are one frame, whatever sorts between their lines.
$ . ./lib; printf 'a 1\na.b 1\na;x 1\nB 1\n' | boxes
all 10 69 1180
B 10 53 295
a 305 53 590
x 600 37 295
a.b 895 53 295

# An icicle starts below the subtitle.
$ . ./lib; echo 'a 1' | boxes --inverted --subtitle S --width 120 --height 20 --fontsize 10; query '//*[@id="title"]'
all 10 50 100
a 10 70 100
Icicle Graph

# The input may prefer an icicle, and say that its paths are estimated.
$ . ./lib; printf '# layout=icicle estimated=1 0\na 1\n' > est; boxes est; query '//*[@id="subtitle"]'; boxes --upright --subtitle '' est
all 10 60 1180
a 10 76 1180
Call paths are estimated from a call graph
all 10 53 1180
a 10 37 1180

# --reverse merges from the leaves.
$ . ./lib; printf 'a;x 1\nb;x 3\n' | boxes --reverse
all 10 69 1180
x 10 53 1180
a 10 37 295
b 305 37 885

# A flame chart keeps the order and merges only neighbours.
$ . ./lib; printf 'm;b 1\nm;a 1\nm 1\nm;b 1\n' | boxes --flame; query '//*[@id="title"]'
all 10 69 1180
m 10 53 1180
b 10 37 295
a 305 37 295
b 895 37 295
Flame Chart

# It can be reversed too.
$ . ./lib; printf 'b;x 1\na;x 1\n' | boxes --flamechart --reverse
all 10 69 1180
x 10 53 1180
b 10 37 590
a 600 37 590

# --minwidth drops what is strictly narrower, which leaves a gap and shortens the image.
$ . ./lib; printf 'a;deep 24\nb 25\nc 51\n' > n; boxes --minwidth 25% n; boxes --minwidth 295.1 n
all 10 53 1180
b 293.2 37 295
c 588.2 37 601.8
all 10 53 1180
c 588.2 37 601.8

# --total widens the root; --factor changes only the counts.
$ . ./lib; echo 'a 25' | titles --total 100 --factor 0.5; echo 'a 25' | boxes --total 100 | tail -1
all (50 samples, 100%)
a (12.5 samples, 25.00%)
a 10 37 295

# A total below the sum is ignored.
$ . ./lib; echo 'a 25' | titles --total 5
all (25 samples, 100%)
a (25 samples, 100.00%)
! fg-svg: warning: ignoring --total, which is less than the sum of the counts, 25

# Counts are exact, and a product that is too large is approximate.
$ . ./lib; echo 'a 18446744073709551615' > big; titles big | tail -1; titles --factor 10 big | tail -1
a (18,446,744,073,709,551,615 samples, 100.00%)
a (1.84467e+20 samples, 100.00%)

# Fractions are rounded for reading, but never to nothing.
$ . ./lib; printf 'a 1.999\nb 0.00012345\nc 1000.256\n' | titles --minwidth 0
all (1,002.26 samples, 100%)
a (2 samples, 0.20%)
b (0.000123 samples, 0.00%)
c (1,000.26 samples, 99.80%)

# Time is shown as time, unless --countname is given; other units by name.
$ . ./lib; printf '# unit=ns 0\na 1210000000\n' > t; titles t | tail -1; titles --countname '<ns>' t | tail -1
> printf '# unit=bytes 0\na 5\n' | titles | tail -1
a (1.21 s, 100.00%)
a (1,210,000,000 &lt;ns&gt;, 100.00%)
a (5 bytes, 100.00%)

# Annotations keep frames apart but are not shown.
$ . ./lib; printf 'a 1\na_[k] 3\n' | titles
all (4 samples, 100%)
a (1 samples, 25.00%)
a (3 samples, 75.00%)

# Labels are cut between characters, before escaping.
$ echo '日本&語日本語 1' | fg-svg --width 56 | grep -o '>[^<]*\.\.</text>'
| >日本&amp;..</text>

# A differential shows the change in total weight.
$ . ./lib; titles diff
all (100 samples, 100%; -5.00%)
m (100 samples, 100.00%; -5.00%)
down (30 samples, 30.00%; -15.00%)
y (30 samples, 30.00%; -15.00%)
same (30 samples, 30.00%; 0.00%)
up (40 samples, 40.00%; +30.00%)
x (40 samples, 40.00%; +30.00%)

# Red grew and blue shrank, unless negated.
$ . ./lib; fills diff | grep -E '^(up|down|same)'; fills --negate diff | grep ^up; titles --negate --factor 2 diff | grep ^up
down #6969ff
same #ffffff
up #ff0000
up #0000ff
up (80 samples, 40.00%; -30.00%)

# A differential in which everything vanished has only the viewer to show it; without that, it says how to see it.
$ . ./lib; printf 'a 5 0\nb 1 0\n' > gone; titles gone; query 'count(//*[local-name()="script"])'; titles --static gone
1
! fg-svg: warning: every second count is 0, ...

# Colours follow the name and the seed alone.
$ . ./lib; lex=$(fills p | grep ^lex)
> [ "$lex" = "$(echo 'lex 1' | fills | grep ^lex)" ] && [ "$lex" != "$(fills --seed 7 p | grep ^lex)" ]

# --random differs between runs, unless it is seeded or --hash is given.
$ . ./lib; same() { [ "$(fills "$@" p)" = "$(fills "$@" p)" ]; }; ! same --random && same --random --seed 1 && same --random --hash

# Separators are grey, and in a chain the waker's frames are aqua.
$ . ./lib; printf 'main;-;--;main 1\nz;z;z;main 1\n' | fills --color=chain --hash | grep -v '^[az]'
main #6565df
- #c8c8c8
-- #a0a0a0
main #47b8b8
main #6565df

# The background follows the palette unless it is given.
$ for flag in --colors=mem --bgcolors=blue '--bgcolors=#102030'; do fg-svg $flag p | grep -o '95%" stop-color="#[0-9a-f]*'; done
95%" stop-color="#e0ffe0
95%" stop-color="#e0e0ff
95%" stop-color="#102030

# --cp keeps the colours it finds, arrows in names included, and adds the others.
$ . ./lib; printf 'op->->rgb(1,2,3)\r\nunused->rgb(4,5,6)\r\n' > palette.map; echo 'main;op-> 1' | fills --cp --hash; cat palette.map
all #ffe637
main #f7532e
op-&gt; #010203
->rgb(255,230,55)
main->rgb(247,83,46)
op->->rgb(1,2,3)
unused->rgb(4,5,6)

# A damaged map is an error, and is left alone.
$ echo 'oops' > palette.map; fg-svg --cp p || cat palette.map
oops
! fg-svg: palette.map:1: expected NAME->rgb(R,G,B), found 'oops'

# --nameattr values are text, in which XML's references are understood.
$ printf 'lex\ttitle=<L>\thref=x?a&b&amp;c\ta_extra=rel='\''"'\''\nemit\tid=e\tg_extra=opacity="0.5"\nemit\tclass=c\n' > attrs
> . ./lib; draw --nameattr attrs p; grep -oE '^<(a|g id="e").*</title>' out.svg
<g id="e" class="c" opacity="0.5"><title>emit (60 samples, 60.00%)</title>
<a xlink:href="x?a&amp;b&amp;c" target="_top" rel="&quot;" data-fg-name="lex"><title>&lt;L&gt;</title>

# Attributes that would break the XML are errors.
$ for line in 'no tab' 'a\tg_extra=><b' 'a\tg_extra=p:q="1"' 'a\tg_extra=b="1' 'a\tid=1\tg_extra=id="2"'; do
>   printf "$line\n" > attrs; fg-svg --nameattr attrs p; done
! fg-svg: attrs:1: expected a function's name, a tab and key=value, found 'no tab'
! fg-svg: attrs:1: g_extra: expected an attribute such as name="value", found '><b'
! fg-svg: attrs:1: g_extra: expected an attribute such as name="value", found 'p:q="1"'
! fg-svg: attrs:1: g_extra: expected an attribute such as name="value", found 'b="1'
! fg-svg: attrs:1: the attribute 'id' is given twice
[1]

# An error names the line of the value that counts.
$ printf 'a\tg_extra=old\nb\tid=1\na\tg_extra=new\na\tid=2\n' > attrs; fg-svg --nameattr attrs p
! fg-svg: attrs:3: g_extra: expected an attribute such as name="value", found 'new'
[1]

# A palette.map that cannot be written is a failure, and the old one stays.
$ mkdir full; cd full; echo 'a->rgb(1,2,3)' > palette.map
> seq -f 'f%g 1' 200 | (ulimit -f 1; fg-svg --cp >/dev/null); echo $?; ls -A; cat palette.map
1
palette.map
a->rgb(1,2,3)
! fg-svg: cannot write palette.map: File too large

# Every text flag stays text.
$ . ./lib; t=$'--><&"}]]>\xff\e---'
> draw --title "$t" --subtitle "$t" --notes "$t" --fonttype "$t" --nametype "$t" --countname "$t" p; query /*/@font-family; grep NOTES out.svg
--><&"}]]>��---
<!-- NOTES: - -&gt;&lt;&"}]]&gt;��- - - -->

# Under another encoding the file is ASCII, and means the same.
$ . ./lib; printf '# unit=ns 0\ngröße 1500\n' | titles --encoding latin1 --notes é | tail -1; head -1 out.svg; tr -d '\0-\177' < out.svg | wc -c | tr -d ' '
gr&#246;&#223;e (1.50 &#181;s, 100.00%)
<?xml version="1.0" encoding="ISO-8859-1"?>
0

# --static has no script.
$ . ./lib; for flag in --hash --static; do draw $flag p; query 'count(//*[local-name()="script"])'; done
1
0

# The picture stops at a pixel, or at a tenth of one under --static, whose file holds no other name.
$ . ./lib; printf 'big 100000\nthin 50\ntiny 1\n' > thin; boxes thin | cut -d' ' -f1 | xargs; grep -c '^tiny$' out.svg
> boxes --static thin | cut -d' ' -f1 | xargs; ! grep tiny out.svg
all big
1
all big thin

# --static states the unit.
$ . ./lib; draw --static t; query /*/@data-unit
ns

# The viewer gets a colour for the root and each name, in the order of the names.
$ . ./lib; echo 'main;- 1' | draw --hash; query '//*[local-name()="colours"]'
ffe637c8c8c8f7532e

# The deepest stack is drawn whole.
$ . ./lib; awk 'BEGIN { for (i = 1; i < 100000; i++) printf "f;"; print "g 1" }' > deep
> for flag in --reverse --flamechart; do fg-svg $flag deep | grep -c '^<g><title>'; done
100001
100001

# An empty profile gives a picture that says so.
$ . ./lib; fg-svg > out.svg || query '//*[@id="error"]'
Nothing to draw: the profile has no samples
! ...
