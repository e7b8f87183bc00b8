/* One segment at IMAGE_BASE, from the start of the file. */
ENTRY(samples)
PHDRS { all PT_LOAD FILEHDR PHDRS; }
SECTIONS {
	. = 0x100000000 + SIZEOF_HEADERS;
	.text : { *(.text) } :all
	.eh_frame : { *(.eh_frame) }
	.data : { *(.data .rodata*) }
}
