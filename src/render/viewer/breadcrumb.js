/* global ELLIPSIS, Intervals, Memo, Names, button, html, threadLabel */
/* exported Breadcrumb */

const CRUMBS_SHOWN = 6;

/** The way back: what is picked, focused on or hidden, and the path to the zoomed frame. */
class Breadcrumb {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		this.element = html("nav", { id: "breadcrumb", "aria-label": "Zoom" });
		/** @type {Memo<void>} */
		this.filledFor = new Memo();
		addEventListener("resize", () => this.update());
	}

	update() {
		const { zoom, state, timePanel } = this.viewer;
		const keys = [zoom, state.range, state.window, state.zoom, timePanel.picksSecond, innerWidth < 700];
		this.filledFor.get(keys, () => {
			const hadFocus = this.element.contains(document.activeElement);
			const chips = [...this.timeChips(), ...this.threadChips(), ...this.shapeChips(), ...this.changeChips()];
			this.element.replaceChildren(
				html("div", { class: "chips" }, ...chips, ...this.commandChips()),
				html("div", { class: "path" }, html("div", { class: "crumbs" }, ...this.crumbs()), ...this.tail()),
			);
			if (hadFocus) this.viewer.takeFocus();
		});
	}

	/** One that undoes something. @param {string} id @param {string} label @param {string} title @param {Partial<State>} undone */
	closer(id, label, title, undone) {
		return button(label, { id, class: "chip closes", title }, () => this.viewer.change(undone));
	}

	/** @param {string} id @param {string} label @param {string} title @param {MenuItem[]} items */
	opener(id, label, title, items) {
		const attributes = { id, class: "chip", "aria-haspopup": "menu" };
		const chip = button(label, attributes, () => this.viewer.menu.openBelow(chip, title, items));
		return chip;
	}

	timeChips() {
		const { viewer } = this;
		const { range, versus, window } = viewer.state;
		const chips = [];
		if (range) chips.push(this.closer("range", Intervals.label(range), "Show all of the time", { range: null }));
		if (versus) {
			const label = `against ${versus === "rest" ? "the rest" : Intervals.label(versus)}, scaled`;
			chips.push(this.closer("versus", label, "It is scaled to the range's total. Stop comparing", { versus: null }));
		} else if (range) {
			chips.push(
				this.opener("compare", "Compare", "Compare the range with", [
					{ label: "The rest of the run", key: "v", run: () => viewer.change({ versus: "rest" }) },
					{ label: "A second range", run: () => viewer.timePanel.askForSecond() },
				]),
			);
		}
		if (window) chips.push(this.closer("window", "Time zoom", "Let the strip show the whole run (Z)", { window: null }));
		else if (range)
			chips.push(button("Zoom in", { class: "chip", title: "Zoom the strip to the range (z)" }, () => viewer.timePanel.zoomIn()));
		return chips;
	}

	threadChips() {
		const { state, model } = this.viewer;
		const labels = state.threads.flatMap((thread) => (model.samples ? threadLabel(model.samples.threads[thread]) : []));
		const label = labels.length > 1 ? `${labels.length} threads` : labels[0];
		return label ? [this.closer("picked", label, ["Show all threads, and not only:", ...labels].join("\n"), { threads: [] })] : [];
	}

	shapeChips() {
		const { viewer } = this;
		const { state, labels } = viewer;
		const chips = [];
		if (state.focus >= 0) {
			const label = `${state.reverse ? "Callers" : "Callees"} of ${labels.fit(state.focus, 160)}`;
			chips.push(
				this.closer("focus", label, "Show all functions", { focus: Names.NONE, reverse: viewer.settings.reverse, zoom: [] }),
				button(state.reverse ? "Callees" : "Callers", { class: "chip" }, () => viewer.toggle("reverse")),
			);
		}
		const items = state.hidden.map((subtree) => ({
			label: labels.fit(subtree.path[subtree.path.length - 1], 200),
			run: () => viewer.change({ hidden: state.hidden.filter((other) => other !== subtree) }),
		}));
		const all = { label: "All of them", key: "u", run: () => viewer.change({ hidden: [] }) };
		if (items.length > 1) chips.push(this.opener("hidden", `${items.length} hidden`, "Show again", [...items, all]));
		else if (items.length) chips.push(this.closer("hidden", "1 hidden", `Show ${items[0].label} again`, { hidden: [] }));
		return chips;
	}

	/** The functions that only one side of a differential has. */
	changeChips() {
		const { viewer } = this;
		if (!viewer.weighing.isDiff) return [];
		return /** @type {const} */ (["new", "vanished"]).flatMap((only) => {
			const count = viewer.table.listed(only).length;
			const attributes = { id: `list-${only}`, class: `chip ${only}`, title: `List the ${only} functions` };
			return count ? [button(`${count} ${only}`, attributes, () => viewer.change({ only, table: true }))] : [];
		});
	}

	commandChips() {
		const { state, command, model } = this.viewer;
		const isPicked = state.range || state.threads.length || state.measure || (model.samples && state.focus >= 0);
		const attributes = { id: "show-command", class: "chip", title: "The command that draws this selection (x)" };
		return isPicked ? [button("Command", attributes, () => command.show())] : [];
	}

	crumbs() {
		const { viewer } = this;
		const path = viewer.zoom.path();
		const shown = innerWidth < 700 ? 2 : CRUMBS_SHOWN;
		/** @param {Frame} frame @param {string} label */
		const crumb = (frame, label = viewer.labels.fit(frame.name, innerWidth < 700 ? 110 : 180)) =>
			button(label, { title: viewer.names.shown(frame.name), "aria-label": viewer.names.shown(frame.name) }, () =>
				viewer.zoomTo(frame),
			);
		const skipped = path.length > shown ? [crumb(path[path.length - shown - 1], ELLIPSIS)] : [];
		return [crumb(viewer.view.root), ...skipped, ...path.slice(-shown).map((frame) => crumb(frame))];
	}

	/** Why the graph is not what was asked for, if it is not. */
	notice() {
		const { zoom, state, labels, graph, view, timePanel } = this.viewer;
		if (timePanel.picksSecond) return "Drag over the second range";
		if (!view.weight(view.root)) return "Nothing to draw in this view";
		if (zoom.depth === state.zoom.length) return "";
		const name = labels.fit(state.zoom[state.zoom.length - 1], 160);
		return graph.interval ? `Time order ignores the zoom to ${name}` : `${name} is not in this view; zoomed out`;
	}

	/** The menu's button is how touch reaches it. */
	tail() {
		const { viewer } = this;
		const notice = this.notice();
		const parts = notice ? [html("span", { id: "notice", role: "status", title: notice }, notice)] : [];
		if (viewer.zoom.parent) {
			const actions = button("Actions", { id: "actions", class: "chip", "aria-haspopup": "menu" }, () => {
				const { left, bottom } = actions.getBoundingClientRect();
				viewer.openMenu(viewer.zoom, left, bottom);
			});
			return [...parts, actions];
		}
		const when = viewer.model.whole && !viewer.state.range ? "Drag above to pick a time. " : "";
		return notice ? parts : [html("span", { class: "muted tip" }, `${when}Click a frame to zoom, right-click for more`)];
	}
}
