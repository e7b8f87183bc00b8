/* global Intervals, LaneView, Memo, differenceOf, formatDuration, formatGrowth, formatShare, html, placeNear, tableRow */
/* exported Details, changeSpan, placeOfLine */

/** What is said about one frame: the tooltip and the status line. */
class Details {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		this.tooltip = html("div", { id: "tooltip", class: "floating", role: "tooltip", hidden: "" });
		this.status = html("div", { id: "details", role: "status" });
		/** @type {Memo<void>} */
		this.filledFor = new Memo();
	}

	/** In lanes, a range is only what is in sight, and a frame may reach beyond it. */
	get whole() {
		const { view, whole } = this.viewer;
		return view instanceof LaneView ? view.runWeight : whole;
	}

	/** @param {Frame} frame */
	showStatus(frame) {
		const { view, weighing, amounts, names, settings, graph, state, model } = this.viewer;
		if (this.status.contains(document.activeElement)) return;
		const isRange = graph.interval !== null && !frame.parent;
		const total = isRange ? () => model.weighed(state).total[0][0] : this.totalOf(frame);
		const share = isRange ? formatShare(total(0), weighing.wholes[0]) : formatShare(view.weight(frame), this.whole);
		let figures = `${amounts.text(total, view.column)}, ${share}`;
		if (weighing.isDiff) figures += `; ${amounts.withUnit(amounts.change(total, weighing.before, weighing.after))}`;
		if (model.profile.noise?.hasFrame(frame, "total", state)) figures += ", within noise";
		const title = settings.nameattr(frame.name, "title");
		this.status.replaceChildren(
			html("span", { class: "muted" }, `${frame.title ? "Thread:" : settings.nameType} `),
			html("span", { class: "name" }, title || frame.title || names.shown(frame.name)),
			title ? "" : html("span", {}, ` (${figures})`),
		);
	}

	/** @param {string} message */
	say(message) {
		this.status.replaceChildren(html("span", { class: "name" }, message));
	}

	/** Show selected text, for the user to copy. @param {string} message @param {string} text */
	offer(message, text) {
		const field = html("input", { readonly: "", value: text, "aria-label": message });
		field.addEventListener("keydown", (event) => event.key === "Escape" && this.viewer.takeFocus());
		field.addEventListener("blur", () => field.setAttribute("disabled", ""));
		this.status.replaceChildren(message, field);
		field.focus();
		field.select();
	}

	/** Under --total the root stands for more than was sampled. @param {Frame} frame @returns {Lanes} */
	totalOf(frame) {
		const { view, weighing } = this.viewer;
		const extra = frame.parent ? 0 : view.weight(frame) - view.total(frame, view.column);
		const isExtra = extra > 1e-9 * view.weight(frame);
		return (lane) => view.total(frame, lane) + (isExtra && lane < weighing.columns ? extra : 0);
	}

	hideTooltip() {
		this.tooltip.hidden = true;
	}

	/** @param {Frame} frame @param {{clientX: number, clientY: number}} point */
	showTooltip(frame, point) {
		this.filledFor.get([frame, this.viewer.zoom, this.viewer.weighing], () => this.fill(frame));
		placeNear(this.tooltip, point.clientX, point.clientY, 14);
	}

	/** @param {Frame} frame */
	fill(frame) {
		const { view, weighing, names, settings, zoom } = this.viewer;
		/** @type {[string, Lanes][]} */
		const measures = [["Total", this.totalOf(frame)]];
		if (!view.reverse && !frame.title) measures.push(["Self", (lane) => view.self(frame, lane)]);
		const rows = weighing.isDiff ? this.changeRows(frame, measures) : this.weightRows(measures);

		const weight = view.weight(frame);
		const shares = [`${formatShare(weight, this.whole)} of ${this.viewer.graph.interval ? "the run" : "all"}`];
		if (zoom.parent && frame.depth >= zoom.depth) shares.push(`${formatShare(weight, view.weight(zoom))} of zoom`);
		if (frame.parent) shares.push(`${formatShare(weight, view.weight(frame.parent))} of parent`);
		const notes = [
			names.kind(frame.name),
			settings.nameattr(frame.name, "title"),
			settings.nameattr(frame.name, "link"),
			this.timeNote(frame),
		];
		this.tooltip.replaceChildren(
			html("div", { class: "name" }, frame.title || names.shown(frame.name)),
			...notes.filter(Boolean).map((note) => html("div", { class: "muted" }, note)),
			html("table", {}, ...rows),
			html("div", { class: "shares muted" }, shares.join(" \u00b7 ")),
			...this.lineNotes(frame),
		);
	}

	/** @param {Frame} frame */
	timeNote({ name, start, width }) {
		if (name < 0 || !this.viewer.graph.interval) return "";
		const grain = Math.max(1, Math.min(10 ** Math.floor(Math.log10(width / 100)), 1e6));
		return `From ${Intervals.seconds(Math.floor(start / grain) * grain)} s, for ${formatDuration(width)}`;
	}

	/** @param {Frame} frame */
	lineNotes({ name }) {
		const { model, state, zoom } = this.viewer;
		const lines = name < 0 ? [] : model.linesOf(state, zoom, name);
		const own = lines.reduce((sum, { self }) => sum + self, 0);
		const hottest = lines.find(({ line, self }) => line && self);
		if (!hottest) return [];
		const share = html("span", { class: "muted" }, `, ${formatShare(hottest.self, own)} of the function's own`);
		return [html("div", { id: "hottest" }, `Hottest line: ${placeOfLine(hottest)}`, share)];
	}

	/** @param {[string, Lanes][]} measures */
	weightRows(measures) {
		const { amounts } = this.viewer;
		return measures.map(([label, lanes]) => tableRow("td", label, amounts.text(lanes, 0), formatShare(lanes(0), this.whole)));
	}

	/** @param {Frame} frame @param {[string, Lanes][]} measures */
	changeRows(frame, measures) {
		const { amounts, weighing, model, state } = this.viewer;
		const { before, after, titles } = weighing;
		const rows = measures.map(([label, lanes]) => {
			const [from, to] = [before, after].map((column) => amounts.bare(amounts.value(lanes, column)));
			const change = `${amounts.change(lanes, before, after)} (${formatGrowth(lanes(before), lanes(after))})`;
			const isNoise = model.profile.noise?.hasFrame(frame, label === "Self" ? "self" : "total", state);
			const note = isNoise && differenceOf(lanes(before), lanes(after)) ? ", within noise" : "";
			return tableRow("td", label, from, to, changeSpan(change + note, isNoise));
		});
		return [tableRow("th", amounts.isTime ? "" : amounts.unit, titles[before], titles[after], "Change"), ...rows];
	}
}

/** Such as "parse.c:12". @param {LineWeights} weights */
function placeOfLine({ file, line }) {
	return line ? `${file.replace(/.*[/\\]/, "")}:${line}` : "No line";
}

/** Coloured by its sign, unless it is noise. @param {string} text */
function changeSpan(text, isNoise = false) {
	if (isNoise) return html("span", { class: "muted", title: "Within noise" }, text);
	return html("span", { class: text[0] === "+" ? "grew" : text[0] === "-" ? "shrank" : "muted" }, text);
}
