// fg-collapse and fg-svg on `perf script` captures, beside wc -l, inferno and FlameGraph.
import fs from "node:fs";
import { prepareCaptures } from "../captures.js";
import { ROUNDS, isOnPath, measure, printTable, race, repeatFile, tool, verdict } from "../harness.js";

/** @typedef {import("../captures.js").Capture} Capture */

/**
 * @typedef {object} Job
 * @property {string} ours
 * @property {string[]} [prefix] of all commands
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
const ON_ONE_CORE = { ...COLLAPSE, prefix: ["taskset", "-c", "0"] };
/** @type {Job} */
const WITH_THREADS = { ...COLLAPSE, inferno: ["inferno-collapse-perf"] };
/** @type {Job} */
const DRAW = { ours: "fg-svg", inferno: ["inferno-flamegraph"], perl: ["flamegraph.pl"], reads: "folded" };

/**
 * @typedef {object} Race
 * @property {string} name
 * @property {Job} job
 * @property {number[]} [bars] the must and the aim, in times faster than inferno
 * @property {boolean} [isCold]
 * @property {number} [pipedCopies]
 * @property {"wallMs"} [clock] else CPU time
 */

/** @type {Race[]} */
const RACES = [
	{ name: "file, one core", job: ON_ONE_CORE, bars: [10, 15] },
	{ name: "file", job: COLLAPSE, bars: [10, 15] },
	{ name: "file, elapsed, inferno's threads", job: WITH_THREADS, clock: "wallMs", bars: [8, 15] },
	{ name: "file on disk, elapsed, inferno's threads", job: WITH_THREADS, clock: "wallMs", isCold: true },
	{ name: "file on disk", job: COLLAPSE, isCold: true },
	{ name: "pipe", job: COLLAPSE, pipedCopies: 1, bars: [4, 8] },
	{ name: "file", job: DRAW, bars: [2.5, 5] },
	{ name: "file on disk", job: DRAW, isCold: true },
];
const MEMORY_MB = { must: 64, aim: 32, noise: 2 };

/** @param {number} ratio */
function times(ratio) {
	return `${ratio.toFixed(1)}x`;
}

/** @param {Race} row @param {Capture} capture @param {boolean} withPerl */
function speedRow({ name, job, pipedCopies, isCold, clock, bars }, capture, withPerl) {
	const file = capture[job.reads];
	const peers = (withPerl && !job.prefix && !clock && !isCold ? [job.inferno, job.perl] : [job.inferno]).filter(([peer]) => isOnPath(peer));
	const commands = [[tool(job.ours)], ["wc", "-l"], ...peers].map((command) => [...(job.prefix ?? []), ...command]);
	const [oursMs, wcMs, ...peerMs] = race(commands, { file, pipedCopies, isCold }, clock);
	/** @param {string[]} peer */
	const lead = (peer) => (peers.includes(peer) ? peerMs[peers.indexOf(peer)] / oursMs : undefined);
	const [overInferno, overPerl] = [lead(job.inferno), lead(job.perl)];
	return [
		`${job.ours}, ${name}`,
		capture.name,
		(fs.statSync(file).size / 1e6).toFixed(0),
		oursMs.toFixed(1),
		times(oursMs / wcMs),
		overInferno ? times(overInferno) : "-",
		overPerl ? times(overPerl) : "-",
		...(bars && overInferno ? bars.map((bar) => `${bar}x ${verdict(overInferno >= bar)}`) : ["-", "-"]),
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
		`CPU time unless elapsed, best of ${ROUNDS} (slow peers run once); under a peer, how many times faster we are`,
		[["Tool", "Input", "MB", "ms", "Time of wc -l", "inferno", "FlameGraph", "Must", "Aim"], ...speeds],
		2,
	);
	const peaks = [COLLAPSE, DRAW].flatMap((job) => captures.map((capture) => memoryRow(job, capture)));
	printTable(
		`Peak memory in MB, from a pipe; ten times the input may add ${MEMORY_MB.noise} MB at most`,
		[["Tool", "Input", "Once", "Tenfold", "Must", "Aim"], ...peaks],
		2,
	);
}
