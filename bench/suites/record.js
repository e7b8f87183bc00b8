// fg-record and the reading of perf.data, beside perf: complete stacks, CPU time, and what a sample costs the program.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ROOT, isOnPath, measure, printTable, tool, verdict } from "../harness.js";
import { printRuntimes } from "../runtimes.js";

/** @typedef {{name: string, command: string[]}} Workload */
/** @typedef {{cpuMs: number, peakMb: number}} Cost */

const RATE = ["-F", "999"];
const COMPLETE = { must: 99, aim: 99.9 };
const RECORDING_LEAD = { must: 5, aim: 20 };
const READING_LEAD = { must: 6, aim: 20 };
const MEMORY_LEAD = { must: 1, aim: 2 };
/** Each figure is the least of this many runs, taken in turns. */
const TURNS = 3;
const SAMPLE_MUST_US = 100;
/** Frames that only a stack which reaches the start of its thread has. */
const ROOT_FRAME = /;(main|_start|start_thread|_dl_start|_dl_start_user|_dl_init)(;| \d+$)/;
const KNOWN_PROGRAMS = path.join(ROOT, "../shared/data/record");
/** The programs that are also timed beside perf. */
const TIMED = ["bookshelf", "split", "g++"];
const DWARF = ["perf", "record", "-q", ...RATE, "--call-graph", "dwarf"];
const TUNED = ["--no-bpf-event", "-B", "-N"];
/** Without privilege, the kernel's frames are not sampled. @type {Record<string, string[]>} */
const FRAMES = { all: [], user: ["-e", "cpu-clock:u"] };
const TIME_COLUMNS = ["Cold, ms", "Warm, ms", "perf, ms", "Warm lead", "Cold lead", "Must", "Aim"];
const HEAVY_SOURCE = `#include <map>
#include <regex>
int main(int, char **argv) { return std::regex_match(argv[0], std::regex(argv[1])) + std::map<std::string, int>()[""]; }
`;

/** @param {string} source @param {string} program @param {string[]} flags */
function compile(source, program, ...flags) {
	const compiler = source.endsWith(".cpp") ? "g++" : "gcc";
	execFileSync(compiler, ["-O2", "-g", "-fomit-frame-pointer", "-pthread", ...flags, source, "-o", program, "-ldl"]);
	return program;
}

/** @param {string} scratch @returns {Workload[]} */
function prepareWorkloads(scratch) {
	const sources = [path.join(ROOT, "samples/bookshelf.c")];
	if (fs.existsSync(KNOWN_PROGRAMS)) {
		compile(path.join(KNOWN_PROGRAMS, "plugin.c"), path.join(scratch, "plugin.so"), "-shared", "-fPIC");
		const names = fs.readdirSync(KNOWN_PROGRAMS).filter((name) => /\.c(pp)?$/.test(name) && name !== "plugin.c");
		sources.push(...names.map((name) => path.join(KNOWN_PROGRAMS, name)));
	}
	const workloads = sources.map((source) => {
		const { name } = path.parse(source);
		return { name, command: [compile(source, path.join(scratch, name))] };
	});
	fs.writeFileSync(path.join(scratch, "heavy.cpp"), HEAVY_SOURCE);
	return [...workloads, { name: "g++", command: ["g++", "-O2", "-S", "heavy.cpp", "-o", "/dev/null"] }];
}

/**
 * What a profiler costs, without the program that it runs: that is left an orphan, whose use is not added to its
 * parents'. `cat` waits for its end.
 * @param {string[]} profiler @param {string[]} command
 */
function measureProfiler(profiler, command) {
	const orphaned = ["sh", "-c", '("$0" "$@" &) | cat', ...command];
	return measure([...profiler, "--", ...orphaned.slice(0, -1)], { file: orphaned[orphaned.length - 1] });
}

/** The start of a command that has an empty cache of ours, and that folder for perf's. @param {string} perfFolder */
function cold(perfFolder) {
	fs.rmSync("cold", { recursive: true, force: true });
	return ["env", `XDG_CACHE_HOME=${path.resolve("cold")}`, `PERF_BUILDID_DIR=${path.resolve(perfFolder)}`];
}

/** @param {(() => Cost)[]} runs @returns {Cost[]} */
function leastInTurns(runs) {
	const turns = Array.from({ length: TURNS }, () => runs.map((run) => run()));
	return runs.map((_, i) => ({
		cpuMs: Math.min(...turns.map((turn) => turn[i].cpuMs)),
		peakMb: Math.min(...turns.map((turn) => turn[i].peakMb)),
	}));
}

/** The percentage of the weight in stacks that reach the start of their thread. @param {string} file */
function completeShare(file) {
	let [complete, all] = [0, 0];
	for (const line of fs.readFileSync(file, "utf8").split("\n")) {
		const weight = line.startsWith("#") ? 0 : Number(line.slice(line.lastIndexOf(" ")));
		all += weight;
		if (ROOT_FRAME.test(line) && !line.includes("[truncated]")) complete += weight;
	}
	return (100 * complete) / all;
}

/** @param {number} figure @param {{must: number, aim: number}} bars @param {string} unit */
function judged(figure, { must, aim }, unit) {
	return [figure.toFixed(1) + unit, `${must}${unit} ${verdict(figure >= must)}`, `${aim}${unit} ${verdict(figure >= aim)}`];
}

/** @param {Workload[]} workloads */
function printCompleteness(workloads) {
	const rows = workloads.map(({ name, command }) => {
		execFileSync(tool("fg-record"), ["-q", ...RATE, "-o", "stacks.folded", "--", ...command], { stdio: "ignore" });
		return [name, ...judged(completeShare("stacks.folded"), COMPLETE, "%")];
	});
	printTable("Samples whose stack reaches the start of the thread", [["Program", "Share", "Must", "Aim"], ...rows], 1);
}

/** With inlined frames perf runs addr2line, which takes minutes on a large program. @param {Workload} workload */
function inlining({ name }) {
	return name === "g++" ? ["--no-inline"] : [];
}

/** @param {Workload} workload */
function labelOf(workload) {
	return [workload.name, ...inlining(workload)].join(" ");
}

/** The cells under TIME_COLUMNS. @param {Cost[]} costs @param {{must: number, aim: number}} bars */
function timeCells([first, warm, perf], bars) {
	const times = [first, warm, perf].map(({ cpuMs }) => cpuMs.toFixed(0));
	return [...times, (perf.cpuMs / warm.cpuMs).toFixed(1) + "x", ...judged(perf.cpuMs / first.cpuMs, bars, "x")];
}

/** Cold is a machine on which neither we nor perf have run. @param {Workload[]} workloads */
function printRecording(workloads) {
	const [times, peaks] = [/** @type {string[][]} */ ([]), /** @type {string[][]} */ ([])];
	for (const workload of workloads) {
		for (const [frames, event] of Object.entries(FRAMES)) {
			const ours = [tool("fg-record"), "-q", ...RATE, ...event, ...inlining(workload), "-o", "out.txt"];
			const [first, warm, record, script] = leastInTurns([
				() => measureProfiler([...cold("none"), ...ours], workload.command),
				() => measureProfiler(["env", ...ours], workload.command),
				() => measureProfiler([...DWARF, ...event, ...TUNED, "-o", "perf.data"], workload.command),
				() => measure(["perf", "script", ...inlining(workload), "-i"], { file: "perf.data" }),
			]);
			const perf = { cpuMs: record.cpuMs + script.cpuMs, peakMb: Math.max(record.peakMb, script.peakMb) };
			const megabytes = [first, warm, record, script].map(({ peakMb }) => peakMb.toFixed(1));
			times.push([labelOf(workload), frames, ...timeCells([first, warm, perf], RECORDING_LEAD)]);
			peaks.push([labelOf(workload), frames, ...megabytes, ...judged(perf.peakMb / first.peakMb, MEMORY_LEAD, "x")]);
		}
	}
	const peakColumns = ["Cold, MB", "Warm, MB", "perf record", "perf script", "Cold lead", "Must", "Aim"];
	printTable("CPU time of fg-record, and of tuned perf record + perf script", [["Program", "Frames", ...TIME_COLUMNS], ...times], 2);
	printTable("Their peak memory, against the larger of perf's two", [["Program", "Frames", ...peakColumns], ...peaks], 2);
}

/** Unless it is tuned, perf record leaves a copy of the kernel's symbols, which we read too. @param {Workload[]} workloads */
function printReading(workloads) {
	const rows = workloads.flatMap((workload) =>
		Object.entries({ usual: [], tuned: TUNED }).map(([flavour, flags]) => {
			const folder = `kept-${flavour}`;
			const kept = ["env", `PERF_BUILDID_DIR=${path.resolve(folder)}`];
			const perf = ["perf", "--buildid-dir", path.resolve(folder)];
			execFileSync("env", [...perf, ...DWARF.slice(1), ...flags, "-o", "perf.data", "--", ...workload.command], { stdio: "ignore" });
			const [ours, input] = [[tool("fg-collapse"), "-q", ...inlining(workload)], { file: "perf.data" }];
			measure([...kept, ...ours], input); // fills the cache
			const costs = leastInTurns([
				() => measure([...cold(folder), ...ours], input),
				() => measure([...kept, ...ours], input),
				() => measure(["env", ...perf, "script", ...inlining(workload), "-i"], input),
			]);
			return [labelOf(workload), flavour, ...timeCells(costs, READING_LEAD)];
		}),
	);
	printTable("CPU time of fg-collapse perf.data, and of perf script", [["Program", "perf record", ...TIME_COLUMNS], ...rows], 2);
}

function printSampleCost() {
	/** @type {[string, string[]][]} */
	const profilers = [
		["none", ["env"]],
		["fg-record", [tool("fg-record"), "-q", ...RATE, "-o", "out.txt", "--sampler", "perf"]],
		["fg-record --sampler ptrace", [tool("fg-record"), "-q", ...RATE, "-o", "out.txt", "--sampler", "ptrace"]],
		["perf record", [...DWARF, "-o", "perf.data"]],
	];
	const rows = profilers.map(([name, profiler]) => {
		measure([...profiler, "--", tool("bench-gaps")], { file: "gap" });
		const us = Number(fs.readFileSync("gap", "utf8")) / 1000;
		return [name, us.toFixed(1), name === "fg-record" ? `${SAMPLE_MUST_US} ${verdict(us < SAMPLE_MUST_US)}` : "-"];
	});
	printTable("The median interruption of a program that reads the clock", [["Profiler", "µs", "Must"], ...rows], 1);
}

/** @param {string} scratch */
export function run(scratch) {
	process.chdir(scratch);
	process.env.XDG_CACHE_HOME = scratch;
	try {
		const workloads = prepareWorkloads(scratch);
		printCompleteness(workloads);
		printRuntimes();
		if (!isOnPath("perf")) return console.log("\nperf is not on PATH, so there is nothing to compare with");
		const timed = workloads.filter(({ name }) => TIMED.includes(name));
		printRecording(timed);
		printReading(timed);
		printSampleCost();
	} finally {
		process.chdir(ROOT);
	}
}
