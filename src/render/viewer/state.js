/* global Intervals, Names, Patterns, TreeLayout, queryFields */
/* exported States, frameOfScriptLink */

/**
 * A subtree that is left out: its path and, in time order, its place, in the view where it was chosen.
 * @typedef {{path: number[], at: number, fold: boolean, focus: number, reverse: boolean, column: number}} Hidden
 *
 * All that a link holds. Functions are the numbers of their names.
 * @typedef {Choice & Search & Shape} State
 *
 * @typedef {object} Shape
 * @property {number[]} zoom it is kept where the view lacks its end
 * @property {number} at among runs, a place in the zoomed frame; -1 if that has no width
 * @property {boolean} icicle
 * @property {boolean} reverse
 * @property {Order} order
 * @property {boolean} fold
 * @property {number} focus the function whose callees, or under `reverse` callers, are shown
 * @property {Hidden[]} hidden
 * @property {number} column the one that gives widths
 * @property {boolean} colourBySelf
 * @property {boolean} table
 * @property {"" | "new" | "vanished"} only what the table of a differential lists
 * @property {number | null} lines the function whose lines are listed; NONE for the hottest
 * @property {Interval | null} window the time that the strip shows
 * @property {"" | "threads" | "heat"} open what stands below the strip
 */

/** The switches of a state, and their keys in a URL. */
const URL_SWITCHES = /** @type {const} */ ([
	["ignoreCase", "ic"],
	["icicle", "icicle"],
	["reverse", "reverse"],
	["fold", "fold"],
	["colourBySelf", "self"],
	["table", "table"],
]);

/** Turns states into the fields of a link, and back. */
class States {
	/** @param {Model} model @param {string} query the URL's, where flamegraph.pl has its search */
	constructor(model, query) {
		const { profile, settings } = model;
		this.model = model;
		this.names = model.names;
		/** @type {State} */
		this.initial = {
			measure: 0,
			range: null,
			versus: null,
			threads: [],
			search: "",
			isLiteral: false,
			...Patterns.fromFields(queryFields(query)),
			ignoreCase: false,
			zoom: [],
			at: 0,
			icicle: settings.icicle,
			reverse: settings.reverse,
			order: settings.flamechart ? "time" : "name",
			fold: false,
			focus: Names.NONE,
			hidden: [],
			column: profile.stacks.total[0][0] ? 0 : profile.columns - 1,
			colourBySelf: false,
			table: false,
			only: "",
			lines: null,
			window: null,
			open: "",
		};
	}

	/** @returns {Order[]} */
	get orders() {
		return this.model.profile.isChart || this.model.hasLanes ? ["time", "name", "weight"] : ["name", "weight"];
	}

	/** Without what makes no sense beside the rest. @param {State} state @returns {State} */
	tidy(state) {
		const versus = state.range && state.versus;
		const isDiff = versus !== null || this.model.profile.columns > 1;
		return isDiff ? { ...state, versus } : { ...state, versus, column: 0, only: "", colourBySelf: false };
	}

	/** @param {number[]} path */
	pathToUrl(path) {
		return path.map((name) => this.names.toUrl(name)).join(";");
	}

	/** @param {string | undefined} text */
	pathFromUrl(text) {
		return text === undefined ? [] : text.split(";").map((name) => this.names.fromUrl(name));
	}

	/** Only what differs from the initial state is written. @param {State} state */
	toFields(state) {
		const { initial } = this;
		const fields = URL_SWITCHES.filter(([key]) => state[key] !== initial[key]).map(
			([key, name]) => `${name}=${Number(state[key])}`,
		);
		for (const key of /** @type {const} */ (["order", "column", "only", "open"]))
			if (state[key] !== initial[key]) fields.push(`${key}=${state[key]}`);
		fields.push(...this.choiceToFields(state));
		if (state.search !== initial.search || state.isLiteral !== initial.isLiteral) fields.push(Patterns.field(state));
		if (state.lines !== null) fields.push(`lines=${state.lines < 0 ? "" : this.names.toUrl(state.lines)}`);
		if (state.focus >= 0) fields.push(`focus=${this.names.toUrl(state.focus)}`);
		for (const { path, at, fold, focus, reverse, column } of state.hidden) {
			const flags = (fold ? "f" : "") + (focus >= 0 ? "c" : "") + (reverse ? "r" : "") + (column ? "b" : "");
			fields.push(`hide=${flags},${this.pathToUrl(path)}${at ? `,${at}` : ""}`);
		}
		if (state.zoom.length) fields.push(`zoom=${this.pathToUrl(state.zoom)}`);
		if (state.at) fields.push(`at=${state.at}`);
		return fields;
	}

	/** @param {State} state */
	choiceToFields({ measure, range, versus, threads, window }) {
		const { samples } = this.model;
		const fields = [];
		if (samples && measure) fields.push(`weight=${encodeURIComponent(samples.measures[measure].name)}`);
		if (range) fields.push(`t=${Intervals.text(range)}`);
		if (versus) fields.push(`vs=${versus === "rest" ? versus : Intervals.text(versus)}`);
		if (window) fields.push(`view=${Intervals.text(window)}`);
		if (samples && threads.length) fields.push(`threads=${threads.map((thread) => samples.threads[thread].key)}`);
		return fields;
	}

	/** Whatever makes no sense for this profile is ignored. @param {Map<string, string[]>} fields @returns {State} */
	fromFields(fields) {
		/** @param {string} key */
		const field = (key) => fields.get(key)?.[0];
		const state = { ...this.initial, ...Patterns.fromFields(fields), ...this.choiceFromFields(field) };
		for (const [key, name] of URL_SWITCHES) if (fields.has(name)) state[key] = field(name) === "1";
		state.order = this.orders.find((order) => order === field("order")) ?? state.order;
		state.only = /** @type {const} */ (["new", "vanished"]).find((only) => only === field("only")) ?? "";
		if (fields.has("column")) state.column = field("column") === "1" ? 1 : 0;
		state.focus = this.pathFromUrl(field("focus"))[0] ?? Names.NONE;
		state.zoom = this.pathFromUrl(field("zoom"));
		state.at = Number(field("at")) || 0;
		state.hidden = (fields.get("hide") ?? []).map((text) => {
			const [flags, names, at] = text.split(",");
			const path = this.pathFromUrl(names);
			const [fold, isFocused, reverse, isBefore] = [..."fcrb"].map((flag) => flags.includes(flag));
			const focus = isFocused ? path[0] : Names.NONE;
			return { path, at: Number(at) || 0, fold, reverse, focus, column: Number(isBefore) };
		});
		state.hidden = state.hidden.filter(({ path }) => path.length && !path.includes(Names.NONE));
		return this.tidy(state);
	}

	/** @param {(key: string) => string | undefined} field @returns {Partial<State>} */
	choiceFromFields(field) {
		const { samples, whole } = this.model;
		if (!samples) return {};
		/** @param {string} key */
		const interval = (key) => whole && Intervals.parse(field(key), whole);
		const keys = field("threads")?.split(",") ?? [];
		const open = field("open");
		return {
			measure: Math.max(0, samples.measures.findIndex(({ name }) => encodeURIComponent(name) === field("weight"))),
			range: interval("t"),
			versus: field("vs") === "rest" ? "rest" : interval("vs"),
			window: interval("view"),
			threads: samples.threads.flatMap(({ key, tid }, thread) =>
				key && (keys.includes(key) || keys.includes(String(tid))) ? [thread] : [],
			),
			lines: samples.source.hasLines ? (this.pathFromUrl(field("lines"))[0] ?? null) : null,
			open: (open === "threads" && samples.threads.length > 1) || (open === "heat" && whole) ? open : "",
		};
	}
}

/**
 * The frame that a link of flamegraph.pl names with ?x= and ?y=, its corner in that script's picture.
 * @param {TreeView} view @param {Settings} settings
 */
function frameOfScriptLink(view, settings) {
	const fields = queryFields(location.search);
	const [x, y] = ["x", "y"].map((key) => Number(fields.get(key)?.[0]));
	if (Number.isNaN(x + y)) return undefined;
	const layout = new TreeLayout(view, view.root, (settings.width || 1200) - 20, 0.1, NaN);
	layout.row(Infinity);
	const deepest = layout.rows.filter((row) => row.some((box) => !box.count)).length - 1;
	const header = settings.fontSize * (settings.subtitle ? 5 : 3);
	const row = Math.round((y - header) / (settings.givenRowHeight || 16));
	const boxes = layout.rows[settings.icicle ? row : deepest - row] ?? [];
	return boxes.find((box) => !box.count && Math.abs(box.x + 10 - x) < 0.06)?.frame;
}
