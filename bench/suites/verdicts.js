// Does fg-report name the element that slows a real pipeline? Each shape runs with a planted delay, and again without it.
// It needs gst-launch-1.0, the good and ugly plugins, and GstShark on GST_PLUGIN_PATH.
import { execFileSync, spawnSync } from "node:child_process";
import path from "node:path";
import { isOnPath, printTable, tool, verdict } from "../harness.js";

const SHARK = "proctime;interlatency;scheduletime";
const TRACERS = [SHARK, "proctime", "stats"];
/** Without its delay, a run must take less than this share of the time, or the element of the load. */
const GAIN = 0.7;

const VIDEO = "video/x-raw,width=160,height=120,framerate=30/1";
const V = `videotestsrc num-buffers=60 ! ${VIDEO}`;
const LIVE = `videotestsrc num-buffers=45 is-live=true ! ${VIDEO}`;
/** It has a smaller delay of its own, which must not be blamed. */
const DECOY = "identity name=decoy sleep-time=3000";

/** `SLOW(µs)` is the planted element, and `MOVIE` a file that is made first. @type {[string, string][]} */
const SHAPES = [
	["chain", `${V} ! ${DECOY} ! videoconvert ! SLOW(15000) ! fakesink`],
	["queues", `${V} ! queue name=a ! ${DECOY} ! queue name=b ! SLOW(15000) ! queue name=c ! fakesink`],
	["tee", `${V} ! tee name=t ! queue ! ${DECOY} ! fakesink t. ! queue ! SLOW(15000) ! fakesink`],
	["bins", `${V} ! ( name=outer ${DECOY} ! ( name=inner SLOW(15000) ! videoconvert ) ) ! fakesink`],
	["decodebin", `filesrc location=MOVIE ! decodebin ! SLOW(15000) ! ${DECOY} ! fakesink`],
	["before a compositor", `compositor name=c ! fakesink ${V} ! ${DECOY} ! c. ${V} ! SLOW(15000) ! c.`],
	["after a compositor", `compositor name=c ! SLOW(15000) ! fakesink ${V} ! ${DECOY} ! c. ${V} ! c.`],
	["encoder with lookahead", `${V} ! SLOW(15000) ! x264enc ! fakesink`],
	["muxer", `matroskamux name=m ! fakesink ${V} ! identity name=decoy sleep-time=8000 ! jpegenc ! queue ! m. ` +
		"audiotestsrc num-buffers=430 samplesperbuffer=205 ! SLOW(2500) ! queue ! m."],
	["after a muxer", `${V} ! ${DECOY} ! jpegenc ! queue ! matroskamux ! SLOW(6000) ! fakesink`],
	["videorate", `videotestsrc num-buffers=10 ! ${VIDEO.replace("30/1", "5/1")} ! ${DECOY} ! videorate ! ${VIDEO} ! SLOW(15000) ! fakesink`],
	["live source, behind", `${LIVE} ! SLOW(60000) ! fakesink`],
	["leaky queue", `${LIVE} ! ${DECOY} ! queue leaky=downstream max-size-buffers=2 ! SLOW(60000) ! fakesink`],
	["live source", `${LIVE} ! ${DECOY} ! queue ! SLOW(15000) ! fakesink sync=true`],
	["synchronised sink", `${V} ! ${DECOY} ! SLOW(15000) ! fakesink sync=true`],
	["synchronised sink after a queue", `${V} ! SLOW(10000) ! queue name=a max-size-buffers=3 ! fakesink sync=true`],
	["videorate into a synchronised sink", `videotestsrc num-buffers=10 ! ${VIDEO.replace("30/1", "5/1")} ! SLOW(30000) ! videorate ! ${VIDEO} ! fakesink sync=true`],
	["clocksync", `${V} ! SLOW(8000) ! clocksync name=pace ! fakesink`],
	["identity sync=true", `${V} ! identity name=pace sync=true ! SLOW(8000) ! fakesink`],
];

/** @param {string} pipeline @param {Record<string, string>} env */
function launch(pipeline, env = {}) {
	execFileSync("gst-launch-1.0", ["--quiet", "--no-fault", ...pipeline.split(" ")], { env: { ...process.env, ...env }, stdio: "ignore" });
}

/** @param {string} pipeline @param {string} tracers @param {string} log */
function trace(pipeline, tracers, log) {
	const start = performance.now();
	launch(pipeline, { GST_TRACERS: tracers, GST_DEBUG: "GST_TRACER:7", GST_DEBUG_FILE: log, GST_SHARK_LOCATION: `${log}.ctf` });
	const seconds = (performance.now() - start) / 1000;
	const report = (/** @type {string[]} */ ...flags) => execFileSync(tool("fg-report"), [...flags, log], { encoding: "utf8" });
	const line = report().split("\n")[0];
	const row = report("--table", "elements", "--format", "tsv").split("\n").find((text) => text.startsWith("slow\t"));
	return { seconds, named: /^Slowest element: ([^,]*)/.exec(line)?.[1] ?? "-", isPaced: line.includes("keeps up"), load: Number(row?.split("\t")[2]) };
}

/** @param {string} scratch */
export function run(scratch) {
	if (!isOnPath("gst-inspect-1.0") || spawnSync("gst-inspect-1.0", ["sharktracers"]).status !== 0) {
		console.log("\nThe verdicts need gst-launch-1.0, and GstShark on GST_PLUGIN_PATH.");
		return;
	}
	const movie = path.join(scratch, "movie.mov");
	launch(`${V} ! jpegenc ! qtmux ! filesink location=${movie}`);
	const rows = SHAPES.map(([name, shape], i) => {
		const planted = (/** @type {string} */ delay) =>
			shape.replace("MOVIE", movie).replace(/SLOW\((\d+)\)/, `identity name=slow sleep-time=${delay}`);
		const runs = TRACERS.map((tracers, j) => trace(planted("$1"), tracers, path.join(scratch, `${i}-${j}.log`)));
		const [slow] = runs;
		const quick = trace(planted("0"), SHARK, path.join(scratch, `${i}-quick.log`));
		const helps = slow.isPaced || quick.isPaced ? quick.load < GAIN * slow.load : quick.seconds < GAIN * slow.seconds;
		const figures = [slow, quick].map(({ seconds, load }) => `${seconds.toFixed(2)} s, ${load.toFixed(0)}%`);
		const named = runs.map((result) => result.named + (result.isPaced ? " (keeps up)" : ""));
		return [name, ...named, ...figures, verdict(helps && runs.every((result) => result.named === "slow"))];
	});
	const header = ["Shape", "GstShark's three", "proctime", "stats", "Run, load", "Without the delay", "Must"];
	printTable("The element that fg-report names, by tracers", [header, ...rows], 4);
}
