/* exported ThreadOrder, threadLabel, threadsByProcess */

/** Such as "worker (4102)". @param {Thread} thread */
function threadLabel({ names, pid, tid, key }) {
	const id = tid >= 0 ? tid : pid;
	if (!names.length) return key ? `${tid >= 0 ? "Thread" : "Process"} ${id}` : "No thread";
	return names[names.length - 1] + (id >= 0 ? ` (${id})` : "");
}

/** The threads that have weight, in a list for each process. The busiest come first. @param {Samples} samples @param {number} measure */
function threadsByProcess(samples, measure) {
	const { threads, thread, node, tree, waits } = samples;
	const weights = samples.weightsOf(measure);
	const [work, all] = [0, 0].map(() => new Float64Array(threads.length));
	for (let i = 0; i < samples.count; i++) {
		all[thread[i]] += weights[i];
		if (!node[i] || !waits.includes(tree.name[node[i]])) work[thread[i]] += weights[i];
	}
	/** @type {Map<number, {pid: number, work: number, members: number[]}>} */
	const processes = new Map();
	for (const each of [...threads.keys()].filter((one) => all[one]).sort((a, b) => work[b] - work[a] || all[b] - all[a])) {
		const { pid } = threads[each];
		const process = processes.get(pid) ?? { pid, work: 0, members: [] };
		processes.set(pid, process);
		process.work += work[each];
		process.members.push(each);
	}
	return [...processes.values()].sort((a, b) => b.work - a.work);
}

/** The samples that have a time, by thread and then by time. */
class ThreadOrder {
	/** @type {WeakMap<Samples, ThreadOrder>} */
	static known = new WeakMap();

	/** @param {Samples} samples */
	static of(samples) {
		const order = ThreadOrder.known.get(samples) ?? new ThreadOrder(samples);
		ThreadOrder.known.set(samples, order);
		return order;
	}

	/** Whether the samples can be drawn against time, in a lane for each thread. @param {Samples} samples */
	static canDraw(samples) {
		return samples.whole !== null && !(samples.hasSpans && ThreadOrder.of(samples).overlaps);
	}

	/** @param {Samples} samples */
	constructor(samples) {
		const { thread, time, span, node, count } = samples;
		const starts = new Int32Array(samples.threads.length + 1);
		for (let i = 0; i < count; i++) if (time[i] >= 0) starts[thread[i] + 1]++;
		for (let each = 1; each < starts.length; each++) starts[each] += starts[each - 1];
		const all = new Int32Array(starts[starts.length - 1]);
		this.lists = samples.threads.map((_, each) => all.subarray(starts[each], starts[each + 1]));
		for (let i = 0; i < count; i++) if (time[i] >= 0) all[starts[thread[i]]++] = i;
		for (const list of this.lists)
			if (list.some((sample, at) => at > 0 && time[sample] <= time[list[at - 1]]))
				list.sort((a, b) => time[a] - time[b] || span[b] - span[a] || node[a] - node[b]);
		/** Whether a thread does two things at once, as the stages of a GPU's batches seem to. */
		this.overlaps = samples.hasSpans && this.lists.some((list) => ThreadOrder.hasOverlap(list, samples));
	}

	/** @param {Int32Array} list @param {Samples} samples */
	static hasOverlap(list, { time, span, node, tree }) {
		const spans = list.filter((sample) => span[sample] > 0);
		return spans.subarray(1).some((sample, at) => {
			const earlier = spans[at];
			const isNested = node[sample] >= node[earlier] && node[sample] < tree.end[node[earlier]];
			return !isNested && time[earlier] + span[earlier] - time[sample] > Math.min(span[earlier], span[sample]) / 2;
		});
	}
}
