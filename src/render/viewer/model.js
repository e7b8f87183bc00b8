/* global GroupedView, LaneView, Matches, Memo, Query, Stacks, ThreadOrder, TreeView, Weighing */
/* exported Model */

/** Derives what a state shows from the profile, redoing only the steps whose inputs changed. */
class Model {
	/** @param {Profile} profile @param {Settings} settings */
	constructor(profile, settings) {
		const { samples, stacks } = profile;
		this.profile = profile;
		this.settings = settings;
		this.names = profile.names;
		this.samples = samples;
		/** The time that the samples cover, if they have times. */
		this.whole = samples?.whole ?? null;
		this.hasLanes = samples !== null && ThreadOrder.canDraw(samples);
		/** Every stack that has weight under some choice. Shapes are made from it, and weighed afterwards. */
		this.structure = stacks;
		if (samples && samples.metricCount > 1) {
			const present = new Float64Array(stacks.tree.count);
			for (let i = 0; i < samples.count; i++) present[samples.node[i]] = 1;
			this.structure = stacks.weighed([present]);
		}
		this.memos = {
			/** @type {Memo<Weighing>} */ weighing: new Memo(),
			/** @type {Memo<Stacks>} */ kept: new Memo(),
			/** @type {Memo<Stacks>} */ shaped: new Memo(),
			/** @type {Memo<Stacks>} */ weighed: new Memo(),
			/** @type {Memo<TreeView>} */ view: new Memo(),
			/** @type {Memo<LaneView>} */ lanes: new Memo(),
			/** @type {Memo<Query>} */ query: new Memo(),
			/** @type {Memo<Matches | null>} */ matches: new Memo(),
			/** @type {Memo<Int32Array>} */ within: new Memo(),
			/** @type {Memo<ReturnType<Stacks["byFunction"]>>} */ functions: new Memo(),
		};
	}

	/** @param {State} state */
	weighing(state) {
		const keys = [state.measure, String(state.range), String(state.versus), String(state.threads)];
		return this.memos.weighing.get(keys, () => new Weighing(this.profile, this.settings, state));
	}

	/** The stacks that are not hidden. @param {State} state */
	kept(state) {
		return this.memos.kept.get([JSON.stringify(state.hidden)], () => {
			let kept = this.structure;
			for (const hidden of state.hidden) {
				const column = Math.min(hidden.column, this.profile.columns - 1);
				const view = makeView(reshape(kept, hidden), column, hidden.at ? "time" : "name", hidden.reverse);
				const frame = view.find(hidden.path, hidden.at);
				if (frame.parent && frame.depth === hidden.path.length) kept = kept.without(view.stacksOf(frame));
			}
			return kept;
		});
	}

	/** @param {State} state */
	shaped(state) {
		const kept = this.kept(state);
		const keys = [kept, state.fold, state.focus, state.focus >= 0 && state.reverse];
		return this.memos.shaped.get(keys, () => reshape(kept, state));
	}

	/** @param {State} state */
	weighed(state) {
		const [shaped, { weights }] = [this.shaped(state), this.weighing(state)];
		return this.memos.weighed.get([shaped, weights], () => shaped.weighed(weights));
	}

	/** Lanes cannot be merged from the leaves, or compared. @param {State} state @returns {Order} */
	order(state) {
		const lacksTime = !this.profile.isChart && (state.reverse || state.versus !== null);
		return state.order === "time" && lacksTime ? "name" : state.order;
	}

	/** @param {State} state @returns {TreeView} */
	view(state) {
		const { samples } = this;
		const order = this.order(state);
		if (order === "time" && samples) {
			const shaped = this.shaped(state);
			const make = () => new LaneView(shaped, samples, state.measure, state.threads);
			return this.memos.lanes.get([shaped, state.measure, String(state.threads)], make);
		}
		const stacks = this.weighed(state);
		return this.memos.view.get([stacks, state.column, order, state.reverse], () => {
			const view = makeView(stacks, state.column, order, state.reverse);
			if (!state.hidden.length && state.focus < 0) view.root.width = this.weighing(state).wholes[state.column];
			return view;
		});
	}

	/** In a flame chart: the middle of the first of these runs that has a width, or -1. @param {State} state @param {number[]} runs */
	positionOf(state, runs) {
		const { nodes, weights } = this.weighed(state);
		const widths = weights[state.column];
		const run = runs.find((each) => nodes[each] >= 0 && widths[each] > 0);
		if (run === undefined) return -1;
		return widths.reduce((sum, width, each) => sum + (each < run && nodes[each] >= 0 ? width : 0), widths[run] / 2);
	}

	/** @param {State} state */
	query(state) {
		const keys = [state.search, state.isLiteral, state.ignoreCase];
		return this.memos.query.get(keys, () => new Query(this.names, state));
	}

	/** @param {State} state */
	matches(state) {
		const { named } = this.query(state);
		const stacks = named && this.weighed(state);
		const make = () => named && stacks && new Matches(stacks, state.column, named);
		return this.memos.matches.get([stacks, state.column, named], make);
	}

	/** By stack, its node; negative if it is hidden or outside the zoom. @param {State} state @param {Frame} zoom */
	within(state, zoom) {
		const { nodes } = this.kept(state);
		if (!zoom.parent) return nodes;
		return this.memos.within.get([zoom], () => {
			const inside = new Int32Array(nodes.length).fill(-1);
			for (const stack of this.view(state).stacksOf(zoom)) inside[stack] = nodes[stack];
			return inside;
		});
	}

	/** @param {State} state @param {Frame} zoom */
	functions(state, zoom) {
		const [nodes, { weights }] = [this.within(state, zoom), this.weighing(state)];
		const make = () => new Stacks(this.structure.tree, nodes, weights).byFunction(this.names.count);
		return this.memos.functions.get([nodes, weights], make);
	}

	/** @param {State} state @param {Frame} zoom @param {number} name */
	linesOf(state, zoom, name) {
		const { samples } = this;
		if (!samples?.source.hasLines) return [];
		return samples.source.linesOf(name, this.weighing(state).bySourceStack(samples), this.within(state, zoom));
	}
}

/** @param {Stacks} stacks @param {{fold: boolean, focus: number, reverse: boolean}} shape */
function reshape(stacks, { fold, focus, reverse }) {
	const folded = fold ? stacks.folded() : stacks;
	if (focus < 0) return folded;
	return reverse ? folded.endingAt(focus) : folded.startingAt(focus);
}

/** @param {Stacks} stacks @param {number} column @param {Order} order @param {boolean} reverse */
function makeView(stacks, column, order, reverse) {
	if (reverse || order === "time") return new GroupedView(stacks, column, order, reverse);
	return new TreeView(stacks, column, order);
}
