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
> refused '--- heapz 1 ---' 'format = java'
> refused 'goroutine profile: total 2' '2 @ 0x4011 0x4022'
> refused '--- symbol' 'binary=mill' '0x4011 main'
> refused 'heap_v2/524288' '  t*: 1: 64 [0: 0]' "${maps[@]}"
! fg-collapse: file: this is a profile in the text of gperftools or of Go's debug=1; convert it with `pprof -proto PROGRAM FILE`
! fg-collapse: file: this is a profile in the text of gperftools ...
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

# Formats that are known by weaker signs.
$ named() { printf '%b' "$1" > file; fg-collapse file; }
> named '{"meta":{"stackwalk":1},"threads":[{"samples":{"schema":{"stack":0},"data":[[0]]}}]}'
> named '{"libs":[{"start":1,"offset":0,"breakpadId":"0"}]}'; named '{"meta":{"stackwalk":1,"markerSchema":[]}}'
> named '{"label":"","duration":1,"markers":[]}'; named '{"format":"profileJSONWithSymbolicationTable,1"}'
> named '\xdc\xdfJSLB\1\0'; named '\n{\n "dhatFileVersion": 2\n}\n'; named '{"recording":{"discontinuities":[]}}'
> named '{"samples":3,"gc_samples":0,"missed_samples":0}'; named '\4\010{\7:\017gc_samplesi\0:\023missed_samplesi\0'
> named 'rbspy02\n{}\n'; named '{"frame_records":[]}'; named 'MOJ\3\1austin\0'
> named '   4 function calls in 0.1 seconds\n\n   ncalls  tottime  percall  cumtime  percall filename:lineno(function)\n'
> named '{"snapshot":{"meta":{"node_fields":[]}}}'; named 'v8-version,12,4,254,21,0\n'; named '{"code":[{"type":"SHARED_LIB"}]}'
> named 'Nettrace\024\0\0\0!FastSerialization.1'; named 'JAVA PROFILE 1.0.2\0'
> named 'desc: (none)\ncmd: ./mill 4\ntime_unit: i\n#---\nsnapshot=0\n'; named 'NYTProf 5 0\n:basetime=1\nz\0'; named 'hdrbhetbetb\0'
! fg-collapse: file: this is a profile of Firefox in the raw Gecko format; open it at profiler.firefox.com, and download it from there
! fg-collapse: file: this is a profile of Firefox in the raw Gecko format; open it at profiler.firefox.com, and download it from there
! fg-collapse: file: this is a profile of Firefox in the raw Gecko format; open it at profiler.firefox.com, and download it from there
! fg-collapse: file: this is a recording of Firefox's old developer tools; ...
! fg-collapse: file: this is a profile of Firefox's Cleopatra; ...
! fg-collapse: file: this is a profile of the Firefox Profiler in its binary form; ...
! fg-collapse: file: this is a heap profile of DHAT; ...
! fg-collapse: file: this is a timeline of Safari; ...
! fg-collapse: file: this is the JSON of Ruby's stackprof; ...
! fg-collapse: file: this is a dump of Ruby's stackprof; ...
! fg-collapse: file: this is a raw recording of rbspy; ...
! fg-collapse: file: this is a session of pyinstrument; ...
! fg-collapse: file: this is a recording of Austin; ...
! fg-collapse: file: this is the table that cProfile prints, which has no callers; save the profile with `python -m cProfile -o FILE SCRIPT`
! fg-collapse: file: this is a heap snapshot of V8, which has objects and not stacks; ...
! fg-collapse: file: this is the log of node --prof; ...
! fg-collapse: file: this is the output of node --prof-process --preprocess; ...
! fg-collapse: file: this is a trace of .NET; ...
! fg-collapse: file: this is a heap dump or profile of HPROF; ...
! fg-collapse: file: this is the output of Massif; ...
! fg-collapse: file: this is a profile of Perl's NYTProf; ...
! fg-collapse: file: this is an event log of GHC; ...
[1]

# Functions may have those too.
$ printf '%s\n' 'rbspy0;main 1' 'rbspy0;idle 2' | fg-collapse --strict
rbspy0;idle 2
rbspy0;main 1

# Tables whose rows end in a number, or that are laid out as gprof's.
$ . ./lib; refused 'Process Name, Stack, Weight, TimeStamp' 'mill.exe, [Root]/mill.exe!main, 1.0, 9.5'
> refused 'Index  % CPU Time:Total  CPU Time:Self  CPU Time:Children  Name  Index' '-----  ---' '[1]  100.0  0.0  3.1  main  [1]'
> echo '{ "program": "mill", "total_ticks": 5, "cost_centres": [] }' > file; fg-collapse file
! fg-collapse: file: this is the text of xperf; ...
! fg-collapse: file: this is the gprof-cc report of VTune; ...
! fg-collapse: file: this is a profile of GHC in JSON; ...
[1]
