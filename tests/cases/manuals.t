# The man pages and the value lists, against the tools.
$ cd "$FG_BIN"; for tool in fg-{collapse,svg,diff,report,plot,record}; do [ ! -x $tool ] || echo $tool; done >"$OLDPWD/tools"
> head -n 5 "$OLDPWD/tools" | wc -l
5

# --describe-options has the options of --help.
$ for tool in $(<tools); do
>   $tool --describe-options | cut -f3 | grep . >described || exit
>   $tool --help | sed -En 's/^  (-., |    )--([a-z-]+).*/\2/p' | diff - described || exit; done

# Each value that is offered is accepted.
$ for tool in $(<tools); do
>   $tool --describe-options | awk -F'\t' '{ n = split($5, word, " "); while (n) print "--" $3 "=" word[n--] }' >values
>   [ "$(wc -l <values)" -gt 40 ] && $tool $(<values) --version >/dev/null || echo "$tool"
> done
> fg-report --describe-options | awk -F'\t' '$3 == "table" { print $5 }'
flat lines threads graph tree spans counters batches elements frames

$ needs man groff; [ -e "$FG_BIN/man/fg-svg.1" ] || { echo 'the man pages are not built'; exit 77; }
> man -l "$FG_BIN/man/fg-svg.1" 2>&1 | grep -c SYNOPSIS >/dev/null || { echo 'man shows no pages here'; exit 77; }

# Each page is free of warnings and placeholders, and has the usual sections and every option.
$ for tool in $(<tools); do
>   MANWIDTH=80 man --warnings=w -l "$FG_BIN/man/$tool.1" >page
>   grep '@[A-Z]' page
>   for section in NAME SYNOPSIS DESCRIPTION OPTIONS 'EXIT STATUS' ENVIRONMENT EXAMPLES 'SEE ALSO'; do
>     grep -qx "$section" page || echo "$tool lacks $section"; done
>   for name in $($tool --describe-options | cut -f3); do
>     grep -Eq "^ +(-., )?--$name( |$)" page || echo "$tool lacks --$name"; done
> done

# The examples name only flags that exist.
$ for tool in $(<tools); do
>   sed -n '/^\.EX/{n;s/\\-/-/g;p;}' "$FG_BIN/man/$tool.1" | tr '|' '\n' | sed -n "s/^ *$tool //p" | sed 's/\(^\| \)-- .*//' >examples
>   [ -s examples ] || echo "$tool has no examples"
>   while read -r words; do $tool $words --version >/dev/null || exit; done <examples
> done
