// The tools in $FG_BIN, and a capture to try them on.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

export const BIN = resolve(process.env.FG_BIN ?? "build");

export function tool(name, flags, options) {
	return execFileSync(resolve(BIN, name), ["-q", ...flags], { maxBuffer: Infinity, ...options });
}

/** The rows of a table of fg-report, as objects. */
export function report(table, input, ...flags) {
	const [head, ...rows] = String(tool("fg-report", ["--table", table, "--format", "tsv", ...flags], { input })).trimEnd().split("\n");
	return rows.map((row) => Object.fromEntries(row.split("\t").map((cell, i) => [head.split("\t")[i], cell])));
}

/** One sample of perf script's text. Frames are "function" or "function file:line", callers first. */
export function sample(thread, seconds, period, event, frames) {
	const lines = frames.map((frame) => frame.split(" ")).map(([name, place]) => `\t10 ${name} (/srv/app)\n${place ? `  ${place}\n` : ""}`);
	return `${thread} ${(100 + seconds).toFixed(6)}: ${period} ${event}:\n${lines.reverse().join("")}\n`;
}

/** Thirty seconds at 100 Hz. The janitor runs for 150 ms at 17.3 s, cron once a second, and pages fault now and then. */
export const SPIKE = Array.from({ length: 3000 }, (_, tick) => {
	const at = (thread, ...frames) => sample(thread, tick / 100, 1e7, "cpu-clock", frames);
	return [
		tick % 3 ? at("shop 10/10", "main main.c:5", "render draw.c:3") : at("shop 10/10", "main main.c:4", `parse parse.c:${tick % 2 ? 7 : 8}`),
		tick >= 1730 && tick < 1745 ? at("janitor 10/12", "sweep index.c:2", `rebuild index.c:${tick % 5 ? 6 : 7}`) : "",
		tick % 100 === 50 && tick < 1000 ? at("cron 20/20", "wake") : "",
		tick % 250 === 10 ? sample("shop 10/10", tick / 100, 3, "page-faults", ["main main.c:5", "grow grow.c:9"]) : "",
	];
})
	.flat()
	.join("");
