/* exported Noise */

/** In a differential of several runs: which changes are within the spread between the runs. */
class Noise {
	static FLAGS = { total: 1, self: 2 };

	/** @param {NumberReader} reader at the start of the element `noise` @param {number} nameCount @param {number} nodeCount */
	constructor(reader, nameCount, nodeCount) {
		// The numbers of runs are in the subtitle already.
		reader.next();
		reader.next();
		/** The flags of the changes that stand out. */
		this.byName = Uint8Array.from({ length: nameCount }, () => reader.next());
		this.byNode = Uint8Array.from({ length: nodeCount }, () => reader.next());
	}

	/** Whether a function's change is noise, as a whole and in each of its frames. @param {number} name @param {"total" | "self"} part */
	hasFunction(name, part) {
		return !(this.byName[name] & Noise.FLAGS[part]);
	}

	/**
	 * Only the frames of the tree as it stands were judged. Those of another shape follow their function or, merged from
	 * the leaves, the function at which their stacks end.
	 * @param {Pick<Frame, "name" | "node"> & {parent?: Frame | null}} frame @param {"total" | "self"} part @param {State} state
	 */
	hasFrame(frame, part, { focus, fold, hidden, reverse }) {
		if (frame.name < 0 && focus >= 0) return this.hasFunction(focus, "total");
		if (frame.name < 0) return !hidden.length && !(this.byNode[0] & Noise.FLAGS[part]);
		if (reverse) {
			let leaf = frame;
			while (leaf.parent?.parent) leaf = leaf.parent;
			return this.hasFunction(leaf.name, focus >= 0 ? "total" : "self");
		}
		if (focus >= 0 || fold || hidden.length) return this.hasFunction(frame.name, part);
		return !(this.byNode[frame.node] & Noise.FLAGS[part]);
	}
}
