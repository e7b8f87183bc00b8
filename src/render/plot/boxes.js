/* exported PlotBoxLane */
/* global PlotAxis, svgAll, svgNode, svgOne */

/** @typedef {{start: number, end: number, count: number, row: number, label: string, colour: string}} PlotBox */

const PLOT_BOX_ROW_HEIGHT = 17;
const PLOT_BOX_NAME_HEIGHT = 18;

/** A lane of labelled boxes, drawn as box-chart.c draws it. */
class PlotBoxLane {
	/** @param {SVGGraphicsElement} group */
	constructor(group) {
		this.shapes = svgOne(group, ".boxes");
		this.top = Number(group.dataset.y);
		this.rows = Number(group.dataset.rows);
		const labels = svgAll(group, "desc").map((label) => label.textContent ?? "");
		const records = (group.dataset.boxes ?? "").split(" ").filter(Boolean);
		/** @type {PlotBox[]} */
		this.boxes = records.map((record) => {
			const fields = record.split(",");
			const [start, length, count, row, label] = fields.map(Number);
			return { start, end: start + length, count, row, label: labels[label] ?? "", colour: fields[5] };
		});
	}

	/** As much of `label` as is worth showing. @param {string} label @param {number} width */
	static fit(label, width) {
		const [chars, room] = [[...label], Math.floor((width - 6) / 6.9)];
		if (chars.length <= room) return label;
		if (room < 10) return "";
		const head = room >> 1;
		return [...chars.slice(0, head), "\u2026", ...chars.slice(head + 1 - room)].join("");
	}

	/** @param {number} row */
	middle(row) {
		return this.top + row * PLOT_BOX_ROW_HEIGHT + 8;
	}

	/** @param {PlotAxis} time */
	draw(time) {
		const shapes = document.createDocumentFragment();
		const covered = new Array(this.rows).fill(0);
		for (const { start, end, row, label, colour } of this.boxes) {
			if (start > time.high || end < time.low) continue;
			const [x, y] = [time.pixel(Math.max(start, time.low)), this.middle(row)];
			const width = time.pixel(Math.min(end, time.high)) - x;
			if (x + width < covered[row]) continue;
			const drawn = width > 3 ? width - 0.6 : Math.max(width, 0.6);
			covered[row] = x + drawn;
			shapes.append(svgNode("path", { class: colour, d: `M${x.toFixed(1)} ${y}h${drawn.toFixed(1)}` }));
			const text = width >= 28 ? PlotBoxLane.fit(label, width) : "";
			if (text) shapes.append(svgNode("text", { class: "label", x: x + 3, y: y + 4 }, text));
		}
		this.shapes.replaceChildren(shapes);
	}

	/**
	 * For each row, the box at `x` or within two pixels of it. Nothing if `y` is outside the lane.
	 * @param {PlotAxis} time @param {number} x @param {number} y @returns {PlotReading[]}
	 */
	read(time, x, y) {
		if (y < this.top - PLOT_BOX_NAME_HEIGHT || y > this.top + this.rows * PLOT_BOX_ROW_HEIGHT) return [];
		/** @type {Map<number, PlotBox>} */
		const found = new Map();
		for (const reach of [2, 0]) {
			const [from, to] = [time.value(x - reach), time.value(x + reach)];
			for (const box of this.boxes) if (box.start <= to && box.end >= from) found.set(box.row, box);
		}
		return [...found.values()].map(({ start, end, count, row, label, colour }) => {
			const when = `${PlotAxis.format(end - start, "ns")} from ${PlotAxis.format(start, "ns", time.high, 14)}`;
			const text = count > 1 ? `${count} spans in ${when}` : when;
			return { series: { name: label, stroke: colour }, text, x, y: this.middle(row) };
		});
	}
}
