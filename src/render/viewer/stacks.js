/* global TreeBuilder, newLanes */
/* exported Stacks */

const DROPPED = -1;

/** Weighted stacks that end in the nodes of a tree. A stack keeps its number through every change of shape. */
class Stacks {
	/** @param {Tree} tree @param {Int32Array} nodes by stack, or DROPPED @param {Float64Array[]} weights by stack */
	constructor(tree, nodes, weights) {
		this.tree = tree;
		this.nodes = nodes;
		this.weights = weights;
		/** By lane and node. */
		this.self = nodes === tree.all ? weights : weights.map((lane) => sumsByNode(lane, nodes, tree.count));
		this.total = this.self.map((self) => withDescendants(self, tree.parent));
	}

	/** @param {Float64Array[]} weights */
	weighed(weights) {
		return weights === this.weights ? this : new Stacks(this.tree, this.nodes, weights);
	}

	/** @param {Tree} tree @param {Int32Array} destination by node, or DROPPED */
	moved(tree, destination) {
		const nodes = this.nodes.map((node) => (node < 0 ? DROPPED : destination[node]));
		return new Stacks(tree, nodes, this.weights);
	}

	/** @param {number[]} numbers */
	without(numbers) {
		const nodes = this.nodes.slice();
		for (const stack of numbers) nodes[stack] = DROPPED;
		return new Stacks(this.tree, nodes, this.weights);
	}

	/**
	 * Build a new tree from the top down. `step` is given a name and where its parent went, and says where it goes.
	 * @param {(builder: TreeBuilder, above: number, name: number) => number} step
	 * @param {number} root where the root goes
	 */
	rebuilt(step, root) {
		const { name, parent, count } = this.tree;
		const builder = new TreeBuilder(count);
		const built = new Int32Array(count).fill(root);
		for (let node = 1; node < count; node++) built[node] = step(builder, built[parent[node]], name[node]);
		const { tree, place } = builder.finish();
		const destination = built.map((node) => (node < 0 ? DROPPED : place[node]));
		return this.moved(tree, destination);
	}

	/** A function that calls itself becomes one frame. */
	folded() {
		return this.rebuilt(
			(builder, above, name) => (builder.name[above] === name ? above : builder.child(above, name)),
			0,
		);
	}

	/** The stacks that hold `focus`, from its outermost call on. @param {number} focus */
	startingAt(focus) {
		return this.rebuilt(
			(builder, above, name) => (above < 0 && name !== focus ? DROPPED : builder.child(Math.max(above, 0), name)),
			DROPPED,
		);
	}

	/** The stacks that hold `focus`, up to its innermost call, so that none of its callers is lost. @param {number} focus */
	endingAt(focus) {
		const { name, parent, count } = this.tree;
		const destination = new Int32Array(count).fill(DROPPED);
		for (let node = 1; node < count; node++) destination[node] = name[node] === focus ? node : destination[parent[node]];
		return this.moved(this.tree, destination);
	}

	/** Self and total weights by lane and name. A recursive function counts once a stack. @param {number} nameCount */
	byFunction(nameCount) {
		const { name, end, count } = this.tree;
		const self = newLanes(this.self.length, nameCount);
		const total = newLanes(this.self.length, nameCount);
		for (let lane = 0; lane < self.length; lane++) {
			const countedUntil = new Int32Array(nameCount);
			for (let node = 1; node < count; node++) {
				self[lane][name[node]] += this.self[lane][node];
				if (node < countedUntil[name[node]]) continue;
				total[lane][name[node]] += this.total[lane][node];
				countedUntil[name[node]] = end[node];
			}
		}
		return { self, total };
	}
}

/** @param {Float64Array} weights @param {Int32Array} nodes @param {number} count */
function sumsByNode(weights, nodes, count) {
	const sums = new Float64Array(count);
	for (let stack = 0; stack < nodes.length; stack++) if (nodes[stack] >= 0) sums[nodes[stack]] += weights[stack];
	return sums;
}

/** @param {Float64Array} self @param {Int32Array} parent */
function withDescendants(self, parent) {
	const total = self.slice();
	for (let node = total.length - 1; node > 0; node--) total[parent[node]] += total[node];
	return total;
}
