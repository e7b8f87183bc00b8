/* global Memo, NumberReader, SourceStacks, childText, unescapeBytes */
/* exported Samples */

const WAITS = ["[waiting]", "[runnable]"];
const GAPS_TRIED = 4000;

/**
 * @typedef {object} Thread all that have one id, whatever their names
 * @property {string[]} names
 * @property {number} pid -1 if unknown
 * @property {number} tid likewise
 * @property {string} key for links; empty for the samples that have no thread
 *
 * @typedef {object} Measure what --weight can choose
 * @property {string} name
 * @property {string} unit
 * @property {number[]} byWeight the metrics whose weights it adds up
 * @property {number[]} byCount and those whose numbers of samples it does
 */

/** The samples of docs/svg-format.md, a column for each field. */
class Samples {
	/** @param {Element} element a profile element @param {Tree} tree @param {Names} names */
	constructor(element, tree, names) {
		const fractions = element.getAttribute("fractions") === "1";
		/** @param {string} tag */
		const reader = (tag) => new NumberReader(childText(element, tag), 1, fractions);
		const texts = ["", ...childText(element, "texts").split("\n").map(unescapeBytes)];
		this.tree = tree;
		this.waits = WAITS.map((name) => names.escaped.indexOf(name)).filter((name) => name >= 0);
		this.source = new SourceStacks(reader("frames"), reader("stacks"), tree, texts);
		/** Times are multiples of it, if it is not 0. */
		this.bucket = Number(element.getAttribute("bucket"));
		const metrics = reader("metrics").records(3);
		this.measures = measuresOf(metrics, texts, unescapeBytes(element.getAttribute("unit") ?? ""));
		this.metricCount = metrics.length;
		const { threads, threadOf } = mergeThreads(reader("threads").records(3), texts);
		this.threads = threads;

		const numbers = reader("samples");
		const most = numbers.bytes.length >> 1;
		this.stack = new Int32Array(most);
		this.node = new Int32Array(most);
		this.thread = new Int32Array(most);
		this.metric = new Uint8Array(most);
		/** NaN for a sample that has none. */
		this.time = new Float64Array(most);
		this.span = new Float64Array(most);
		this.tally = new Float64Array(most);
		this.weight = new Float64Array(most);
		this.hasSpans = element.getAttribute("spans") === "1";
		this.count = this.read(numbers, reader("origins").records(3), threadOf, Number(element.getAttribute("step")) || 1);

		/** How long each is taken to last when it is drawn. */
		this.length = this.lengths(metrics.map(([, unit]) => texts[unit] === "ns"));
		/** Null if there are no times to choose among. */
		this.whole = this.extent();
		/** @type {Memo<Float64Array>} */
		this.measured = new Memo();
	}

	/** @param {NumberReader} numbers @param {number[][]} origins @param {number[]} threadOf @param {number} step */
	read(numbers, origins, threadOf, step) {
		const periods = new Float64Array(origins.length);
		let count = 0;
		for (let time = 0; !numbers.isDone; count++) {
			const head = numbers.next();
			const origin = origins[head >>> 2];
			const hasTime = origin[2] & 1;
			this.stack[count] = numbers.next();
			this.node[count] = this.source.node[this.stack[count]];
			this.thread[count] = threadOf[origin[0]];
			this.metric[count] = origin[2] >>> 1;
			if (hasTime) time += numbers.nextSigned();
			this.time[count] = hasTime ? time * step : NaN;
			if (hasTime && this.hasSpans) this.span[count] = numbers.next() * step;
			const tally = (this.tally[count] = head & 2 ? numbers.next() : 1);
			this.weight[count] = head & 1 ? numbers.nextWeight() : periods[head >>> 2] * tally;
			if (head & 1) periods[head >>> 2] = Math.floor(this.weight[count] / Math.max(tally, 1));
		}
		return count;
	}

	/** The usual time from one sample of a thread to its next. */
	typicalGap() {
		const last = new Float64Array(this.threads.length).fill(NaN);
		const gaps = [];
		for (let i = 0; i < this.count && gaps.length < GAPS_TRIED; i++) {
			if (this.time[i] > last[this.thread[i]]) gaps.push(this.time[i] - last[this.thread[i]]);
			last[this.thread[i]] = this.time[i];
		}
		return gaps.sort((a, b) => a - b)[gaps.length >> 1] ?? 1;
	}

	/** @param {boolean[]} isTime by metric */
	lengths(isTime) {
		const gap = this.typicalGap();
		const lengths = new Float64Array(this.count);
		for (let i = 0; i < this.count; i++)
			lengths[i] = this.span[i] || this.bucket || (isTime[this.metric[i]] ? this.weight[i] : gap) || 1;
		return lengths;
	}

	/** @returns {Interval | null} */
	extent() {
		let [first, last, end] = [Infinity, -Infinity, 0];
		for (let i = 0; i < this.count; i++) {
			if (this.time[i] < first) first = this.time[i];
			if (this.time[i] > last) last = this.time[i];
			if (this.time[i] + this.length[i] > end) end = this.time[i] + this.length[i];
		}
		return first < last ? [first, Math.ceil(end)] : null;
	}

	/** By sample. @param {number} measure */
	weightsOf(measure) {
		return this.measured.get([measure], () => {
			const { byWeight, byCount } = this.measures[measure];
			const columns = Array.from({ length: this.metricCount }, (_, metric) =>
				byWeight.includes(metric) ? this.weight : byCount.includes(metric) ? this.tally : null,
			);
			const weights = new Float64Array(this.count);
			for (let i = 0; i < this.count; i++) weights[i] = columns[this.metric[i]]?.[i] ?? 0;
			return weights;
		});
	}

	/** 1 for each thread that counts. @param {number[]} threads none stands for all */
	picked(threads) {
		const picked = new Uint8Array(this.threads.length).fill(threads.length ? 0 : 1);
		for (const thread of threads) picked[thread] = 1;
		return picked;
	}

	/**
	 * Add up the samples that --weight, --time-range and --thread would keep, by the rules of the tools' sink.
	 * @param {Float64Array} sums @param {Int32Array} keys by sample, where in `sums` it goes
	 * @param {number} measure @param {Interval | null} range @param {number[]} threads
	 */
	addUp(sums, keys, measure, range, threads) {
		const { time, span, thread, count } = this;
		const [from, to] = range ?? [-Infinity, Infinity];
		const [weights, picked] = [this.weightsOf(measure), this.picked(threads)];
		const isTime = this.measures[measure].unit === "ns";
		for (let i = 0; i < count; i++) {
			if (time[i] >= to || time[i] + span[i] < from || !picked[thread[i]]) continue;
			let weight = weights[i];
			if (span[i] && span[i] === this.weight[i]) {
				const overlap = Math.min(time[i] + span[i], to) - Math.max(time[i], from);
				if (weight && (isTime || !overlap)) weight = overlap;
			}
			sums[keys[i]] += weight;
		}
		return sums;
	}
}

/** The first is that of the tree. @param {number[][]} metrics @param {string[]} texts @param {string} unit */
function measuresOf(metrics, texts, unit) {
	const counted = metrics.flatMap(([, , flags], metric) => (flags & 2 ? [metric] : []));
	/** @type {Measure[]} */
	const measures = metrics.map(([name, own], metric) => ({
		name: texts[name] || (texts[own] === "ns" ? "time" : texts[own]) || "samples",
		unit: metric ? texts[own] : unit,
		byWeight: [metric],
		byCount: metric ? [] : counted,
	}));
	if (metrics[0][2] & 1 && !measures.some(({ name }) => name === "samples"))
		measures.push({ name: "samples", unit: "", byWeight: [], byCount: [0] });
	return measures;
}

/** The first stands for no thread. @param {number[][]} records @param {string[]} texts */
function mergeThreads(records, texts) {
	/** @type {Thread[]} */
	const threads = [{ names: [], pid: -1, tid: -1, key: "" }];
	/** @type {Map<string, number>} */
	const numbers = new Map();
	const threadOf = records.map(([name, pid, tid]) => {
		const ids = [pid, tid].filter(Boolean).map((id) => id - 1);
		const key = tid ? ids.join("/") : [encodeURIComponent(texts[name]), ...ids].join(":");
		const number = numbers.get(key) ?? threads.push({ names: [], pid: pid - 1, tid: tid - 1, key }) - 1;
		numbers.set(key, number);
		if (name) threads[number].names.push(texts[name]);
		return number;
	});
	return { threads, threadOf: [0, ...threadOf] };
}
