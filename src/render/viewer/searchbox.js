/* global button, formatShare, html, icon, setText */
/* exported SearchBox */

/** The search field, with its result and its buttons. */
class SearchBox {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		this.input = html("input", {
			id: "search-input",
			placeholder: "Search  /",
			"aria-label": "Search by regular expression",
			spellcheck: "false",
			autocomplete: "off",
			autocapitalize: "off",
		});
		this.matched = html("span", { id: "matched", role: "status" });
		this.ignoreCase = button("Aa", { id: "ignore-case", title: "Ignore case (Ctrl-I)" }, () =>
			viewer.toggle("ignoreCase"),
		);
		this.steps = [
			button(icon("M10 3 5 8l5 5"), { id: "previous", title: "Previous match (Shift-Enter)" }, () =>
				viewer.stepMatch(-1),
			),
			button(icon("m6 3 5 5-5 5"), { id: "next", title: "Next match (Enter)" }, () => viewer.stepMatch(1)),
		];
		const lens = icon("M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m3.3 7.8L14 14");
		this.element = html(
			"div",
			{ class: "search", role: "search" },
			lens,
			this.input,
			this.matched,
			this.ignoreCase,
			...this.steps,
		);

		this.input.addEventListener("input", () => viewer.change({ search: this.input.value }, false));
		this.input.addEventListener("keydown", (event) => {
			if (event.key === "Enter") viewer.stepMatch(event.shiftKey ? -1 : 1);
			if (event.key === "Escape") viewer.change({ search: "" }, false);
			if (event.key === "Escape" || event.key === "ArrowDown") viewer.graph.element.focus();
		});
	}

	focus() {
		this.input.focus();
		this.input.select();
	}

	/** In a differential, what matches may have a width only on the other side. */
	absence() {
		const { state, model } = this.viewer;
		const { named } = model.query(state);
		const other = 1 - state.column;
		const isOnOtherSide = model.isDiff && model.functions(state).total[other].some((total, name) => total && named?.[name]);
		return isOnOtherSide ? `Only ${other === model.before ? "before" : "after"} (w)` : "No match";
	}

	update() {
		const { state, model, matches } = this.viewer;
		const { error } = model.query(state);
		if (this.input.value !== state.search) this.input.value = state.search;
		this.input.setAttribute("aria-invalid", String(Boolean(error)));
		this.ignoreCase.setAttribute("aria-pressed", String(state.ignoreCase));
		const count = matches?.functionCount ?? 0;
		for (const step of this.steps) step.disabled = !count;
		const share = matches && (count ? formatShare(matches.weight, model.whole(state.column)) : this.absence());
		setText(this.matched, error || (share ?? ""));
		this.matched.title =
			error || `Share of all stacks that hold a match, in ${count} function${count === 1 ? "" : "s"}`;
	}
}
