/* global ELLIPSIS, Memo, Names, button, html */
/* exported Breadcrumb */

const CRUMBS_SHOWN = 6;

/** The way back: what is focused on or hidden, and the path to the zoomed frame. */
class Breadcrumb {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		this.element = html("nav", { id: "breadcrumb", "aria-label": "Zoom" });
		/** @type {Memo<void>} */
		this.filledFor = new Memo();
	}

	update() {
		this.filledFor.get([this.viewer.zoom], () => {
			const hadFocus = this.element.contains(document.activeElement);
			this.element.replaceChildren(
				...this.chips(),
				html("div", { class: "crumbs" }, ...this.crumbs()),
				this.tail(),
			);
			if (hadFocus) this.viewer.graph.element.focus();
		});
	}

	chips() {
		const { viewer } = this;
		const { state, labels, names } = viewer;
		const chips = [];
		if (state.focus >= 0) {
			const label = `${state.reverse ? "Callers" : "Callees"} of ${labels.fit(state.focus, 160)}`;
			const leave = () => viewer.change({ focus: Names.NONE, reverse: viewer.settings.reverse, zoom: [] });
			chips.push(
				button(label, { id: "focus", class: "chip closes", title: "Show all functions" }, leave),
				button(state.reverse ? "Callees" : "Callers", { class: "chip" }, () => viewer.toggle("reverse")),
			);
		}
		if (state.hidden.length) {
			const title = ["Show again:", ...state.hidden.map(({ path }) => names.shown(path[path.length - 1]))].join(
				"\n",
			);
			const show = () => viewer.change({ hidden: [] });
			chips.push(button(`${state.hidden.length} hidden`, { id: "hidden", class: "chip closes", title }, show));
		}
		return chips;
	}

	crumbs() {
		const { viewer } = this;
		const path = viewer.zoom.path();
		const shown = innerWidth < 700 ? 2 : CRUMBS_SHOWN;
		/** @param {Frame} frame @param {string} label */
		const crumb = (frame, label = viewer.labels.fit(frame.name, 180)) =>
			button(label, { title: viewer.names.shown(frame.name), "aria-label": viewer.names.shown(frame.name) }, () =>
				viewer.zoomTo(frame),
			);
		const skipped = path.length > shown ? [crumb(path[path.length - shown - 1], ELLIPSIS)] : [];
		return [crumb(viewer.view.root), ...skipped, ...path.slice(-shown).map((frame) => crumb(frame))];
	}

	/** The menu's button, which is how touch reaches it. */
	tail() {
		const { zoom, menu } = this.viewer;
		if (!zoom.width) return html("span", { class: "muted" }, "Nothing to draw in this view");
		if (!zoom.parent) return html("span", { class: "muted tip" }, "Click a frame to zoom, right-click for more");
		const actions = button("Actions", { id: "actions", class: "chip", "aria-haspopup": "menu" }, () => {
			const { left, bottom } = actions.getBoundingClientRect();
			menu.open(zoom, left, bottom);
		});
		return actions;
	}
}
