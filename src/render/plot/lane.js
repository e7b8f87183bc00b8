/* global Axis, html, svgNode, timeText */
/* exported PlotLane */

/** @typedef {{start: number, end: number, count: number, row: number, label: string, colour: string, note: string}} PlotBox */

const BOX_ROW_PX = 17;
const BOX_LABEL_MIN_PX = 28;

/** A named lane of spans: labelled boxes in rows, or the bare spans of one series. */
class PlotLane {
	/** @param {SVGElement} group as box-chart.c or rows.c writes it */
	constructor(group) {
		const { name = "", process, pid, main, boxes, points } = group.dataset;
		const labels = [...group.querySelectorAll("desc:not([data-box])")].map((label) => label.textContent ?? "");
		const stroke = group.querySelector(".lane")?.getAttribute("class") ?? "";
		this.name = name;
		this.process = process === undefined ? "" : Number(pid) >= 0 && !process.endsWith(` ${pid}`) ? `${process} (${pid})` : process;
		this.isLabelled = boxes !== undefined;
		/** @type {PlotBox[]} */
		this.boxes = (boxes ?? points ?? "").split(" ").filter(Boolean).map((record) => {
			const fields = record.split(",");
			const [start, length, count, row = 0, label = -1] = fields.map(Number);
			return { start, end: start + length, count, row, label: labels[label] ?? "", colour: fields[5] ?? stroke, note: "" };
		});
		for (const note of group.querySelectorAll("desc[data-box]"))
			this.boxes[Number(note.getAttribute("data-box"))].note = note.textContent ?? "";
		this.rows = this.boxes.reduce((most, { row }) => Math.max(most, row + 1), 1);

		const shown = process && name.startsWith(`${process}: `) ? name.slice(process.length + 2) : name;
		const tag = main !== undefined ? ", main thread" : stroke.includes("waiting") ? " (waiting)" : "";
		const look = main === undefined ? "lane-name" : "lane-name is-main";
		this.heading = html("div", { class: look }, shown, html("span", { class: "muted" }, tag));
		this.shapes = svgNode("svg", { height: this.rows * BOX_ROW_PX, class: this.isLabelled ? "boxes" : "spans" });
		this.element = html("div", { "data-name": name }, this.heading, this.shapes);
	}

	/** As much of `label` as is worth showing. @param {string} label @param {number} width */
	static fit(label, width) {
		const [chars, room] = [[...label], Math.floor((width - 6) / 6.9)];
		if (chars.length <= room) return label;
		if (room < 10) return "";
		const head = room >> 1;
		return [...chars.slice(0, head), "\u2026", ...chars.slice(head + 1 - room)].join("");
	}

	/** Boxes of one look are one path. @param {Axis} time @param {Set<PlotBox> | null} lit the others fade @param {PlotBox | null} found */
	draw(time, lit, found) {
		/** @type {Map<string, string[]>} */
		const moves = new Map();
		const extras = [];
		const covered = new Array(2 * this.rows).fill(0);
		for (const box of this.boxes) {
			const { start, end, row, label, colour } = box;
			if (start > time.high || end < time.low) continue;
			const [x, y] = [time.pixel(Math.max(start, time.low)), row * BOX_ROW_PX + 8];
			const width = time.pixel(Math.min(end, time.high)) - x;
			if (box === found) extras.push(svgNode("rect", { class: "found", x, y: y - 8, width: Math.max(width, 1), height: 16 }));
			const isLit = lit?.has(box) ?? false;
			const layer = 2 * row + Number(isLit);
			if (x + width < covered[layer]) continue;
			// A gap tells neighbours of one colour apart.
			const drawn = width > 3 ? width - 0.6 : Math.max(width, isLit ? 2 : 0.6);
			covered[layer] = x + drawn;
			const look = lit && !isLit ? `${colour} is-faded` : colour;
			if (!moves.has(look)) moves.set(look, []);
			moves.get(look)?.push(`M${x.toFixed(1)} ${y}h${drawn.toFixed(1)}`);
			const text = width >= BOX_LABEL_MIN_PX ? PlotLane.fit(label, width) : "";
			if (text) extras.push(svgNode("text", { class: lit && !isLit ? "label muted" : "label", x: x + 3, y: y + 4 }, text));
		}
		const paths = [...moves].map(([look, list]) => svgNode("path", { class: look, d: list.join("") }));
		this.shapes.replaceChildren(...paths, ...extras);
	}

	/** For each row, the box at `x` or within two pixels of it. @param {Axis} time @param {number} x @returns {PlotReading[]} */
	read(time, x) {
		/** @type {Map<number, PlotBox>} */
		const found = new Map();
		for (const reach of [2, 0]) {
			const [from, to] = [time.value(x - reach), time.value(x + reach)];
			for (const box of this.boxes) if (box.start <= to && box.end >= from) found.set(box.row, box);
		}
		const { top } = this.shapes.getBoundingClientRect();
		return [...found.values()].map(({ start, end, count, row, label, colour, note }) => ({
			name: this.isLabelled ? label : this.name,
			stroke: colour.replace(/lane |waiting /g, ""),
			value: `${count > 1 ? `${count} spans in ` : ""}${Axis.format(end - start, "ns")}`,
			when: `from ${timeText(start, time)}`,
			note,
			y: top + row * BOX_ROW_PX + 8,
		}));
	}
}
