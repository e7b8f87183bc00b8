// How often does fg-diff's gate raise a false alarm, and how often does it miss a slowdown? Real programs are recorded in
// rounds: twice as they are, and once with a planted slowdown. The gate is then tried on many choices of those rounds.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ROOT, printTable, tool, verdict } from "../harness.js";

const ROUNDS = 25;
const TRIALS = 100;
const RUNS = [1, 3, 5, 10];
const RATE = "999";
const GATES = { shares: ["--fail-above", "2"], amounts: ["--fail-above", "5", "--absolute"] };
const FALSE_ALARMS_MUST = 0.05;

/**
 * @typedef {object} Subject
 * @property {string} name
 * @property {string[]} usual
 * @property {string[]} slower
 * @property {RegExp} culprit the functions in which the slowdown was planted
 */

/** @typedef {{first: string, second: string, slower: string}} Round */

/** @param {string} text @param {string} from @param {string} to */
function plant(text, from, to) {
	if (!text.includes(from)) throw new Error(`cannot plant a slowdown: there is no '${from}'`);
	return text.replace(from, to);
}

/** Write one text in each of two folders, under the same name. @param {string} scratch @param {string} name @param {string[]} texts */
function writeBoth(scratch, name, texts) {
	return ["usual", "slower"].map((folder, i) => {
		fs.mkdirSync(path.join(scratch, folder), { recursive: true });
		fs.writeFileSync(path.join(scratch, folder, name), texts[i]);
		return path.join(scratch, folder, name);
	});
}

/** The sample program, whose packer looks twice as far back. @param {string} scratch @returns {Subject} */
function bookshelf(scratch) {
	const text = plant(fs.readFileSync(path.join(ROOT, "samples/bookshelf.c"), "utf8"), "BOOKS = 48", "BOOKS = 12");
	const [usual, slower] = writeBoth(scratch, "bookshelf.c", [text, plant(text, "WINDOW_BYTES = 20", "WINDOW_BYTES = 40")]).map((source) => {
		execFileSync("gcc", ["-O2", "-g", source, "-o", source.slice(0, -2)]);
		return [source.slice(0, -2)];
	});
	return { name: "bookshelf (C)", usual, slower, culprit: /longest_match|common_prefix/ };
}

/** Python's difflib on its own source, with a copy that builds its index three times. @param {string} scratch @returns {Subject} */
function difflib(scratch) {
	const query = "import difflib, sys; print(sys.executable); print(difflib.__file__)";
	const [python, file] = execFileSync("python3", ["-c", query], { encoding: "utf8" }).split("\n");
	const text = fs.readFileSync(file, "utf8");
	writeBoth(scratch, "difflib.py", [text, plant(text, "        self.__chain_b()\n", "        self.__chain_b()\n".repeat(3))]);
	const job = [
		"import difflib, sys",
		"lines = open(sys.argv[1]).readlines()",
		"for shift in 1, 2:",
		"    for old, new in zip(lines, lines[shift:]):",
		"        difflib.SequenceMatcher(None, old, new).ratio()",
		"",
	].join("\n");
	const [usual, slower] = writeBoth(scratch, "job.py", [job, job]).map((script) => [python, "-B", script, file]);
	return { name: "difflib (Python)", usual, slower, culprit: /__chain_b/ };
}

/** The compiler, which has thousands of functions, with its own checks turned on. @returns {Subject} */
function compiler() {
	const usual = ["gcc", "-O2", "-S", "-o", "/dev/null", "-D_GNU_SOURCE", `-I${ROOT}/src`, `${ROOT}/src/collapse/stacks/folded.c`];
	return { name: "gcc -O2", usual, slower: [...usual, "-fchecking"], culprit: /verify/ };
}

/** @param {Subject} subject @param {string} stem @returns {Round[]} */
function record({ usual, slower }, stem) {
	/** @param {string[]} command @param {string} file */
	const once = (command, file) => {
		execFileSync(tool("fg-record"), ["-q", "-F", RATE, "-o", file, "--", ...command], { stdio: ["ignore", "ignore", "inherit"] });
		return file;
	};
	return Array.from({ length: ROUNDS }, (_, round) => ({
		first: once(usual, `${stem}-${round}-first.svg`),
		second: once(usual, `${stem}-${round}-second.svg`),
		slower: once(slower, `${stem}-${round}-slower.svg`),
	}));
}

/** The same choices in every run of the suite. @param {Round[]} rounds @param {number} count */
function choices(rounds, count) {
	if (count === 1) return rounds.map((round) => [round]);
	let state = count;
	const random = () => (state = (state * 48271) % 2147483647);
	return Array.from({ length: TRIALS }, () => {
		const left = [...rounds];
		return Array.from({ length: count }, () => left.splice(random() % left.length, 1)[0]);
	});
}

/** The function that the gate names first, or null if it passes. @param {string[]} flags @param {string[]} before @param {string[]} after */
function gate(flags, before, after) {
	const { status, stderr } = spawnSync(tool("fg-diff"), ["-q", "-o", "/dev/null", ...flags, ...before, "--versus", ...after], { encoding: "utf8" });
	if (status !== 0 && status !== 3) throw new Error(stderr);
	return status ? stderr.split("\n")[0].replace(/^.*?\): /, "") : null;
}

/** @param {boolean[]} outcomes */
function rate(outcomes) {
	return outcomes.filter(Boolean).length / outcomes.length;
}

/** @param {boolean[]} outcomes */
function percent(outcomes) {
	return outcomes.length ? `${(100 * rate(outcomes)).toFixed(0)}%` : "-";
}

/** @param {Subject} subject @param {Round[]} rounds @param {string[]} flags @param {number} count */
function judge({ culprit }, rounds, flags, count) {
	/** @param {Round[]} some @param {keyof Round} kind */
	const files = (some, kind) => some.map((round) => round[kind]);
	const chosen = choices(rounds, count);
	const inTurn = chosen.map((some) => gate(flags, files(some, "first"), files(some, "second")) !== null);
	const unchanged = rounds.flatMap(({ first, second }) => [first, second]);
	const inBlocks = unchanged
		.slice(2 * count - 1)
		.map((_, at) => gate(flags, unchanged.slice(at, at + count), unchanged.slice(at + count, at + 2 * count)) !== null);
	const named = chosen.map((some) => gate(flags, files(some, "first"), files(some, "slower")));
	const leads = named.flatMap((name) => (name === null ? [] : [culprit.test(name)]));
	const must = count > 1 ? verdict(rate(inTurn) <= FALSE_ALARMS_MUST) : "";
	return [percent(inTurn), percent(inBlocks), percent(named.map((name) => name === null)), percent(leads), must];
}

/** The mean CPU time of the usual runs, how they vary, and what the slowdown adds. @param {Round[]} rounds */
function describe(rounds) {
	/** @param {string} file */
	const total = (file) =>
		execFileSync(tool("fg-collapse"), ["-q", file], { encoding: "utf8", maxBuffer: Infinity })
			.split("\n")
			.reduce((sum, line) => sum + Number(line.split(" ").pop()), 0);
	/** @param {number[]} values */
	const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
	const usual = rounds.flatMap(({ first, second }) => [total(first), total(second)]);
	const time = mean(usual);
	const deviation = Math.sqrt(mean(usual.map((each) => (each - time) ** 2)));
	const added = mean(rounds.map(({ slower }) => total(slower))) - time;
	return [`${(time / 1e9).toFixed(2)} s`, `${((100 * deviation) / time).toFixed(0)}%`, `+${((100 * added) / time).toFixed(0)}%`];
}

/** @param {string} scratch */
export function run(scratch) {
	const programs = [["Program", "CPU time", "Standard deviation", "Change of the mean"]];
	const rates = [["Program", "Gate", "Runs", "False, in turn", "False, in blocks", "Missed", "Culprit first", "Must"]];
	[bookshelf(scratch), difflib(scratch), compiler()].forEach((subject, i) => {
		const rounds = record(subject, path.join(scratch, String(i)));
		programs.push([subject.name, ...describe(rounds)]);
		for (const [name, flags] of Object.entries(GATES))
			for (const count of RUNS) rates.push([subject.name, name, String(count), ...judge(subject, rounds, flags, count)]);
	});
	printTable(`Programs, each recorded in ${ROUNDS} rounds at ${RATE} Hz`, programs, 1);
	printTable("Alarms of the gate, by runs a side", rates, 2);
}
