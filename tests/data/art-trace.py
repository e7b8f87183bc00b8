"""Write an ART method trace: art-trace.py VERSION CLOCK [streamed] < EVENTS

An event is a line: THREAD, +METHOD or -METHOD or !METHOD (an exception), and a time in microseconds for each clock.
"""
import struct
import sys

THREADS = {7: "main", 9: "pool 1"}
METHODS = {"run": 0, "grind": 4, "sift": 0x108, "nameless": 0x200}


def write(version: int, clock: str, is_streamed: bool, events: list) -> bytes:
    record = struct.Struct(("<BI" if version == 1 else "<HI") + ("II" if clock == "dual" else "I"))
    header = struct.pack("<4sHHQH14x", b"SLOW", version | (0xF0 if is_streamed else 0), 32, 0, record.size)
    body = b"".join(record.pack(int(thread), METHODS[call[1:]] | "+-!".index(call[0]), *map(int, times))
                    for thread, call, *times in events)
    methods = [f"{number:#x}\tcom.mill.Mill\t{name}\t()V\tMill.java\n".encode()
               for name, number in METHODS.items() if name != "nameless"]
    text = f"*version\n{version}\nclock={clock}\nnum-method-calls={len(events)}\npid=7\n*threads\n".encode()
    text += "".join(f"{number}\t{name}\n" for number, name in THREADS.items()).encode() + b"*methods\n"
    if not is_streamed:
        return text + b"".join(methods) + b"*end\n" + header + body
    names = b"".join(struct.pack("<HBH", 0, 1, len(line)) + line for line in methods)
    names += struct.pack("<HBHH4s", 0, 2, 7, 4, b"main")
    return header + names + body + struct.pack("<HBI", 0, 3, len(text) + 5) + text + b"*end\n"


sys.stdout.buffer.write(write(int(sys.argv[1]), sys.argv[2], len(sys.argv) > 3, [line.split() for line in sys.stdin]))
