// What the suites share: finding programs, measuring commands and printing tables.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const ROUNDS = 5;
/** A peer that takes longer than this runs only once. */
const SLOW_MS = 1500;

/**
 * @typedef {object} Input
 * @property {string} file
 * @property {number} [pipedCopies] pipe the file in this many times, instead of naming it as the last argument
 * @property {boolean} [isCold] drop the file from the page cache first
 */

/** The path of one of our built programs. @param {string} name */
export function tool(name) {
	return path.resolve(process.env.FG_BIN ?? path.join(ROOT, "build"), name);
}

/** @param {string} name */
export function isOnPath(name) {
	return (process.env.PATH ?? "").split(path.delimiter).some((folder) => fs.existsSync(path.join(folder, name)));
}

/** The folder on PATH that has the programs of release 1.0. */
export function findRelease() {
	return (process.env.PATH ?? "").split(path.delimiter).find((folder) => {
		const program = path.resolve(folder, "fg-svg");
		if (program === tool("fg-svg") || !fs.existsSync(program)) return false;
		return / 1\.0\.\d+$/m.test(execFileSync(program, ["--version"], { encoding: "utf8" }));
	});
}

/** What a command prints; its messages show only if it fails. @param {string[]} command @param {NodeJS.ProcessEnv} [moreEnv] */
export function output([program, ...args], moreEnv) {
	const env = { ...process.env, ...moreEnv };
	return execFileSync(program, args, { encoding: "utf8", env, maxBuffer: Infinity, stdio: ["ignore", "pipe", "pipe"] });
}

/** Run a command with its output in `file`, which is returned. @param {string[]} command @param {string} file */
export function writeOutput(command, file) {
	const fd = fs.openSync(file, "w");
	try {
		execFileSync(command[0], command.slice(1), { stdio: ["ignore", fd, "inherit"] });
		fs.fsyncSync(fd); // so that writeback does not disturb a measurement
	} finally {
		fs.closeSync(fd);
	}
	return file;
}

/** Write `copies` copies of `source` to `file`. @param {string} source @param {number} copies @param {string} file */
export function repeatFile(source, copies, file) {
	return writeOutput(["cat", ...Array(copies).fill(source)], file);
}

/**
 * The CPU time (user and system, all threads), elapsed time and peak memory of one run. Throws if the command fails.
 * @param {string[]} command
 * @param {Input} input
 */
export function measure(command, { file, pipedCopies, isCold }) {
	if (isCold) output(["dd", `if=${file}`, "iflag=nocache", "count=0"]);
	const measured = [tool("bench-measure"), ...command];
	const feed = `cat ${'"$0" '.repeat(pipedCopies ?? 0)}| "$@"`;
	const [program, ...args] = pipedCopies ? ["sh", "-c", feed, file, ...measured] : [...measured, file];
	const printed = execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
	const [cpuUs, peakKib, wallUs] = printed.split(" ").map(Number);
	return { cpuMs: cpuUs / 1000, wallMs: wallUs / 1000, peakMb: peakKib / 1024 };
}

/**
 * Each command's least milliseconds. They take turns, so that a busy moment hits all alike. The first is ours.
 * @param {string[][]} commands
 * @param {Input} input
 * @param {"cpuMs" | "wallMs"} [clock]
 */
export function race(commands, input, clock = "cpuMs") {
	const best = commands.map(() => Infinity);
	for (let round = 0; round < ROUNDS; round++) {
		commands.forEach((command, i) => {
			if (round === 0 || i === 0 || best[i] < SLOW_MS) best[i] = Math.min(best[i], measure(command, input)[clock]);
		});
	}
	return best;
}

/** @param {number[]} figures */
export function median(figures) {
	return [...figures].sort((a, b) => a - b)[figures.length >> 1];
}

/** @param {boolean} isMet */
export function verdict(isMet) {
	return isMet ? "met" : "MISSED";
}

/**
 * Print a Markdown table: `textColumns` columns aligned left, then the others aligned right.
 * @param {string} title
 * @param {string[][]} rows the header first
 * @param {number} textColumns
 */
export function printTable(title, rows, textColumns) {
	const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
	const rule = widths.map((width, i) => "-".repeat(width - 1) + (i < textColumns ? "-" : ":"));
	console.log(`\n${title}\n`);
	for (const row of [rows[0], rule, ...rows.slice(1)]) {
		const cells = row.map((cell, i) => (i < textColumns ? cell.padEnd(widths[i]) : cell.padStart(widths[i])));
		console.log(`| ${cells.join(" | ")} |`);
	}
}
