/* global Layout, Memo, Painter, html */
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
			viewer.menu.open(box.frame, event.clientX, event.clientY);
		});
		new ResizeObserver(() => this.measure() && this.draw()).observe(element);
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
		const make = () => new Layout(view, zoom, this.width, settings.minWidthPx(this.width), colours.wakerMark);
		return this.layouts.get([zoom, this.width], make);
	}

	draw() {
		const { state, zoom } = this.viewer;
		if (!this.width) this.measure();
		this.element.className = state.icicle ? "icicle" : "flame";
		this.sheet.style.height = `${this.layout.rowCount * this.rowHeight}px`;
		this.scrolledFor.get([zoom, state.icicle], () => this.scrollTo((zoom.depth - CONTEXT_ROWS) * this.rowHeight));
		this.paint();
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

	/** Scroll until a row is in view. @param {number} depth */
	showRow(depth) {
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
		const distance = (frame.depth + 0.5) * this.rowHeight;
		return {
			clientX: left + (this.layout.boxOf(frame)?.x ?? 0),
			clientY: this.viewer.state.icicle ? top + distance : bottom - distance,
		};
	}
}
