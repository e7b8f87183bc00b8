/* exported FRAME_COMMANDS, viewCommandsOf */

/**
 * What can be done to a frame other than the root, from the menu or by a key.
 * @type {{key: string, label: string, run: (viewer: Viewer, frame: Frame) => void}[]}
 */
const FRAME_COMMANDS = [
	{
		key: "c",
		label: "Show callers",
		run: (viewer, { name }) => viewer.change({ focus: name, reverse: true, zoom: [] }),
	},
	{
		key: "e",
		label: "Show callees",
		run: (viewer, { name }) => viewer.change({ focus: name, reverse: false, zoom: [] }),
	},
	{ key: "f", label: "Search for this function", run: searchForFunction },
	{ key: "h", label: "Hide this subtree", run: hideSubtree },
	{ key: "y", label: "Copy name", run: (viewer, { name }) => viewer.copy("name", viewer.names.shown(name)) },
	{ key: "Y", label: "Copy stack", run: copyStack },
];

/** @type {{key: string, label: string, forDiff?: boolean, run: (viewer: Viewer) => void}[]} */
const VIEW_COMMANDS = [
	{ key: "i", label: "Flame or icicle", run: (viewer) => viewer.toggle("icicle") },
	{ key: "b", label: "Top-down or bottom-up", run: (viewer) => viewer.toggle("reverse") },
	{ key: "o", label: "Next order", run: nextOrder },
	{ key: "r", label: "Fold recursion", run: (viewer) => viewer.toggle("fold") },
	{ key: "t", label: "Table of functions", run: (viewer) => viewer.toggle("table") },
	{ key: "u", label: "Show what was hidden", run: (viewer) => viewer.change({ hidden: [] }) },
	{
		key: "w",
		label: "Widths before or after",
		forDiff: true,
		run: (viewer) => viewer.change({ column: 1 - viewer.state.column }),
	},
	{ key: "s", label: "Colour by total or self", forDiff: true, run: (viewer) => viewer.toggle("colourBySelf") },
	{ key: "d", label: "Light or dark", run: ({ theme }) => theme.set(!theme.isDark) },
];

/** @param {Viewer} viewer */
function viewCommandsOf(viewer) {
	return VIEW_COMMANDS.filter((command) => viewer.model.isDiff || !command.forDiff);
}

/** @param {Viewer} viewer @param {Frame} frame */
function searchForFunction(viewer, frame) {
	viewer.change({ search: `^${viewer.names.shown(frame.name).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$` });
}

/** @param {Viewer} viewer @param {Frame} frame */
function hideSubtree(viewer, frame) {
	const { hidden, fold, focus, reverse, column } = viewer.state;
	const { zoom: path, at } = viewer.zoomState(frame);
	viewer.change({ hidden: [...hidden, { path, at, fold, focus, reverse, column }] });
}

/** As in folded text: callers first. @param {Viewer} viewer @param {Frame} frame */
function copyStack(viewer, frame) {
	const names = frame.path().map(({ name }) => viewer.names.full(name));
	viewer.copy("stack", (viewer.view.reverse ? names.reverse() : names).join(";"));
}

/** @param {Viewer} viewer */
function nextOrder(viewer) {
	/** @type {Order[]} */
	const orders = viewer.model.profile.isChart ? ["time", "name", "weight"] : ["name", "weight"];
	viewer.change({ order: orders[(orders.indexOf(viewer.state.order) + 1) % orders.length] });
}
