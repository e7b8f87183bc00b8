# V8's heap profiles.

# Each node has its own bytes; the list of samples adds nothing.
$ cp "$DATA/formats/heapprofile.json" p; fg-collapse p
| # unit=bytes version=1 0
(V8 API) 64
(anonymous) mill.js:1 512
(anonymous) mill.js:1;keeps 4096
(anonymous) mill.js:1;keeps;push 8192

# Members may come in any order.
$ echo '{"head":{"children":[{"children":[{"selfSize":2,"callFrame":{"functionName":"b"}}],"selfSize":1,
> "callFrame":{"functionName":"a"}},{"selfSize":4}],"callFrame":{"functionName":"(root)"}}}' | fg-collapse --plain
| [unknown] 4
a 1
a;b 2

# Numbers may have a point, or quotes.
$ sed -E 's/("lineNumber":[0-9]+)/\1.0/; s/("selfSize":)([0-9]+)/\1"\2"/' p | fg-collapse | diff - <(fg-collapse p)

# Profiles that follow each other add up, though the last is cut.
$ cat p p <(echo {) | fg-collapse --plain --weight bytes --focus push
(anonymous) mill.js:1;keeps;push 16384
! fg-collapse: warning: standard input: the JSON is cut off (at byte 1590); what comes before that is read

# A cut or damaged one gives the nodes before the fault. A number that is cut does not count.
$ head -n 3 p | fg-collapse --plain; sed 's/8192,"id.*/81/; 4q' p | tr -d '\n' | fg-collapse --plain --focus keeps
> sed 's/4096/-4096/' p | fg-collapse --plain; sed 's/"push"/push/' p | fg-collapse --strict
(anonymous) mill.js:1 512
(anonymous) mill.js:1;keeps 4096
(anonymous) mill.js:1;keeps 4096
(anonymous) mill.js:1 512
! fg-collapse: warning: standard input: the JSON is cut off (at byte 431); what comes before that is read
! fg-collapse: warning: standard input: the JSON is cut off (at byte 536); what comes before that is read
! fg-collapse: warning: standard input: '-4096' is not a number from 0 to 2^64 - 1 (at byte 411); what comes before that is read
! fg-collapse: standard input: invalid JSON: lexical error: invalid char in json text (at byte 461); what comes before that is read
[1]

# What is no heap profile.
$ echo '{"nodes":[]}' | fg-collapse --from heapprofile
! fg-collapse: standard input:1: there is no 'head' with the calls of a V8 heap profile
[1]
