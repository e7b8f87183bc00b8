# Each is refused by name, with status 1 and no output; also below a prompt, with CRLF and compressed.
$ cat > lib <<'END'
> refused() {
>   printf '%s\n' "$@" > file
>   { echo 'me@box:~$ cat file'; sed 's/$/\r/' file; } | gzip | fg-collapse 2> saved
>   [ $? = 1 ] && grep -q ': this is ' saved || echo 'the saved form is not refused'
>   fg-collapse file
> }
> END

# heaptrack's recording.
$ . ./lib; refused 'v 10500 3' 'X ./mill 4' 'I 1000 3d0900' 's 4 main' 't 1 0' 'a 40 1' '+ 0' '+ 0'
! fg-collapse: file: this is a recording of heaptrack; write the stacks with `heaptrack_print --print-flamegraph stacks.folded RECORDING`
[1]

# Its raw form, and its report.
$ . ./lib; refused 'v 10200 2' 'x 9 /bin/mill' 't 4011 0' '+ 40 1 5000'; refused 'reading file "h.zst" - please wait, this might take some time...' 'calls to allocation functions: 4'
! fg-collapse: file: this is a recording of heaptrack; ...
! fg-collapse: file: this is the report of heaptrack_print; ...
[1]

# xperf's dump, rows of one, and a table.
$ . ./lib; refused BeginHeader '  P-Start,  TimeStamp' EndHeader '  P-Start, 12' '  P-End, 90' '  T-End, 91'
> refused '  SampledProfile, 120, mill.exe ( 88), 4, 0x401000, 1, mill.exe!start, mill.exe!grind, 1' '  Stack, 120, 4, 1, 0x401000, mill.exe!grind'
> refused ' Process Name ( PID),  Weight,  Usage %' ' mill.exe ( 88), 9000, 4.50'
! fg-collapse: file: this is the text of xperf; fold the trace's stacks with ...
! fg-collapse: file: this is the text of xperf; ...
! fg-collapse: file: this is the text of xperf; ...
[1]

# The heap and contention profiles of gperftools, and what shares their shape.
$ . ./lib; maps=('' MAPPED_LIBRARIES: '7f00-7f10 rw-p 00000000 00:00 0' '7f10-7f20 rw-p 00000000 00:00 0' '7f20-7f30 rw-p 00000000 00:00 0')
> refused 'heap profile:   1:   64 [   2:  128] @ heapprofile' '   1:   64 [   2:  128] @ 0x4011 0x4022' "${maps[@]}"
> refused '--- contention' 'cycles/second = 2000000000' 'sampling period = 100'
> refused 'goroutine profile: total 2' '2 @ 0x4011 0x4022'
> refused '--- symbol' 'binary=mill' '0x4011 main'
> refused 'heap_v2/524288' '  t*: 1: 64 [0: 0]' "${maps[@]}"
! fg-collapse: file: this is a profile in the text of gperftools or of Go's debug=1; convert it with `pprof -proto PROGRAM FILE`
! fg-collapse: file: this is a profile in the text of gperftools ...
! fg-collapse: file: this is a profile in the text of gperftools ...
! fg-collapse: file: this is the output of gperftools' pprof --raw; ...
! fg-collapse: file: this is a heap profile of jemalloc; ...
[1]

# Its CPU profile, of 64 and of 32 bits.
$ for high in '\0\0\0\0' ''; do printf "%b\0\0\0$high" '\0' '\3' '\0' '\20' '\0' | cat - <(printf '\n7f00-7f10 rw-p 00000000 00:00 0\n') > cpu; fg-collapse cpu; done
! fg-collapse: cpu: this is a CPU profile of gperftools; convert it with `pprof -proto PROGRAM FILE`
! fg-collapse: cpu: this is a CPU profile of gperftools; ...
[1]

# What jfr prints.
$ . ./lib; refused 'jdk.ExecutionSample {' '  startTime = 09:15:01.250' '  stackTrace = [' '    Mill.grind() line: 7' '    Mill.main(String[]) line: 3' '  ]' '}'
> refused '{' '  "recording": {' '    "events": [{'
> refused '<?xml version="1.0"?>' '<recording xmlns:xsi="x">' '  <events>'
> refused ' Version: 2.1' ' Event Type      Count  Size (bytes)' '=====' ' jdk.CPULoad    12    240'
! fg-collapse: file: this is the output of jfr print or jfr summary; give the recording itself
! fg-collapse: file: this is the output of jfr print ...
! fg-collapse: file: this is the output of jfr print ...
! fg-collapse: file: this is the output of jfr print ...
[1]

# Functions may have such names.
$ printf '%s\n' 'heap profile: [a] @ b;c 1' 'Stack, 1, a!b;c 2' 'v 10400' 'x 3' | fg-collapse --strict
Stack, 1, a!b;c 2
heap profile: [a] @ b;c 1
v 10400
x 3

# --from overrides the refusal.
$ printf 'v 10400 3\nX ./mill 4\n' | fg-collapse --from folded
X ./mill 4
v 10400 3
