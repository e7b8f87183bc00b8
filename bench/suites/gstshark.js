// fg-collapse on GstShark's debug log and CTF folder, beside wc -l and babeltrace 1.5.
import fs from "node:fs";
import path from "node:path";
import { CTF_HEAD_SIZE, writeCtf, writeLog } from "../gst-capture.js";
import { ROUNDS, isOnPath, measure, printTable, race, tool, verdict, writeOutput } from "../harness.js";

const SIZE = 100e6;
const TIMES_WC_MAX = 10;
const LEAD_OVER_BABELTRACE_MIN = 10;
const BABELTRACE_MS_MAX = 20_000;
const MEMORY_MB_MAX = 64;

/** @param {string} file */
function megabytes(file) {
	return (fs.statSync(file).size / 1e6).toFixed(0);
}

/** @param {string} file */
function logRow(file) {
	const [oursMs, wcMs] = race([[tool("fg-collapse")], ["wc", "-l"]], { file });
	const ratio = oursMs / wcMs;
	const bar = `within ${TIMES_WC_MAX}x ${verdict(ratio <= TIMES_WC_MAX)}`;
	return ["log", "wc -l", megabytes(file), oursMs.toFixed(1), wcMs.toFixed(1), `${ratio.toFixed(1)}x its time`, bar];
}

/** @param {string} name @param {string} datastream @param {boolean} withPeer */
function ctfRow(name, datastream, withPeer) {
	const commands = [[tool("fg-collapse")], ...(withPeer ? [["babeltrace"]] : [])];
	const [oursMs, peerMs] = race(commands, { file: path.dirname(datastream) });
	const ours = [megabytes(datastream), oursMs.toFixed(1)];
	if (!withPeer) return [name, "-", ...ours, "-", "-", "-"];
	const lead = peerMs / oursMs;
	const bar = `${LEAD_OVER_BABELTRACE_MIN}x ${verdict(lead >= LEAD_OVER_BABELTRACE_MIN)}`;
	return [name, "babeltrace", ...ours, peerMs.toFixed(0), `${lead.toFixed(1)}x faster`, bar];
}

/** @param {string} datastream @param {string} scratch */
function ctfRows(datastream, scratch) {
	if (!isOnPath("babeltrace")) return [ctfRow("CTF (babeltrace is not on PATH)", datastream, false)];
	const tenth = writeCtf(path.join(scratch, "tenth"), SIZE / 10);
	if (measure(["babeltrace"], { file: path.dirname(tenth) }).cpuMs * 10 <= BABELTRACE_MS_MAX) {
		return [ctfRow("CTF", datastream, true)];
	}
	const name = `a tenth of it, as babeltrace would need over ${BABELTRACE_MS_MAX / 1000} s`;
	return [ctfRow("CTF", datastream, false), ctfRow(name, tenth, true)];
}

/** @param {string} name @param {import("../harness.js").Input[]} inputs once and tenfold */
function memoryRow(name, inputs) {
	const peaks = inputs.map((input) => measure([tool("fg-collapse")], input).peakMb);
	return [name, ...peaks.map((peak) => peak.toFixed(1)), `${MEMORY_MB_MAX} ${verdict(Math.max(...peaks) <= MEMORY_MB_MAX)}`];
}

/** One stream with ten times the events; each repeat reads as a wrap of the stamps. @param {string} datastream @param {string} file */
function repeatEvents(datastream, file) {
	const script = `cat "$0"; for _ in 1 2 3 4 5 6 7 8 9; do tail -c +${CTF_HEAD_SIZE + 1} "$0"; done`;
	return writeOutput(["sh", "-c", script, datastream], file);
}

/** @param {string} scratch */
export function run(scratch) {
	const log = writeLog(path.join(scratch, "gst.log"), SIZE);
	const datastream = writeCtf(path.join(scratch, "ctf"), SIZE);
	printTable(
		`fg-collapse on GstShark traces: CPU time, best of ${ROUNDS} (slow peers run once)`,
		[["Input", "Peer", "MB", "CPU ms", "Peer's ms", "Ratio", "Must"], logRow(log), ...ctfRows(datastream, scratch)],
		2,
	);
	const tenfold = repeatEvents(datastream, path.join(scratch, "tenfold"));
	printTable(
		"Peak memory in MB, from a pipe",
		[
			["Input", "Once", "Tenfold", "Must"],
			memoryRow("log", [1, 10].map((pipedCopies) => ({ file: log, pipedCopies }))),
			memoryRow("CTF", [datastream, tenfold].map((file) => ({ file, pipedCopies: 1 }))),
		],
		1,
	);
}
