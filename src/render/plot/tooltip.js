/* exported PlotTooltip */
/* global svgNode, svgPoint */

const PLOT_TOOLTIP_ROWS = 14;
const PLOT_TOOLTIP_ROW_HEIGHT = 17;

/** The values under the pointer. */
class PlotTooltip {
	/** @param {SVGSVGElement} root */
	constructor(root) {
		this.root = root;
		this.group = root.appendChild(svgNode("g", { class: "overlay tooltip" }));
	}

	hide() {
		this.group.replaceChildren();
	}

	/** @param {MouseEvent} event @param {string} heading @param {PlotReading[]} readings @param {number} y */
	show(event, heading, readings, y) {
		const closest = [...readings].sort((a, b) => Math.abs(a.y - y) - Math.abs(b.y - y)).slice(0, PLOT_TOOLTIP_ROWS);
		const rows = readings.filter((reading) => closest.includes(reading));
		const more = readings.length - rows.length;
		const baseline = (/** @type {number} */ row) => (row + 2) * PLOT_TOOLTIP_ROW_HEIGHT;
		const ink = (/** @type {PlotReading} */ row) => (row === closest[0] ? "ink nearest" : "ink");

		if (more) heading += ` (${more} more series)`;
		const title = svgNode("text", { class: "muted", x: 8, y: baseline(-1) }, heading);
		const names = rows.map((row, i) =>
			svgNode("text", { class: ink(row), x: 28, y: baseline(i) }, row.series.name),
		);
		const values = rows.map((row, i) => svgNode("text", { class: `${ink(row)} end`, y: baseline(i) }, row.text));
		const swatches = rows.map((row, i) =>
			svgNode("path", { class: `swatch ${row.series.stroke}`, d: `M8 ${baseline(i) - 4}h14` }),
		);
		this.group.replaceChildren(title, ...swatches, ...names.flatMap((name, i) => [name, values[i]]));

		const widest = (/** @type {SVGTextElement[]} */ texts) =>
			Math.max(0, ...texts.map((text) => text.getComputedTextLength()));
		const width = Math.max(widest([title]) + 16, widest(names) + widest(values) + 52);
		const height = baseline(rows.length - 1) + 8;
		for (const value of values) value.setAttribute("x", String(width - 8));
		this.group.prepend(svgNode("rect", { width, height, rx: 5 }));
		this.place(event, width, height);
	}

	/**
	 * Beside the pointer, inside both the picture and the window.
	 * @param {MouseEvent} event @param {number} width @param {number} height
	 */
	place(event, width, height) {
		const pointer = svgPoint(this.root, event.clientX, event.clientY);
		const corner = svgPoint(this.root, innerWidth, innerHeight);
		const picture = this.root.viewBox.baseVal;
		const fitsRight = pointer.x + width + 20 < Math.min(corner.x, picture.width);
		const x = fitsRight ? pointer.x + 16 : pointer.x - 16 - width;
		const y = Math.min(pointer.y + 12, Math.min(corner.y, picture.height) - height - 4);
		this.group.setAttribute("transform", `translate(${Math.max(x, 2)} ${Math.max(y, 2)})`);
	}
}
