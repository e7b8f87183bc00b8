/* global Patterns, TreeView */
/* exported Matches, MatchTour, Query */

/** How many frames a tour looks at before it answers, once it has an answer. */
const TOUR_BATCH = 20000;

/** A pattern, tried once on each name. */
class Query {
	/** @param {Names} names @param {Search} search */
	constructor(names, search) {
		const { pattern, error } = Patterns.compile(search);
		this.error = error;
		/** 1 for each name that matches; null if there is no valid pattern. */
		this.named = pattern && new Uint8Array(names.count);
		// The mark counts only when it is asked for, or "k" would match all of the kernel.
		const wantsMark = pattern?.source.includes("_\\[");
		for (let name = 0; pattern && this.named && name < names.count; name++)
			if (pattern.test(names.shown(name)) || (wantsMark && pattern.test(names.full(name)))) this.named[name] = 1;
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
			if (!named[name[node]]) continue;
			if (!nearest[node]) this.weight += total[node];
			nearest[node] = node;
			if (!total[node]) continue;
			if (!seen[name[node]]) this.functionCount++;
			seen[name[node]] = 1;
			earlier[node + 1]++;
		}
		this.named = named;
		this.end = end;
		/** By node: itself or its nearest ancestor that matches, or 0. */
		this.nearest = nearest;
		/** By node: how many of the nodes before it match and have weight. */
		this.earlier = earlier;
	}

	/** @param {number} node */
	hasWithin(node) {
		return this.earlier[this.end[node]] > this.earlier[node];
	}
}

/** Visits the matching frames, widest first. No frame is wider than its parent, so they need not all be made. */
class MatchTour {
	/** @param {TreeView} view @param {Matches} matches */
	constructor(view, matches) {
		this.view = view;
		this.matches = matches;
		/** A heap of the frames that lead to a match and have not been looked at. @type {{frame: Frame, rank: number}[]} */
		this.pending = [{ frame: view.root, rank: 0 }];
		this.ranks = 0;
		/** @type {Frame[]} */
		this.found = [];
		this.at = -1;
	}

	/** The next match, going round at the ends. @param {1 | -1} direction @returns {Frame | undefined} */
	step(direction) {
		const { found, pending, view, matches } = this;
		if (this.at + 1 >= found.length) {
			for (let seen = 0; pending.length && (seen < TOUR_BATCH || this.at + 1 >= found.length); seen++) {
				const frame = this.pop();
				if (matches.named[frame.name]) found.push(frame);
				for (const child of view.children(frame)) if (view.leadsToMatch(child, matches)) this.push(child);
			}
		}
		this.at = direction < 0 && this.at <= 0 ? found.length - 1 : (this.at + direction) % found.length;
		return found[this.at];
	}

	get place() {
		if (!this.found[this.at]) return "";
		const { earlier } = this.matches;
		const isCounted = this.view.constructor === TreeView;
		const count = isCounted ? earlier[earlier.length - 1] : `${this.found.length}${this.pending.length ? "+" : ""}`;
		return `${this.at + 1} of ${count}`;
	}

	/** Put the entry at `child` above its parent, if it belongs there. @param {number} child */
	lift(child) {
		const { pending } = this;
		const parent = (child - 1) >> 1;
		if (child <= 0 || !this.precedes(child, parent)) return false;
		[pending[child], pending[parent]] = [pending[parent], pending[child]];
		return true;
	}

	/** @param {number} one @param {number} other */
	precedes(one, other) {
		const [a, b] = [this.pending[one], this.pending[other]];
		return a !== undefined && (a.frame.width - b.frame.width || b.rank - a.rank) > 0;
	}

	/** @param {Frame} frame */
	push(frame) {
		let at = this.pending.push({ frame, rank: ++this.ranks }) - 1;
		while (this.lift(at)) at = (at - 1) >> 1;
	}

	pop() {
		const { pending } = this;
		const { frame } = pending[0];
		pending[0] = pending[pending.length - 1];
		pending.pop();
		for (let at = 1; at < pending.length; at = 2 * at + 1) {
			if (this.precedes(at + 1, at)) at++;
			if (!this.lift(at)) break;
		}
		return frame;
	}
}
