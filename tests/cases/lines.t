# Source lines from each format that has them.
$ cd "$DATA/formats"; fg-collapse --plain --lines jstack.txt gdb.txt go.txt | grep -e Cart -e on_alarm -e clamp
??;Box<void (), int>::operator< (app.cc:8);<signal handler called>;on_alarm (app.cc:3) 1
main.main (main.go:12);img.Scale (img.go:30);img.clamp (img.go:9) 3
pool;Shop.run (Shop.java:9);org.shop.Cart.total (Cart.java:3) 1

# callgrind: a caller has the line of its call, and positions may be relative.
$ printf '%s\n' 'events: Ir' fl=a.c fn=main '3 10' '+1 20' cfn=work 'calls=1 8' '+1 70' fn=work '8 30' fi=b.h '2 40' >callgrind.out
> fg-collapse --plain --lines --from callgrind callgrind.out
main (a.c:3) 10
main (a.c:4) 20
main (a.c:5);work (a.c:8) 30
main (a.c:5);work (b.h:2) 40

# V8 counts a function's ticks by line, and does not know the line of a call.
$ cat >v8.cpuprofile <<'END'
> {"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[3]},
> {"id":3,"callFrame":{"functionName":"run","url":"file:///srv/a.js","lineNumber":0},"children":[2]},
> {"id":2,"callFrame":{"functionName":"hot","url":"file:///srv/a.js","lineNumber":4},
>  "positionTicks":[{"line":6,"ticks":3},{"line":7,"ticks":1}]}],
> "startTime":0,"endTime":50,"samples":[2,2,2,2],"timeDeltas":[10,10,10,10]}
> END
> fg-collapse --plain --lines --weight samples v8.cpuprofile
run;hot (a.js:6) 3
run;hot (a.js:7) 1

$ cat >speedscope.json <<'END'
> {"$schema":"https://www.speedscope.app/file-format-schema.json",
> "shared":{"frames":[{"name":"f","file":"src/a.py","line":3},{"name":"f","file":"src/a.py","line":4}]},
> "profiles":[{"type":"sampled","name":"t","unit":"none","samples":[[0],[1],[0]],"weights":[1,2,4]}]}
> END
> fg-collapse --plain --lines speedscope.json; fg-collapse --plain speedscope.json
f (a.py:3) 5
f (a.py:4) 2
f 7

# Lines pass through pprof and through a picture.
$ for save in 'fg-collapse --to pprof' fg-svg; do $save --from callgrind callgrind.out | fg-collapse -q --plain --lines | tail -n 1; done
main (a.c:5);work (b.h:2) 40
main (a.c:5);work (b.h:2) 40

# Of callgrind's events, a saved form has one, and says so.
$ sed 's/^events: Ir/& Dr/' callgrind.out | fg-svg --from callgrind >/dev/null
! fg-svg: the output has only the event Ir; --weight chooses another of Ir Dr
