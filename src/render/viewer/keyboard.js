/* global Frame, LaneLayout, MIN_CHOSEN_PX, Names, TIME_KEYS_HELP, frameCommandsOf, toggleLines, viewCommandsOf */
/* exported handleKey, helpSections */

const NAVIGATION_HELP = [
	{ key: "\u2190 \u2191 \u2193 \u2192", label: "Choose a frame" },
	{ key: "Enter", label: "Zoom to it" },
	{ key: "Backspace", label: "Zoom out a level" },
	{ key: "Esc", label: "Undo zoom, search, then range" },
	{ key: "m", label: "The frame's menu" },
	{ key: "/", label: "Search" },
	{ key: "n N", label: "Next, previous match" },
	{ key: "Ctrl-I", label: "Ignore case" },
	{ key: "?", label: "This help" },
];

const STRIP_HELP = [
	{ key: "drag", label: "Pick, move or resize a range" },
	{ key: "click", label: "Pick a burst" },
	{ key: "Shift-drag", label: "Compare with a second range" },
	{ key: "wheel", label: "Zoom the strip; Shift pans" },
];

/** @param {Viewer} viewer @returns {HelpSections} */
function helpSections(viewer) {
	const time = viewer.model.whole && { Time: [...STRIP_HELP, ...TIME_KEYS_HELP] };
	return { Move: NAVIGATION_HELP, Frame: frameCommandsOf(viewer), View: viewCommandsOf(viewer), ...time };
}

/** Returns whether the key meant something. @param {Viewer} viewer @param {KeyboardEvent} event */
function handleKey(viewer, event) {
	const { key, target } = event;
	if (viewer.finder.box.handleKey(event)) return true;
	const within = (/** @type {string} */ selector) => target instanceof Element && target.closest(selector) !== null;
	// Brackets need AltGr on many keyboards.
	const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
	if (isChord || within("input:not([type]), textarea, select") || (key === "Enter" && within("button, a"))) return false;
	if (key.startsWith("Arrow")) {
		if (within(".dialog, #lines, #lanes")) return false;
		if (within("#table")) viewer.table.moveFocus(key);
		else if (!(within("#strip") && viewer.timePanel.press(key))) moveCursor(viewer, key);
		return true;
	}
	if (viewer.timePanel.press(key === "Enter" && !within("#strip") ? "" : key)) return true;
	const action = actionOfKey(viewer, key);
	action?.();
	return action !== undefined;
}

/** @param {Viewer} viewer @param {string} key @returns {(() => void) | undefined} */
function actionOfKey(viewer, key) {
	const frame = viewer.subject;
	const viewCommand = viewCommandsOf(viewer).find((command) => command.key === key);
	if (viewCommand) return () => viewCommand.run(viewer);
	const frameCommand = frameCommandsOf(viewer).find((command) => command.key === key);
	if (frameCommand) {
		const row = viewer.hovered || frameCommand.ofPath ? Names.NONE : viewer.table.subject;
		const subject = row < 0 ? frame : new Frame(null, row, 0);
		if (key === "l" && (subject.name < 0 || subject.name === viewer.state.lines)) return () => toggleLines(viewer);
		return () => (subject.name < 0 ? viewer.details.say("Choose a frame first") : frameCommand.run(viewer, subject));
	}

	const openMenu = () => {
		const { clientX, clientY } = viewer.graph.pointOf(frame);
		viewer.openMenu(frame, clientX, clientY);
	};
	return {
		Enter: () => viewer.zoomTo(frame),
		Backspace: () => viewer.zoomTo(viewer.zoom.parent ?? viewer.zoom),
		Escape: () => stepBack(viewer),
		"/": () => viewer.finder.box.focus(),
		"?": () => viewer.help.toggle(),
		n: () => viewer.finder.stepMatch(1),
		N: () => viewer.finder.stepMatch(-1),
		m: openMenu,
	}[key];
}

/** @param {Viewer} viewer */
function stepBack(viewer) {
	const { state, timePanel } = viewer;
	if (timePanel.picksSecond) timePanel.askForSecond(false);
	else if (state.zoom.length) viewer.change({ zoom: [] });
	else if (state.search) viewer.change({ search: "", isLiteral: false });
	else if (state.focus >= 0) viewer.change({ focus: Names.NONE, reverse: viewer.settings.reverse });
	else if (state.versus) viewer.change({ versus: null });
	else if (state.range) viewer.change({ range: null });
	else if (state.window) viewer.change({ window: null });
	viewer.select(null);
}

/** The next frame in the row that is wide enough to see; at the zoomed frame, its sibling. @param {Viewer} viewer @param {Frame} from @param {number} step */
function frameBeside({ graph, zoom, view }, from, step) {
	if (from.parent && zoom.isWithin(from)) return view.children(from.parent)[from.index + step];
	const row = graph.layout.row(graph.layout.rowOf(from));
	const wide = row.filter((box) => !box.count && (box.width >= MIN_CHOSEN_PX || box.frame === from));
	return wide[wide.findIndex((box) => box.frame === from) + step]?.frame;
}

/** The child that takes most of the screen, or else the widest. @param {Viewer} viewer @param {Frame} from */
function frameBeyond({ graph, view }, from) {
	const row = graph.layout.row(graph.layout.rowOf(from) + 1).filter((box) => !box.count && box.frame.parent === from);
	if (row.length) return row.reduce((best, box) => (box.width > best.width ? box : best)).frame;
	let widest;
	for (const child of view.children(from)) if (!widest || child.width > widest.width) widest = child;
	return widest;
}

/** Sideways along the row, or to the parent or the widest child. @param {Viewer} viewer @param {string} key */
function moveCursor(viewer, key) {
	const from = viewer.cursor ?? viewer.zoom;
	const { layout } = viewer.graph;
	const isSideways = key === "ArrowLeft" || key === "ArrowRight";
	const step = key === "ArrowLeft" ? -1 : 1;
	let to;
	if (isSideways) to = layout instanceof LaneLayout && from.title ? layout.lanes[layout.lanes.indexOf(from) + step] : frameBeside(viewer, from, step);
	else to = (key === "ArrowUp") === viewer.state.icicle ? from.parent : frameBeyond(viewer, from);
	viewer.takeFocus();
	if (to && isSideways && viewer.zoom.isWithin(from)) viewer.zoomTo(to);
	viewer.select(to ?? from);
}
