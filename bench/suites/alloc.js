// fg-record --alloc beside heaptrack: its cost on $FG_BENCH_HEAP, a C++ source, and its shares on real programs.
import fs from "node:fs";
import path from "node:path";
import { ROOT, ROUNDS, isOnPath, output, printTable, tool, verdict } from "../harness.js";

const SOURCE = process.env.FG_BENCH_HEAP ?? path.join(ROOT, "../shared/data/scenes/heap.cpp");
const COST_MUST = 0.2;
const POINTS_MUST = 3;
const TOP_SITES = 10;
/** A site is a caller of the allocator with its own caller, since many programs have one wrapper. */
const SITE_DEPTH = 2;

/** @param {string[]} command @param {NodeJS.ProcessEnv} [env] */
function cpuMs(command, env) {
	return parseInt(output([tool("bench-measure"), ...command], env)) / 1000;
}

function printCost() {
	output(["g++", "-O2", "-g", "-pthread", "-o", "heap", SOURCE]);
	const ours = [tool("fg-record"), "--alloc", "-o", "out.pb.gz", "--", "./heap"];
	const rounds = Array.from({ length: ROUNDS }, () => [
		cpuMs(["./heap"]),
		cpuMs(ours),
		cpuMs(ours, { XDG_CACHE_HOME: "/dev/null" }),
		isOnPath("heaptrack") ? cpuMs(["heaptrack", "-o", "peer", "./heap"]) : NaN,
	]);
	const best = rounds[0].map((_, column) => Math.min(...rounds.map((round) => round[column])));
	const ratio = best[1] / best[3];
	const header = ["Alone", "fg-record", "with no cache", "heaptrack", `Ratio, ${COST_MUST}`];
	const row = [...best.map((ms) => ms.toFixed(0)), `${ratio.toFixed(2)} ${verdict(ratio <= COST_MUST)}`];
	printTable("CPU ms of program and profiler", [header, row], 0);
}

/** What two runs have in common of an address. @param {string} module @param {string} hex */
function placeOf(module, hex) {
	return `${path.basename(module).replace(/\.so.*|3\.\d+$|3$/, "")}+${hex.slice(-3).padStart(3, "0")}`;
}

/** @param {Map<string, number>} sites @param {string[]} places @param {number} bytes */
function addSite(sites, places, bytes) {
	const site = places.slice(0, SITE_DEPTH).join(" ");
	sites.set(site, (sites.get(site) ?? 0) + bytes);
}

/** @param {string[]} command */
function ourSites(command) {
	output([tool("fg-record"), "--alloc", "--no-runtimes", "--no-inline", "-o", "out.txt", "--", ...command]);
	/** @type {Map<string, number>} */
	const sites = new Map();
	for (const sample of fs.readFileSync("out.txt", "utf8").split("\n\n")) {
		const bytes = /(\d+) alloc_space:/.exec(sample)?.[1];
		const frames = [...sample.matchAll(/^\t *([0-9a-f]+) .*\((.*)\)$/gm)];
		if (bytes) addSite(sites, frames.map((frame) => placeOf(frame[2], frame[1])), Number(bytes));
	}
	return sites;
}

/** Its file has a line for each string, address, stack, kind of allocation and call. @param {string[]} command */
function theirSites(command) {
	output(["heaptrack", "-o", "peer", ...command]);
	const strings = [""];
	const addresses = [{ place: "", isNew: false }];
	const stacks = [[0, 0]];
	/** @type {{bytes: number, stack: number}[]} */
	const kinds = [];
	/** @type {number[]} */
	const calls = [];
	for (const line of output(fs.existsSync("peer.zst") ? ["zstd", "-dc", "peer.zst"] : ["gzip", "-dc", "peer.gz"]).split("\n")) {
		const [tag, ...words] = line.split(" ");
		const [first, second, third] = words.map((word) => parseInt(word, 16));
		if (tag === "s") strings.push(words.slice(1).join(" "));
		if (tag === "i") addresses.push({ place: placeOf(strings[second], words[0]), isNew: /^operator new/.test(strings[third] ?? "") });
		if (tag === "t") stacks.push([first, second]);
		if (tag === "a") kinds.push({ bytes: first, stack: second });
		if (tag === "+") calls[first] = (calls[first] ?? 0) + 1;
	}
	/** @type {Map<string, number>} */
	const sites = new Map();
	kinds.forEach(({ bytes, stack }, kind) => {
		const places = [];
		for (; stack && places.length < SITE_DEPTH; stack = stacks[stack][1]) {
			if (!addresses[stacks[stack][0]].isNew) places.push(addresses[stacks[stack][0]].place);
		}
		addSite(sites, places, bytes * (calls[kind] ?? 0));
	});
	return sites;
}

/** @param {string} name @param {string[]} command */
function compare(name, command) {
	const [ours, theirs] = [ourSites(command), theirSites(command)];
	const [ourTotal, theirTotal] = [ours, theirs].map((sites) => [...sites.values()].reduce((sum, bytes) => sum + bytes, 0));
	const top = [...theirs].sort((a, b) => b[1] - a[1]).slice(0, TOP_SITES);
	const gap = 100 * Math.max(...top.map(([site, bytes]) => Math.abs(bytes / theirTotal - (ours.get(site) ?? 0) / ourTotal)));
	return [name, (ourTotal / 1e6).toFixed(0), (theirTotal / 1e6).toFixed(0), `${gap.toFixed(1)} ${verdict(gap <= POINTS_MUST)}`];
}

function printShares() {
	fs.writeFileSync("regex.cpp", '#include <regex>\nbool f(const char *s) { return std::regex_match(s, std::regex("a+")); }\n');
	const tests = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "--pyargs", "mpmath.tests.test_fp", "mpmath.tests.test_elliptic"];
	const rows = [
		compare("clang++ -O2", ["clang++", "-fintegrated-cc1", "-c", "-O2", "regex.cpp"]),
		compare("pytest", ["/usr/bin/python3", ...tests]),
		compare("tsc", [process.execPath, path.join(ROOT, "node_modules/typescript/bin/tsc"), "-p", ROOT]),
	];
	const header = ["Program", "fg-record, MB", "heaptrack, MB", `Largest gap of ${TOP_SITES} sites, ${POINTS_MUST} points`];
	printTable("Bytes allocated", [header, ...rows], 1);
}

/** @param {string} scratch */
export function run(scratch) {
	process.chdir(scratch);
	if (fs.existsSync(SOURCE)) printCost();
	if (isOnPath("heaptrack")) printShares();
}
