/* global FRAME_COMMANDS, Names, viewCommandsOf */
/* exported NAVIGATION_HELP, handleKey */

const NAVIGATION_HELP = [
	{ key: "\u2190 \u2191 \u2193 \u2192", label: "Choose a frame" },
	{ key: "Enter", label: "Zoom to it" },
	{ key: "Backspace", label: "Zoom out a level" },
	{ key: "Esc", label: "Undo zoom, then search" },
	{ key: "m", label: "The frame's menu" },
	{ key: "/", label: "Search" },
	{ key: "n N", label: "Next, previous match" },
	{ key: "Ctrl-I", label: "Ignore case" },
	{ key: "?", label: "This help" },
];

/** Returns whether the key meant something. @param {Viewer} viewer @param {KeyboardEvent} event */
function handleKey(viewer, event) {
	const { key, target } = event;
	const isControl = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
	if (key === "F3" || (isControl && key === "f")) viewer.searchBox.focus();
	else if (isControl && key === "i") viewer.toggle("ignoreCase");
	else if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLInputElement) return false;
	else if (key === "Enter" && target instanceof HTMLButtonElement) return false;
	else if (key.startsWith("Arrow") && target instanceof Element && target.closest("#table, #help")) return false;
	else {
		const action = actionOfKey(viewer, key);
		action?.();
		return action !== undefined;
	}
	return true;
}

/** @param {Viewer} viewer @param {string} key @returns {(() => void) | undefined} */
function actionOfKey(viewer, key) {
	const frame = viewer.subject;
	const viewCommand = viewCommandsOf(viewer).find((command) => command.key === key);
	if (viewCommand) return () => viewCommand.run(viewer);
	const frameCommand = FRAME_COMMANDS.find((command) => command.key === key);
	if (frameCommand)
		return () => (frame.parent ? frameCommand.run(viewer, frame) : viewer.details.say("Choose a frame first"));
	if (key.startsWith("Arrow")) return () => moveCursor(viewer, key);

	const openMenu = () => {
		const { clientX, clientY } = viewer.graph.pointOf(frame);
		viewer.menu.open(frame, clientX, clientY);
	};
	return {
		Enter: () => viewer.zoomTo(frame),
		Backspace: () => viewer.zoomTo(viewer.zoom.parent ?? viewer.zoom),
		Escape: () => stepBack(viewer),
		"/": () => viewer.searchBox.focus(),
		"?": () => viewer.help.toggle(),
		n: () => viewer.stepMatch(1),
		N: () => viewer.stepMatch(-1),
		m: openMenu,
	}[key];
}

/** @param {Viewer} viewer */
function stepBack(viewer) {
	if (viewer.help.isOpen) viewer.help.close();
	else if (viewer.zoom.parent) viewer.zoomTo(viewer.view.root);
	else if (viewer.state.search) viewer.change({ search: "" });
	else if (viewer.state.focus >= 0) viewer.change({ focus: Names.NONE, reverse: viewer.settings.reverse });
	viewer.select(null);
}

/** Sideways along the row, or to the parent or the widest child. @param {Viewer} viewer @param {string} key */
function moveCursor(viewer, key) {
	const { view, graph, state } = viewer;
	const from = viewer.cursor ?? viewer.zoom;
	let to;
	if (key === "ArrowLeft" || key === "ArrowRight") {
		const row = graph.layout.row(from.depth).filter((box) => !box.count);
		to = row[row.findIndex((box) => box.frame === from) + (key === "ArrowLeft" ? -1 : 1)]?.frame;
	} else if ((key === "ArrowUp") === state.icicle) {
		to = from.parent;
	} else if (from.depth < viewer.zoom.depth) {
		to = graph.layout.row(from.depth + 1)[0].frame;
	} else {
		for (const child of view.children(from)) if (!to || child.width > to.width) to = child;
	}
	graph.element.focus();
	viewer.select(to ?? from);
}
