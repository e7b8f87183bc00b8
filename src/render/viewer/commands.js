/* global Patterns */
/* exported frameCommandsOf, toggleLines, viewCommandsOf */

/**
 * What can be done to a function's frame, from the menu or by a key. All but those `ofPath` need only its name.
 * @type {{key: string, label: string, ofPath?: boolean, run: (viewer: Viewer, frame: Frame) => void}[]}
 */
const FRAME_COMMANDS = [
	{ key: "c", label: "Show callers", run: (viewer, { name }) => viewer.change({ focus: name, reverse: true, zoom: [] }) },
	{ key: "e", label: "Show callees", run: (viewer, { name }) => viewer.change({ focus: name, reverse: false, zoom: [] }) },
	{ key: "l", label: "Show lines", run: (viewer, { name }) => viewer.change({ lines: name }) },
	{ key: "f", label: "Search for this function", run: searchForFunction },
	{ key: "h", label: "Hide this subtree", ofPath: true, run: hideSubtree },
	{ key: "y", label: "Copy name", run: (viewer, { name }) => viewer.copy("name", viewer.names.shown(name)) },
	{ key: "Y", label: "Copy stack", ofPath: true, run: copyStack },
];

/** @param {Viewer} viewer */
const isDiff = (viewer) => viewer.weighing.isDiff;
/** @param {Viewer} viewer */
const hasTimes = (viewer) => viewer.model.whole !== null;

/** @type {{key: string, label: string, applies?: (viewer: Viewer) => boolean, run: (viewer: Viewer) => void}[]} */
const VIEW_COMMANDS = [
	{ key: "i", label: "Flame or icicle", run: (viewer) => viewer.toggle("icicle") },
	{ key: "b", label: "Top-down or bottom-up", run: (viewer) => viewer.toggle("reverse") },
	{ key: "o", label: "Next order", run: nextOrder },
	{ key: "r", label: "Fold recursion", run: (viewer) => viewer.toggle("fold") },
	{ key: "t", label: "Table of functions", run: (viewer) => viewer.toggle("table") },
	{ key: "u", label: "Show all that was hidden", run: (viewer) => viewer.change({ hidden: [] }) },
	{ key: "U", label: "Show what was hidden last", run: (viewer) => viewer.change({ hidden: viewer.state.hidden.slice(0, -1) }) },
	{ key: "w", label: "Widths before or after", applies: isDiff, run: (viewer) => viewer.change({ column: 1 - viewer.state.column }) },
	{ key: "s", label: "Colour by total or self", applies: isDiff, run: (viewer) => viewer.toggle("colourBySelf") },
	{
		key: "T",
		label: "Threads",
		applies: ({ model }) => (model.samples?.threads.length ?? 0) > 1,
		run: (viewer) => viewer.timePanel.toggle("threads"),
	},
	{ key: "H", label: "Heat map", applies: hasTimes, run: (viewer) => viewer.timePanel.toggle("heat") },
	{ key: "z", label: "Zoom the strip to the range", applies: hasTimes, run: (viewer) => viewer.timePanel.zoomIn() },
	{ key: "Z", label: "Undo that", applies: hasTimes, run: (viewer) => viewer.change({ window: null }) },
	{ key: "v", label: "Compare with the rest", applies: hasTimes, run: compareWithRest },
	{ key: "x", label: "The selection's command", run: (viewer) => viewer.command.show() },
	{ key: "d", label: "Light or dark", run: ({ theme }) => theme.set(!theme.isDark) },
];

/** @param {Viewer} viewer */
function frameCommandsOf(viewer) {
	return FRAME_COMMANDS.filter(({ key }) => key !== "l" || viewer.model.samples?.source.hasLines);
}

/** @param {Viewer} viewer */
function viewCommandsOf(viewer) {
	return VIEW_COMMANDS.filter(({ applies }) => applies?.(viewer) ?? true);
}

/** @param {Viewer} viewer */
function toggleLines(viewer) {
	const { state, zoom } = viewer;
	viewer.change({ lines: state.lines !== null ? null : zoom.parent ? zoom.name : state.focus });
}

/** @param {Viewer} viewer */
function compareWithRest(viewer) {
	if (viewer.state.range) viewer.change({ versus: viewer.state.versus ? null : "rest" });
	else viewer.details.say("Pick a range first");
}

/** @param {Viewer} viewer @param {Frame} frame */
function searchForFunction(viewer, frame) {
	viewer.change({ search: `^${Patterns.escape(viewer.names.shown(frame.name))}$`, isLiteral: false });
}

/** @param {Viewer} viewer @param {Frame} frame */
function hideSubtree(viewer, frame) {
	const { hidden, fold, focus, reverse, column } = viewer.state;
	const { zoom: path, at } = viewer.zoomState(frame);
	const outside = viewer.zoom.isWithin(frame) ? viewer.zoomState(frame.parent ?? frame) : {};
	viewer.change({ hidden: [...hidden, { path, at, fold, focus, reverse, column }], ...outside });
}

/** As in folded text: callers first. @param {Viewer} viewer @param {Frame} frame */
function copyStack(viewer, frame) {
	const names = frame.names().map((name) => viewer.names.full(name));
	viewer.copy("stack", (viewer.view.reverse ? names.reverse() : names).join(";"));
}

/** @param {Viewer} viewer */
function nextOrder(viewer) {
	const { states, model, state, view } = viewer;
	const orders = states.orders.filter((order) => model.order({ ...state, order }) === order);
	viewer.change({ order: orders[(orders.indexOf(view.order) + 1) % orders.length] });
}
