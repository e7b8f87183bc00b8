// A generated profile with a given number of distinct nodes, the same on every run.
import fs from "node:fs";

const VERBS = ["parse", "emit", "visit", "lookup", "merge", "hash", "sort", "flush"];
const NAMES = Array.from({ length: 20000 }, (_, i) => `m${i % 97}::${VERBS[i % VERBS.length]}_${i}`);
const LINES_PER_WRITE = 10000;

/** Park and Miller's generator: each call gives a whole number below `limit`. */
function seededRandom() {
	let state = 1;
	return (/** @type {number} */ limit) => (state = (state * 48271) % 2147483647) % limit;
}

/**
 * Write folded stacks to `file`, which is returned. Each node is called by a random earlier one.
 * @param {number} nodeCount @param {string} file
 */
export function writeLargeProfile(nodeCount, file) {
	const random = seededRandom();
	const [parents, names, lastCalleeNames] = [0, 1, 2].map(() => new Int32Array(nodeCount + 1).fill(-1));
	for (let node = 1; node <= nodeCount; node++) {
		const parent = (parents[node] = random(node));
		// Siblings get consecutive names, so that none merge.
		const name = lastCalleeNames[parent] < 0 ? random(NAMES.length) : lastCalleeNames[parent] + 1;
		names[node] = lastCalleeNames[parent] = name % NAMES.length;
	}

	fs.writeFileSync(file, "");
	const lines = [];
	for (let leaf = 1; leaf <= nodeCount; leaf++) {
		if (lastCalleeNames[leaf] >= 0) continue;
		const stack = [];
		for (let node = leaf; node; node = parents[node]) stack.push(NAMES[names[node]]);
		lines.push(`${stack.reverse().join(";")} ${1 + random(9)}\n`);
		if (lines.length === LINES_PER_WRITE) fs.appendFileSync(file, lines.splice(0).join(""));
	}
	fs.appendFileSync(file, lines.join(""));
	return file;
}
