# Reading flame graphs. The pictures in other tools' forms are made up here, a frame at a time.
$ cat >forms.sh <<'END'
> svg() { echo '<?xml version="1.0"?>'; echo "<svg xmlns=\"http://www.w3.org/2000/svg\"${1:-}>"; cat; echo '</svg>'; }
> frames() { { echo '<g id="frames">'; cat; echo '</g>'; } | svg "$@"; }
> box() { echo "<g><title>$1</title><rect x=\"$2\" y=\"$3\" width=\"$4\"/><text x=\"${5:-}\"></text></g>"; }
> profile() { echo "<metadata><profile xmlns=\"urn:fg-tools:profile\" $1>$2</profile></metadata>" | svg; }
> tree() { profile "version=\"1\" columns=\"1\" nodes=\"$1\"${4:-}" "<names>a&#10;b&#10;</names><tree>$2</tree>${3:-}"; }
> END

# A stored file of version 1 (less its script and style), which every release must read. Never regenerate it.
$ fg-collapse "$DATA/version-1.svg" | cat -v
| # unit=ns layout=icicle estimated=1 counts=2 version=1 0
main 3 0
main;a%M-i 0 7
main;b<T> 5 6.5

$ fg-svg -q --flamechart --static "$DATA/version-1.svg" | sed -n 's/.*<title>\([abm]\)[^l].*/\1/p' | xargs
m b a b

# The embedded profile: the example of docs/svg-format.md, with its texts in several elements.
$ . ./forms.sh; profile 'version="1" unit="ns" columns="1" nodes="3"' \
>   '<names>lex&#10;ma</names><names>in&#10;</names><tree>?C@b</tree><tree>@</tree>' | fg-collapse
| # unit=ns version=1 0
main;lex 35

$ . ./forms.sh; profile 'version="3"' '' | fg-collapse
! fg-collapse: ...:3: the embedded profile has version 3, and this release reads up to 2; install a newer release
[1]

$ . ./forms.sh; damaged() { "$@" | { ! fg-collapse 2>&1; } | sed 's/.*is damaged: //'; }
> damaged tree 2 '?@'; damaged tree 2 '?@A@A'; damaged tree 2 '?HA'; damaged tree 2 '?B@A'; damaged tree 2 '?@1'
> damaged tree 1 '~~~~~~~~~~~~O'; damaged tree 1 '?~~~~~~@' '' ' fractions="1"'; damaged tree 0 '?'
> damaged tree 2 '?@A' '<runs>AA</runs>'; damaged tree 2 '?@A' '<runs>@B</runs>'; damaged tree 2 '?@A' '<runs>@@</runs>'
> damaged tree 1 '?' '<names>%4</names>'; damaged profile 'version="1" nodes="1" columns="3"' ''
> damaged profile 'nodes="1"' ''
<tree> ends too early
<tree> has more nodes than stated
<tree> uses a name that is not in <names>
<tree> climbs above the root
<tree> has a character that is not a digit
<tree> has a number above 2^64 - 1
<tree> has a fraction that is not below 1
nodes cannot be '0'
<runs> uses a node that is not in <tree>
<runs> weighs more than <tree>
<runs> weighs less than <tree>
expected %XX, found '%4'
columns cannot be '3'
the attribute 'version' is missing

$ . ./forms.sh; tree 2 '?@A' | head -n -1 | fg-collapse
a 2
! fg-collapse: warning: ...: the file is cut off at line 4, but the profile before that is whole

$ . ./forms.sh; tree 2 '?@A' | head -c -35 | fg-collapse
! fg-collapse: ...:3: the embedded profile is incomplete: the file is cut off
[1]

# flamegraph.pl: frames in any order, names with brackets, entities and control characters, and a link.
$ . ./forms.sh; { box 'f (1 x, 2%) &amp; g (1,000 samples, 25.00%)' 305.0 37 295.0; box 'all (4,000 samples, 100%)' 10.0 69 1180.0
>   box $'b\1\377 (1,000 samples, 25.00%)' 895.0 53 295.0 | sed 's/<g>/<a xlink:href="x">/; s/<.g>/<\/a>/'
>   box 'all (3,000 samples, 75.00%)' 10.0 53 885.0; } | frames >perl.svg; fg-collapse perl.svg | cat -v
all 2000
all;f (1 x, 2%) & g 1000
b^AM-^? 1000

# Inverted; below a banner, with CRLF; twice in one run.
$ fg-collapse perl.svg >clean; sed 's/y="37"/y="101"/; s/y="53"/y="85"/' perl.svg | fg-collapse | cmp - clean
> { echo 'Stack count is low'; sed 's/$/\r/' perl.svg; } | fg-collapse | cmp - clean
> fg-collapse perl.svg perl.svg | head -1
all 4000
! fg-collapse: warning: standard input:1: expected the start of the document, found 'Stack count is low'; skipped this line

$ . ./forms.sh; tree 2 '?@A' | sed '1s/?>/ encoding="UTF-16"?>/' | iconv -t UTF-16 | fg-collapse
a 2

$ head -n 5 perl.svg | fg-collapse
! fg-collapse: ...:6: the SVG cannot be read to its last frame: the file is cut off
[1]

# Its oldest files.
$ . ./forms.sh; old() { echo "<rect x='$2' y='$3' width='$4' onmouseover=\"s('$1')\"/><text onmouseover=\"s('$1')\"/>"; }
> { old 'all samples (4 samples, 100%)' 10.0 69 1180.0; old 'libc`read (3 samples, 75.00%)' 10.0 53 885.0
>   old 'idle (1 samples, 25.00%)' 895.0 53 295.0; } | svg | fg-collapse
idle 1
libc`read 3

# --countname, --total and a differential.
$ . ./forms.sh; { box 'all (20 bytes (net), 100%)' 10.0 69 1180.0; box 'a (15 bytes (net), 75.00%; -5.00%)' 10.0 53 885.0
> } | frames | fg-collapse
| # unit=bytes_(net) version=1 0
 5
a 15
! fg-collapse: warning: ...: the picture of a differential holds only the counts after the change

# inferno's exact counts are those before --factor.
$ . ./forms.sh; exact() { echo "<g><title>$1</title><rect x='0%' y='$3' width='0%' fg:x='$2' fg:w='$4'/></g>"; }
> { exact 'all (1 ms, 100%)' 0 52 1001; exact 'a (1 ms, 99.90%)' 0 68 1000; exact 'b (0 ms, 0.10%)' 1000 68 1
>   exact 'c (0 ms, 0.10%)' 1000 84 1; } | frames | fg-collapse
a 1000
b;c 1

# Old py-spy has whole pixels. Only the counts say that x is on b, and then y on a.
$ . ./forms.sh; { box 'all (10,000 samples, 100%)' 10 36 1180; box 'a (a.py:1) (2 samples, 0.02%)' 10 52 0
>   box 'b (3 samples, 0.03%)' 10 52 0; box 'c (9,995 samples, 99.95%)' 10 52 1180; box 'd (9,995 samples, 99.95%)' 10 68 1180
>   box 'y (2 samples, 0.02%)' 10 68 0; box 'x (3 samples, 0.03%)' 10 68 0; } | frames | fg-collapse
a (a.py:1);y 2
b;x 3
c;d 9995

# Where the counts are equal, the labels' finer places decide; without those there is a warning.
$ . ./forms.sh; { box 'all (59,000 samples, 100%)' 10.0 69 1180.0 13.00; box 'b (1 samples, 0.00%)' 10.0 53 0.0 13.02
>   box 'a (1 samples, 0.00%)' 10.0 53 0.0 13.00; box 'x (1 samples, 0.00%)' 10.0 37 0.0 13.00; } | frames >thin.svg
> fg-collapse thin.svg; sed 's/<text.*text>//' thin.svg | fg-collapse >/dev/null
 58998
a;x 1
b 1
! fg-collapse: warning: ...: frames too thin to tell their caller for certain: 1

# Tooltips round 1.5 + 1.5 to 2 + 2; the widths know better.
$ . ./forms.sh; { box 'all (3 samples, 100%)' 10.0 69 1180.0; box 'a (2 samples, 66.67%)' 10.0 53 590.0
>   box 'b (2 samples, 66.67%)' 600.0 53 590.0; } | frames | fg-collapse
a 1.5
b 1.5
! fg-collapse: warning: ...: the picture has rounded figures, so the counts are approximate

# Our own files without data.
$ printf 'a 5\na;b 7\nc;b 1\n' | fg-svg -q --static --inverted | fg-collapse
a 5
a;b 7
c;b 1

$ printf 'm;b 1\nm 2\nm;a 3\nm;b 4\n' >chart; fg-svg -q --static --flamechart chart >chart.svg
> fg-svg -q --static --flamechart chart.svg | cmp - chart.svg

# Times are rounded to three digits: the width tells that "1.00 s" is 1.004 s.
$ printf '# unit=ns 0\na 1004000000\nb 996000000\n' | fg-svg --static | fg-collapse --plain |
>   awk '{ print $1, int($2 / 1e6 + 0.5) }'
a 1004
b 996
! fg-collapse: warning: ...: the picture has rounded figures, so the counts are approximate

$ fg-svg </dev/null >empty.svg 2>/dev/null; fg-collapse -q empty.svg

# What is not a flame graph.
$ echo '<svg><title>logo</title><circle r="1"/></svg>' | fg-collapse
! fg-collapse: ...: this SVG is not a flame graph: it has no frame like 'all (123 samples, 100%)'
[1]

$ echo '<html/>' | fg-collapse --from svg
! fg-collapse: ...:1: expected <svg>, found <html>
[1]

$ echo '<svg onload=x>;a 1' | fg-collapse
<svg onload=x>;a 1

# A banner and padded lines change nothing, though a name may end in a blank.
$ printf 'a;b 1\n' | fg-svg -q >ab.svg; { echo '<<< Welcome >>>'; echo '<me@host>'; sed 's/$/ \t /' ab.svg; } | fg-collapse
> printf 'a ;b 1\n' | fg-svg -q | sed 's/$/\r/' | fg-collapse
a;b 1
a ;b 1
! fg-collapse: warning: standard input:1: expected the start of the document, found '<<< Welcome >>>'; skipped 2 malformed lines, ...

# Limits.
$ echo '<!DOCTYPE svg [<!ATTLIST g id CDATA "x">]><svg/>' | fg-collapse
! fg-collapse: ...:1: the document declares a list of attributes, which is not read for safety
[1]

$ echo secret >secret; for entity in 'SYSTEM "secret"' '"text"'; do
>   echo "<!DOCTYPE svg [<!ENTITY e $entity>]><svg>&e;</svg>" | fg-collapse; done
! fg-collapse: ...:1: the document declares an XML entity, which is not read for safety
! fg-collapse: ...:1: the document declares an XML entity, which is not read for safety
[1]

$ { echo '<svg>'; yes '<g>' | head -n 1000; } | fg-collapse
! fg-collapse: ...:1001: elements nest deeper than the limit of 1000
[1]

$ { printf '<svg>\n<g id="'; head -c 17000000 /dev/zero | tr '\0' x; } >long.svg; fg-collapse long.svg
! fg-collapse: long.svg:2: a tag or comment is longer than the limit of 16 MiB
[1]

# Doubled line ends and indentation do not shift or change the names.
$ printf 'a;b 10\na;c 2000\n' | fg-svg > spaced.svg
> for edit in 's/$/\r\r/' 's/$/\n/' '2,$s/^/  /'; do sed "$edit" spaced.svg | fg-collapse --strict; done | sort | uniq -c | tr -s ' '
|  3 a;b 10
|  3 a;c 2000
