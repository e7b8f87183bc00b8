// fg-collapse on Android traces: ftrace text beside wc -l, and Perfetto's format beside the text.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { writeDenseText, writePerfetto, writeText } from "../android-capture.js";
import { ROUNDS, measure, printTable, race, tool, verdict } from "../harness.js";

const SIZE = 200e6;
const TIMES_WC = { must: 10, aim: 5 };

/** @typedef {ReturnType<typeof writeText>} Trace */

/** A reader that skipped the batches would look fast. @param {Trace} trace */
function checkBatches({ file, batches }) {
	const csv = execFileSync(tool("fg-report"), ["--table", "batches", "--format", "csv", file], { encoding: "utf8", maxBuffer: SIZE });
	const rows = csv.trimEnd().split("\n").length - 1;
	if (rows !== batches) throw new Error(`${file} has ${batches} batches, but fg-report lists ${rows}`);
}

/** @param {Trace} trace */
function megabytes({ file }) {
	return (fs.statSync(file).size / 1e6).toFixed(0);
}

/** @param {Trace} trace @param {number} cpuMs */
function speedCells(trace, cpuMs) {
	return [megabytes(trace), String(trace.events), cpuMs.toFixed(0), (trace.events / cpuMs / 1000).toFixed(1)];
}

/** @param {string} name @param {Trace} text */
function timeText(name, text) {
	const [cpuMs, wcMs] = race([[tool("fg-collapse")], ["wc", "-l"]], text);
	const ratio = cpuMs / wcMs;
	const bars = [TIMES_WC.must, TIMES_WC.aim].map((bar) => `within ${bar}x ${verdict(ratio <= bar)}`);
	return { cpuMs, row: [name, ...speedCells(text, cpuMs), `${ratio.toFixed(1)}x the time of wc -l`, ...bars] };
}

/** @param {Trace} text @param {Trace} dense @param {Trace} perfetto */
function speedRows(text, dense, perfetto) {
	const { cpuMs: textMs, row } = timeText("text", text);
	const [perfettoMs] = race([[tool("fg-collapse")]], perfetto);
	const lead = perfetto.events / perfettoMs / (text.events / textMs);
	return [
		row,
		timeText("dense text", dense).row,
		["Perfetto", ...speedCells(perfetto, perfettoMs), `${lead.toFixed(1)}x the text's rate`, `1x ${verdict(lead >= 1)}`, "-"],
	];
}

/** @param {string} name @param {Trace} trace */
function memoryRow(name, trace) {
	const { peakMb } = measure([tool("fg-collapse")], { file: trace.file, pipedCopies: 1 });
	return [name, megabytes(trace), String(trace.kept), peakMb.toFixed(1), ((peakMb * 2 ** 20) / trace.kept).toFixed(0)];
}

/** @param {string} scratch */
export function run(scratch) {
	const text = writeText(path.join(scratch, "trace.txt"), SIZE);
	const perfetto = writePerfetto(path.join(scratch, "trace.perfetto-trace"), SIZE);
	const dense = writeDenseText(path.join(scratch, "dense.txt"), SIZE / 2);
	[text, dense, perfetto].forEach(checkBatches);
	printTable(
		`fg-collapse on Android traces: CPU time, best of ${ROUNDS}`,
		[["Input", "MB", "Events", "CPU ms", "Million events/s", "Ratio", "Must", "Aim"], ...speedRows(text, dense, perfetto)],
		1,
	);
	printTable(
		"Peak memory, from a pipe",
		[["Input", "MB", "Events kept", "Peak MB", "Bytes for each"], memoryRow("text", text), memoryRow("dense text", dense), memoryRow("Perfetto", perfetto)],
		1,
	);
}
