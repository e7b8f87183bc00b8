/* global Frame, Names, ThreadOrder, TreeView, threadLabel, threadsByProcess */
/* exported LaneView */

/** A sample lasts until its thread's next, if that comes within so many of its own lengths. */
const SAMPLE_REACH = 1.9;

/** A frame that starts at a time and lasts. It holds the samples of its view from `first` up to `end`. */
class TimedFrame extends Frame {
	/** @param {Frame} parent @param {number} name @param {number} node @param {number} first */
	constructor(parent, name, node, first) {
		super(parent, name, node);
		this.first = first;
		this.end = first;
	}
}

/** A flame chart against real time. The root's children are the threads, each as wide as the whole run. */
class LaneView extends TreeView {
	/** @param {Stacks} stacks by the nodes of the samples @param {Samples} samples @param {number} measure @param {number[]} threads */
	constructor(stacks, samples, measure, threads) {
		super(stacks, 0, "time");
		const [from, to] = samples.whole ?? [0, 0];
		const [weights, picked] = [samples.weightsOf(measure), samples.picked(threads)];
		/** All by position: the sample's node in the profile and in this shape, and the weight of those before it. */
		this.origins = new Int32Array(samples.count);
		this.nodes = new Int32Array(samples.count);
		this.earlier = new Float64Array(samples.count + 1);
		this.starts = new Float64Array(samples.count);
		this.ends = new Float64Array(samples.count);
		this.count = 0;
		/** With what is hidden. */
		this.runWeight = weights.reduce((sum, weight, sample) => sum + weight * picked[samples.thread[sample]], 0);
		this.root.width = to - from;
		/** @type {TimedFrame[]} */
		this.root.children = [];
		for (const thread of threadsByProcess(samples, measure).flatMap(({ members }) => members)) {
			/** @type {TimedFrame} */
			const lane = new TimedFrame(this.root, Names.NONE, 0, this.count);
			if (picked[thread]) this.addSamples(samples, ThreadOrder.of(samples).lists[thread], weights);
			if (this.count === lane.first) continue;
			const title = samples.threads.length > 1 ? threadLabel(samples.threads[thread]) : "all";
			Object.assign(lane, { title, end: this.count, start: from, width: to - from, index: this.root.children.length });
			this.root.children.push(lane);
		}
	}

	/** @param {Samples} samples @param {Int32Array} list @param {Float64Array} weights */
	addSamples({ node, time, span, length }, list, weights) {
		let previous = -1;
		for (let i = 0; i < list.length; i++) {
			const sample = list[i];
			if (!weights[sample]) continue;
			if (previous >= 0 && !span[previous] && time[sample] - time[previous] < SAMPLE_REACH * length[previous])
				this.ends[this.count - 1] = time[sample];
			previous = this.stacks.nodes[node[sample]] < 0 ? -1 : sample;
			if (previous < 0) continue;
			this.origins[this.count] = node[sample];
			this.nodes[this.count] = this.stacks.nodes[node[sample]];
			this.starts[this.count] = time[sample];
			this.ends[this.count] = time[sample] + length[sample];
			this.earlier[this.count + 1] = this.earlier[this.count] + weights[sample];
			this.count++;
		}
	}

	/** The positions of a frame's samples. @param {Frame} frame */
	limitsOf(frame) {
		return frame instanceof TimedFrame ? [frame.first, frame.end] : [0, this.count];
	}

	/** @param {Frame} frame */
	expand(frame) {
		const { nodes, starts, ends } = this;
		const { tree } = this.stacks;
		const children = [];
		/** @type {TimedFrame | null} */
		let child = null;
		for (let [at, end] = this.limitsOf(frame); at < end; at++) {
			const node = nodes[at];
			if (child && (node < child.node || node >= tree.end[child.node] || starts[at] > child.start + child.width))
				child = null;
			if (node === frame.node) continue;
			if (!child) {
				const towards = tree.childTowards(frame.node, node);
				child = new TimedFrame(frame, tree.name[towards], towards, at);
				child.start = starts[at];
				child.index = children.length;
				children.push(child);
			}
			child.end = at + 1;
			child.width = Math.max(child.width, ends[at] - child.start);
		}
		return children;
	}

	/** @param {Frame} frame */
	weight(frame) {
		const [first, end] = this.limitsOf(frame);
		return this.earlier[end] - this.earlier[first];
	}

	/** @param {Frame} frame */
	total(frame) {
		return this.weight(frame);
	}

	/** @param {Frame} frame */
	self(frame) {
		return this.children(frame).reduce((rest, child) => rest - this.weight(child), this.weight(frame));
	}

	/** @param {Frame} frame */
	stacksOf(frame) {
		return [...new Set(this.origins.subarray(...this.limitsOf(frame)))];
	}

	/** @param {Frame} frame @param {Matches} matches */
	leadsToMatch(frame, matches) {
		for (let [at, end] = this.limitsOf(frame); at < end; at++)
			if (matches.nearest[this.nodes[at]] >= Math.max(frame.node, 1)) return true;
		return false;
	}

	/** It is zoomed by time, and not to a frame. */
	find() {
		return this.root;
	}
}
