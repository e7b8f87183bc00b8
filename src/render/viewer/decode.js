/* global Names, Noise, Samples, Stacks, ThreadOrder, Tree, unescapeBytes */
/* exported LOW_PART, NumberReader, childText, decodeProfile, newLanes */

/**
 * Weights come in lanes: one for each column, the second being a differential's "before". Where a sum passes 2^53, two
 * more for each column follow, with the high and low parts of the whole numbers. All lanes are simply added up.
 *
 * @typedef {object} Profile
 * @property {Names} names
 * @property {Stacks} stacks
 * @property {number} columns
 * @property {string} unit
 * @property {boolean} isChart whether the stacks are runs in input order; otherwise they are the nodes of the tree
 * @property {Samples | null} samples
 * @property {Noise | null} noise
 */

const LOW_PART = 2 ** 25;

/** Reads the numbers of docs/svg-format.md. */
class NumberReader {
	/** @param {string} text @param {number} columns @param {boolean} fractions */
	constructor(text, columns, fractions) {
		this.bytes = new TextEncoder().encode(text);
		this.columns = columns;
		this.fractions = fractions;
		this.at = 0;
		this.high = 0;
		this.low = 0;
	}

	next() {
		let low = 0;
		let high = 0;
		let code = 32;
		for (let shift = 0; code & 32 && shift < 25; shift += 5) {
			code = this.bytes[this.at++] - 63;
			low |= (code & 31) << shift;
		}
		for (let scale = 1; code & 32; scale *= 32) {
			code = this.bytes[this.at++] - 63;
			high += (code & 31) * scale;
		}
		this.high = high;
		this.low = low;
		return high ? high * LOW_PART + low : low;
	}

	get isDone() {
		return this.at >= this.bytes.length;
	}

	nextSigned() {
		const number = this.next();
		return this.low & 1 ? -(number + 1) / 2 : number / 2;
	}

	nextWeight() {
		return this.next() + (this.fractions ? this.next() / 1e9 : 0);
	}

	/** All that is left. @param {number} length the numbers in each */
	records(length) {
		const records = [];
		while (!this.isDone) records.push(Array.from({ length }, () => this.next()));
		return records;
	}

	/** @param {Float64Array[]} lanes @param {number} index */
	readWeights(lanes, index) {
		for (let column = 0; column < this.columns; column++) {
			lanes[column][index] = this.next();
			if (lanes.length > this.columns) {
				lanes[this.columns + 2 * column][index] = this.high;
				lanes[this.columns + 2 * column + 1][index] = this.low;
			}
			if (this.fractions) lanes[column][index] += this.next() / 1e9;
		}
	}
}

/** @param {number} laneCount @param {number} length */
function newLanes(laneCount, length) {
	return Array.from({ length: laneCount }, () => new Float64Array(length));
}

/** @param {NumberReader} reader @param {number} count @param {number} laneCount */
function decodeTree(reader, count, laneCount) {
	const name = new Int32Array(count).fill(Names.NONE);
	const parent = new Int32Array(count);
	const weights = newLanes(laneCount, count);
	reader.readWeights(weights, 0);
	for (let node = 1; node < count; node++) {
		const head = reader.next();
		let above = node - 1;
		for (let levels = head & 2 ? reader.next() : 0; levels > 0; levels--) above = parent[above];
		name[node] = head >>> 2;
		parent[node] = above;
		if (head & 1) reader.readWeights(weights, node);
	}
	const tree = new Tree(name, parent);
	return new Stacks(tree, tree.all, weights);
}

/** @param {NumberReader} reader @param {Tree} tree @param {number} laneCount */
function decodeRuns(reader, tree, laneCount) {
	const most = reader.bytes.length >> 1;
	const nodes = new Int32Array(most);
	const weights = newLanes(laneCount, most);
	let count = 0;
	for (; !reader.isDone; count++) {
		nodes[count] = reader.next();
		reader.readWeights(weights, count);
	}
	const used = weights.map((lane) => lane.subarray(0, count));
	return new Stacks(tree, nodes.subarray(0, count), used);
}

/** The joined text of the children called `tag`. @param {Element} element @param {string} tag */
function childText(element, tag) {
	return Array.from(element.getElementsByTagName(tag), (child) => child.textContent).join("");
}

/** @param {Element} element a profile element @param {Settings} settings @returns {Profile} */
function decodeProfile(element, { flamechart, reverse }) {
	const columns = Number(element.getAttribute("columns"));
	const fractions = element.getAttribute("fractions") === "1";
	/** @param {string} tag */
	const reader = (tag) => new NumberReader(childText(element, tag), columns, fractions);
	/** @param {number} laneCount */
	const decode = (laneCount) => decodeTree(reader("tree"), Number(element.getAttribute("nodes")), laneCount);
	let stacks = decode(columns);
	if (stacks.total.some((lane) => lane[0] > Number.MAX_SAFE_INTEGER)) stacks = decode(3 * columns);
	const names = new Names(childText(element, "names"));
	const samples = element.getElementsByTagName("samples").length ? new Samples(element, stacks.tree, names) : null;
	// A flame chart that cannot have a time axis keeps the order of its input.
	const isChart = flamechart && (reverse || !samples || !ThreadOrder.canDraw(samples));
	return {
		names,
		stacks: isChart ? decodeRuns(reader("runs"), stacks.tree, stacks.weights.length) : stacks,
		columns,
		unit: unescapeBytes(element.getAttribute("unit") ?? ""),
		isChart,
		samples: isChart ? null : samples,
		noise: element.getElementsByTagName("noise").length ? new Noise(reader("noise"), names.count, stacks.tree.count) : null,
	};
}
