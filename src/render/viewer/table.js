/* global Memo, Names, button, changeSpan, formatShare, groupDigits, html, tableRow */
/* exported FunctionTable */

const TABLE_PAGE_ROWS = 60;

/**
 * @typedef {object} TableColumn
 * @property {string} label
 * @property {(name: number) => number} rank the highest comes first
 * @property {(name: number) => Node | string} cell
 */

/** The top functions, or a differential's largest changes. A search narrows it. */
class FunctionTable {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		this.element = html("aside", { id: "table", "aria-label": "Functions", hidden: "" });
		this.element.addEventListener("pointerleave", () => viewer.highlight(Names.NONE));
		this.sortedBy = viewer.model.isDiff ? "Self change" : "Self";
		this.direction = 1;
		this.limit = TABLE_PAGE_ROWS;
		/** @type {Memo<void>} */
		this.filledFor = new Memo();
	}

	update() {
		const { state, model } = this.viewer;
		this.element.hidden = !state.table;
		if (!state.table) return;
		const keys = [
			model.functions(state),
			model.query(state),
			state.focus,
			this.sortedBy,
			this.direction,
			this.limit,
		];
		this.filledFor.get(keys, () => this.fill());
	}

	/** @returns {TableColumn[]} */
	columns() {
		const { model, state, amounts } = this.viewer;
		const { self, total } = model.functions(state);
		const { before, after } = model;
		/** @param {string} label @param {Float64Array[]} lanes @param {number} column @returns {TableColumn} */
		const weight = (label, lanes, column) => ({
			label,
			rank: (name) => lanes[column][name],
			cell: (name) => {
				const amount = amounts.bare(amounts.value((lane) => lanes[lane][name], column));
				if (model.isDiff) return amount;
				const share = formatShare(lanes[column][name], model.whole(column));
				const bar = html("span", { class: "share" }, share);
				bar.style.setProperty("--share", share.replace("<", ""));
				return html("span", {}, html("span", { class: "amount" }, amount), " ", bar);
			},
		});
		/** @param {string} label @param {Float64Array[]} lanes @returns {TableColumn} */
		const change = (label, lanes) => ({
			label,
			rank: (name) => Math.abs(lanes[after][name] - lanes[before][name]),
			cell: (name) => changeSpan(amounts.change((lane) => lanes[lane][name], before, after)),
		});
		const figures = model.isDiff
			? [
					weight("Before", total, before),
					weight("After", total, after),
					change("Change", total),
					change("Self change", self),
				]
			: [weight("Self", self, 0), weight("Total", total, 0)];
		return [{ label: "Function", rank: (name) => -name, cell: (name) => this.nameCell(name) }, ...figures];
	}

	/** @param {number} name */
	nameCell(name) {
		const { names, labels } = this.viewer;
		const kind = names.kind(name) && html("span", { class: "muted" }, ` ${names.kind(name)}`);
		const attributes = { type: "button", title: names.shown(name), "data-key": `name-${name}` };
		return html("button", attributes, labels.fit(name, kind ? 190 : 240), kind);
	}

	fill() {
		const { model, state } = this.viewer;
		const columns = this.columns();
		const { named } = model.query(state);
		const [first, second = first] = model.functions(state).total;
		const { rank } = columns.find((column) => column.label === this.sortedBy) ?? columns[0];
		const ranks = first.map((_, name) => this.direction * rank(name));
		const listed = [];
		for (let name = 0; name < ranks.length; name++)
			if ((first[name] || second[name]) && (!named || named[name])) listed.push(name);
		const top = highest(listed, ranks, this.limit);

		const focusedKey = document.activeElement?.getAttribute("data-key");
		const head = html("thead", {}, html("tr", {}, ...columns.map((column) => this.heading(column.label))));
		const body = html("tbody", {}, ...top.map((name) => this.row(name, columns)));
		this.element.replaceChildren(html("table", {}, head, body), this.foot(listed.length - top.length, top.length));
		for (const each of this.element.querySelectorAll("button")) if (each.dataset.key === focusedKey) each.focus();
	}

	/** @param {number} rest @param {number} shown */
	foot(rest, shown) {
		if (!rest) return html("p", { class: "muted" }, shown ? "" : "No functions");
		return button(`Show more (${groupDigits(String(rest))} left)`, { class: "more", "data-key": "more" }, () => {
			this.limit *= 2;
			this.update();
		});
	}

	/** @param {string} label */
	heading(label) {
		const sort = button(label, { "data-key": label }, () => {
			this.direction = this.sortedBy === label ? -this.direction : 1;
			this.sortedBy = label;
			this.update();
		});
		const isAscending = this.direction > 0 === (label === "Function");
		return html(
			"th",
			{ "aria-sort": this.sortedBy !== label ? "none" : isAscending ? "ascending" : "descending" },
			sort,
		);
	}

	/** @param {number} name @param {TableColumn[]} columns */
	row(name, columns) {
		const { viewer } = this;
		const row = tableRow("td", ...columns.map((column) => column.cell(name)));
		const isFocus = name === viewer.state.focus;
		row.classList.toggle("chosen", isFocus);
		row.addEventListener("pointerenter", () => viewer.highlight(name));
		row.addEventListener("click", () => {
			// A function that vanished, or is new, has a width on one side only.
			const { state, model } = viewer;
			const column = model.functions(state).total[state.column][name] ? state.column : 1 - state.column;
			viewer.change({ focus: isFocus ? Names.NONE : name, zoom: [], column });
		});
		return row;
	}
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
