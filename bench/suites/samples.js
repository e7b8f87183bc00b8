// What it costs to keep each sample's time and thread: beside release 1.0, which kept neither, and over ten hours.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { prepareCaptures } from "../captures.js";
import { findRelease, measure, printTable, tool, verdict, writeOutput } from "../harness.js";

/** Differences of a few percent need more rounds than a race does. */
const ROUNDS = 21;
/** In percent over 1.0. */
const LIMITS = [
	{ name: "fg-collapse", cpuMs: 5, peakMb: 5 },
	{ name: "fg-svg", cpuMs: 15, bytes: 25 },
];
const LONG_RUN = { seconds: 36_000, samples: 36_000 * 16 * 99, pictureMb: 30, peakMb: 500 };

/** Each program's best figures; they take turns. @param {string[]} programs @param {string} file */
function figuresOf(programs, file) {
	const rounds = Array.from({ length: ROUNDS }, () => programs.map((program) => measure([program, "-q"], { file })));
	return programs.map((program, i) => ({
		cpuMs: Math.min(...rounds.map((round) => round[i].cpuMs)),
		peakMb: Math.min(...rounds.map((round) => round[i].peakMb)),
		bytes: fs.statSync(writeOutput([program, "-q", file], `${file}.out`)).size,
	}));
}

/** @param {string} release @param {string} scratch */
function compareWith(release, scratch) {
	const rows = prepareCaptures(scratch).flatMap((capture) =>
		LIMITS.flatMap(({ name, ...limits }) => {
			const [now, then] = figuresOf([tool(name), path.join(release, name)], capture.perf);
			return /** @type {const} */ ([["cpuMs", "CPU ms", 1], ["peakMb", "peak MB", 1], ["bytes", "output KB", 1e3]]).map(
				([key, title, unit]) => {
					const percent = 100 * (now[key] / then[key] - 1);
					const limit = limits[key];
					return [
						name,
						capture.name,
						title,
						(then[key] / unit).toFixed(1),
						(now[key] / unit).toFixed(1),
						`${percent.toFixed(1)}%`,
						limit === undefined ? "-" : `${limit}% ${verdict(percent <= limit)}`,
					];
				},
			);
		}),
	);
	printTable(`Beside 1.0, best of ${ROUNDS}`, [["Tool", "Input", "Figure", "1.0", "Now", "More", "Must"], ...rows], 3);
}

/** @param {string} scratch */
function drawLongRun(scratch) {
	const picture = path.join(scratch, "long.svg");
	const feed = ['"$0" "$1" | "$2" "$3" -q -o "$4"', tool("bench-long-run"), String(LONG_RUN.seconds)];
	const printed = execFileSync("sh", ["-c", ...feed, tool("bench-measure"), tool("fg-svg"), picture], { encoding: "utf8" });
	const [cpuUs, peakKib] = printed.split(" ").map(Number);
	const folded = execFileSync(tool("fg-collapse"), ["-q", "--plain", "--weight", "samples", picture], {
		encoding: "utf8",
		maxBuffer: Infinity,
	});
	const kept = [...folded.matchAll(/ (\d+)$/gm)].reduce((sum, match) => sum + Number(match[1]), 0);
	const [pictureMb, peakMb] = [fs.statSync(picture).size / 1e6, peakKib / 1024];
	printTable(
		"fg-svg on ten hours of 16 threads at 99 Hz",
		[
			["Figure", "Measured", "Must"],
			["Samples in the picture", String(kept), `${LONG_RUN.samples} ${verdict(kept === LONG_RUN.samples)}`],
			["CPU s", (cpuUs / 1e6).toFixed(1), "-"],
			["Peak MB", peakMb.toFixed(0), `${LONG_RUN.peakMb} ${verdict(peakMb < LONG_RUN.peakMb)}`],
			["Picture MB", pictureMb.toFixed(1), `${LONG_RUN.pictureMb} ${verdict(pictureMb < LONG_RUN.pictureMb)}`],
		],
		1,
	);
}

/** @param {string} scratch */
export function run(scratch) {
	const release = findRelease();
	if (release === undefined) console.log("\nPut the programs of release 1.0 on PATH to compare with them.");
	else compareWith(release, scratch);
	drawLongRun(scratch);
}
