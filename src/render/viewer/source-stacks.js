/* exported SourceStacks */

/** @typedef {{file: string, line: number, self: number, total: number}} LineWeights the line is 0 if unknown */

/** The stacks of docs/svg-format.md, in which frames of one name differ by their source line. */
class SourceStacks {
	/** @param {NumberReader} frames @param {NumberReader} stacks @param {Tree} tree @param {string[]} texts */
	constructor(frames, stacks, tree, texts) {
		this.tree = tree;
		/** By frame. @type {string[]} */
		this.files = [];
		/** @type {number[]} */
		this.lines = [];
		/** @type {Set<number>} */
		this.namesWithLines = new Set();
		const firstFrames = [];
		while (!frames.isDone) {
			firstFrames.push(this.files.length);
			for (let left = frames.next(); left > 0; left--) {
				frames.next();
				const file = frames.next();
				this.files.push(texts[file]);
				this.lines.push(file && frames.next());
				if (this.lines[this.lines.length - 1]) this.namesWithLines.add(firstFrames.length - 1);
			}
		}
		this.hasLines = this.namesWithLines.size > 0;

		/** By stack. A parent comes before its children. */
		this.node = new Int32Array(tree.count + (stacks.bytes.length >> 1));
		this.parent = new Int32Array(this.node.length);
		this.frame = new Int32Array(this.node.length);
		this.count = 1;
		const first = new Int32Array(tree.count);
		const nextPlain = () => (stacks.isDone ? Infinity : stacks.next());
		for (let node = 1, plain = nextPlain(); node < tree.count; node++) {
			const isPlain = plain-- > 0;
			first[node] = this.count;
			for (let left = isPlain ? 1 : stacks.next(); left > 0; left--, this.count++) {
				this.node[this.count] = node;
				this.parent[this.count] = first[tree.parent[node]] + (isPlain ? 0 : stacks.next());
				this.frame[this.count] = firstFrames[tree.name[node]] + (isPlain ? 0 : stacks.next());
			}
			if (!isPlain) plain = nextPlain();
		}
	}

	/**
	 * A function's lines, as fg-report orders them. One that is in a stack twice counts once.
	 * @param {number} name @param {Float64Array} weights by stack @param {Int32Array} kept by node; negative if left out
	 */
	linesOf(name, weights, kept) {
		const { node, parent, frame, count, files, lines } = this;
		const totals = weights.map((weight, stack) => (kept[node[stack]] < 0 ? 0 : weight));
		for (let stack = count - 1; stack > 0; stack--) totals[parent[stack]] += totals[stack];
		/** @type {Map<string, LineWeights>} */
		const found = new Map();
		const innermostCall = new Int32Array(count);
		for (let stack = 1; stack < count; stack++) {
			let outer = (innermostCall[stack] = innermostCall[parent[stack]]);
			if (this.tree.name[node[stack]] !== name || !totals[stack]) continue;
			innermostCall[stack] = stack;
			const [file, line] = [files[frame[stack]], lines[frame[stack]]];
			const entry = found.get(`${line} ${file}`) ?? { file, line, self: 0, total: 0 };
			found.set(`${line} ${file}`, entry);
			while (outer && (lines[frame[outer]] !== line || files[frame[outer]] !== file))
				outer = innermostCall[parent[outer]];
			if (!outer) entry.total += totals[stack];
			if (kept[node[stack]] >= 0) entry.self += weights[stack];
		}
		const listed = [...found.values()].filter(({ line, self }) => line || self);
		return listed.sort((a, b) => b.self - a.self || b.total - a.total || a.line - b.line);
	}
}
