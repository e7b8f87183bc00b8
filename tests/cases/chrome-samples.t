# The sampled stacks of Chrome traces, beside their slices.

# The slices are shown, and a note names the other metric.
$ cp "$DATA"/formats/chrome.devtools.json page.json; fg-collapse --plain page.json
Task 90000
! fg-collapse: page.json: showing slices; for its JavaScript stacks, give --weight javascript

# Chunks come in any order, and belong to the Profile of their process and id.
$ for weight in javascript samples slices; do fg-collapse --plain --weight $weight page.json; done
(anonymous) ui.js:7 35000
(anonymous) ui.js:7;paint 30000
worker 7000
(anonymous) ui.js:7 2
(anonymous) ui.js:7;paint 1
worker 1
Task 90000

# A sample is of the thread that started the profile, is on the slices' clock, and may have a line.
$ js() { fg-collapse --plain --weight samples "$@" page.json; }
> js --thread CrRendererMain --time-range 0.00002-1; js --thread 6; js --lines --focus paint
(anonymous) ui.js:7 1
(anonymous) ui.js:7;paint 1
worker 1
(anonymous) ui.js:7;paint (ui.js:12) 1

# A picture keeps both metrics.
$ fg-svg -q -o page.svg page.json; fg-collapse --plain page.svg; fg-collapse --plain --weight javascript page.svg
Task 90000
(anonymous) ui.js:7 35000
(anonymous) ui.js:7;paint 30000
worker 7000

# Without slices the samples are shown. Documents that follow each other add up, each metric by itself.
$ grep -v '"Task"' page.json >js.json; fg-collapse --plain --focus worker js.json
> cat page.json page.json | fg-collapse --plain --weight javascript --focus worker
> cat js.json page.json | fg-collapse --plain --focus 'worker|Task'
worker 7000
worker 14000
worker 14000
! fg-collapse: standard input: showing its samples; for its slices, give --weight slices

# Older versions put a whole .cpuprofile, of either layout, into one event.
$ for name in cpuprofile cpuprofile.head; do
>   { echo '[{"ph":"I","name":"CpuProfile","ts":9,"args":{"data":{"cpuProfile":'; cat "$DATA"/formats/$name.json; echo '}}}]'; } |
>   fg-collapse | cmp - <(fg-collapse "$DATA"/formats/$name.json)
> done

# A lost chunk takes its nodes along, but no later sample.
$ sed '7,9d' page.json | fg-collapse --plain --weight samples
[unknown] 1
[unknown];paint 1
worker 1
! fg-collapse: warning: standard input: samples or frames that name a node which is not in the file: 2; it is shown as [unknown]

$ sed 's/\[20, 30\]/[20]/' page.json | fg-collapse --plain --weight samples
(anonymous) ui.js:7 1
worker 1
! fg-collapse: warning: standard input: JavaScript samples that are left out, as their event has not as many timeDeltas: 2

# A cut trace gives its whole events.
$ head -n 11 page.json | fg-collapse --plain --weight samples
(anonymous) ui.js:7 2
(anonymous) ui.js:7;paint 1
! fg-collapse: warning: standard input: the JSON is cut off; its whole events are read

# Metadata of any size may come first.
$ { echo '{"metadata": {"maps": ['; yes '"AAAA,CAAC;AACA",' | head -n 100000; echo '0]},'; sed '1s/.*},//' page.json; } >big.json
> fg-collapse -q --plain big.json; tr -d '\n' <big.json | fg-collapse -q --plain
Task 90000
Task 90000

# The tables samples and stackFrames. A thread's last sample lasts as long as its others do on average.
$ for weight in '' --weight=samples; do fg-collapse --plain $weight "$DATA"/formats/chrome.tables.json; done
idle 10000
loop 20000
loop;tick 20000
idle 2
loop 1
loop;tick 3

$ sed 's/"dur": 0/"dur": 4/' "$DATA"/formats/chrome.tables.json | fg-collapse --plain
js 4000
! fg-collapse: standard input: showing slices; for its sampled stacks, give --weight sampled

# The parent 0 is none, unless a frame has that id.
$ for edit in 's/"idle"/&, "parent": 0/' 's/"a"/"0"/g'; do
>   sed "$edit" "$DATA"/formats/chrome.tables.json | fg-collapse | cmp - <(fg-collapse "$DATA"/formats/chrome.tables.json)
> done

$ sed 's/"loop"/&, "parent": "b"/' "$DATA"/formats/chrome.tables.json | fg-collapse
! fg-collapse: standard input: the node of 'loop' is among its own callers
[1]
