# The ways in which people save text. Each is a filter, and `clean` is the reference.
$ cat > banner <<'END'
> Warning: Permanently added 'box' (ED25519) to the list of known hosts.
> Welcome to Ubuntu 24.04.1 LTS (GNU/Linux 6.8.0-45-generic x86_64)
>
>  * Documentation:  https://help.ubuntu.com
>  * Support:        https://ubuntu.com/pro
>
>   System load:  0.08               Swap usage:    0%
>   Usage of /:   41.2% of 19.20GB   Memory usage:  23%
>
> 3 updates can be applied immediately.
> END
> cat > ways <<'END'
> crlf() { sed 's/$/\r/'; }
> cr() { tr '\n' '\r'; }
> bom() { printf '\xef\xbb\xbf'; cat; }
> utf16() { printf '\xff\xfe'; iconv -f UTF-8 -t UTF-16LE; }
> blanks() { sed 's/$/ \t /'; }
> no_newline() { printf %s "$(cat)"; }
> colour() { sed 's/[a-z][a-z]*/\x1b[01;31m\x1b[K&\x1b[m\x1b[K/'; }
> title() { printf 'Results\n\n'; cat; }
> chatter() { printf 'Loading symbols, please wait...\nwarning: no debug information found\n'; cat; }
> motd() { cat banner -; }
> prompt() { echo 'me@box:~/src$ head -n 200'; cat; }
> login() { cat banner; printf 'Last login: Mon Mar  2 09:15:01 2026\n'; prompt; }
> powershell() { { printf 'Windows PowerShell\nAll rights reserved.\n\nPS C:\\> cat x -Head 200\n'; cat; } | crlf | utf16; }
> notepad() { blanks | crlf | no_newline | bom; }
> terminal() {
>   printf 'Script started on 2026-03-02 09:15:01+00:00\n\e[?2004h\e]0;me@box: ~\a\e[01;32mme@box\e[00m:~$ tail -n 200\r\n\e[?2004l\r'
>   colour | crlf
> }
> everything() { colour | login | notepad | utf16 | gzip; }
> END
> fg-collapse --list-formats | cut -d' ' -f1 | grep -vx -e perf-data -e gst-ctf -e gmon -e art -e cprofile -e jfr -e pprof -e perfetto -e simpleperf-proto > formats

# Every format of text has a sample, and it gives the same stacks however it is saved, named or detected.
$ . ./ways; for format in $(< formats); do
>   from=; [ $format = perf-sched ] && from=--from=$format
>   for sample in "$DATA/formats/$format".*; do
>     fg-collapse -q --from $format "$sample" > clean && [ -s clean ] || { echo "$format: no sample"; continue; }
>     for way in cat $(sed -n 's/() {.*//p' ways); do
>       $way < "$sample" > saved
>       fg-collapse -q --from $format saved 2>&1 | cmp -s - clean || echo "${sample##*/}: $way, named"
>       fg-collapse -q $from saved 2>&1 | cmp -s - clean || echo "${sample##*/}: $way, detected"
>     done
>   done
> done; [ -s formats ]

# Colours may begin past all that detection looks at. A format that holds one document gets only a reset there.
$ . ./ways; yes "$(printf '%999s')" | head -n 1100 > gap; for format in $(< formats); do
>   from=; [ $format = perf-sched ] && from=--from=$format
>   for sample in "$DATA/formats/$format".*; do
>     second=$sample; cat "$sample" gap "$sample" | fg-collapse -q $from > clean 2>&1 || second=/dev/null
>     cat "$sample" gap "$second" | fg-collapse $from > clean 2>&1 || echo "${sample##*/}: refused"
>     { cat "$sample" gap; colour < "$second"; printf '\e[0m'; } | fg-collapse $from 2>&1 | cmp -s - clean || echo "${sample##*/}"
>   done
> done; [ -s formats ]

# A profile above a prompt is no banner.
$ printf 'a;b 1\nme@box:~$ cat second\na;c 2\n' | fg-collapse -q
a;b 1
a;c 2

# Nor is a first stack a prompt, for starting like one.
$ for stack in '% clear 78' '$ main;run -x 2' 'me@box:~$ main;run 3' 'C:\app>main 4'; do echo "$stack" | fg-collapse | sed 's/^/got /'; done
got % clear 78
got $ main;run -x 2
got me@box:~$ main;run 3
got C:\app>main 4

# A function may have any name, even a line of another format.
$ for format in $(grep -vx -e atrace -e gst-log -e perf -e perf-sched -e svg -e xctrace -e chrome -e cpuprofile -e heapprofile -e firefox -e speedscope formats); do
>   cat "$DATA/formats/$format".* | grep -v -e '^\s*$' -e '^# ' | sed 's/$/;leaf 5/' > names
>   fg-collapse -q --from folded names > clean && [ -s clean ] && fg-collapse -q names | cmp -s - clean || echo $format
> done; [ -s formats ]

# Folded text does not take a log whose first lines all end in numbers.
$ for i in $(seq 900); do echo "0:00:00.000100000  4242 0x55d0c0a01000 DEBUG GST_CAPS gstpad.c:10:link: caps audio/x-raw; rate 48000"; done > log
> fg-collapse log; cat "$DATA"/formats/gst-log.* | cat log - > traced; fg-collapse -q traced | cmp - <(cat "$DATA"/formats/gst-log.* | fg-collapse -q)
! fg-collapse: log: this could be gst-log or folded; say which with --from
