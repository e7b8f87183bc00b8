# A capture and its result.
$ printf 'app 7 5.000001: 1 cycles:\n\t11 größe+0x1 (/app)\n\t22 main+0x2 (/app)\n\napp 7 5.010001: 1 cycles:\n\t33 idle+0x1 (/app)\n\t22 main+0x2 (/app)\n\n' > capture
> fg-collapse capture | tee folded
app;main;größe 1
app;main;idle 1

# Both formats, saved in every way, give that result.
$ for file in capture folded; do
>   while IFS= read -r save; do
>     eval "$save" < $file | fg-collapse --strict | cmp -s - folded || echo "$file: $save"
>   done <<'END'
> sed 's/$/\r/'
> sed 's/$/ \t/'
> sed '1s/^/\xef\xbb\xbf/'
> sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16
> sed '1s/^/\xef\xbb\xbf/' | iconv -f UTF-8 -t UTF-16BE
> sed '1s/^/\xef\xbb\xbf/' | iconv -f UTF-8 -t UTF-16
> iconv -f UTF-8 -t UTF-16 | gzip
> printf %s "$(cat)"
> sed 's/^\t/        /'
> sed 's/5\.0/5,0/'
> sed 's/main/\x1b[01;31m&\x1b[0m/'
> sed '1i me@box:~/src$ head -n 20 profile'
> sed '1i (env) [root@box src]# perf record -F 99 -g ./app'
> sed '1i $ tail -n 20 profile'
> sed '1i PS C:\\Users\\me> Get-Content -Head 20 profile'
> END
> done

# A banner is skipped, with a warning.
$ { echo '[ perf record: Woken up 1 times to write data ]'; echo 'Build 42'; echo; cat capture; } | fg-collapse
app;main;größe 1
app;main;idle 1
! fg-collapse: warning: standard input:1: expected a sample or a frame of perf script, found '[ perf record: ...; skipped 2 malformed lines, ...

# Inputs of different formats merge.
$ gzip < capture | fg-collapse capture - folded
app;main;größe 3
app;main;idle 3

# Empty input is a warning.
$ fg-collapse
! fg-collapse: warning: standard input has no samples

# Prose is not a profile.
$ printf 'Dear all,\nthe build is slow.\nSee ticket 42\n' > mail; fg-collapse mail
! fg-collapse: mail: not a profile in a known format (it starts 'Dear all,'); --list-formats ...
[1]

# Text from the input reaches the terminal as text.
$ printf 'wipe\033[2J\n' | fg-collapse
! fg-collapse: standard input: not a profile in a known format (it starts 'wipe\x1b[2J'); ...
[1]

# Nor is a program.
$ fg-collapse "$(command -v fg-collapse)"
! fg-collapse: ...: this is a program, not a profile; record it with `fg-record -- PROGRAM`...
[1]

# Other things that are taken for profiles say what to run instead.
$ printf '# Samples: 9\n#\n# Samples: 9 of event\n# Overhead  Command\n 50.00%% app\n' | fg-collapse; printf '\0\1' | fg-collapse
! fg-collapse: standard input: this is the output of perf report, ...
! fg-collapse: standard input: binary data that is not a profile in a known format; ...
[1]

# The wrong --from.
$ fg-collapse --from folded capture
! fg-collapse: capture:1: expected a count at the end of the line, found 'cycles:'; nothing in this input is in the format 'folded'
[1]

# The formats that --from takes are listed.
$ fg-collapse --list-formats | cut -d' ' -f1 | grep -x -e perf -e folded
perf
folded

# A folder.
$ fg-collapse .
! fg-collapse: .: Is a directory
[1]

# A line past the limit, compressed.
$ { echo 'a 1'; head -c 17000000 /dev/zero | tr '\0' x; } | gzip -1 > long.gz; fg-collapse long.gz
! fg-collapse: long.gz:2: the line is longer than the limit of 16 MiB
[1]

# The memory limit, which exits without freeing; the earlier output stays.
$ seq 200000 | sed 's/$/;f 1/' > many; ASAN_OPTIONS=detect_leaks=0 fg-collapse --max-memory 2M -o folded many || cat folded
app;main;größe 1
app;main;idle 1
! fg-collapse: the profile needs more than the memory limit of 2 MiB; --max-memory raises it

# The first Ctrl-C is deferred to the end of a pipe. The padding is more than a pipe holds, so the tool is reading by then.
$ mkfifo pipe; set -m; fg-collapse pipe & set +m
> { echo 'a 1'; head -c 3000000 /dev/zero | tr '\0' '\n'; kill -INT $!; echo 'b 2'; } > pipe; wait $!
a 1
b 2
! fg-collapse: warning: pipe: interrupted; the result holds what had been sent until then

# Folded lines that resemble a prompt or a perf header stay folded.
$ printf 'f::~f operator%% 5\nmain;step 2 0.5: 7\n\tadd 3\n' | fg-collapse --strict | tr '\t' '>'
| >add 3
f::~f operator% 5
main;step 2 0.5: 7

# A carriage return alone ends a line, if the first lines have no newline.
$ printf 'a 5\rb 3\r' | fg-collapse
a 5
b 3

# Where two formats are possible and none is certain, the user has to choose.
$ printf '\tat demo.Cart.total(Cart.java:31)\n\t4016aa main (/bin/app)\n' > mixed; fg-collapse mixed || fg-collapse --from java-exceptions mixed
demo.Cart.total 1
! fg-collapse: mixed: this could be perf or java-exceptions; say which with --from

# An arrow is no option.
$ printf 'PS Scavenge -> x 5\nz 1\n' | fg-collapse --plain
PS Scavenge -> x 5
z 1

# Files that were joined each bring a byte order mark.
$ for file in folded capture; do sed '1s/^/\xef\xbb\xbf/' $file > marked; cat marked marked | fg-collapse --strict; done | sort -u
app;main;größe 2
app;main;idle 2

# One that is empty brings nothing else.
$ printf '\xef\xbb\xbf\xef\xbb\xbfa;b 1\na;b 2\n' | fg-collapse --strict
a;b 3

# Documents of JSON and files of UTF-16 may be joined too.
$ printf '\xef\xbb\xbf[{"ph":"X","ts":0,"dur":1,"name":"a"}]\n' > marked; cat marked marked | fg-collapse --strict --plain
> iconv -f UTF-8 -t UTF-16 folded > marked; cat marked marked | fg-collapse --strict
a 2000
app;main;größe 2
app;main;idle 2

# UTF-16 without its mark is refused with the remedy, whatever the format, the byte order and the first character.
$ for sample in "$DATA"/formats/*.{txt,json,csv,svg,xml} <(echo '日本;a 1') <(printf '\na 1\n'); do cat "$sample" > narrow; for order in LE BE; do
>   iconv -f UTF-8 -t UTF-16$order narrow > wide; ! fg-collapse wide 2> said && grep -q 'convert it with `iconv' said || echo "$sample: $order"
> done; done; iconv -f UTF-8 -t UTF-16LE folded | fg-collapse --from folded
! fg-collapse: standard input: binary data that is not a profile in a format of text; if it is UTF-16 with no byte order mark, convert it with `iconv -f UTF-16LE -t UTF-8` (or UTF-16BE)
[1]

# Where compressed data is cut off, so is the last line: here within its count.
$ printf '\37\213\10\0\0\0\0\0\0\3\1\22\0\355\377a;c 5\na;b 123' | fg-collapse
a;c 5
! fg-collapse: warning: standard input: the gzip data is cut off ...

# A small profile needs little address space.
$ if (ulimit -v 1000000; fg-collapse --version; exit) &> /dev/null; then ulimit -v 30000; fi; echo 'a 1' | fg-collapse
a 1

# A log's time stamps and a mail's quoting would pass for part of the names.
$ printf 'a;b 1\nc 2\n' > stacks; grep -v '^#' "$DATA"/formats/atrace.txt > events; echo 'app 7 5.000001: 1 cycles: 11 f (/app)' > samples
> for prefix in '>' '>>' '> >' 09:15 09:15:01 '[09:15:01.250]' 2026-03-02T09:15:01.2501234Z '2026-03-02 09:15:01,250' '[2026/03/02 09:15:01 UTC]' \
>     'Mar  2 09:15:01' 'Mon, 02 Mar 2026 09:15:01' '03-02 09:15:01.250' '[   12.250000]' 1772442901 1772442901.250 \
>     '(09:15:01)' +12.250s 'web-1  | 2026-03-02T09:15:01Z'; do
>   for file in stacks events samples; do
>     sed "s#^#$prefix #" $file | fg-collapse 2> said > /dev/null; grep -q 'warning: .* the lines start with' said || echo "$file: $prefix"
>   done
> done; { echo 'me@box:~$ cat job.log'; sed 's/^/09:15:01 /' stacks; } | fg-collapse; sed 's/^/> /' stacks | fg-collapse
09:15:01 a;b 1
09:15:01 c 2
| > a;b 1
| > c 2
! fg-collapse: warning: standard input: the lines start with a time stamp, such as '09:15:01', which becomes part of the names; remove it with cut or sed
! fg-collapse: warning: standard input: the lines start with a mark of quoting, such as '>', ...

# A stamp in brackets needs no blank after it.
$ sed 's/^/[09:15:01]/' stacks | fg-collapse
| [09:15:01]a;b 1
| [09:15:01]c 2
! fg-collapse: warning: standard input: the lines start with a time stamp, such as '[09:15:01]', ...

# A time that is a frame by itself was meant, and so are names with numbers.
$ for stack in '09:15:01;main' '2026-03-02 09:15:01;main' 09:15:01 '1234 worker;main' 'GC 1.5 pause;mark' 'a.py:12 f;g' \
>   '[09:15:01];main' '(anonymous) 1.5;f' 'a | b;c'; do echo "$stack 5" | fg-collapse; done | wc -l
> echo '5.000001: tracing_mark_write: B|7|a' | fg-collapse 2>&1 | grep -c 'start with' || true
9
0
