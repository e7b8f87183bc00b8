"""Chunks of a flight recording, laid out as async-profiler's are: metadata, events, and then one checkpoint."""
import struct
import sys

TYPES = {  # a field is NAME:TYPE, where * means a key to a pool and + an array
    "boolean": "", "long": "", "java.lang.String": "",
    "Symbol": "string:java.lang.String",
    "Thread": "osName:java.lang.String osThreadId:long javaName:java.lang.String virtual:boolean",
    "Class": "name:*Symbol",
    "Method": "type:*Class name:*Symbol descriptor:*Symbol",
    "Frame": "method:*Method lineNumber:long",
    "Stack": "truncated:boolean frames:+Frame",
    "Loop": "again:Loop",
    "jdk.ActiveSetting": "name:java.lang.String value:java.lang.String",
    "jdk.JVMInformation": "pid:long",
    "jdk.CPUTimeSamplesLost": "lostSamples:long",
    "jdk.CPUTimeSample": "startTime:long eventThread:*Thread stackTrace:*Stack samplingPeriod:long",
    "jdk.ExecutionSample": "startTime:long sampledThread:*Thread stackTrace:*Stack state:*Symbol",
    "jdk.NativeMethodSample": "startTime:long sampledThread:*Thread stackTrace:*Stack",
    "profiler.WallClockSample": "startTime:long sampledThread:*Thread stackTrace:*Stack state:*Symbol samples:long",
    "profiler.Malloc": "startTime:long eventThread:*Thread stackTrace:*Stack size:long",
    "profiler.LiveObject": "startTime:long eventThread:*Thread stackTrace:*Stack allocationSize:long",
    "jdk.ThreadPark": "startTime:long eventThread:*Thread stackTrace:*Stack duration:long",
}
IDS = {name: 2 + i for i, name in enumerate(TYPES)}
DEFAULT, RUNNABLE, SLEEPING = 1, 2, 3
SYMBOLS = ["STATE_DEFAULT", "STATE_RUNNABLE", "STATE_SLEEPING", "a/b/Mill$Wheel", "turn", "()V", "libc.so.6", "read", "()L;"]
POOLS = {  # keys count from 1
    "Symbol": SYMBOLS,
    "java.lang.String": ["pooled"],
    "Thread": [("java", 7, "main", 0), ("GC Thread#0", 8, None, 0), (None, 0, "", 1), (None, 9, b"\2\1", 0),
               (None, 10, b"\5\2\xe9;", 0)],
    "Class": [4, 7],
    "Method": [(1, 5, 6), (2, 8, 9)],
    "Stack": [(0, [(1, 12)]), (0, [(2, 0), (1, 14)]), (0, [(99, 0), (1, 2**32 - 1)])],
}


def pack(value):
    if isinstance(value, int):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + pack(value >> 7)
    if isinstance(value, str):
        return b"\3" + pack(len(value)) + value.encode()
    if isinstance(value, (tuple, list)):
        return (pack(len(value)) if isinstance(value, list) else b"") + b"".join(map(pack, value))
    return value or b"\0"


def event(*values):
    body = pack(values)
    return bytes([(len(body) + 2) & 127 | 128, (len(body) + 2) >> 7]) + body


def metadata():
    strings = {}

    def index(text):
        return strings.setdefault(str(text), len(strings))

    def element(tag, attributes, children=()):
        return index(tag), [(index(key), index(value)) for key, value in attributes.items()], list(children)

    def field(name, kind):
        flags = {"*": {"constantPool": "true"}, "+": {"dimension": 1}}.get(kind[0], {})
        return element("field", {"name": name, "class": IDS[kind.lstrip("*+")], **flags})

    classes = [element("class", {"name": name, "id": IDS[name]}, [field(*f.split(":")) for f in fields.split()])
               for name, fields in TYPES.items()]
    root = element("root", {}, [element("metadata", {}, classes)])
    return event(0, 0, 0, 0, list(strings), root)


def chunk(*events, start=0, pools=POOLS):
    """Write events of (TYPE, FIELD...), or bytes. A tick is a millisecond, and `start` is in seconds."""
    body = metadata() + b"".join(e if isinstance(e, bytes) else event(IDS[e[0]], *e[1:]) for e in events)
    last = event(1, 0, 0, 0, 0, [(IDS[name], list(enumerate(items, 1))) for name, items in pools.items()])
    size = 68 + len(body)
    header = struct.pack(">4s2H7QI", b"FLR", 2, 0, size + len(last), size, 68, (1000 + start) * 10**9, 0, 0, 1000, 1)
    sys.stdout.buffer.write(header + body + last)


def sample(stack=1, thread=1, state=DEFAULT, time=0):
    return "jdk.ExecutionSample", time, thread, stack, state


def setting(name, value):
    return "jdk.ActiveSetting", name, value


exec(sys.argv[1])
