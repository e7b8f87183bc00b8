/* global Matches, Patterns, Query, Weighing, histogram, nodesThrough, nodesUnder */
/* exported rehearse */

const REHEARSAL_DELAY_MS = 300;
/** Below it, the first search or drag is quick as it is. */
const REHEARSED_NODES_MIN = 20000;

/**
 * Go through the loops of a search and of a drag while the page is new and idle. A browser compiles a loop only once it
 * has run for a while, which would otherwise double the time of the first of each.
 * @param {Viewer} viewer
 */
function rehearse({ model, view, state, theme }) {
	const { profile, settings, names, samples, whole } = model;
	const { tree } = profile.stacks;
	if (tree.count + (samples?.count ?? 0) < REHEARSED_NODES_MIN) return;
	const named = new Uint8Array(names.count).map((_, name) => name % 2);
	/** @type {(() => unknown)[]} */
	const steps = [
		() => ["match", "accent"].map((name) => theme.colour(name)),
		() => Patterns.isText("^$", false, names.allFull()) || new Query(names, { ...state, search: "^$" }),
		() => new Matches(profile.stacks, 0, named),
	];
	if (samples && whole) {
		const rows = { rowOf: new Int32Array(samples.threads.length), count: 1 };
		steps.push(
			() => profile.stacks.weighed(new Weighing(profile, settings, { ...state, range: whole }).weights),
			() => histogram(samples, state.measure, whole, 500, rows, nodesUnder(tree, (name) => named[name] > 0)),
			() => nodesThrough(tree, view, view.root),
		);
	}
	[...steps, ...steps].forEach((step, index) => setTimeout(step, REHEARSAL_DELAY_MS + 20 * index));
}
