// The `perf script` captures that suites run on.
import fs from "node:fs";
import path from "node:path";
import { ROOT, repeatFile, tool, writeOutput } from "./harness.js";

const SAMPLE_BYTES = 70e6;
const SAMPLE_FOLDED_BYTES = 10e6;
/** The command that prints a capture, by its extension. @type {Record<string, string[]>} */
const UNPACKERS = { ".xz": ["xz", "-dc"], ".gz": ["gzip", "-dc"], ".perf": ["cat"] };

/**
 * @typedef {object} Capture
 * @property {string} name
 * @property {string} perf the path of its `perf script` text
 * @property {string} folded the path of its folded stacks
 */

/** @param {string} file @param {string} scratch @returns {Capture} */
function unpack(file, scratch) {
	const name = path.basename(file).replace(/(\.perf)?(\.[gx]z)?$/, "");
	const perf = writeOutput([...UNPACKERS[path.extname(file)], file], path.join(scratch, `${name}.perf`));
	const folded = writeOutput([tool("fg-collapse"), "-q", "--plain", perf], path.join(scratch, `${name}.folded`));
	if (fs.statSync(folded).size === 0) throw new Error(`${file} has no stacks`);
	return { name, perf, folded };
}

/** @param {string} file @param {number} bytes */
function grow(file, bytes) {
	return repeatFile(file, Math.ceil(bytes / fs.statSync(file).size), `${file}.repeated`);
}

/**
 * Unpack the captures of $FG_BENCH_DATA, or of the data folder beside the checkout, into `scratch`.
 * Without either, repeat the sample until it is as large as a long capture.
 * @param {string} scratch
 * @returns {Capture[]}
 */
export function prepareCaptures(scratch) {
	const folder = process.env.FG_BENCH_DATA ?? path.join(ROOT, "../shared/data/perf");
	if (process.env.FG_BENCH_DATA === undefined && !fs.existsSync(folder)) {
		console.log("Using the repeated sample, which has few distinct stacks; set FG_BENCH_DATA for real captures.");
		const { perf, folded } = unpack(path.join(ROOT, "samples/bookshelf.perf.gz"), scratch);
		return [{ name: "sample", perf: grow(perf, SAMPLE_BYTES), folded: grow(folded, SAMPLE_FOLDED_BYTES) }];
	}
	const names = fs.readdirSync(folder).filter((name) => path.extname(name) in UNPACKERS);
	if (names.length === 0) throw new Error(`${folder} has no file that ends in ${Object.keys(UNPACKERS).join(", ")}`);
	return names.sort().map((name) => unpack(path.join(folder, name), scratch));
}
