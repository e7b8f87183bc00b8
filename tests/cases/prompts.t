# A prompt goes by itself: the stacks above it stay, and --strict has nothing to object to.
$ cat > prompts <<'END'
> me@box:~$ cat a
> me@box:~/my src$ grep 'main;run' a
> root@3f2a:/#
> (venv) me@box:~$ cat a
> [root@box src]# cat a
> me@box src % cat a
> me@box ~/src> cat a
> box:~/src$ cat a
> phone:/data/local/tmp # cat a
> bash-5.2$ cat a
> sh-4.4# cat a
> $ cat a
> $
> % cat a
> C:\Program Files\app>type a
> PS C:\src> cat a
> PS /home/me> cat a
> Last login: Mon Mar  2 09:15:01 2026 from 10.0.0.1
> Script started on 2026-03-02 09:15:01+00:00 [TERM="xterm"]
> Script done on 2026-03-02 09:15:09+00:00 [COMMAND_EXIT_CODE="0"]
> END
> while IFS= read -r prompt; do
>   printf '%s\nidle 900\ngc 50\n%s\nmain;f 1\n%s' "$prompt" "$prompt" "$prompt" | fg-collapse --strict | paste -sd,
> done < prompts | uniq -c | tr -s ' '
|  20 gc 50,idle 900,main;f 1

# It may stand anywhere, far past what detection looks at.
$ { seq 200000 | sed 's/.*/main;f 1/'; cat prompts; echo 'main;f 1'; } | fg-collapse --strict
main;f 200001

# In every format of lines, a prompt after each line changes nothing.
$ for format in $(fg-collapse --list-formats | cut -d' ' -f1 |
>     grep -vx -e perf-data -e gst-ctf -e gmon -e jfr -e art -e cprofile -e pprof -e perfetto -e simpleperf-proto -e svg -e xctrace -e chrome -e cpuprofile -e heapprofile -e firefox -e speedscope -e '.*-json'); do
>   for sample in "$DATA/formats/$format".*; do
>     fg-collapse --from $format < "$sample" &> clean || echo "${sample##*/}: refused"
>     sed 'a me@box:~$ cat more' "$sample" | fg-collapse --from $format 2>&1 | cmp -s - clean || echo "${sample##*/}"
>   done
> done; [ -s clean ]

# Prompts may stand around and between documents of JSON.
$ for name in a b; do echo 'me@box:~$ cat trace'; echo '[{"ph":"X","ts":0,"dur":1,"name":"'$name'"}]'; done | cat - prompts | fg-collapse --strict --plain
a 1000
b 1000

# A prompt that ends in a number is also a valid stack, so it does not go in silence. It is not malformed, though.
$ printf '%s\n' 'a;b 5' 'me@box:~$ sleep 10' 'bash-5.1# cd a; profile 30' '$ tail -n 20' 'PS C:\> sleep 20' 'Last login: Mon Mar  2 09:15:01 2026' > session
> fg-collapse --strict session
a;b 5
! fg-collapse: warning: session:2: passed over 'me@box:~$ sleep 10' as a shell's prompt, though it could be folded text
! fg-collapse: warning: session:3: passed over 'bash-5.1# cd a; profile 30' as ...
! fg-collapse: warning: session:4: passed over '$ tail -n 20' as ...
! fg-collapse: warning: session:5: passed over 'PS C:\> sleep 20' as ...
! fg-collapse: warning: session:6: passed over 'Last login: Mon Mar  2 09:15:01 2026' as ...

# Above perf's text the same line can only be a prompt.
$ printf 'me@box:~$ perf script | head -n 20\napp 7 5.000001: 1 cycles:\n\t11 main+0x1 (/app)\n\n' | fg-collapse --strict
app;main 1

# Names that only resemble a prompt are stacks.
$ printf '%s\n' '$ 5' '$ (jquery.js:2) 5' 'PS Scavenge -> x 5' 'PS MarkSweep > gc -x 5' 'f@plt operator% 5' 'getty@tty1 5' 'sh-worker# a 5' > names
> fg-collapse --strict names | sort | cmp - <(sort names)

# A thread may have any name.
$ for name in 'PS Scavenge' '$ cat' 'me@box:~$ cat'; do
>   printf '%s 12 [000] 1.000000: sched:sched_switch: prev_pid=12 ==> next_pid=0\n\t1000 park+0x1 (/app)\n\n' "$name"
> done | fg-collapse -q --strict
| $_cat;park 1
PS_Scavenge;park 1
me@box:~$_cat;park 1

# What a command printed above a prompt is counted like any other text.
$ printf 'Welcome\nme@box:~$ ls\na.folded\nme@box:~$ cat a.folded\na;b 5\n' | fg-collapse
a;b 5
! fg-collapse: warning: standard input:1: expected a count at the end of the line, found 'Welcome'; skipped 2 malformed lines, ...

# Events above the start of a second capture are no banner.
$ mark() { echo " app-1 (1) [000] ..... $1: tracing_mark_write: $2"; }
> { mark 1.000000 'B|1|first'; mark 1.000001 'E|1'; printf 'me@box:~$ cat b\nTRACE:\n# tracer: nop\n'; mark 2.000000 'B|1|second'; mark 2.000002 'E|1'; } |
>   fg-collapse --strict --plain
app;app;first 1000
app;app;second 2000

# Nor does a stray line become a frame where frames are indented.
$ for format in dtrace bpftrace; do
>   sed '7i Connection to box closed.' "$DATA"/formats/$format.txt | fg-collapse | cmp - <(fg-collapse "$DATA"/formats/$format.txt)
> done
! fg-collapse: warning: standard input:7: expected an indented frame or a count, found 'Connection to box closed.'; skipped this line
! fg-collapse: warning: standard input:7: expected an indented frame or a count, found 'Connection to box closed.'; skipped this line

# Within bcc's first stack, what stands above such a line may be a banner, and goes with it.
$ printf '    read\nLost 3 events\n    main\n    -   app (7)\n        5\n' | fg-collapse
app;main 5
! fg-collapse: warning: standard input:2: expected an indented frame or a count, found 'Lost 3 events'; skipped this line
