# Lines are typed into real shells, in which each tool is a function that notes its arguments. A ^ is the Tab key.
$ needs script; [ -e "$FG_BIN/completions/bash/fg-svg" ] || { echo 'the completions are not built'; exit 77; }
> mkdir home; cd home; touch 'my profile.folded' pipe.dot; cd ..
> cat >type <<'END'
> #!/bin/sh
> { echo 'fg_note() { printf "<%s>" "$@"; echo; } >>../typed'
>   for tool in collapse svg diff report plot record; do echo "fg-$tool() { fg_note \"\$@\"; }"; done
>   echo "$2"; tr '^' '\t'; echo exit; } >keys
> : >typed; cd home; HOME=$PWD INPUTRC=/dev/null HISTFILE=/dev/null TERM=xterm script -qec "$1" /dev/null <../keys >../screen
> cat ../typed
> END
> cat >bash <<'END'
> ./type 'bash --norc -i' 'for file in "$FG_BIN"/completions/bash/*; do . "$file"; done'
> END
> cat >zsh <<'END'
> ./type 'zsh -f -i' 'fpath=("$FG_BIN/completions/zsh" $fpath); autoload compinit; compinit -D -u'
> END
> chmod +x type bash zsh
> cat >filters <<'END'
> fg-svg --flamec^ --colors jav^ --from=xdeb^ my^
> fg-svg --hash --bgcolors gree^ -o pi^
> fg-svg --title my^
> fg-svg -- my^
> fg-collapse --to spee^ --pipeline=pi^
> fg-diff -n my^ pi^
> fg-report --table bat^ --format js^ --sort p99^ my^
> fg-plot --to chr^ --from gst-l^
> END
> cat >record <<'END'
> fg-record --call-g^dw^ -e page-f^ -- sha256su^ my^
> fg-record -q sha256su^ pi^
> fg-record -- true --call-g^
> END

$ ./bash <filters | tee wanted
<--flamechart><--colors><java><--from=xdebug><my profile.folded>
<--hash><--bgcolors><green><-o><pipe.dot>
<--title><my>
<--><my profile.folded>
<--to><speedscope><--pipeline=pipe.dot>
<-n><my profile.folded><pipe.dot>
<--table><batches><--format><json><--sort><p99_ns><my profile.folded>
<--to><chrome><--from><gst-log>

# Bash is offered every flag.
$ for file in "$FG_BIN"/completions/bash/*; do
>   . "$file"; tool=${file##*/} COMP_WORDS=(x --) COMP_CWORD=1; "_${tool/-/_}"
>   $tool --describe-options | cut -f3 | sed 's/^/--/' | diff <(printf '%s\n' "${COMPREPLY[@]}") - || exit; done

$ needs zsh; ./zsh <filters | diff wanted -

# fg-record's options end at the command.
$ needs fg-record; ./bash <record; ./zsh <record
<--call-graph><dwarf><-e><page-faults><--><sha256sum><my profile.folded>
<-q><sha256sum><pipe.dot>
<--><true><--call-g>
<--call-graph=dwarf><-e><page-faults><--><sha256sum><my profile.folded>
<-q><sha256sum><pipe.dot>
<--><true><--call-g>
