/* exported burstAround, histogram, nodesInBursts, nodesThrough, nodesUnder */

/** A burst has its samples in no more than `parts` of the run's 32, with at least so many and such a share for each. */
const BURST = { parts: 3, samples: 6, share: 0.001 };

/**
 * Weights over equal parts of an interval, in rows. A sample is spread over the time that it lasts.
 * @param {Samples} samples @param {number} measure @param {Interval} interval @param {number} bins in a row
 * @param {{rowOf: Int32Array, count: number}} rows the row of each thread, or -1
 * @param {Uint8Array | null} mask by node, whether it counts
 */
function histogram(samples, measure, [from, to], bins, { rowOf, count }, mask) {
	const { time, length, thread, node } = samples;
	const weights = samples.weightsOf(measure);
	const sums = new Float64Array(count * bins);
	const scale = bins / (to - from);
	for (let i = 0; i < samples.count; i++) {
		if ((mask && !mask[node[i]]) || rowOf[thread[i]] < 0) continue;
		const left = (time[i] - from) * scale;
		const right = left + length[i] * scale;
		if (!(right > 0 && left < bins)) continue;
		const row = rowOf[thread[i]] * bins;
		const first = left < 0 ? 0 : left | 0;
		if (left >= 0 && right <= first + 1) {
			sums[row + first] += weights[i];
			continue;
		}
		const density = weights[i] / (right - left);
		for (let bin = first; bin < right && bin < bins; bin++)
			sums[row + bin] += density * (Math.min(right, bin + 1) - Math.max(left, bin));
	}
	return sums;
}

/** By node, whether its stack holds one of these names. @param {Tree} tree @param {(name: number) => boolean} isNamed */
function nodesUnder({ name, parent, count }, isNamed) {
	const mask = new Uint8Array(count);
	for (let node = 1; node < count; node++) mask[node] = mask[parent[node]] || Number(isNamed(name[node]));
	return mask;
}

/**
 * By node, whether its stack passes through a call that was made only now and then. A thread that is always busy has no
 * peak to show for those.
 * @param {Samples} samples @param {Interval} whole @param {Uint8Array | null} work
 */
function nodesInBursts({ tree, node, time, count }, [from, to], work) {
	const [parts, tally] = [new Int32Array(tree.count), new Int32Array(tree.count)];
	for (let i = 0; i < count; i++) {
		parts[node[i]] |= 1 << (((time[i] - from) * 32) / (to - from));
		tally[node[i]]++;
	}
	for (let each = tree.count - 1; each > 0; each--) {
		parts[tree.parent[each]] |= parts[each];
		tally[tree.parent[each]] += tally[each];
	}
	const least = Math.max(BURST.samples, BURST.share * count);
	const mask = new Uint8Array(tree.count);
	for (let each = 1; each < tree.count; each++) {
		let used = 0;
		for (let bits = parts[each]; bits && used <= BURST.parts; bits &= bits - 1) used++;
		// One burst may straddle two parts.
		const isBurst = used <= BURST.parts && tally[each] >= least * Math.max(used - 1, 1);
		mask[each] = (work?.[each] ?? 1) && (mask[tree.parent[each]] || Number(isBurst));
	}
	return mask;
}

/** By node, whether its stack passes through a frame. @param {Tree} tree @param {TreeView} view @param {Frame} frame */
function nodesThrough(tree, view, frame) {
	const mask = new Uint8Array(tree.count);
	for (const node of view.stacksOf(frame)) mask[node] = 1;
	return mask;
}

/**
 * The first bin and the end of the peak that lies within `reach` of a bin; null if nothing stands out there.
 * @param {Float64Array} sums @param {number} bin @param {number} reach
 */
function burstAround(sums, bin, reach) {
	let peak = bin;
	for (let near = bin - reach; near <= bin + reach; near++) if (sums[near] > sums[peak]) peak = near;
	const usual = sums.slice().sort()[sums.length >> 1];
	if (!(sums[peak] > 1.3 * usual)) return null;
	const bar = usual + (sums[peak] - usual) / 3;
	let [first, end] = [peak, peak + 1];
	while (sums[first - 1] > bar) first--;
	while (sums[end] > bar) end++;
	return [first, end];
}
