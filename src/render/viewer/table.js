/* global Memo, Names, button, changeSpan, differenceOf, formatShare, groupDigits, html, setPressed, tableRow */
/* exported FunctionTable, weightCell, zoomCaption */

const TABLE_PAGE_ROWS = 60;
/** What the presses on a heading give in turn, with the highest rank first. */
const SORTS = {
	name: [{ order: "ascending", of: (/** @type {number} */ value) => -value }, { order: "descending", of: Number }],
	weight: [{ order: "descending", of: Number }, { order: "ascending", of: (/** @type {number} */ value) => -value }],
};
const CHANGE_SORTS = [{ order: "other", of: Math.abs }, ...SORTS.weight];

/**
 * @typedef {object} TableColumn
 * @property {string} label
 * @property {(name: number) => number} value
 * @property {typeof SORTS.weight} sorts
 * @property {(name: number) => Node | string} cell
 */

/** The top functions, or a differential's largest changes. The zoom and a search narrow it. */
class FunctionTable {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		this.element = html("section", { id: "table", "aria-label": "Functions", hidden: "" });
		this.element.addEventListener("pointerleave", () => this.point(Names.NONE));
		this.sortedBy = "";
		this.presses = 0;
		this.limit = TABLE_PAGE_ROWS;
		/** The function of the row under the pointer. */
		this.pointed = Names.NONE;
		/** @type {Memo<void>} */
		this.filledFor = new Memo();
	}

	/** The function that a key acts on, or NONE. */
	get subject() {
		if (this.element.hidden) return Names.NONE;
		const focused = this.element.contains(document.activeElement) ? document.activeElement?.closest("tr") : null;
		return this.pointed >= 0 ? this.pointed : Number(focused?.dataset.name ?? Names.NONE);
	}

	/** @param {number} name */
	point(name) {
		this.pointed = name;
		this.viewer.highlight(name);
	}

	/** @param {string} key an arrow */
	moveFocus(key) {
		const isVertical = key === "ArrowUp" || key === "ArrowDown";
		const buttons = [...this.element.querySelectorAll(isVertical ? "tbody button, .more" : "thead button")];
		const at = buttons.findIndex((each) => each === document.activeElement);
		const next = buttons[at < 0 ? 0 : at + (key === "ArrowUp" || key === "ArrowLeft" ? -1 : 1)];
		if (!(next instanceof HTMLElement)) return;
		next.focus();
		this.pointed = Names.NONE;
		this.viewer.highlight(this.subject);
	}

	get functions() {
		const { model, state, zoom } = this.viewer;
		return model.functions(state, zoom);
	}

	update() {
		const { state, model } = this.viewer;
		this.element.hidden = !state.table;
		if (!state.table) return;
		const keys = [this.functions, model.query(state), state.focus, state.only, this.sortedBy, this.presses, this.limit];
		this.filledFor.get(keys, () => this.fill());
	}

	/** @returns {TableColumn[]} */
	columns() {
		const { viewer } = this;
		const { amounts, weighing } = viewer;
		const { self, total } = this.functions;
		const { before, after, titles } = weighing;
		/** @param {string} label @param {Float64Array[]} lanes @param {number} column @returns {TableColumn} */
		const weight = (label, lanes, column) => ({
			label,
			value: (name) => lanes[column][name],
			sorts: SORTS.weight,
			cell: (name) => {
				const amount = amounts.value((lane) => lanes[lane][name], column);
				return weighing.isDiff ? amounts.bare(amount) : weightCell(viewer, amount);
			},
		});
		/** @param {string} label @param {Float64Array[]} lanes @returns {TableColumn} */
		const change = (label, lanes) => ({
			label,
			value: (name) => differenceOf(lanes[before][name], lanes[after][name]),
			sorts: CHANGE_SORTS,
			cell: (name) => {
				const isNoise = viewer.model.profile.noise?.hasFunction(name, lanes === self ? "self" : "total");
				return changeSpan(amounts.change((lane) => lanes[lane][name], before, after), isNoise);
			},
		});
		const figures = weighing.isDiff
			? [weight(titles[before], total, before), weight(titles[after], total, after), change("Change", total), change("Self change", self)]
			: [weight("Self", self, 0), weight("Total", total, 0)];
		return [{ label: "Function", value: Number, sorts: SORTS.name, cell: (name) => this.nameCell(name) }, ...figures];
	}

	/** Whether only one side of a differential has the function. @param {number} name @returns {State["only"]} */
	sideOf(name) {
		const { isDiff, before, after } = this.viewer.weighing;
		const { total } = this.functions;
		return !isDiff ? "" : !total[before][name] ? "new" : !total[after][name] ? "vanished" : "";
	}

	/** The functions that have weight. @param {State["only"]} only */
	listed(only) {
		const { before, after } = this.viewer.weighing;
		const { total } = this.functions;
		const [first, second = first] = total;
		const lacking = only ? total[only === "new" ? before : after] : null;
		const names = [];
		for (let name = 0; name < first.length; name++) if ((first[name] || second[name]) && !lacking?.[name]) names.push(name);
		return names;
	}

	/** @param {number} name */
	nameCell(name) {
		const { names, labels } = this.viewer;
		const kind = names.kind(name) && html("span", { class: "muted" }, ` ${names.kind(name)}`);
		const attributes = { type: "button", class: this.sideOf(name), title: names.shown(name), "data-key": `name-${name}` };
		return html("button", attributes, labels.fit(name, kind ? 190 : 240), kind);
	}

	fill() {
		const { model, state, weighing } = this.viewer;
		const columns = this.columns();
		const { named } = model.query(state);
		const chosen = columns.find(({ label }) => label === this.sortedBy);
		const sorted = chosen ?? columns[weighing.isDiff ? 4 : 1];
		const sort = sorted.sorts[chosen ? this.presses % sorted.sorts.length : 0];
		const ranks = this.functions.total[0].map((_, name) => sort.of(sorted.value(name)));
		const listed = this.listed(state.only).filter((name) => !named || named[name]);
		const top = highest(listed, ranks, this.limit);

		const focusedKey = document.activeElement?.getAttribute("data-key");
		const headings = columns.map(({ label }) => this.heading(label, label === sorted.label ? sort.order : "none"));
		const body = html("tbody", {}, ...top.map((name) => this.row(name, columns)));
		this.element.replaceChildren(
			...zoomCaption(this.viewer),
			...(weighing.isDiff ? [this.sides()] : []),
			html("table", {}, html("thead", {}, html("tr", {}, ...headings)), body),
			this.foot(listed.length - top.length, top.length),
		);
		for (const each of this.element.querySelectorAll("button")) if (each.dataset.key === focusedKey) each.focus();
	}

	sides() {
		const buttons = Object.entries(/** @type {const} */ ({ All: "", New: "new", Vanished: "vanished" })).map(([label, only]) => {
			const element = button(label, { "data-key": label }, () => this.viewer.change({ only }));
			setPressed(element, only === this.viewer.state.only);
			return element;
		});
		return html("div", { class: "choice", role: "group", "aria-label": "Which functions" }, ...buttons);
	}

	/** @param {number} rest @param {number} shown */
	foot(rest, shown) {
		if (!rest) return html("p", { class: "muted" }, shown ? "" : "No functions");
		return button(`Show more (${groupDigits(String(rest))} left)`, { class: "more", "data-key": "more" }, () => {
			this.limit *= 2;
			this.update();
		});
	}

	/** @param {string} label @param {string} order */
	heading(label, order) {
		const title = label.endsWith("hange") ? "Sort by size, then by growth, then by shrinkage" : "Sort";
		const sort = button(label, { "data-key": label, title }, () => {
			this.presses = order === "none" ? 0 : (this.sortedBy === label ? this.presses : 0) + 1;
			this.sortedBy = label;
			this.update();
		});
		return html("th", { "aria-sort": order }, sort);
	}

	/** @param {number} name @param {TableColumn[]} columns */
	row(name, columns) {
		const { viewer } = this;
		const row = tableRow("td", ...columns.map((column) => column.cell(name)));
		const isFocus = name === viewer.state.focus;
		row.dataset.name = String(name);
		row.classList.toggle("chosen", isFocus);
		row.addEventListener("pointermove", () => this.pointed === name || this.point(name));
		row.addEventListener("click", () => {
			row.querySelector("button")?.focus();
			// A function that vanished, or is new, has a width on one side only.
			const { state } = viewer;
			const column = this.functions.total[state.column][name] ? state.column : 1 - state.column;
			const focus = isFocus ? Names.NONE : name;
			viewer.change({ focus, zoom: [], column, lines: state.lines === null ? null : focus });
		});
		return row;
	}
}

/** An amount with its share of all. @param {Viewer} viewer @param {number | bigint} amount */
function weightCell({ amounts, weighing }, amount) {
	const share = formatShare(Number(amount), weighing.wholes[0]);
	const bar = html("span", { class: "share" }, share);
	bar.style.setProperty("--share", share.replace("<", ""));
	return html("span", {}, html("span", { class: "amount" }, amounts.bare(amount)), " ", bar);
}

/** Says that a list has only the zoomed stacks, if so. @param {Viewer} viewer */
function zoomCaption({ zoom, labels }) {
	const text = `Only the zoomed stacks, through ${labels.fit(zoom.name, 200)}`;
	return zoom.parent ? [html("p", { class: "caption muted" }, text)] : [];
}

/** The `limit` items of highest rank, in order, without sorting the rest. @param {number[]} items @param {Float64Array} ranks @param {number} limit */
function highest(items, ranks, limit) {
	/** @param {number[]} some */
	const best = (some) => some.sort((a, b) => ranks[b] - ranks[a] || a - b).slice(0, limit);
	/** @type {number[]} */
	let kept = [];
	let bar = -Infinity;
	for (const item of items) {
		if (ranks[item] <= bar || kept.push(item) < 4 * limit) continue;
		kept = best(kept);
		bar = ranks[kept[limit - 1]];
	}
	return best(kept);
}
