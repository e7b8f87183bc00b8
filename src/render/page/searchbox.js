/* global Patterns, button, html, icon, setText */
/* exported SearchBox */

/**
 * @typedef {object} Searched
 * @property {Search} state
 * @property {(part: Partial<Search>, gesture?: string) => void} change
 * @property {() => Iterable<string>} searchedNames
 * @property {(direction: 1 | -1) => void} stepMatch
 * @property {() => void} takeFocus
 */

/** The search field, with its result and its buttons. */
class SearchBox {
	/** @param {Searched} page */
	constructor(page) {
		this.page = page;
		this.input = html("input", {
			id: "search-input",
			placeholder: "Search  /",
			"aria-label": "Search by name or regular expression",
			spellcheck: "false",
			autocomplete: "off",
			autocapitalize: "off",
		});
		this.matched = html("span", { id: "matched", role: "status" });
		this.place = html("span", { id: "place", role: "status" });
		this.asPattern = button(".*", { id: "as-pattern", title: "Take it as a regular expression" }, () =>
			page.change({ isLiteral: !page.state.isLiteral }),
		);
		this.ignoreCase = button("Aa", { id: "ignore-case", title: "Ignore case (Ctrl-I)" }, () =>
			page.change({ ignoreCase: !page.state.ignoreCase }),
		);
		this.steps = [
			button(icon("M10 3 5 8l5 5"), { id: "previous", title: "Previous match (Shift-Enter)" }, () => page.stepMatch(-1)),
			button(icon("m6 3 5 5-5 5"), { id: "next", title: "Next match (Enter)" }, () => page.stepMatch(1)),
		];
		const lens = icon("M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m3.3 7.8L14 14");
		const parts = [lens, this.input, this.matched, this.place, this.asPattern, this.ignoreCase, ...this.steps];
		this.element = html("div", { class: "search", role: "search" }, ...parts);

		this.input.addEventListener("input", () => this.type(this.input.value));
		this.input.addEventListener("keydown", (event) => {
			if (event.key === "Enter") page.stepMatch(event.shiftKey ? -1 : 1);
			if (event.key === "Escape") this.type("");
			if (event.key === "Escape" || event.key === "ArrowDown") page.takeFocus();
		});
	}

	/** @param {string} search */
	type(search) {
		const { page } = this;
		page.change({ search, isLiteral: Patterns.isText(search, page.state.ignoreCase, page.searchedNames()) }, "search");
	}

	focus() {
		this.input.focus();
		this.input.select();
	}

	/** Returns whether it took the key. @param {KeyboardEvent} event */
	handleKey(event) {
		const isControl = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
		if (event.key === "F3" || (isControl && event.key === "f")) this.focus();
		else if (isControl && event.key === "i") this.ignoreCase.click();
		else return false;
		return true;
	}

	/** @param {{error: string, text: string, title: string, hasMatches: boolean}} result */
	update({ error, text, title, hasMatches }) {
		const { search, isLiteral, ignoreCase } = this.page.state;
		if (this.input.value !== search) this.input.value = search;
		this.input.setAttribute("aria-invalid", String(Boolean(error)));
		this.ignoreCase.setAttribute("aria-pressed", String(ignoreCase));
		this.asPattern.setAttribute("aria-pressed", String(!isLiteral));
		this.asPattern.hidden = Patterns.escape(search) === search;
		for (const step of this.steps) step.disabled = !hasMatches;
		setText(this.matched, error || text);
		this.matched.title = error || title;
	}

	/** Such as "3 of 40". @param {string} text */
	showPlace(text) {
		setText(this.place, text);
	}
}
