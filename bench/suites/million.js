// A million distinct stacks: fg-svg beside inferno, the other tools beside fg-svg, and each beside a tenth of the stacks.
import fs from "node:fs";
import path from "node:path";
import { ROUNDS, isOnPath, measure, printTable, race, tool, verdict, writeOutput } from "../harness.js";
import { writeLargeProfile } from "../large-profile.js";

/** Half of the nodes are leaves. */
const NODES = { tenth: 2e5, all: 2e6 };
const PEER = "inferno-flamegraph";
const TIMES_FASTER = { must: 4, aim: 8 };
const REPORT = { must: 3, aim: 1.5, peakMb: 450 };
const GROWTH_MUST = 13;

/** The commands, in which FILE is the input. It is also the last operand of each. */
const WORK = [
	"fg-svg",
	"fg-svg --reverse",
	"fg-report",
	"fg-report --table tree",
	"fg-report --reverse",
	"fg-report --table graph --format csv",
	"fg-diff FILE",
	"fg-diff -n -o diff.svg FILE",
	"fg-collapse",
	"fg-collapse --focus parse_1",
	"fg-collapse --hide parse_1",
	"fg-collapse --collapse-recursion",
	"fg-collapse --to pprof",
	"fg-collapse --to speedscope",
];

/** @typedef {{ tenthMs: number, allMs: number, peakMb: number }} Cost */

/** @param {string} work @param {string} file */
function measureWork(work, file) {
	const [name, ...args] = work.split(" ");
	return measure([tool(name), ...args.map((arg) => (arg === "FILE" ? file : arg))], { file });
}

/** The least time of each on both inputs. All take turns. @param {string} tenth @param {string} all */
function measureAll(tenth, all) {
	/** @type {Record<string, Cost>} */
	const costs = Object.fromEntries(WORK.map((work) => [work, { tenthMs: Infinity, allMs: Infinity, peakMb: 0 }]));
	for (let round = 0; round < ROUNDS; round++) {
		for (const [work, cost] of Object.entries(costs)) {
			cost.tenthMs = Math.min(cost.tenthMs, measureWork(work, tenth).cpuMs);
			const { cpuMs, peakMb } = measureWork(work, all);
			cost.allMs = Math.min(cost.allMs, cpuMs);
			cost.peakMb = Math.max(cost.peakMb, peakMb);
		}
	}
	return costs;
}

/** @param {string} order @param {string} file */
function peerRow(order, file) {
	const name = `fg-svg on ${order} lines, times faster than ${PEER}`;
	if (!isOnPath(PEER)) return [name, "not on PATH", "-", "-"];
	const [ours, theirs] = race([[tool("fg-svg")], [PEER]], { file });
	const bars = [TIMES_FASTER.must, TIMES_FASTER.aim].map((bar) => `${bar} ${verdict(theirs >= bar * ours)}`);
	return [name, (theirs / ours).toFixed(1), ...bars];
}

/** @param {Cost} report @param {Cost} svg */
function reportRows(report, svg) {
	const times = report.allMs / svg.allMs;
	const bars = [REPORT.must, REPORT.aim].map((bar) => `${bar} ${verdict(times <= bar)}`);
	return [
		["fg-report, times the time of fg-svg", times.toFixed(2), ...bars],
		["fg-report, peak MB", report.peakMb.toFixed(0), `${REPORT.peakMb} ${verdict(report.peakMb <= REPORT.peakMb)}`, "-"],
	];
}

/** @param {string} work @param {Cost} cost @param {Cost} svg */
function costRow(work, { tenthMs, allMs, peakMb }, svg) {
	const growth = allMs / tenthMs;
	return [
		work,
		allMs.toFixed(0),
		peakMb.toFixed(0),
		(peakMb / svg.peakMb).toFixed(1),
		tenthMs.toFixed(0),
		growth.toFixed(1),
		`${GROWTH_MUST} ${verdict(growth <= GROWTH_MUST)}`,
	];
}

/** @param {string} scratch */
export function run(scratch) {
	process.chdir(scratch);
	const [tenth, all] = [NODES.tenth, NODES.all].map((nodes) => writeLargeProfile(nodes, path.join(scratch, `${nodes}.folded`)));
	const [tenthMb, allMb] = [tenth, all].map((file) => (fs.statSync(file).size / 1e6).toFixed(0));
	const costs = measureAll(tenth, all);
	const svg = costs["fg-svg"];

	const sorted = writeOutput([tool("fg-collapse"), all], "sorted.folded");
	const bars = [peerRow("sorted", sorted), peerRow("shuffled", all), ...reportRows(costs["fg-report"], svg)];
	printTable(`A million distinct stacks (${allMb} MB)`, [["Figure", "Measured", "Must", "Aim"], ...bars], 1);
	const header = ["Command", "CPU ms", "Peak MB", "Times fg-svg's memory", "A tenth, ms", "Growth", "Must"];
	const rows = WORK.map((work) => costRow(work, costs[work], svg));
	printTable(`Each tool on those, and on a tenth of the stacks (${tenthMb} MB)`, [header, ...rows], 1);
}
