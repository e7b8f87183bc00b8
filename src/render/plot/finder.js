/* global Intervals, LaneChart, Memo, Patterns, SearchBox */
/* exported PlotFinder */

/** A slice that is stepped to takes at least this share of the width. */
const FOUND_SHARE_MIN = 0.05;

/** @typedef {{keys: string[], element: Element, box: PlotBox | null}} PlotMatch the keys of the folds that hold it */

/** What the search box does in a timeline: it finds slices, lanes and series. */
class PlotFinder {
	/** @param {PlotPage} page */
	constructor(page) {
		this.page = page;
		this.box = new SearchBox(this);
		/** @type {RegExp | null} */
		this.pattern = null;
		/** The lanes that have a part in it, each with its matching boxes, or null if only its name matches. @type {Map<PlotLane, Set<PlotBox> | null>} */
		this.lanes = new Map();
		/** The slices, longest first, and then the lanes and series. @type {PlotMatch[]} */
		this.matches = [];
		this.at = -1;
		/** @type {Memo<void>} */
		this.searchedFor = new Memo();
	}

	get state() {
		return this.page.state;
	}

	/** @returns {PlotMatch | undefined} */
	get current() {
		return this.matches[this.at];
	}

	/** @param {Partial<Search>} part @param {string} [gesture] */
	change(part, gesture) {
		this.page.change(part, gesture);
	}

	takeFocus() {
		this.page.takeFocus();
	}

	*searchedNames() {
		for (const chart of this.page.charts) {
			for (const series of chart instanceof LaneChart ? chart.lanes : chart.lines) {
				yield series.name;
				if ("boxes" in series) yield* new Set(series.boxes.map(({ label }) => label));
			}
		}
	}

	/** @param {string} name */
	tests(name) {
		return name !== "" && (this.pattern?.test(name) ?? false);
	}

	update() {
		const { search, isLiteral, ignoreCase } = this.state;
		this.searchedFor.get([search, isLiteral, ignoreCase], () => this.search());
	}

	search() {
		const { pattern, error } = Patterns.compile(this.state);
		/** @type {PlotMatch[]} */
		const slices = [];
		/** @type {PlotMatch[]} */
		const named = [];
		let [count, isJoined] = [0, false];
		this.pattern = pattern;
		this.lanes = new Map();
		for (const chart of pattern ? this.page.charts : []) {
			if (!(chart instanceof LaneChart)) {
				for (const { line } of chart.entries) if (this.tests(line.name)) named.push({ keys: [chart.key], element: chart.element, box: null });
				continue;
			}
			for (const { key, lanes } of chart.groups) {
				for (const lane of lanes) {
					const place = { keys: [chart.key, key], element: lane.element };
					const boxes = lane.boxes.filter(({ label }) => this.tests(label));
					if (this.tests(lane.name)) named.push({ ...place, box: null });
					if (boxes.length || this.tests(lane.name)) this.lanes.set(lane, boxes.length ? new Set(boxes) : null);
					for (const box of boxes) slices.push({ ...place, box });
					count += boxes.reduce((sum, box) => sum + box.count, 0);
					isJoined ||= lane.isLabelled && lane.boxes.some((box) => box.count > 1 && !box.label);
				}
			}
		}
		const length = (/** @type {PlotMatch} */ { box }) => (box ? box.end - box.start : 0);
		this.matches = [...slices.sort((a, b) => length(b) - length(a)), ...named];
		this.at = -1;
		const parts = [
			count && `${count}${isJoined ? "+" : ""} slice${count > 1 || isJoined ? "s" : ""}`,
			named.length && `${named.length} lane${named.length > 1 ? "s" : ""}`,
		];
		const absence = isJoined ? "None among the unjoined" : "No match";
		this.box.update({
			error,
			text: pattern ? parts.filter(Boolean).join(", ") || absence : "",
			title: isJoined ? "Short slices that were joined cannot be searched; narrow the plot with --time-range" : "",
			hasMatches: this.matches.length > 0,
		});
		this.box.showPlace("");
	}

	/** @param {1 | -1} direction */
	stepMatch(direction) {
		const { page, matches } = this;
		if (!matches.length) return;
		this.at = direction < 0 && this.at <= 0 ? matches.length - 1 : (this.at + direction) % matches.length;
		const { keys, element, box } = matches[this.at];
		let [from, to] = page.interval;
		if (box && (box.start < from || box.end > to || box.end - box.start < (to - from) * FOUND_SHARE_MIN))
			[from, to] = Intervals.scaled([box.start, box.end], 3, page.whole);
		const folded = page.state.folded.filter((key) => !keys.includes(key));
		page.change({ folded, range: Intervals.unlessWhole([from, to], page.whole) }, "select");
		element.scrollIntoView({ block: "nearest" });
		this.box.showPlace(`${this.at + 1} of ${matches.length}`);
	}
}
