# A stand-in for adb, first on PATH. It runs nothing it is sent: the folder device/ is its tracefs.
$ mkdir bin
> cat > bin/adb <<'END'
> #!/usr/bin/env bash
> echo "$*" >> calls
> [[ -z ${FAIL-} || $* != *"$FAIL"* ]] || exit 1
> case $* in
> get-state) echo device ;;
> 'shell test -d '*) test -d "device${2#test -d }" ;;
> 'shell cat '*) cat "device${2#cat }" ;;
> 'shell echo '[01]' >'*) echo "${2:5:1}" > "device${2#*>}" ;;
> 'shell atrace '* | 'shell rm '*) ;;
> 'exec-out atrace '*) grep -rl 1 device | sed 's|.*events/||' | sort > enabled; cat dump ;;
> 'shell perfetto '*) cat > config ;;
> 'pull '*) echo packets > "$3" ;;
> *) exit 99 ;;
> esac
> END
> printf '#!/bin/sh\necho "sleep $1" >> calls\n' > bin/sleep
> cat > capture <<'END'
> #!/bin/sh
> rm -f calls
> PATH=$PWD/bin:$PATH exec "$SAMPLES/android/capture" "$@"
> END
> chmod +x bin/* capture
> for event in kgsl/adreno_cmdbatch_{queued,retired} kgsl/unwanted power/gpu_frequency; do
>   mkdir -p device/sys/kernel/tracing/events/$event
>   echo 0 > device/sys/kernel/tracing/events/$event/enable
> done
> echo 1 > device/sys/kernel/tracing/events/power/gpu_frequency/enable
> printf 'TRACE:\n\170\234\0\r\n' > dump

# atrace: the events are on while it records, and afterwards as they were.
$ ./capture -t 3 'my trace' 2>&1 && cmp dump 'my trace'
> grep -e atrace -e sleep calls; cat enabled; grep -rl 1 device
capture: recording for 3 s
capture: wrote my trace
shell atrace --async_start -b 32768 -a '*' gfx view hal
sleep 3
exec-out atrace --async_stop -z
kgsl/adreno_cmdbatch_queued/enable
kgsl/adreno_cmdbatch_retired/enable
power/gpu_frequency/enable
device/sys/kernel/tracing/events/power/gpu_frequency/enable

# A failure stops the tracing, restores the events and spares an earlier trace.
$ echo earlier > kept; FAIL=exec-out ./capture kept 2>&1; echo "status $?"
> cat kept*; grep '^shell.*async_stop' calls; grep -rl 1 device
capture: recording for 5 s
capture: cannot fetch the trace
status 1
earlier
shell atrace --async_stop >/dev/null
device/sys/kernel/tracing/events/power/gpu_frequency/enable

# Without root.
$ FAIL='echo 1' ./capture out 2>&1
capture: cannot enable kgsl/adreno_cmdbatch_queued; try 'adb root' first
capture: cannot enable kgsl/adreno_cmdbatch_retired; try 'adb root' first
capture: the trace will have no command batches: they need a Qualcomm GPU, and usually 'adb root'
capture: recording for 5 s
capture: wrote out

# Older kernels have tracefs under debugfs.
$ mkdir device/sys/kernel/debug; mv device/sys/kernel/{tracing,debug/}; ./capture out 2>/dev/null; grep -c kgsl enabled
2

# An error message is not a trace.
$ echo 'error opening trace' > dump; ./capture kept 2>&1; echo "status $?"; cat kept*
capture: recording for 5 s
capture: atrace gave no trace: error opening trace
status 1
earlier

# Perfetto gets the config with the duration put in.
$ ./capture -p -t 12 out 2>&1; cat out calls; grep -vxFf "$SAMPLES/android/gpu.pbtx" config
capture: recording for 12 s
capture: wrote out
packets
get-state
shell perfetto --txt -c - -o /data/misc/perfetto-traces/fg-capture.perfetto-trace
pull /data/misc/perfetto-traces/fg-capture.perfetto-trace out.part
shell rm /data/misc/perfetto-traces/fg-capture.perfetto-trace
duration_ms: 12000

# No device, and wrong usage.
$ FAIL=get-state ./capture out 2>&1; echo "status $?"
> ./capture -t 1.5 out 2>&1; echo "status $?"
> ./capture 2> usage; echo "status $?"; head -1 usage
capture: no device is ready; see 'adb devices'
status 1
capture: -t needs a whole number of seconds, not '1.5'
status 2
status 2
Usage: capture [-p] [-t SECONDS] OUTPUT

# The sample has the two slow batches that its README describes.
$ fg-report --table batches --format tsv "$SAMPLES/android/frames.atrace" | awk -F '\t' 'NR > 1 && $9 { print $2, $4, $6, $8, $9 }'
102 19000.000 4200.000 0 driver
103 50.000 19000.000 1 preempted
