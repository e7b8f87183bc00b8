# On a terminal, no filter passes on a name's control characters: here a title, a bell, a CSI of one character and a stray byte.
$ needs script
> printf 'main;\033]2;title\007\302\2332J\233 größe 1\n' > names
> for tool in fg-collapse 'fg-diff names' 'fg-collapse --to speedscope' 'fg-collapse --to pprof' fg-svg 'fg-report --format json'; do
>   NO_COLOR=1 script -qec "$tool names" /dev/null | grep -a -c -e $'[\033\007]' -e $'\302\233' || true
> done | uniq
> script -qec 'fg-collapse names' /dev/null | tr -d '\r'
0
main;\x1b]2;title\x07\xc2\x9b2J\x9b größe 1

# Through a pipe they are data, and stay as they are.
$ fg-collapse names | cmp - names
