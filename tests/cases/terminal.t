# On a terminal, no filter passes on a name's control characters: here a title, a bell, a CSI of one character and a stray byte.
$ needs script
> printf 'main;\033]2;title\007\302\2332J\233 größe 1\n' > names
> for tool in fg-collapse 'fg-diff names' 'fg-collapse --to speedscope' 'fg-collapse --to pprof' fg-svg 'fg-report --format json'; do
>   NO_COLOR=1 script -qec "$tool names" /dev/null > shown && [ -s shown ] || echo "$tool failed"
>   ! grep -a -q -e $'[\033\007]' -e $'\302\233' shown || echo "$tool passed one on"
> done
> script -qec 'fg-collapse names' /dev/null | tr -d '\r'
main;\x1b]2;title\x07\xc2\x9b2J\x9b größe 1

# Through a pipe they are data, and stay as they are.
$ fg-collapse names | cmp - names

# JSON and XML spell DEL and the C1 controls in their own way, so they stay valid on a terminal.
$ printf 'a\302\233b\177c 1\n' >c1.folded
> fg-collapse --to speedscope c1.folded | grep -o '"a.u[^"]*"'; fg-svg --static c1.folded | grep -o '<title>a&[^ ]*'
"a\u009bb\u007fc"
<title>a&#155;b&#127;c
