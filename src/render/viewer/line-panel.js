/* global ELLIPSIS, Memo, button, formatShare, html, icon, placeOfLine, tableRow, weightCell, zoomCaption */
/* exported LinePanel */

const LINES_LISTED = 200;
/** As many as fg-svg --source embeds. */
const CONTEXT_LINES = 2;

/** A function's lines by weight, and its source where the picture has that. */
class LinePanel {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		this.element = html("section", { id: "lines", "aria-label": "Source lines", hidden: "" });
		/** @type {Memo<void>} */
		this.filledFor = new Memo();
	}

	update() {
		const { state, model, zoom, weighing } = this.viewer;
		const { lines } = state;
		this.element.hidden = lines === null;
		if (lines === null) return;
		this.filledFor.get([lines, model.within(state, zoom), weighing], () => this.fill(lines < 0 ? this.hottest() : lines));
	}

	/** Of the functions that have lines, that with most weight of its own; failing that, of all. */
	hottest() {
		const { state, model, zoom } = this.viewer;
		const [self] = model.functions(state, zoom).self;
		const names = [...self.keys()].filter((name) => self[name]).sort((a, b) => self[b] - self[a]);
		return names.find((name) => model.samples?.source.namesWithLines.has(name)) ?? names[0] ?? -1;
	}

	/** @param {number} name */
	fill(name) {
		const { viewer } = this;
		const { state, model, zoom, names, labels, weighing } = viewer;
		const lines = model.linesOf(state, zoom, name);
		const close = button(icon("m4 4 8 8m0-8-8 8"), { title: "Close the lines (l)" }, () => viewer.change({ lines: null }));
		const title = html("h2", { title: names.shown(name) }, name < 0 ? "Lines" : labels.fit(name, 380));
		this.element.replaceChildren(html("div", { class: "extras" }, title, close), ...zoomCaption(viewer));
		if (weighing.isDiff) this.element.append(html("p", { class: "caption muted" }, "The range alone, without the comparison"));
		if (!lines.some(({ line }) => line)) {
			const why = lines.length ? "The profile has no lines for this function" : "It has no lines in this selection";
			this.element.append(html("p", { class: "muted" }, why));
			return;
		}
		const listed = lines.slice(0, LINES_LISTED);
		const sources = new Map(listed.map(({ file }) => [file, new Map()]));
		for (const file of sources.keys()) sources.set(file, viewer.settings.sourceOf(file));
		const rows = listed.map((each) => this.row(each, sources.get(each.file)?.get(each.line) ?? ""));
		this.element.append(html("table", { id: "line-weights" }, tableRow("th", "Line", "Self", "Total"), ...rows));
		if (lines.length > listed.length) this.element.append(html("p", { class: "muted" }, `${lines.length - listed.length} more lines`));
		for (const [file, source] of sources)
			if (source.size) this.element.append(...this.listing(file, source, listed.filter((each) => each.file === file)));
	}

	/** @param {LineWeights} weights @param {string} text */
	row(weights, text) {
		const { file, line, self, total } = weights;
		const href = line ? this.viewer.settings.linkTo(file, line) : "";
		const attributes = { title: file, ...(href && { href, target: "_blank", rel: "noopener noreferrer" }) };
		const place = html(href ? "a" : "span", attributes, placeOfLine(weights));
		const cell = html("div", { class: "place" }, place, text && html("code", { title: text.trim() }, text.trim()));
		return tableRow("td", cell, weightCell(this.viewer, self), weightCell(this.viewer, total));
	}

	/** In the file's order, with each line's total in the margin. @param {string} file @param {Map<number, string>} source @param {LineWeights[]} lines */
	listing(file, source, lines) {
		const totals = new Map(lines.map(({ line, total }) => [line, total]));
		const shown = [...source].filter(([number]) => lines.some(({ line }) => line && Math.abs(line - number) <= CONTEXT_LINES));
		const rows = shown.flatMap(([number, text], i) => {
			const total = totals.get(number);
			const share = total ? formatShare(total, this.viewer.weighing.wholes[0]) : "";
			const row = tableRow("td", share, String(number), html("code", {}, text));
			if (total) row.className = "weighs";
			return i && shown[i - 1][0] < number - 1 ? [tableRow("td", "", ELLIPSIS, ""), row] : [row];
		});
		return [html("p", { class: "caption muted" }, file), html("div", { class: "listing" }, html("table", {}, ...rows))];
	}
}
