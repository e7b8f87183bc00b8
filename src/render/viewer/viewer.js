/* global Address, Amounts, Breadcrumb, Colours, CommandDialog, Details, Finder, FunctionTable, Graph, Help, Intervals,
   Labels, LaneLayout, LaneRuler, LinePanel, Menu, Names, States, Theme, TimePanel, Toolbar, frameCommandsOf, frameOfScriptLink,
   handleKey, helpSections, html, legendEntries, rehearse */
/* exported MIN_CHOSEN_PX, Viewer */

/** A chosen frame narrower than this is zoomed towards. */
const MIN_CHOSEN_PX = 3;
const ROOMY_PX = 60;
const INTRODUCTION =
	"Each box is a function, as wide as its share of the profile. Low grey bars are frames too narrow to draw: " +
	"zoom in to see them. The address holds the view, so it can be shared, and Back undoes a step.";

/** Holds the state, and keeps the parts of the page in step with it. */
class Viewer {
	/** @param {HTMLElement} element an empty one in the document @param {Model} model @param {boolean} ownsUrl */
	constructor(element, model, ownsUrl) {
		const { settings, names } = model;
		this.element = element;
		this.model = model;
		this.settings = settings;
		this.names = names;
		this.labels = new Labels(names, `${settings.fontSize}px ${settings.fontFamily}`);
		this.states = new States(model, location.search);
		this.address = new Address(ownsUrl, () => this.follow());
		this.state = this.states.fromFields(this.address.fields);
		this.weighing = model.weighing(this.state);
		this.amounts = new Amounts(this.weighing, settings);
		this.view = model.view(this.state);
		this.zoom = this.view.root;
		/** Among runs, those of the frame that was zoomed to, by which it is found again. @type {number[]} */
		this.anchor = [];
		/** @type {Matches | null} */
		this.matches = null;
		/** The frame chosen by keyboard. @type {Frame | null} */
		this.cursor = null;
		/** @type {Frame | null} */
		this.hovered = null;
		/** The function whose frames are outlined. */
		this.highlighted = Names.NONE;

		const takeFocus = () => this.takeFocus();
		this.theme = new Theme(element, () => this.show(this.state));
		this.colours = new Colours(this);
		this.graph = new Graph(this);
		this.laneRuler = new LaneRuler(this);
		this.details = new Details(this);
		this.table = new FunctionTable(this);
		this.linePanel = new LinePanel(this);
		this.aside = html("aside", { hidden: "" }, this.table.element, this.linePanel.element);
		this.timePanel = new TimePanel(this);
		this.menu = new Menu(takeFocus);
		this.help = new Help(INTRODUCTION, () => helpSections(this), takeFocus);
		this.command = new CommandDialog(this);
		this.finder = new Finder(this);
		this.breadcrumb = new Breadcrumb(this);
		this.toolbar = new Toolbar(this);
		this.legend = html("div", { id: "legend", class: "muted" });
	}

	start() {
		const { element, settings } = this;
		element.classList.add("fg-viewer");
		element.style.setProperty("--row", `${settings.rowHeight}px`);
		element.style.setProperty("--frame-size", `${settings.fontSize}px`);
		element.style.setProperty("--frame-family", settings.fontFamily);
		if (settings.background) {
			element.style.setProperty("--given-background", `linear-gradient(${settings.background})`);
			element.style.setProperty("--given-rule", "#ffffff60");
		}
		element.append(
			this.toolbar.element,
			this.timePanel.element,
			this.breadcrumb.element,
			html("main", {}, html("div", { class: "picture" }, this.laneRuler.element, this.graph.element), this.aside),
			html("footer", {}, this.details.status, this.legend),
			this.details.tooltip,
			...[this.menu, this.help, this.command].map((popup) => popup.element),
		);
		const keyTarget = this.address.ownsUrl ? document : element;
		keyTarget.addEventListener("keydown", (event) => {
			if (event instanceof KeyboardEvent && handleKey(this, event)) event.preventDefault();
		});
		const linked = location.href.includes("#") ? undefined : frameOfScriptLink(this.view, settings);
		this.follow(linked && this.zoomState(linked));
		if (linked) this.address.put("replaceState", this.states.toFields(this.state).join("&"));
		if (window === top && this.address.ownsUrl) this.takeFocus();
		rehearse(this);
	}

	takeFocus() {
		this.graph.element.focus();
	}

	/** The frame that a key acts on. */
	get subject() {
		return this.hovered ?? this.cursor ?? this.zoom;
	}

	/** The weight that counts as 100%. */
	get whole() {
		return this.weighing.wholes[this.view.column];
	}

	/** Show what the address says. @param {Partial<State>} [more] */
	follow(more) {
		const state = { ...this.states.fromFields(this.address.fields), ...more };
		const unknown = state.zoom.indexOf(Names.NONE);
		this.show(unknown < 0 ? state : { ...state, zoom: state.zoom.slice(0, unknown) });
		this.dropAnchor();
		if (unknown >= 0) this.details.say("The frame that the link names is not in this profile");
	}

	dropAnchor() {
		this.anchor = this.state.at > 0 ? this.view.stacksOf(this.zoom) : [];
	}

	/** @param {State} state */
	show(state) {
		const { model } = this;
		const wasDiff = this.legend.childElementCount ? this.weighing.isDiff : null;
		this.state = state;
		this.weighing = model.weighing(state);
		this.amounts = new Amounts(this.weighing, this.settings);
		this.view = model.view(state);
		this.zoom = this.view.find(state.zoom, state.at);
		this.matches = model.matches(state);
		if (!this.cursor?.isWithin(this.zoom)) this.cursor = null;
		this.hovered = null;
		this.highlighted = Names.NONE;
		this.details.hideTooltip();
		const hasAside = state.table || state.lines !== null;
		if (this.aside.hidden === hasAside) this.graph.width = 0;
		this.aside.hidden = !hasAside;
		for (const part of [this.table, this.linePanel, this.toolbar, this.finder, this.breadcrumb, this.timePanel])
			part.update();
		if (wasDiff !== this.weighing.isDiff) this.legend.replaceChildren(...legendEntries(this));
		this.details.showStatus(this.subject);
		this.graph.draw();
	}

	/** @param {Partial<State>} part @param {string} [gesture] what it is a part of, if Back is to undo more at once */
	change(part, gesture) {
		const state = this.states.tidy({ ...this.state, ...part });
		if (state.reverse !== this.state.reverse) Object.assign(state, { zoom: [], at: 0 });
		else if (state.fold && !this.state.fold) state.zoom = state.zoom.filter((name, i, path) => name !== path[i - 1]);
		if (!state.zoom.length || state.order !== "time") state.at = 0;
		else if (!part.zoom && this.anchor.length) state.at = this.model.positionOf(state, this.anchor);
		this.show(state);
		if (part.zoom || !state.zoom.length) this.dropAnchor();
		this.address.write(this.states.toFields(state), gesture);
	}

	/** @param {typeof URL_SWITCHES[number][0]} key */
	toggle(key) {
		this.change({ [key]: !this.state[key] });
	}

	/** @param {Interval} range @param {string} [gesture] */
	pickRange(range, gesture) {
		this.change({ range: this.model.whole && Intervals.unlessWhole(range, this.model.whole) }, gesture);
	}

	/** The part of a state that names a frame. @param {Frame} frame */
	zoomState(frame) {
		const middle = frame.path().reduce((sum, { start }) => sum + start, frame.width / 2);
		const isRun = this.model.profile.isChart && this.view.order === "time" && frame.parent;
		return { zoom: frame.names(), at: isRun ? middle : 0 };
	}

	/** The list of lines follows. @param {Frame} frame */
	zoomTo(frame) {
		const lines = this.state.lines === null ? null : frame.name;
		if (!this.graph.interval) return this.change({ ...this.zoomState(frame), lines });
		if (frame.title) return this.graph.openLane(frame);
		this.change({ range: frame.name < 0 ? null : [frame.start, Math.ceil(frame.start + frame.width)], lines });
		this.graph.showRowOf(frame);
	}

	/** A click follows the frame's link, if it has one. @param {Frame} frame @param {boolean} alwaysZoom */
	activate(frame, alwaysZoom) {
		const href = this.settings.nameattr(frame.name, "link");
		this.cursor = null;
		if (href && !alwaysZoom) html("a", { href, target: this.settings.nameattr(frame.name, "target") }).click();
		else this.zoomTo(frame);
	}

	/** @param {Frame} frame @param {number} x @param {number} y */
	openMenu(frame, x, y) {
		if (frame.name < 0) return;
		const items = frameCommandsOf(this).map(({ key, label, run }) => ({ key, label, run: () => run(this, frame) }));
		this.hover();
		this.menu.open(this.labels.fit(frame.name, 220), items, x, y);
	}

	/** Without arguments, the pointer is on no frame. @param {Box} [box] @param {MouseEvent} [event] */
	hover(box, event) {
		const frame = box && ![this.menu, this.help, this.command].some(({ isOpen }) => isOpen) ? box.frame : null;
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
		const isChanged = name !== this.highlighted;
		this.highlighted = name;
		if (isChanged) this.graph.mark();
		this.timePanel.update();
	}

	/** Put the cursor on a frame, zooming and scrolling as far as it takes to see it. @param {Frame | null} frame */
	select(frame) {
		if (frame?.parent && (this.graph.layout.boxOf(frame)?.width ?? 0) < MIN_CHOSEN_PX) this.bringNear(frame);
		this.hover();
		this.cursor = frame;
		this.highlight(frame?.name ?? Names.NONE);
		if (frame) this.graph.showRowOf(frame);
		this.graph.mark();
		this.details.showStatus(this.subject);
		if (frame) this.details.showTooltip(frame, this.graph.pointOf(frame));
	}

	/** @param {Frame} frame */
	bringNear(frame) {
		const { width, interval } = this.graph;
		const room = Math.max(ROOMY_PX, this.settings.minWidthPx(width));
		if (interval && this.model.whole) {
			const { layout } = this.graph;
			if (layout instanceof LaneLayout && frame.depth > layout.laneRows) this.graph.openLane(frame.path()[0], true);
			if ((this.graph.layout.boxOf(frame)?.width ?? 0) >= MIN_CHOSEN_PX) return;
			const reach = Math.max(frame.width, Math.min(interval[1] - interval[0], (frame.width * width) / room)) / 2;
			const middle = frame.start + frame.width / 2;
			return this.pickRange(Intervals.fit([middle - reach, middle + reach], this.model.whole), "select");
		}
		let around = frame;
		while (around.parent && (frame.width / around.parent.width) * width >= room) around = around.parent;
		this.change(this.zoomState(around), "select");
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
