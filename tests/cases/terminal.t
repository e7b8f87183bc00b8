# On a terminal, no filter passes on a name's control characters: here a title, a bell, a CSI of one character and a stray byte.
$ needs script
> printf 'main;\033]2;title\007\302\2332J\233 größe 1\n' > names
> for tool in fg-collapse 'fg-diff names' 'fg-collapse --to speedscope' 'fg-collapse --to pprof' fg-svg 'fg-report --format json'; do
>   NO_COLOR=1 script -qec "$tool names" /dev/null > shown && [ -s shown ] || echo "$tool failed"
>   ! grep -a -q -e $'[\033\007]' -e $'\302\233' shown || echo "$tool passed one on"
> done
> script -qec 'fg-collapse names' /dev/null | tr -d '\r'
main;\x1b]2;title\x07\x9b2J\x9b größe 1

# Every output spells a name alike, a mark that turns the line round included: data, tables with and without colour,
# perf script's event in a message, and the list of the gate.
$ printf 'main;<\033\302\233\233\342\200\256> 1\n' > turned; echo 'main 1' > calm
> printf 'a 1 1.0: 5 e<\033\302\233\233\342\200\256>e:\n\t1 f (/a)\n\n' > event
> for command in 'fg-collapse turned' 'fg-diff calm turned' 'TERM=xterm fg-report --table flat turned' 'NO_COLOR=1 fg-report --table flat turned' \
>   'fg-report --format tsv turned' 'fg-report --format csv turned' 'fg-collapse --event-filter other event' \
>   'fg-diff -o /dev/null --fail-above 1 calm turned; [ $? = 3 ]'; do
>   COLUMNS=200 script -qec "$command" /dev/null | grep -ao '<.*>' || echo "$command failed"
> done | uniq -c | sed 's/^ *//'
9 <\x1b\x9b\x9b\u202e>

# Through a pipe they are data, and stay as they are.
$ fg-collapse names | cmp - names

# JSON and XML spell DEL and the C1 controls in their own way, so they stay valid on a terminal.
$ printf 'a\302\233b\177c 1\n' >c1.folded
> fg-collapse --to speedscope c1.folded | grep -o '"a.u[^"]*"'; fg-svg --static c1.folded | grep -o '<title>a&[^ ]*'
"a\u009bb\u007fc"
<title>a&#155;b&#127;c
