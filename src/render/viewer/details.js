/* global Memo, formatGrowth, formatShare, html, placeNear */
/* exported Details, changeSpan, tableRow */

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

	/** @param {Frame} frame */
	showStatus(frame) {
		const { view, model, amounts, names, settings } = this.viewer;
		if (this.status.contains(document.activeElement)) return;
		const total = this.totalOf(frame);
		let figures = `${amounts.text(total, view.column)}, ${formatShare(frame.width, model.whole(view.column))}`;
		if (model.isDiff) figures += `; ${amounts.withUnit(amounts.change(total, model.before, model.after))}`;
		const title = settings.nameattr(frame.name, "title");
		this.status.replaceChildren(
			html("span", { class: "muted" }, `${settings.nameType} `),
			html("span", { class: "name" }, title || names.shown(frame.name)),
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
		field.addEventListener("keydown", (event) => event.key === "Escape" && this.viewer.graph.element.focus());
		field.addEventListener("blur", () => field.setAttribute("disabled", ""));
		this.status.replaceChildren(message, field);
		field.focus();
		field.select();
	}

	/** Under --total the root stands for more than was sampled. @param {Frame} frame @returns {Lanes} */
	totalOf(frame) {
		const { view, model } = this.viewer;
		const extra = frame.parent ? 0 : frame.width - view.stacks.total[view.column][0];
		return (lane) => view.total(frame, lane) + (lane < model.profile.columns ? extra : 0);
	}

	hideTooltip() {
		this.tooltip.hidden = true;
	}

	/** @param {Frame} frame @param {{clientX: number, clientY: number}} point */
	showTooltip(frame, point) {
		this.filledFor.get([frame, this.viewer.zoom], () => this.fill(frame));
		placeNear(this.tooltip, point.clientX, point.clientY, 14);
	}

	/** @param {Frame} frame */
	fill(frame) {
		const { view, model, names, settings, zoom } = this.viewer;
		/** @type {[string, Lanes][]} */
		const measures = [["Total", this.totalOf(frame)]];
		if (!view.reverse) measures.push(["Self", (lane) => view.self(frame, lane)]);
		const rows = model.isDiff ? this.changeRows(measures) : this.weightRows(measures);

		const shares = [`${formatShare(frame.width, model.whole(view.column))} of all`];
		if (zoom.parent && frame.depth >= zoom.depth) shares.push(`${formatShare(frame.width, zoom.width)} of zoom`);
		if (frame.parent) shares.push(`${formatShare(frame.width, frame.parent.width)} of parent`);
		const notes = [
			names.kind(frame.name),
			settings.nameattr(frame.name, "title"),
			settings.nameattr(frame.name, "link"),
		];
		this.tooltip.replaceChildren(
			html("div", { class: "name" }, names.shown(frame.name)),
			...notes.filter(Boolean).map((note) => html("div", { class: "muted" }, note)),
			html("table", {}, ...rows),
			html("div", { class: "shares muted" }, shares.join(" \u00b7 ")),
		);
	}

	/** @param {[string, Lanes][]} measures */
	weightRows(measures) {
		const { amounts, model } = this.viewer;
		return measures.map(([label, lanes]) =>
			tableRow("td", label, amounts.text(lanes, 0), formatShare(lanes(0), model.whole(0))),
		);
	}

	/** @param {[string, Lanes][]} measures */
	changeRows(measures) {
		const { amounts, model } = this.viewer;
		const { before, after } = model;
		const rows = measures.map(([label, lanes]) => {
			const [from, to] = [before, after].map((column) => amounts.bare(amounts.value(lanes, column)));
			const change = `${amounts.change(lanes, before, after)} (${formatGrowth(lanes(before), lanes(after))})`;
			return tableRow("td", label, from, to, changeSpan(change));
		});
		return [tableRow("th", amounts.isTime ? "" : amounts.unit, "Before", "After", "Change"), ...rows];
	}
}

/** @param {"td" | "th"} tag @param {(Node | string)[]} cells */
function tableRow(tag, ...cells) {
	return html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
}

/** Coloured by its sign. @param {string} text */
function changeSpan(text) {
	return html("span", { class: text[0] === "+" ? "grew" : text[0] === "-" ? "shrank" : "muted" }, text);
}
