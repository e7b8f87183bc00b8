// fg-record --off-cpu on two threads that wake each other: its totals, and what it costs the program and itself.
import path from "node:path";
import { ROOT, ROUNDS, median, output, printTable, tool, verdict } from "../harness.js";

const SECONDS = 2;
const RATE = 100000;
const MUST = { errorPercent: 10, slowerPercent: 25, peakMb: 64 };

/** @param {string[]} flags @param {string[]} command */
function record(flags, command) {
	const counted = ["sh", "-c", 'exec "$0" "$@" > trips', ...command];
	const measured = output([tool("bench-measure"), tool("fg-record"), "--off-cpu", ...flags, "-o", "out.folded", "--", ...counted]);
	const stacks = output([tool("fg-collapse"), "--plain", "out.folded"]).trim().split("\n");
	const secondsOf = (/** @type {string[]} */ lines) => lines.reduce((sum, line) => sum + Number(line.split(" ").pop()) / 1e9, 0);
	return {
		trips: Number(output(["cat", "trips"])),
		peakMb: Number(measured.split(" ")[1]) / 1024,
		seconds: secondsOf(stacks),
		truncated: secondsOf(stacks.filter((line) => line.includes("[truncated]"))),
	};
}

/** @param {string} name @param {string[]} flags @param {string[]} command @param {boolean} isJudged */
function rowOf(name, flags, command, isJudged) {
	const rounds = Array.from({ length: ROUNDS }, () => ({ alone: Number(output(command)), ...record(flags, command) }));
	const alone = median(rounds.map((round) => round.alone));
	const slower = 100 * (alone / median(rounds.map((round) => round.trips)) - 1);
	const error = Math.max(...rounds.map((round) => Math.abs((100 * round.seconds) / (2 * SECONDS) - 100)));
	const peakMb = Math.max(...rounds.map((round) => round.peakMb));
	const judge = (/** @type {boolean} */ isMet) => (isJudged ? ` ${verdict(isMet)}` : "");
	return [
		name,
		(2 * alone).toFixed(0),
		`${error.toFixed(1)}%${judge(error <= MUST.errorPercent)}`,
		`${median(rounds.map((round) => (100 * round.truncated) / round.seconds)).toFixed(1)}%`,
		`${slower.toFixed(0)}%${judge(slower <= MUST.slowerPercent)}`,
		`${peakMb.toFixed(0)}${judge(peakMb < MUST.peakMb)}`,
	];
}

/** @param {string} scratch */
export function run(scratch) {
	process.chdir(scratch);
	output(["cc", "-O2", "-g", "-pthread", "-o", "switches", path.join(ROOT, "tests/data/record/switches.c")]);
	const oneCore = ["taskset", "-c", "0"];
	const chat = (/** @type {number} */ turns) => ["./switches", "chat", String(SECONDS), String(turns)];
	// Work between the messages brings the rate on one core down to the one that is judged.
	let turns = 0;
	for (let step = 1 << 16; step >= 1 << 8; step >>= 1) {
		if (2 * Number(output([...oneCore, "./switches", "chat", "0.2", String(turns + step)])) >= RATE) turns += step;
	}
	printTable(
		"--off-cpu",
		[
			["Threads", "Switches a second", "Error of the total", "Truncated", "Slower", "Peak MB"],
			rowOf("on one core, with work", [], [...oneCore, ...chat(turns)], true),
			rowOf("on one core", [], [...oneCore, ...chat(0)], false),
			rowOf("on any core", [], chat(0), false),
			rowOf("on one core, with work, under ptrace", ["--sampler", "ptrace"], [...oneCore, ...chat(turns)], false),
		],
		1,
	);
}
