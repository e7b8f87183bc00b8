/* global Address, Amounts, Breadcrumb, Colours, Details, FrameMenu, FunctionTable, Graph, Help, Labels, Names,
   SearchBox, Theme, Toolbar, frameOfScriptLink, handleKey, html, makeLegend, neighbouringMatch */
/* exported Viewer */

/** A chosen frame narrower than this is zoomed towards. */
const MIN_CHOSEN_PX = 3;
const ROOMY_PX = 60;

/** Holds the state, and keeps the parts of the page in step with it. */
class Viewer {
	/** @param {HTMLElement} element an empty one in the document @param {Model} model @param {boolean} ownsUrl */
	constructor(element, model, ownsUrl) {
		const { settings, names, profile } = model;
		this.element = element;
		this.model = model;
		this.settings = settings;
		this.names = names;
		this.amounts = new Amounts(profile, settings);
		this.labels = new Labels(names, `${settings.fontSize}px ${settings.fontFamily}`);
		this.address = new Address(model, ownsUrl);
		this.state = this.address.read();
		this.view = model.view(this.state);
		this.zoom = this.view.root;
		/** @type {Matches | null} */
		this.matches = null;
		/** The frame chosen by keyboard. @type {Frame | null} */
		this.cursor = null;
		/** @type {Frame | null} */
		this.hovered = null;
		/** The function whose frames are outlined. */
		this.highlighted = Names.NONE;

		this.theme = new Theme(element, () => this.graph.paint());
		this.colours = new Colours(this);
		this.graph = new Graph(this);
		this.details = new Details(this);
		this.table = new FunctionTable(this);
		this.menu = new FrameMenu(this);
		this.help = new Help(this);
		this.searchBox = new SearchBox(this);
		this.breadcrumb = new Breadcrumb(this);
		this.toolbar = new Toolbar(this);
	}

	start() {
		const { element, settings } = this;
		element.style.setProperty("--row", `${settings.rowHeight}px`);
		element.style.setProperty("--frame-size", `${settings.fontSize}px`);
		element.style.setProperty("--frame-family", settings.fontFamily);
		if (settings.background) {
			element.style.setProperty("--given-background", `linear-gradient(${settings.background})`);
			element.style.setProperty("--given-rule", "#ffffff60");
		}
		element.append(
			this.toolbar.element,
			this.breadcrumb.element,
			html("main", {}, this.graph.element, this.table.element),
			html("footer", {}, this.details.status, makeLegend(this)),
			this.details.tooltip,
			this.menu.element,
			this.help.element,
		);
		const keyTarget = this.address.ownsUrl ? document : element;
		keyTarget.addEventListener("keydown", (event) => {
			if (event instanceof KeyboardEvent && handleKey(this, event)) event.preventDefault();
		});
		addEventListener("hashchange", () => this.show(this.address.read()));
		const linked = location.href.includes("#") ? undefined : frameOfScriptLink(this.view, settings);
		this.show({ ...this.state, ...(linked && this.zoomState(linked)) });
		if (linked) this.address.write(this.state, false);
		if (window === top && this.address.ownsUrl) this.graph.element.focus();
	}

	/** The frame that a key acts on. */
	get subject() {
		return this.hovered ?? this.cursor ?? this.zoom;
	}

	/** @param {State} state */
	show(state) {
		const view = this.model.view(state);
		this.view = view;
		this.zoom = view.find(state.zoom, state.at);
		this.state = { ...state, ...this.zoomState(this.zoom) };
		this.matches = this.model.matches(state);
		if (!this.cursor?.isWithin(this.zoom)) this.cursor = null;
		this.hovered = null;
		this.highlighted = Names.NONE;
		this.details.hideTooltip();
		const wasTableHidden = this.table.element.hidden;
		this.table.update();
		if (wasTableHidden !== this.table.element.hidden) this.graph.width = 0;
		for (const part of [this.toolbar, this.searchBox, this.breadcrumb]) part.update();
		if (this.zoom.depth < state.zoom.length && state.zoom.includes(Names.NONE))
			this.details.say("The frame that the link names is not in this profile");
		else this.details.showStatus(this.subject);
		this.graph.draw();
	}

	/** @param {Partial<State>} part @param {boolean} isStep whether Back should undo it */
	change(part, isStep = true) {
		const state = { ...this.state, ...part };
		if (state.reverse !== this.state.reverse) state.zoom = [];
		else if (state.fold && !this.state.fold)
			state.zoom = state.zoom.filter((name, i, path) => name !== path[i - 1]);
		this.show(state);
		this.address.write(this.state, isStep);
	}

	/** @param {typeof URL_SWITCHES[number][0]} key */
	toggle(key) {
		this.change({ [key]: !this.state[key] });
	}

	/** The part of a state that names a frame. @param {Frame} frame */
	zoomState(frame) {
		const path = frame.path();
		const middle = path.reduce((sum, { start }) => sum + start, frame.width / 2);
		return { zoom: path.map(({ name }) => name), at: this.view.order === "time" && frame.parent ? middle : 0 };
	}

	/** @param {Frame} frame */
	zoomTo(frame) {
		this.change(this.zoomState(frame));
	}

	/** A click follows the frame's link, if it has one. @param {Frame} frame @param {boolean} alwaysZoom */
	activate(frame, alwaysZoom) {
		const href = this.settings.nameattr(frame.name, "link");
		this.cursor = null;
		if (href && !alwaysZoom) html("a", { href, target: this.settings.nameattr(frame.name, "target") }).click();
		else this.zoomTo(frame);
	}

	/** Without arguments, the pointer is on no frame. @param {Box} [box] @param {MouseEvent} [event] */
	hover(box, event) {
		const frame = box && !this.menu.isOpen && !this.help.isOpen ? box.frame : null;
		if (frame !== this.hovered) {
			this.hovered = frame;
			this.graph.element.style.cursor = frame ? "pointer" : "";
			this.highlight(frame?.name ?? Names.NONE);
			this.details.showStatus(this.subject);
		}
		if (frame && event) this.details.showTooltip(frame, event);
		else this.details.hideTooltip();
	}

	/** @param {number} name */
	highlight(name) {
		if (name === this.highlighted) return;
		this.highlighted = name;
		this.graph.mark();
	}

	/** Put the cursor on a frame, zooming and scrolling as far as it takes to see it. @param {Frame | null} frame */
	select(frame) {
		if (frame && (this.graph.layout.boxOf(frame)?.width ?? 0) < MIN_CHOSEN_PX) {
			const room = Math.max(ROOMY_PX, this.settings.minWidthPx(this.graph.width));
			let around = frame;
			while (around.parent && (frame.width / around.parent.width) * this.graph.width >= room)
				around = around.parent;
			this.zoomTo(around);
		}
		this.hover();
		this.cursor = frame;
		this.highlighted = frame?.name ?? Names.NONE;
		if (frame) this.graph.showRow(frame.depth);
		this.graph.mark();
		this.details.showStatus(this.subject);
		if (frame) this.details.showTooltip(frame, this.graph.pointOf(frame));
	}

	/** @param {1 | -1} direction */
	stepMatch(direction) {
		const match = this.matches && neighbouringMatch(this.view, this.matches, this.cursor ?? this.zoom, direction);
		if (match) this.select(match);
	}

	/** @param {string} what @param {string} text */
	async copy(what, text) {
		try {
			await navigator.clipboard.writeText(text);
			this.details.say(`Copied the ${what}`);
		} catch {
			// Frames and plain HTTP may have no clipboard, and an SVG document has no execCommand.
			this.details.offer(`Press Ctrl-C to copy the ${what}: `, text);
		}
	}
}
