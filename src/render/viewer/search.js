/* exported Matches, Query, neighbouringMatch */

/** A pattern, tried once on each name. */
class Query {
	/** @param {Names} names @param {string} source @param {boolean} ignoreCase */
	constructor(names, source, ignoreCase) {
		/** 1 for each name that matches; null if there is no valid pattern. @type {Uint8Array | null} */
		this.named = null;
		this.error = "";
		if (!source) return;
		try {
			const pattern = new RegExp(source, ignoreCase ? "i" : "");
			this.named = new Uint8Array(names.count);
			for (let name = 0; name < names.count; name++) {
				const [shown, full] = [names.shown(name), names.full(name)];
				// The mark counts only when it is asked for, or "k" would match all of the kernel.
				if (pattern.test(shown) || (source.includes("_\\[") && pattern.test(full))) this.named[name] = 1;
			}
		} catch (error) {
			this.error = "Bad pattern: " + String(error).split(": ").pop();
		}
	}
}

/** Where a query matches in a tree, drawn or not. */
class Matches {
	/** @param {Stacks} stacks @param {number} column @param {Uint8Array} named */
	constructor(stacks, column, named) {
		const { name, parent, count, end } = stacks.tree;
		const total = stacks.total[column];
		const nearest = new Int32Array(count);
		const earlier = new Int32Array(count + 1);
		const seen = new Uint8Array(named.length);
		/** That of the stacks that hold a match, each counted once. */
		this.weight = 0;
		this.functionCount = 0;
		for (let node = 1; node < count; node++) {
			nearest[node] = nearest[parent[node]];
			earlier[node + 1] = earlier[node];
			if (!named[name[node]] || !total[node]) continue;
			if (!nearest[node]) this.weight += total[node];
			if (!seen[name[node]]) this.functionCount++;
			seen[name[node]] = 1;
			nearest[node] = node;
			earlier[node + 1]++;
		}
		this.named = named;
		this.end = end;
		/** By node: itself or its nearest ancestor that matches, or 0. */
		this.nearest = nearest;
		/** By node: how many of the nodes before it match. */
		this.earlier = earlier;
	}

	/** @param {number} node */
	hasWithin(node) {
		return this.earlier[this.end[node]] > this.earlier[node];
	}
}

/**
 * The next or previous matching frame in depth-first order, going round at the ends.
 * @param {TreeView} view @param {Matches} matches @param {Frame} from @param {1 | -1} direction
 */
function neighbouringMatch(view, matches, from, direction) {
	if (!view.leadsToMatch(view.root, matches)) return null;
	/** @param {Frame} parent @param {number} index @returns {Frame | undefined} */
	const scan = (parent, index) => {
		const children = view.children(parent);
		while (children[index] && !view.leadsToMatch(children[index], matches)) index += direction;
		return children[index];
	};
	/** @param {Frame} frame */
	const forwards = (frame) => {
		let next = scan(frame, 0);
		for (; !next && frame.parent; frame = frame.parent) next = scan(frame.parent, frame.index + 1);
		return next ?? view.root;
	};
	/** @param {Frame} frame */
	const backwards = (frame) => {
		let next = frame.parent ? scan(frame.parent, frame.index - 1) : frame;
		if (!next) return frame.parent ?? frame;
		for (; next; next = scan(frame, view.children(frame).length - 1)) frame = next;
		return frame;
	};
	let frame = from;
	do frame = direction > 0 ? forwards(frame) : backwards(frame);
	while (!matches.named[frame.name]);
	return frame;
}
