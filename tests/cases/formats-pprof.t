# The default sample type, with an inlined function and an address that has no name.
$ fg-collapse "$DATA/formats/pprof.pb" | sed "s/^# //"
unit=bytes version=1 0
main.main;0x404000 64
main.main;img.Scale;img.clamp 4096

# --weight picks another, and time becomes nanoseconds.
$ fg-collapse --weight delay "$DATA/formats/pprof.pb" | sed "s/^# //"
unit=ns version=1 0
main.main;img.Scale;img.clamp 7000

$ fg-collapse --weight cpu < "$DATA/formats/pprof.pb"
! fg-collapse: standard input: this input cannot be weighed by 'cpu'; it has alloc_objects, alloc_space, delay
[1]

$ head -c -3 "$DATA/formats/pprof.pb" | fg-collapse
! fg-collapse: standard input: the pprof profile is cut off or damaged at byte ...
[1]

# The raw text counts samples, unless asked for time.
$ fg-collapse "$DATA/formats/go.txt"
main.main;0x404000 1
main.main;img.Scale;img.clamp 3
main.main;sort.By[go.shape.struct { X int }] 2

$ fg-collapse --weight cpu "$DATA/formats/go.txt" | head -2 | sed "s/^# //"
unit=ns version=1 0
main.main;0x404000 10000000

# A name may end in a blank.
$ sed 's/main.main /f<bool  /' "$DATA/formats/go.txt" | fg-collapse | head -1
f<bool ;0x404000 1

# What is written reads back exactly: odd names, the empty stack, the unit and the traits.
$ printf '# unit=cycles layout=icicle estimated=1 0\n 4\na;;b c;\xff<&>\t"x 4611686018427387904\na;a;a 2\n' > odd
> fg-collapse odd > want; fg-collapse --to pprof odd | fg-collapse | cmp - want && wc -l < want
4

$ printf '# unit=ns 0\na 1\n' | fg-collapse --to pprof | gzip -d | grep -ac nanoseconds
1

# What the format cannot hold.
$ printf 'a 1.5\nb 0.25\nc 3\n' | fg-collapse --to pprof | fg-collapse
a 2
c 3
! fg-collapse: warning: pprof holds only whole counts: 2 rounded, 1 of them to zero

$ echo 'a 9223372036854775808' | fg-collapse --to pprof
! fg-collapse: pprof cannot hold counts that add up to more than 2^63 - 1
[1]

$ echo 'a 1 2' | fg-collapse --to pprof
! fg-collapse: pprof cannot hold a differential; ...
[1]

# drop_frames cuts a stack but spares its root; a name that is only the system's is demangled; "ms" is a time.
$ field() { printf "\\x$1\\x$(printf %02x $(($(printf "$2" | wc -c))))$2"; }
> { field 0a '\x08\x01\x10\x02'; field 0a '\x08\x03\x10\x04'
>   field 12 '\x0a\x04\x03\x02\x01\x03\x12\x02\x05\x00'
>   for id in 1 2 3; do field 22 "\\x08\\x0$id\\x22\\x02\\x08\\x0$id"; done
>   field 2a '\x08\x01\x10\x05\x18\x05'; field 2a '\x08\x02\x10\x06'; field 2a '\x08\x03\x10\x07'
>   for text in '' wall MS held bytes _ZN3foo3barEv _Z4kept tc_new 'tc_.*'; do field 32 "$text"; done; printf '\x38\x08'
> } >dropping.pb; fg-collapse -q --plain --weight wall dropping.pb
tc_new;foo::bar;_Z4kept 5000000

$ fg-collapse --plain dropping.pb
! fg-collapse: warning: dropping.pb: the sample type 'held' is all zero; --weight can pick from wall
! fg-collapse: warning: dropping.pb has no samples that count
