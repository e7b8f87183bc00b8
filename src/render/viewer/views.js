/* global Names */
/* exported Frame, GroupedView, TreeView */

/** A box in a view. Frames are made only when they are looked at, so a huge profile costs no more than a small one. */
class Frame {
	/** @param {Frame | null} parent @param {number} name @param {number} node */
	constructor(parent, name, node) {
		this.parent = parent;
		this.name = name;
		this.node = node;
		/** @type {number} */
		this.depth = parent ? parent.depth + 1 : 0;
		/** Its place among its siblings. */
		this.index = 0;
		/** Both in weight, with the start counted from the parent's; in lanes, both are times. */
		this.start = 0;
		this.width = 0;
		/** For one that is no function. */
		this.title = "";
		/** In a GroupedView: pairs of a stack and the node that it has reached. @type {number[] | null} */
		this.members = null;
		/** @type {Frame[] | null} */
		this.children = null;
	}

	/** The names of the functions from the root on. */
	names() {
		return this.path().flatMap(({ name }) => (name < 0 ? [] : [name]));
	}

	/** The frames from the root's child to this one. */
	path() {
		const path = [];
		for (let frame = /** @type {Frame} */ (this); frame.parent; frame = frame.parent) path.push(frame);
		return path.reverse();
	}

	/** @param {Frame} other */
	isWithin(other) {
		let frame = /** @type {Frame} */ (this);
		while (frame.parent && frame.depth > other.depth) frame = frame.parent;
		return frame === other;
	}
}

/** @typedef {"name" | "weight" | "time"} Order */

/** The stacks merged from their roots, which is the tree as it stands. */
class TreeView {
	/** @param {Stacks} stacks @param {number} column the one that gives widths @param {Order} order */
	constructor(stacks, column, order) {
		this.stacks = stacks;
		this.column = column;
		this.order = order;
		this.reverse = false;
		this.root = new Frame(null, Names.NONE, 0);
		this.root.width = stacks.total[column][0];
	}

	/** From left to right; none has zero width. @param {Frame} frame */
	children(frame) {
		if (!frame.children) {
			frame.children = this.expand(frame);
			if (this.order !== "time") this.arrange(frame, frame.children);
		}
		return frame.children;
	}

	/** @param {Frame} frame */
	expand(frame) {
		const { name, end } = this.stacks.tree;
		const total = this.stacks.total[this.column];
		const children = [];
		for (let node = frame.node + 1; node < end[frame.node]; node = end[node]) {
			if (!total[node]) continue;
			const child = new Frame(frame, name[node], node);
			child.width = total[node];
			children.push(child);
		}
		return children;
	}

	/** By name, self weight is leftmost as in the static picture. @param {Frame} frame @param {Frame[]} children */
	arrange(frame, children) {
		const byName = this.order === "name";
		if (children.length > 1) children.sort((a, b) => (byName ? 0 : b.width - a.width) || a.name - b.name);
		let start = byName ? this.self(frame, this.column) : 0;
		for (let index = 0; index < children.length; index++) {
			children[index].index = index;
			children[index].start = start;
			start += children[index].width;
		}
	}

	/** That of the column that gives widths. @param {Frame} frame */
	weight(frame) {
		return frame.width;
	}

	/** @param {Frame} frame @param {number} lane */
	total(frame, lane) {
		return this.stacks.total[lane][frame.node];
	}

	/** The weight of the stacks that go no further. @param {Frame} frame @param {number} lane */
	self(frame, lane) {
		return this.stacks.self[lane][frame.node];
	}

	/** The numbers of the stacks that pass through a frame. @param {Frame} frame */
	stacksOf(frame) {
		const { nodes, tree } = this.stacks;
		const found = [];
		for (let stack = 0; stack < nodes.length; stack++)
			if (nodes[stack] >= frame.node && nodes[stack] < tree.end[frame.node]) found.push(stack);
		return found;
	}

	/** Whether a frame or one beyond it matches. @param {Frame} frame @param {Matches} matches */
	leadsToMatch(frame, matches) {
		return matches.hasWithin(frame.node);
	}

	/**
	 * The frame at the end of a path of names, or the last one on the way that exists.
	 * @param {number[]} names @param {number} at in time order, where the frame starts
	 */
	find(names, at = 0) {
		let frame = this.root;
		for (const name of at < 0 ? [] : names) {
			const named = this.children(frame).filter((child) => child.name === name);
			if (!named.length) break;
			frame = named.find((child) => child.start + child.width > at) ?? named[0];
			at -= frame.start;
		}
		return frame;
	}
}

/** The views that are not the tree: stacks merged from their leaves, or kept in time order, or both. */
class GroupedView extends TreeView {
	/** @param {Stacks} stacks @param {number} column @param {Order} order @param {boolean} reverse */
	constructor(stacks, column, order, reverse) {
		super(stacks, column, order);
		this.reverse = reverse;
		this.root.members = [];
		const [first, second = first] = stacks.weights;
		for (let stack = 0; stack < stacks.nodes.length; stack++)
			if (stacks.nodes[stack] >= 0 && (first[stack] || second[stack])) this.root.members.push(stack, 0);
	}

	/** The node that follows `node` in a stack, or 0. @param {Frame} frame @param {number} stack @param {number} node */
	step(frame, stack, node) {
		const { tree, nodes } = this.stacks;
		if (this.reverse) return frame.parent ? tree.parent[node] : nodes[stack];
		return node === nodes[stack] ? 0 : tree.childTowards(node, nodes[stack]);
	}

	/** @param {Frame} frame */
	expand(frame) {
		const members = frame.members ?? [];
		const weights = this.stacks.weights[this.column];
		/** @type {Map<number, Frame> | null} */
		const byName = this.order === "time" || members.length <= 2 ? null : new Map();
		const children = [];
		/** @type {Frame | undefined} */
		let child;
		for (let i = 0, start = 0; i < members.length; start += weights[members[i]], i += 2) {
			const node = this.step(frame, members[i], members[i + 1]);
			const name = this.stacks.tree.name[node];
			if (child?.name !== name) child = byName?.get(name);
			if (!node) continue;
			if (!child) {
				child = new Frame(frame, name, node);
				child.start = start;
				byName?.set(name, child);
				children.push(child);
			}
			child.width += weights[members[i]];
			(child.members ??= []).push(members[i], node);
		}
		const wide = children.filter((each) => each.width > 0);
		wide.forEach((each, index) => (each.index = index));
		return wide;
	}

	/** @param {Frame} frame @param {number} lane */
	total(frame, lane) {
		const members = frame.members ?? [];
		let sum = 0;
		for (let i = 0; i < members.length; i += 2) sum += this.stacks.weights[lane][members[i]];
		return sum;
	}

	/** @param {Frame} frame @param {number} lane */
	self(frame, lane) {
		const members = frame.members ?? [];
		let sum = 0;
		for (let i = 0; i < members.length; i += 2)
			if (!this.step(frame, members[i], members[i + 1])) sum += this.stacks.weights[lane][members[i]];
		return sum;
	}

	/** @param {Frame} frame */
	stacksOf(frame) {
		return (frame.members ?? []).filter((_, i) => i % 2 === 0);
	}

	/** @param {Frame} frame @param {Matches} matches */
	leadsToMatch(frame, matches) {
		const members = frame.members ?? [];
		const { nodes, weights } = this.stacks;
		for (let i = 0; i < members.length; i += 2) {
			const reached = this.reverse && frame.parent ? members[i + 1] : nodes[members[i]];
			const isAhead = matches.nearest[reached] >= (this.reverse ? 1 : Math.max(frame.node, 1));
			if (isAhead && weights[this.column][members[i]]) return true;
		}
		return false;
	}
}
