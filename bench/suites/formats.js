// The readers of other profilers' text beside their Perl scripts, and merging many small profiles.
import fs from "node:fs";
import path from "node:path";
import { ROOT, isOnPath, measure, printTable, race, tool, verdict } from "../harness.js";

const SAMPLES = path.join(ROOT, "tests/data/formats");
const INPUT_BYTES = 20e6;
const SPEEDUP = 10;
const PROFILES = 1000;
const STACKS_PER_PROFILE = 200;
const SCRIPTS = {
	dtrace: "stackcollapse.pl",
	bpftrace: "stackcollapse-bpftrace.pl",
	jstack: "stackcollapse-jstack.pl",
	gdb: "stackcollapse-gdb.pl",
};

/** A large input made of copies of the format's sample. @param {string} format @param {string} scratch */
function largeInput(format, scratch) {
	const name = fs.readdirSync(SAMPLES).find((entry) => entry.startsWith(`${format}.`));
	if (!name) throw new Error(`${SAMPLES} has no sample of ${format}`);
	const text = fs.readFileSync(path.join(SAMPLES, name), "utf8");
	const file = path.join(scratch, name);
	fs.writeFileSync(file, text.repeat(Math.ceil(INPUT_BYTES / text.length)));
	return file;
}

/** @param {string} format @param {string} script @param {string} scratch */
function readerRow(format, script, scratch) {
	const peers = isOnPath(script) ? [[script]] : [];
	const [ours, theirs] = race([[tool("fg-collapse")], ...peers], { file: largeInput(format, scratch) });
	if (!peers.length) return [format, ours.toFixed(0), "not on PATH", "-", "-"];
	const must = `${SPEEDUP} ${verdict(theirs >= SPEEDUP * ours)}`;
	return [format, ours.toFixed(0), theirs.toFixed(0), (theirs / ours).toFixed(1), must];
}

/** Profiles that share some of their stacks, as those of a fleet do. @param {string} scratch */
function smallProfiles(scratch) {
	return Array.from({ length: PROFILES }, (_, host) => {
		const file = path.join(scratch, `host-${host}.folded`);
		const lines = Array.from(
			{ length: STACKS_PER_PROFILE },
			(_, i) => `server;main;serve;route_${i % 20};handler_${i};leaf_${(host + i) % 50} ${1 + (host % 9)}\n`,
		);
		fs.writeFileSync(file, lines.join(""));
		return file;
	});
}

/** @param {string} scratch */
export function run(scratch) {
	const rows = Object.entries(SCRIPTS).map(([format, script]) => readerRow(format, script, scratch));
	const header = ["Format", "fg-collapse ms", "Script ms", "Times faster", "Must"];
	printTable(`Collapsing ${INPUT_BYTES / 1e6} MB of a repeated sample`, [header, ...rows], 1);

	const [file, ...others] = smallProfiles(scratch);
	const { cpuMs, peakMb } = measure([tool("fg-collapse"), ...others], { file });
	const merged = [`${PROFILES} of ${STACKS_PER_PROFILE} stacks each`, cpuMs.toFixed(0), peakMb.toFixed(1)];
	printTable("Merging folded profiles", [["Profiles", "ms", "Peak MB"], merged], 1);
}
