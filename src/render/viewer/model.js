/* global GroupedView, Matches, Query, TreeView */
/* exported Memo, Model */

/** Remembers one result, until it is asked for with other keys. @template T */
class Memo {
	/** @type {{keys: unknown[], value: T} | null} */
	last = null;

	/** @param {unknown[]} keys @param {() => T} make */
	get(keys, make) {
		if (!this.last?.keys.every((key, i) => key === keys[i])) this.last = { keys, value: make() };
		return this.last.value;
	}
}

/** Derives what a state shows from the profile, redoing only the steps whose inputs changed. */
class Model {
	/** @param {Profile} profile @param {Settings} settings */
	constructor(profile, settings) {
		this.profile = profile;
		this.settings = settings;
		this.names = profile.names;
		this.isDiff = profile.columns > 1;
		/** --negate says that the profiles were given the other way round. */
		this.after = this.isDiff && settings.negate ? 1 : 0;
		this.before = 1 - this.after;
		this.memos = {
			/** @type {Memo<Stacks>} */ kept: new Memo(),
			/** @type {Memo<Stacks>} */ shaped: new Memo(),
			/** @type {Memo<TreeView>} */ view: new Memo(),
			/** @type {Memo<Query>} */ query: new Memo(),
			/** @type {Memo<Matches | null>} */ matches: new Memo(),
			/** @type {Memo<ReturnType<Stacks["byFunction"]>>} */ functions: new Memo(),
		};
	}

	/** The weight that counts as 100%. @param {number} column */
	whole(column) {
		return Math.max(this.profile.stacks.total[column][0], column ? 0 : this.settings.total);
	}

	/** The stacks that are not hidden. @param {State} state */
	kept(state) {
		return this.memos.kept.get([JSON.stringify(state.hidden)], () => {
			let kept = this.profile.stacks;
			for (const hidden of state.hidden) {
				const view = makeView(reshape(kept, hidden), hidden.column, hidden.at ? "time" : "name", hidden.reverse);
				const frame = view.find(hidden.path, hidden.at);
				if (frame.parent && frame.depth === hidden.path.length) kept = kept.without(view.stacksOf(frame));
			}
			return kept;
		});
	}

	/** @param {State} state */
	view(state) {
		const kept = this.kept(state);
		const keys = [kept, state.fold, state.focus, state.focus >= 0 && state.reverse];
		const stacks = this.memos.shaped.get(keys, () => reshape(kept, state));
		return this.memos.view.get([stacks, state.column, state.order, state.reverse], () => {
			const view = makeView(stacks, state.column, state.order, state.reverse);
			if (kept === this.profile.stacks && state.focus < 0) view.root.width = this.whole(state.column);
			return view;
		});
	}

	/** @param {State} state */
	query(state) {
		const { search, ignoreCase } = state;
		return this.memos.query.get([search, ignoreCase], () => new Query(this.names, search, ignoreCase));
	}

	/** @param {State} state */
	matches(state) {
		const { stacks } = this.view(state);
		const { named } = this.query(state);
		const make = () => named && new Matches(stacks, state.column, named);
		return this.memos.matches.get([stacks, state.column, named], make);
	}

	/** @param {State} state */
	functions(state) {
		const kept = this.kept(state);
		return this.memos.functions.get([kept], () => kept.byFunction(this.names.count));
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
