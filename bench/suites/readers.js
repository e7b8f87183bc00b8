// The readers of other profilers' own files, on large ones that are made here.
import fs from "node:fs";
import path from "node:path";
import { ROOT, isOnPath, measure, printTable, race, tool, writeOutput } from "../harness.js";

const FUNCTIONS = 50_000;
const SAMPLES = 1_000_000;
const BRANCHES = 4;
const ART_COPIES = 200_000;
const ART_EVENT_BYTES = 14;
const ART_HEADER_BYTES = 32;

/** @template T @param {number} length @param {(i: number) => T} item */
const list = (length, item) => Array.from({ length }, (_, i) => item(i));
/** The functions form one tree. @param {number} i */
const callerOf = (i) => Math.floor((i - 1) / BRANCHES);

/** @param {string} file */
function writeCprofile(file) {
	const script = `import marshal, sys
key = lambda i: (f"/srv/module_{i % 500}.py", i, f"function_{i}")
callers = lambda i: {key((i - 1) // ${BRANCHES}): (9, 9, 1e-3, 2e-3)} if i else {}
marshal.dump({key(i): (9, 9, 1e-3, 2e-3, callers(i)) for i in range(${FUNCTIONS})}, sys.stdout.buffer)`;
	writeOutput(["python3", "-c", script], file);
}

/** @param {number} id @returns {object} */
function heapNode(id) {
	const callFrame = { functionName: `function_${id}`, url: `file:///srv/module_${id % 500}.js`, lineNumber: id };
	const children = list(BRANCHES, (i) => id * BRANCHES + i + 1).filter((child) => child < FUNCTIONS);
	return { callFrame, selfSize: 512, id, children: children.map(heapNode) };
}

/** @param {string} file */
function writeHeapprofile(file) {
	fs.writeFileSync(file, JSON.stringify({ head: heapNode(0) }));
}

/** @param {string} file */
function writeFirefox(file) {
	const rows = list(FUNCTIONS, (i) => i);
	const thread = {
		name: "main",
		samples: { stack: list(SAMPLES, (i) => (i * 7919) % FUNCTIONS), time: list(SAMPLES, (i) => i + 0.125) },
		stackTable: { frame: rows, prefix: rows.map((i) => (i ? callerOf(i) : null)) },
		frameTable: { func: rows },
		funcTable: { name: rows },
		stringArray: rows.map((i) => `function_${i}`),
	};
	fs.writeFileSync(file, JSON.stringify({ meta: { preprocessedProfileVersion: 49 }, threads: [thread] }));
}

/** The sample's events over and over, on clocks that go on. @param {string} file */
function writeArt(file) {
	const sample = fs.readFileSync(path.join(ROOT, "tests/data/formats/art.trace"));
	const start = sample.indexOf("SLOW") + ART_HEADER_BYTES;
	const events = Buffer.alloc((sample.length - start) * ART_COPIES, sample.subarray(start));
	for (let at = 0; at < events.length; at += ART_EVENT_BYTES) {
		events.writeUInt32LE(at, at + 6);
		events.writeUInt32LE(at, at + 10);
	}
	fs.writeFileSync(file, Buffer.concat([sample.subarray(0, start), events]));
}

/** @type {{ format: string, write: (file: string) => void, needs?: string, peer?: string[] }[]} */
const READERS = [
	{
		format: "cprofile",
		write: writeCprofile,
		needs: "python3",
		peer: ["python3", "-c", "import pstats, sys; pstats.Stats(sys.argv[1]).print_stats()"],
	},
	{ format: "heapprofile", write: writeHeapprofile },
	{ format: "firefox", write: writeFirefox },
	{ format: "art", write: writeArt, peer: ["dmtracedump"] },
];

/** @param {(typeof READERS)[number]} reader @param {string} scratch */
function readerRow({ format, write, needs, peer }, scratch) {
	if (needs && !isOnPath(needs)) return [format, `${needs} is not on PATH`, "-", "-", "-", "-"];
	const file = path.join(scratch, format);
	write(file);
	const peers = peer && isOnPath(peer[0]) ? [peer] : [];
	const [ours, theirs] = race([[tool("fg-collapse")], ...peers], { file });
	const { peakMb } = measure([tool("fg-collapse")], { file });
	const size = (fs.statSync(file).size / 1e6).toFixed(1);
	return [format, peers[0]?.[0] ?? "-", size, ours.toFixed(0), peakMb.toFixed(1), theirs?.toFixed(0) ?? "-"];
}

/** @param {string} scratch */
export function run(scratch) {
	const header = ["Format", "Peer", "MB", "fg-collapse ms", "Peak MB", "Peer ms"];
	printTable("Collapsing other profilers' files", [header, ...READERS.map((row) => readerRow(row, scratch))], 2);
}
