// fg-record on Python, Java, Go and node: how much has the language's own names, and what that costs at 99 Hz.
// The runtimes are those on PATH, and $PYTHON or the system's.
import fs from "node:fs";
import path from "node:path";
import { ROOT, isOnPath, median, output, printTable, tool, verdict } from "./harness.js";

const PYTHON = process.env.PYTHON ?? "/usr/bin/python3";
const NAMED_MUST = 97;
const SLOWER_MUST = 2;
const ROUNDS = 11;
/** What stands in a stack whose callers or names are missing. */
const GAP = /\[truncated\]|\[unknown\]|\[perf-\d+\.map\]|;Interpreter\b|_PyEval_EvalFrame/;

/**
 * @typedef {object} Program
 * @property {string} name
 * @property {string[]} version the command that prints the runtime's
 * @property {string[]} command
 * @property {RegExp} mainThreads as --tid names them
 */

function writeJavaSource() {
	const classOf = (/** @type {number} */ i) =>
		`class C${i} { Map<String, List<Integer>> f(List<Integer> in) {
			return in.stream().filter(x -> x > ${i}).collect(Collectors.groupingBy(x -> "k" + x % 7)); } }\n`;
	const classes = Array.from({ length: 150 }, (_, i) => classOf(i));
	fs.writeFileSync("Many.java", "import java.util.*;\nimport java.util.stream.*;\n" + classes.join(""));
	return "Many.java";
}

/** @returns {Program[]} */
function listPrograms() {
	const tests = ["fp", "summation", "elliptic"].map((name) => `mpmath.tests.test_${name}`);
	const goSource = fs.realpathSync(path.join(output(["go", "env", "GOROOT"]).trim(), "src/cmd/compile/internal"));
	return [
		{
			name: "mpmath's tests",
			version: [PYTHON, "--version"],
			command: [PYTHON, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--pyargs", ...tests],
			mainThreads: /^python/,
		},
		{ name: "javac", version: ["javac", "--version"], command: ["javac", "-d", "classes", writeJavaSource()], mainThreads: /^javac-/ },
		{
			name: "gofmt",
			version: ["go", "version"],
			command: ["gofmt", "-l", path.join(goSource, "ssa"), path.join(goSource, "types2/api.go")],
			mainThreads: /^gofmt-/,
		},
		{
			name: "npm query",
			version: ["node", "--version"],
			command: ["npm", "query", "*", "--offline", "--no-update-notifier", "--prefix", ROOT],
			mainThreads: /^[^;]*-(\d+)\/\1;/,
		},
	];
}

/** @param {Program} program */
function namedShare({ command, mainThreads }) {
	output([tool("bench-measure"), tool("fg-record"), "-q", "-F", "499", "--tid", "-o", "stacks.folded", "--", ...command]);
	let [named, all] = [0, 0];
	for (const line of fs.readFileSync("stacks.folded", "utf8").split("\n")) {
		const weight = mainThreads.test(line) ? Number(line.slice(line.lastIndexOf(" "))) : 0;
		all += weight;
		if (!GAP.test(line)) named += weight;
	}
	return (100 * named) / all;
}

/** The program's elapsed time, and the profiler's own CPU time. @param {string[]} profiler @param {string[]} command */
function timeUnder(profiler, command) {
	const timed = ["sh", "-c", 'exec "$0" "$@" > program-time', tool("bench-measure"), ...command];
	const allUs = parseInt(output([tool("bench-measure"), ...profiler, ...timed]));
	const [cpuUs, , elapsedUs] = fs.readFileSync("program-time", "utf8").split(" ").map(Number);
	return { elapsedMs: elapsedUs / 1000, profilerMs: (allUs - cpuUs) / 1000 };
}

/** @param {Program} program */
function rowOf(program) {
	const share = namedShare(program);
	const rounds = Array.from({ length: ROUNDS }, () => ({
		alone: timeUnder([], program.command),
		recorded: timeUnder([tool("fg-record"), "-q", "-o", "out.folded", "--"], program.command),
	}));
	const aloneMs = Math.min(...rounds.map(({ alone }) => alone.elapsedMs));
	const slower = 100 * (Math.min(...rounds.map(({ recorded }) => recorded.elapsedMs)) / aloneMs - 1);
	return [
		program.name,
		/\d+\.\d+(\.\d+)?/.exec(output(program.version))?.[0] ?? "?",
		`${share.toFixed(1)}% ${verdict(share >= NAMED_MUST)}`,
		aloneMs.toFixed(0),
		`${slower.toFixed(1)}% ${verdict(slower <= SLOWER_MUST)}`,
		median(rounds.map(({ recorded }) => recorded.profilerMs)).toFixed(0),
	];
}

/** @param {Program} program */
function printBesidePySpy({ command }) {
	const profilers = [
		[tool("fg-record"), "-q", "-o", "out.folded", "--"],
		["py-spy", "record", "--native", "--subprocesses", "-r", "99", "-f", "raw", "-o", "spy.folded", "--"],
	];
	const [ours, theirs] = profilers.map((profiler) => median([0, 1, 2].map(() => timeUnder(profiler, command).profilerMs)));
	const row = [ours.toFixed(0), theirs.toFixed(0), (ours / theirs).toFixed(2), `0.5 ${verdict(ours <= theirs / 2)}`];
	printTable("CPU ms on Python, at 99 Hz", [["fg-record", "py-spy record --native", "Ratio", "Must"], row], 0);
}

export function printRuntimes() {
	const programs = listPrograms();
	const header = ["Program", "Runtime", `Complete and named, ${NAMED_MUST}%`, "Alone, ms", `Slower, ${SLOWER_MUST}%`, "fg-record, CPU ms"];
	printTable("Runtimes", [header, ...programs.map(rowOf)], 2);
	if (isOnPath("py-spy")) printBesidePySpy(programs[0]);
}
