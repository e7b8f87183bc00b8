/* global PlotAxis, PlotChart, PlotTooltip, Theme, svgAll, svgButton, svgNode, svgOne, svgPoint */

/** A shorter drag is a click. */
const PLOT_LEAST_DRAG_PX = 4;

/** The whole picture: one range of time for all charts, and the pointer and the keys that change it. */
class PlotPage {
	/** @param {SVGSVGElement} root */
	constructor(root) {
		this.root = root;
		const { span, left, right } = root.dataset;
		this.whole = PlotAxis.forTime(0, Number(span), Number(left), Number(right));
		this.time = this.whole;
		/** @type {number | undefined} */
		this.dragStart = undefined;
		this.charts = svgAll(root, '.chart:not([data-type="bars"])').map((group) => new PlotChart(group, this.time));
		this.theme = new Theme(root, () => {});
		this.toolbar = root.appendChild(svgNode("g"));
		this.resetButton = this.addButton("Reset zoom", 170, 88, () => this.show(this.whole));
		this.addButton("Theme", 76, 60, () => this.theme.set(!this.theme.isDark));
		this.tooltip = new PlotTooltip(root);

		for (const chart of this.charts) this.listen(chart);
		addEventListener("keydown", (event) => event.key === "Escape" && this.escape());
		addEventListener("scroll", () => this.followScroll());
		if (this.charts.length) svgOne(root, ".summary").append("Drag to zoom. Click a legend entry to hide it.");
		this.show(this.whole);
	}

	/** @param {string} label @param {number} fromRight @param {number} width @param {() => void} action */
	addButton(label, fromRight, width, action) {
		const button = svgNode(
			"g",
			{ class: "button", transform: `translate(${this.root.viewBox.baseVal.width - fromRight} 10)` },
			svgNode("rect", { width, height: 24, rx: 5 }),
			svgNode("text", { class: "ink middle", x: width / 2, y: 16 }, label),
		);
		return this.toolbar.appendChild(svgButton(button, action));
	}

	followScroll() {
		this.toolbar.setAttribute("transform", `translate(0 ${Math.max(svgPoint(this.root, 0, 0).y, 0)})`);
	}

	/** @param {PlotChart} chart */
	listen(chart) {
		const { surface } = chart;
		surface.addEventListener("pointerdown", (event) => {
			if (event.button !== 0) return;
			this.dragStart = this.pointer(chart, event).x;
			surface.setPointerCapture(event.pointerId);
		});
		surface.addEventListener("pointermove", (event) => this.move(chart, event));
		surface.addEventListener("pointerup", (event) => this.endDrag(this.pointer(chart, event).x));
		surface.addEventListener("pointerleave", () => this.clearPointer());
		surface.addEventListener("dblclick", () => this.show(this.whole));
	}

	/** @param {PlotChart} chart @param {MouseEvent} event */
	pointer(chart, event) {
		const { x, y } = svgPoint(chart.area, event.clientX, event.clientY);
		return { x: Math.max(this.time.from, Math.min(x, this.time.to)), y };
	}

	/** @param {PlotChart} chart @param {MouseEvent} event */
	move(chart, event) {
		const { x, y } = this.pointer(chart, event);
		if (this.dragStart === undefined) {
			const readings = chart.read(x, y);
			for (const other of this.charts) other.showCrosshair(x, other === chart ? readings : []);
			this.tooltip.show(event, this.time.label(this.time.value(x)), readings, y);
		} else {
			for (const other of this.charts) other.showSelection(this.dragStart, x);
			const length = Math.abs(this.time.value(x) - this.time.value(this.dragStart));
			this.tooltip.show(event, PlotAxis.format(length, "ns"), [], y);
		}
	}

	/** @param {number} x */
	endDrag(x) {
		const start = this.dragStart ?? x;
		this.dragStart = undefined;
		if (Math.abs(x - start) < PLOT_LEAST_DRAG_PX) return;
		const [low, high] = [Math.min(start, x), Math.max(start, x)].map((pixel) => this.time.value(pixel));
		// Times are whole nanoseconds, and ticks have 14 digits.
		const isDistinct = high - low >= Math.max(10, high * 1e-11);
		this.show(isDistinct ? PlotAxis.forTime(low, high, this.time.from, this.time.to) : this.time);
	}

	escape() {
		if (this.dragStart === undefined) this.show(this.whole);
		else this.clearPointer();
	}

	clearPointer() {
		this.dragStart = undefined;
		this.tooltip.hide();
		for (const chart of this.charts) chart.overlay.replaceChildren();
	}

	/** @param {PlotAxis} time */
	show(time) {
		this.time = time;
		this.clearPointer();
		this.resetButton.style.display = time === this.whole ? "none" : "";
		for (const chart of this.charts) chart.draw(time);
	}
}

new PlotPage(/** @type {SVGSVGElement} */ (document.currentScript?.closest("svg")));
