/* global readGraph, zoomTo, highlight */

/** The controls, and the events that drive them. The script makes them, so a still picture shows none. */
class Viewer {
	/** @param {SVGSVGElement} svg */
	constructor(svg) {
		this.svg = svg;
		this.graph = readGraph(svg);
		this.framesByGroup = new Map(this.graph.frames.map((frame) => [frame.group, frame]));
		this.query = "";
		this.ignoreCase = false;

		const fontSize = Number(svg.getAttribute("font-size"));
		const root = this.graph.frames[0];
		const [left, right] = [root.x, root.x + root.width];
		const [top, bottom] = [2 * fontSize, svg.viewBox.baseVal.height - fontSize - 5];
		this.details = this.addText("details", left, bottom, "start");
		this.matched = this.addText("matched", right, bottom, "end");
		this.resetButton = this.addButton("unzoom", left, top, "start", "Reset Zoom", () => this.zoom(root));
		this.caseButton = this.addButton("ignorecase", right, top, "end", "ic", () => this.toggleCase());
		this.searchButton = this.addButton("search", right - 2 * fontSize, top, "end", "", () => this.toggleSearch());
	}

	start() {
		this.svg.classList.add("interactive");
		this.resetButton.classList.add("hidden");
		this.svg.addEventListener("mouseover", (event) => this.describe(this.frameOf(event)));
		this.svg.addEventListener("mouseleave", () => this.describe(undefined));
		this.svg.addEventListener("click", (event) => this.onClick(event));
		window.addEventListener("keydown", (event) => this.onKey(event));
		this.searchButton.textContent = "Search";
		const query = new URLSearchParams(window.location.search).get("s");
		if (query) this.search(query);
	}

	/**
	 * @param {string} id
	 * @param {number} x
	 * @param {number} y
	 * @param {"start" | "end"} anchor
	 */
	addText(id, x, y, anchor) {
		const text = document.createElementNS("http://www.w3.org/2000/svg", "text");
		for (const [key, value] of Object.entries({ id, x, y, "text-anchor": anchor })) {
			text.setAttribute(key, String(value));
		}
		return this.svg.appendChild(text);
	}

	/**
	 * @param {string} id
	 * @param {number} x
	 * @param {number} y
	 * @param {"start" | "end"} anchor
	 * @param {string} label
	 * @param {() => void} action
	 */
	addButton(id, x, y, anchor, label, action) {
		const button = this.addText(id, x, y, anchor);
		button.textContent = label;
		button.classList.add("button");
		button.addEventListener("click", action);
		return button;
	}

	/** @param {Event} event */
	frameOf(event) {
		const group = event.target instanceof Element ? event.target.closest("#frames > *") : null;
		return group ? this.framesByGroup.get(group) : undefined;
	}

	/** @param {Frame | undefined} frame */
	describe(frame) {
		this.details.textContent = frame ? `${this.svg.dataset.nameType} ${frame.title}` : "";
	}

	/** @param {MouseEvent} event */
	onClick(event) {
		const frame = this.frameOf(event);
		if (!frame || frame.width === 0) return;
		if (frame.group.localName === "a" && !event.ctrlKey && !event.metaKey) return;
		event.preventDefault();
		this.zoom(frame);
	}

	/** @param {KeyboardEvent} event */
	onKey(event) {
		const control = event.ctrlKey || event.metaKey;
		if (event.key === "F3" || (control && event.key === "f")) this.toggleSearch();
		else if (control && event.key === "i") this.toggleCase();
		else if (event.key === "Escape") this.zoom(this.graph.frames[0]);
		else return;
		event.preventDefault();
	}

	/** @param {Frame} frame */
	zoom(frame) {
		zoomTo(this.graph, frame);
		this.resetButton.classList.toggle("hidden", !frame.parent);
	}

	toggleSearch() {
		this.search(this.query ? "" : (window.prompt("Search for a regular expression:") ?? ""));
	}

	toggleCase() {
		this.ignoreCase = this.caseButton.classList.toggle("on");
		this.search(this.query);
	}

	/** @param {string} query Empty to clear the search. */
	search(query) {
		let pattern = null;
		let problem = "";
		try {
			if (query) pattern = new RegExp(query, this.ignoreCase ? "i" : "");
		} catch {
			problem = `Not a regular expression: ${query}`;
		}
		const percent = highlight(this.graph, pattern);
		this.query = pattern ? query : "";
		this.matched.textContent = pattern ? `Matched: ${percent.toFixed(1)}%` : problem;
		this.searchButton.textContent = pattern ? "Reset Search" : "Search";
	}
}

const ownSvg = document.currentScript?.closest("svg");
if (ownSvg) new Viewer(ownSvg).start();
