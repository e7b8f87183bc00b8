/* global Names */
/* exported Tree, TreeBuilder */

/** The shape of a call tree. Node 0 is the root, and a node's descendants are those from it up to its `end`. */
class Tree {
	/** @param {Int32Array} name @param {Int32Array} parent both in depth-first order */
	constructor(name, parent) {
		this.name = name;
		this.parent = parent;
		this.count = name.length;
		this.end = subtreeSizes(parent);
		/** Each node's own number: the nodes of stacks that are numbered as the tree is. */
		this.all = new Int32Array(this.count);
		const depth = new Int32Array(this.count);
		let height = 0;
		for (let node = 1; node < this.count; node++) {
			this.all[node] = node;
			this.end[node] += node;
			depth[node] = depth[parent[node]] + 1;
			if (depth[node] > height) height = depth[node];
		}
		this.height = height;
	}

	/**
	 * The child of `node` that leads to `descendant`. It looks along the children and up from the descendant at once,
	 * so that neither a wide nor a deep tree is slow.
	 * @param {number} node @param {number} descendant
	 */
	childTowards(node, descendant) {
		for (let child = node + 1, above = descendant; ; child = this.end[child], above = this.parent[above]) {
			if (this.end[child] > descendant) return child;
			if (this.parent[above] === node) return above;
		}
	}
}

/** @param {Int32Array} parent in any order in which parents come first */
function subtreeSizes(parent) {
	const size = new Int32Array(parent.length).fill(1);
	for (let node = parent.length - 1; node > 0; node--) size[parent[node]] += size[node];
	return size;
}

/** Makes a tree in which equal paths are one node. */
class TreeBuilder {
	/** @param {number} capacity */
	constructor(capacity) {
		this.name = new Int32Array(capacity).fill(Names.NONE);
		this.parent = new Int32Array(capacity);
		this.count = 1;
		this.bits = 33 - Math.clz32(capacity);
		this.slots = new Int32Array(2 ** this.bits);
	}

	/** @param {number} parent @param {number} name */
	child(parent, name) {
		let slot = Math.imul(Math.imul(parent, 0x85ebca6b) ^ name, 0x9e3779b1) >>> (32 - this.bits);
		for (let node; (node = this.slots[slot]); slot = (slot + 1) & (this.slots.length - 1))
			if (this.parent[node] === parent && this.name[node] === name) return node;
		this.name[this.count] = name;
		this.parent[this.count] = parent;
		return (this.slots[slot] = this.count++);
	}

	/** The tree, and the place in it of each node that `child` returned. */
	finish() {
		const size = subtreeSizes(this.parent.subarray(0, this.count));
		const [place, free, name, parent] = [0, 1, Names.NONE, 0].map((value) =>
			new Int32Array(this.count).fill(value),
		);
		for (let node = 1; node < this.count; node++) {
			const above = this.parent[node];
			place[node] = free[above];
			free[above] += size[node];
			free[node] = place[node] + 1;
			name[place[node]] = this.name[node];
			parent[place[node]] = place[above];
		}
		return { tree: new Tree(name, parent), place };
	}
}
