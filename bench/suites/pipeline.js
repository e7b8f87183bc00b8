// fg-collapse and fg-svg on `perf script` captures, beside wc -l, inferno and FlameGraph.
import fs from "node:fs";
import { prepareCaptures } from "../captures.js";
import { ROUNDS, isOnPath, measure, printTable, race, repeatFile, tool, verdict } from "../harness.js";

/** @typedef {import("../captures.js").Capture} Capture */

/**
 * @typedef {object} Job
 * @property {string} ours
 * @property {string[]} inferno
 * @property {string[]} perl
 * @property {"perf" | "folded"} reads
 */

/** @type {Job} */
const COLLAPSE = {
	ours: "fg-collapse",
	inferno: ["inferno-collapse-perf", "-n", "1"],
	perl: ["stackcollapse-perf.pl"],
	reads: "perf",
};
/** @type {Job} */
const DRAW = { ours: "fg-svg", inferno: ["inferno-flamegraph"], perl: ["flamegraph.pl"], reads: "folded" };

// `must` and `aim` are times faster than inferno. Where it is missing, its time is taken as `infernoOverWc` times
// that of wc -l, as version 0.12.8 showed on real captures.
const RACES = [
	{ job: COLLAPSE, pipedCopies: 0, must: 5, aim: 15, infernoOverWc: 30 },
	{ job: COLLAPSE, pipedCopies: 1, must: 4, aim: 8, infernoOverWc: 17 },
	{ job: DRAW, pipedCopies: 0, must: 2.5, aim: 5, infernoOverWc: 22 },
];
const MEMORY_MB = { must: 64, aim: 32, noise: 2 };

/** @param {number} ratio */
function times(ratio) {
	return `${ratio.toFixed(1)}x`;
}

/** @param {typeof RACES[number]} row @param {Capture} capture @param {boolean} withPerl */
function speedRow({ job, pipedCopies, must, aim, infernoOverWc }, capture, withPerl) {
	const file = capture[job.reads];
	const peers = (withPerl ? [job.inferno, job.perl] : [job.inferno]).filter(([name]) => isOnPath(name));
	const [oursMs, wcMs, ...peerMs] = race([[tool(job.ours)], ["wc", "-l"], ...peers], { file, pipedCopies });
	/** @param {string[]} peer */
	const lead = (peer) => (peers.includes(peer) ? peerMs[peers.indexOf(peer)] / oursMs : undefined);
	const overInferno = lead(job.inferno) ?? (wcMs * infernoOverWc) / oursMs;
	const overPerl = lead(job.perl);
	return [
		`${job.ours}, ${pipedCopies ? "pipe" : "file"}`,
		capture.name,
		(fs.statSync(file).size / 1e6).toFixed(0),
		oursMs.toFixed(1),
		times(oursMs / wcMs),
		times(overInferno) + (peers.includes(job.inferno) ? "" : " (estimated)"),
		overPerl === undefined ? "-" : times(overPerl),
		`${must}x ${verdict(overInferno >= must)}`,
		`${aim}x ${verdict(overInferno >= aim)}`,
	];
}

/** @param {Job} job @param {Capture} capture */
function memoryRow(job, capture) {
	const file = capture[job.reads];
	const [once, tenfold] = [1, 10].map((pipedCopies) => measure([tool(job.ours)], { file, pipedCopies }).peakMb);
	/** @param {number} limit */
	const within = (limit) => `${limit} ${verdict(Math.max(once, tenfold) <= limit && tenfold <= once + MEMORY_MB.noise)}`;
	return [job.ours, capture.name, once.toFixed(1), tenfold.toFixed(1), within(MEMORY_MB.must), within(MEMORY_MB.aim)];
}

/** @param {Capture} capture @returns {Capture} */
function repeatTenfold({ name, perf, folded }) {
	return {
		name: `${name} x10`,
		perf: repeatFile(perf, 10, `${perf}.x10`),
		folded: repeatFile(folded, 10, `${folded}.x10`),
	};
}

/** @param {string} scratch */
export function run(scratch) {
	const captures = prepareCaptures(scratch);
	const large = repeatTenfold(captures[0]);
	const speeds = RACES.flatMap((row) => [
		...captures.map((capture) => speedRow(row, capture, true)),
		speedRow(row, large, false),
	]);
	printTable(
		`CPU time, best of ${ROUNDS} (slow peers run once); under a peer, how many times faster we are`,
		[["Tool", "Input", "MB", "CPU ms", "Time of wc -l", "inferno", "FlameGraph", "Must", "Aim"], ...speeds],
		2,
	);
	const peaks = [COLLAPSE, DRAW].flatMap((job) => captures.map((capture) => memoryRow(job, capture)));
	printTable(
		`Peak memory in MB, from a pipe; ten times the input may add ${MEMORY_MB.noise} MB at most`,
		[["Tool", "Input", "Once", "Tenfold", "Must", "Aim"], ...peaks],
		2,
	);
}
