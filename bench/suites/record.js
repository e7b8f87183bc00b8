// fg-record and the reading of perf.data, beside perf: complete stacks, CPU time, and what a sample costs the program.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ROOT, isOnPath, measure, printTable, tool, verdict } from "../harness.js";
import { printRuntimes } from "../runtimes.js";

/** @typedef {{name: string, command: string[]}} Workload */

const RATE = ["-F", "999"];
const COMPLETE = { must: 99, aim: 99.9 };
const LEAD = { must: 5, aim: 20 };
const SAMPLE_MUST_US = 100;
/** Frames that only a stack which reaches the start of its thread has. */
const ROOT_FRAME = /;(main|_start|start_thread|_dl_start|_dl_start_user|_dl_init)(;| \d+$)/;
const KNOWN_PROGRAMS = path.join(ROOT, "../shared/data/record");
/** The programs that are also timed beside perf. */
const TIMED = ["bookshelf", "split", "g++"];
const DWARF = ["perf", "record", "-q", ...RATE, "--call-graph", "dwarf"];
const PERF_FLAGS = {
	usual: [],
	tuned: ["--no-bpf-event", "-B", "-N"],
	"tuned, user only": ["--no-bpf-event", "-B", "-N", "--user-callchains"],
};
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

/** The CPU milliseconds of a profiler, without those of the program that it runs. @param {string[]} profiler @param {string[]} command */
function profilerMs(profiler, command) {
	const timed = ["sh", "-c", 'exec "$0" "$@" > program-time', tool("bench-measure"), ...command];
	const { cpuMs } = measure([...profiler, "--", ...timed.slice(0, -1)], { file: timed[timed.length - 1] });
	return cpuMs - parseInt(fs.readFileSync("program-time", "utf8")) / 1000;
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

/** @param {Workload[]} workloads */
function printCpuTime(workloads) {
	const [recording, reading] = [/** @type {string[][]} */ ([]), /** @type {string[][]} */ ([])];
	for (const workload of workloads) {
		const label = [workload.name, ...inlining(workload)].join(" ");
		const ours = profilerMs([tool("fg-record"), "-q", ...RATE, ...inlining(workload), "-o", "out.txt"], workload.command);
		for (const [flavour, flags] of Object.entries(PERF_FLAGS)) {
			const record = profilerMs([...DWARF, ...flags, "-o", "perf.data"], workload.command);
			const script = measure(["perf", "script", ...inlining(workload), "-i"], { file: "perf.data" }).cpuMs;
			const [lead, ...verdicts] = judged((record + script) / ours, LEAD, "x");
			const figures = [ours.toFixed(0), (record + script).toFixed(0), lead];
			recording.push([label, flavour, ...figures, ...(flavour === "usual" ? verdicts : ["-", "-"])]);
			if (flavour !== "usual") continue;
			const collapse = measure([tool("fg-collapse"), "-q", ...inlining(workload)], { file: "perf.data" }).cpuMs;
			const uncached = measure(["env", "XDG_CACHE_HOME=/dev/null", tool("fg-collapse"), "-q", ...inlining(workload)], { file: "perf.data" });
			reading.push([label, uncached.cpuMs.toFixed(0), collapse.toFixed(0), script.toFixed(0), ...judged(script / collapse, LEAD, "x")]);
		}
	}
	const columns = ["Ours, ms", "perf, ms", "Times less", "Must", "Aim"];
	printTable("CPU time of fg-record, and of perf record + perf script", [["Program", "perf's flags", ...columns], ...recording], 2);
	printTable("CPU time of fg-collapse perf.data, and of perf script", [["Program", "Ours, no cache", ...columns], ...reading], 1);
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
		printCpuTime(workloads.filter(({ name }) => TIMED.includes(name)));
		printSampleCost();
	} finally {
		process.chdir(ROOT);
	}
}
