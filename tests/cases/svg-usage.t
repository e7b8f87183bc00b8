$ fg-svg --colors pink
! fg-svg: --colors: expected hot, mem, io, ... or orange, found 'pink'...
[2]

$ fg-svg --bgcolors '#fff'
! fg-svg: --bgcolors: expected yellow, blue, green, grey or #rrggbb, found '#fff'...
[2]

# The margins take 20 pixels.
$ fg-svg --width 20
! fg-svg: --width: expected a whole number of pixels above 20, found '20'...
[2]

# A file that claimed to be UTF-16 could not be read.
$ fg-svg --encoding UTF-16
! fg-svg: --encoding: expected UTF-8 or an encoding that extends ASCII, ...
[2]

$ for flag in --minwidth={-1,nan,1px,%} --fontsize={0,1e9} --fontwidth=0 --height=0 --total=x --factor=0 --seed=x; do
>   fg-svg $flag 2>/dev/null || [ $? = 2 ] || echo "$flag"; done
