// Reading a flight recording, beside the JDK's `jfr print`. Both read the same events, with whole stacks.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ROOT, isOnPath, measure, printTable, race, repeatFile, tool, verdict } from "../harness.js";

const SPEEDUP = 10;
const ROUNDS_OF_WORK = 20000;
const CHUNKS = 50;
const EVENTS = { cpu: "jdk.ExecutionSample", park: "jdk.ThreadPark" };

/** The JDK's own settings for profiling, but with every park. @param {string} scratch */
function record(scratch) {
	const file = path.join(scratch, "crowd.jfr");
	const settings = "settings=profile,jdk.ThreadPark#threshold=0ms";
	execFileSync("javac", ["-d", scratch, path.join(ROOT, "bench/Crowd.java")]);
	execFileSync("java", [`-XX:StartFlightRecording=filename=${file},${settings}`, "-cp", scratch, "Crowd", `${ROUNDS_OF_WORK}`]);
	return file;
}

/** @param {string} file */
function megabytes(file) {
	return (fs.statSync(file).size / 1e6).toFixed(1);
}

/** @param {string} metric @param {string} event @param {string} file */
function speedRow(metric, event, file) {
	const print = ["jfr", "print", "--stack-depth", "64", "--events", event];
	const [ours, theirs] = race([[tool("fg-collapse"), "--weight", metric], print], { file });
	const must = `${SPEEDUP} ${verdict(theirs >= SPEEDUP * ours)}`;
	return [event, ours.toFixed(0), theirs.toFixed(0), (theirs / ours).toFixed(1), must];
}

/** @param {string} scratch */
export function run(scratch) {
	if (!["java", "javac", "jfr"].every(isOnPath)) {
		console.log("\njfr: skipped, since it needs a JDK of version 17 or later on PATH");
		return;
	}
	const file = record(scratch);
	const rows = Object.entries(EVENTS).map(([metric, event]) => speedRow(metric, event, file));
	const header = ["Events", "fg-collapse ms", "jfr print ms", "Times faster", "Must"];
	printTable(`Reading a flight recording of ${megabytes(file)} MB`, [header, ...rows], 1);

	const long = repeatFile(file, CHUNKS, path.join(scratch, "long.jfr"));
	const { cpuMs, peakMb } = measure([tool("fg-collapse"), "--weight", "park"], { file: long });
	const row = [`${CHUNKS}`, megabytes(long), cpuMs.toFixed(0), peakMb.toFixed(1)];
	printTable("A long recording", [["Chunks", "MB", "ms", "Peak MB"], row], 1);
}
