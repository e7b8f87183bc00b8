/* global LaneLayout, LaneView, Memo, Painter, TreeLayout, html, intervalAfterWheel */
/* exported Graph */

/** Rows drawn beyond each edge, so that scrolling shows no gap. */
const SPARE_ROWS = 6;
/** Ancestors kept in view beside the zoomed frame. */
const CONTEXT_ROWS = 2;

/** The scrolling picture, and the pointer on it. Scrolling is measured from the root's edge. */
class Graph {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		this.rowHeight = viewer.settings.rowHeight;
		this.sheet = html("div", { class: "sheet", role: "tree", "aria-label": "Frames" });
		if (viewer.settings.width) this.sheet.style.maxWidth = `${viewer.settings.width - 20}px`;
		this.element = html("div", { id: "graph", tabindex: "0" }, this.sheet);
		this.painter = new Painter(viewer, this.sheet);
		/** @type {Memo<Layout>} */
		this.layouts = new Memo();
		/** @type {Memo<void>} */
		this.scrolledFor = new Memo();
		this.width = 0;
		this.height = 0;
		this.offset = 0;
		/** The titles of the lanes that show all of their rows. @type {Set<string>} */
		this.opened = new Set();
		this.listen();
	}

	listen() {
		const { element, viewer } = this;
		element.addEventListener("scroll", () => this.followScroll());
		element.addEventListener("pointermove", (event) => {
			if (event.pointerType !== "touch") viewer.hover(this.boxUnder(event), event);
		});
		element.addEventListener("pointerleave", () => viewer.hover());
		element.addEventListener("click", (event) => {
			const box = this.boxUnder(event);
			if (!box) return;
			viewer.activate(box.frame, event.ctrlKey || event.metaKey);
			// A finger cannot hover.
			const isTouch = event instanceof PointerEvent && event.pointerType === "touch";
			if (isTouch) viewer.details.showTooltip(viewer.zoom, event);
		});
		element.addEventListener("contextmenu", (event) => {
			const box = this.boxUnder(event);
			if (!box) return;
			event.preventDefault();
			viewer.openMenu(box.frame, event.clientX, event.clientY);
		});
		element.addEventListener("wheel", (event) => this.turn(event), { passive: false });
		new ResizeObserver(() => this.measure() && this.draw()).observe(element);
	}

	/** @param {WheelEvent} event */
	turn(event) {
		const { viewer, interval } = this;
		const { whole } = viewer.model;
		const range = interval && whole && intervalAfterWheel(event, this.sheet, interval, whole, true);
		if (range) viewer.pickRange(range, "wheel");
	}

	/** The time that spans the width, if it shows lanes. */
	get interval() {
		const { view, state, model } = this.viewer;
		return view instanceof LaneView ? (state.range ?? model.whole) : null;
	}

	/** Returns whether the size changed. */
	measure() {
		const [width, height] = [this.sheet.clientWidth, this.element.clientHeight];
		const isChanged = width !== this.width || height !== this.height;
		[this.width, this.height] = [width, height];
		return isChanged;
	}

	get layout() {
		const { view, zoom, settings, colours } = this.viewer;
		const { interval, width } = this;
		const rest = /** @type {const} */ ([width, settings.minWidthPx(width), colours.wakerMark]);
		if (!interval) return this.layouts.get([zoom, width], () => new TreeLayout(view, zoom, ...rest));
		// No match is to be cut off.
		const rows = this.viewer.matches ? Infinity : Math.floor(this.height / this.rowHeight);
		const make = () => new LaneLayout(view, interval, ...rest, { rows, opened: this.opened });
		return this.layouts.get([zoom, width, String(interval), rows, this.opened], make);
	}

	/** Show all of a lane's rows, or no more than its share. @param {Frame} lane @param {boolean} isOpen */
	openLane({ title }, isOpen = !this.opened.has(title)) {
		this.opened = new Set([...this.opened, title].filter((each) => isOpen || each !== title));
		this.draw();
	}

	draw() {
		const { state, zoom } = this.viewer;
		this.viewer.laneRuler.element.hidden = !this.interval;
		if (!this.width) this.measure();
		this.element.className = state.icicle ? "icicle" : "flame";
		this.sheet.style.height = `${this.layout.rowCount * this.rowHeight}px`;
		// Another range of time leaves the rows where they are.
		const keys = [String(zoom.names()), state.icicle, state.reverse, state.focus, this.interval !== null];
		this.scrolledFor.get(keys, () => this.scrollTo((zoom.depth - CONTEXT_ROWS) * this.rowHeight));
		this.paint();
		this.viewer.laneRuler.update();
	}

	paint() {
		const first = Math.max(0, Math.floor(this.offset / this.rowHeight) - SPARE_ROWS);
		const end = first + Math.ceil(this.height / this.rowHeight) + 2 * SPARE_ROWS;
		this.painter.paint(this.layout, this.width, first, Math.max(first + 1, Math.min(end, this.layout.rowCount)));
		this.sheet.style.height = `${this.layout.rowCount * this.rowHeight}px`;
		this.mark();
	}

	mark() {
		this.painter.mark(this.layout, this.viewer.highlighted, this.viewer.cursor);
	}

	/** @param {number} offset */
	scrollTo(offset) {
		if (offset <= 0 && !this.offset) return;
		this.element.scrollTop = (this.viewer.state.icicle ? 1 : -1) * Math.max(offset, 0);
		this.offset = Math.abs(this.element.scrollTop);
	}

	followScroll() {
		const offset = Math.abs(this.element.scrollTop);
		if (offset === this.offset) return;
		this.offset = offset;
		this.viewer.hover();
		this.paint();
	}

	/** Scroll until a frame's row is in view. @param {Frame} frame */
	showRowOf(frame) {
		const depth = this.layout.rowOf(frame);
		const nearest = (depth + 1 + CONTEXT_ROWS) * this.rowHeight - this.height;
		const offset = Math.min(Math.max(this.offset, nearest), (depth - CONTEXT_ROWS) * this.rowHeight);
		if (Math.max(offset, 0) === this.offset) return;
		this.scrollTo(offset);
		this.paint();
	}

	/** @param {MouseEvent} event */
	boxUnder(event) {
		const { left, top, bottom } = this.sheet.getBoundingClientRect();
		const distance = this.viewer.state.icicle ? event.clientY - top : bottom - event.clientY;
		return this.layout.boxAt(Math.floor(distance / this.rowHeight), event.clientX - left);
	}

	/** A point on a frame, in the window. @param {Frame} frame */
	pointOf(frame) {
		const { left, top, bottom } = this.sheet.getBoundingClientRect();
		const distance = (this.layout.rowOf(frame) + 0.5) * this.rowHeight;
		return {
			clientX: left + (this.layout.boxOf(frame)?.x ?? 0),
			clientY: this.viewer.state.icicle ? top + distance : bottom - distance,
		};
	}
}
